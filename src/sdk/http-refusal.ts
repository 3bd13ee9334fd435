import { OutcomeUnknownError, RefusedError, UnavailableError } from './errors.js';

export interface HttpRefusal {
  status: number;
  body: { error: { code: string; message: string; shortfall?: string } };
}

/** What a gateway's own client can do something about. A wrong key or input of the gateway's is not. */
const STATUSES: Partial<Record<RefusedError['code'], number>> = {
  INSUFFICIENT_FUNDS: 402,
  ACCOUNT_DISABLED: 403,
  NOT_A_MEMBER: 403,
};

/** The answer for a request that wasn't admitted. Undefined where the error is a fault of yours. */
export function httpRefusalOf(error: unknown): HttpRefusal | undefined {
  if (error instanceof UnavailableError || error instanceof OutcomeUnknownError) {
    return {
      status: 503,
      body: { error: { code: 'BILLING_UNAVAILABLE', message: 'Billing is unavailable. Try again shortly.' } },
    };
  }
  if (!(error instanceof RefusedError)) return undefined;
  const { code, message, shortfall } = error;
  const status = STATUSES[code];
  return status === undefined
    ? undefined
    : { status, body: { error: { code, message, ...(shortfall && { shortfall }) } } };
}
