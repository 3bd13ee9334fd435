import type { Amount } from './amount.js';

export type RefusalCode =
  | 'INVALID_INPUT'
  | 'NOT_FOUND'
  | 'ALREADY_EXISTS'
  | 'INSUFFICIENT_FUNDS'
  | 'IDEMPOTENCY_CONFLICT'
  | 'TASK_CLOSED'
  | 'NOT_SETTLED'
  | 'REFUND_TOO_LARGE'
  | 'ACCOUNT_DISABLED'
  | 'NOT_A_MEMBER'
  | 'CODE_NOT_REDEEMABLE'
  | 'RATE_LIMITED'
  | 'PAYMENT_MISMATCH'
  | 'ORDER_CLOSED';

/**
 * A business "no". A decision throws one to stop; the ledger undoes that decision's changes and
 * returns the refusal as a value. It is no `Error`, as it is no fault and needs no stack.
 */
export class Refusal {
  constructor(
    readonly code: RefusalCode,
    readonly message: string,
    readonly field: string | null = null,
    readonly shortfall: Amount | null = null,
  ) {}
}

/** `problem` continues a sentence that starts with the field's name. */
export const invalid = (field: string, problem: string): Refusal =>
  new Refusal('INVALID_INPUT', `${field} ${problem}.`, field);

export const notFound = (field: string, what: string): Refusal =>
  new Refusal('NOT_FOUND', `${field} names no known ${what}.`, field);
