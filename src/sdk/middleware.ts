import type { Tollbook } from './client.js';
import type { UnsettledError } from './errors.js';
import { logUnsettled, settleDone } from './guard.js';
import { type HttpRefusal, httpRefusalOf } from './http-refusal.js';
import { newKey } from './keys.js';
import { type Decimal, type Given, resolved, type Spending, stated } from './wallet.js';

/** `Args` are what the framework gives a handler, and `Answer` is its response. */
export interface BillingOptions<Args extends unknown[], Answer> {
  /** Who pays. Without one, the answer is 401. */
  userId: Given<string | null | undefined, Args>;
  /** What the user must be able to pay, and is charged unless there is a `cost`. */
  amount: Given<Decimal, Args>;
  /** The real cost, once the response is known. */
  cost?(response: Answer, ...args: Args): Decimal | Promise<Decimal>;
  /** The resource type, the paying organization and the like. */
  details?: Given<Spending, Args>;
  /** By default a random one. Requests with the same id are charged once, so never take it from the client. */
  taskId?: Given<string, Args>;
}

const UNKNOWN_USER: HttpRefusal = {
  status: 401,
  body: { error: { code: 'UNAUTHENTICATED', message: 'Sign in first.' } },
};

/** Returns the refusal, or else a function that charges for a successful response and never throws. */
export async function admit<Args extends unknown[], Answer>(
  tollbook: Tollbook,
  options: BillingOptions<Args, Answer>,
  args: Args,
): Promise<HttpRefusal | ((response: Answer) => Promise<void>)> {
  const userId = await resolved(options.userId, args);
  if (!userId) return UNKNOWN_USER;
  const amount = stated(await resolved(options.amount, args));
  const { resourceType, ...facts } = await resolved(options.details ?? {}, args);
  const taskId = await resolved(options.taskId ?? newKey(), args);
  try {
    await tollbook.precheck({ ...facts, userId, resourceType, amount });
  } catch (error) {
    const refusal = httpRefusalOf(error);
    if (refusal) return refusal;
    throw error;
  }
  return (response) => {
    const cost = async () => ({
      ...facts,
      lines: [{ resourceType, amount: options.cost ? await options.cost(response, ...args) : amount }],
    });
    return settleDone(tollbook, { taskId, userId }, cost, response).catch((error: UnsettledError) =>
      logUnsettled(error),
    );
  };
}

export const responseOf = ({ body, status }: HttpRefusal): Response => Response.json(body, { status });

/** `cost` gets a copy of the response, so that it may read the body. */
export async function chargeFor(
  response: Response,
  charge: (response: Response) => Promise<void>,
  { cost }: { cost?: unknown },
): Promise<void> {
  if (!response.ok) return;
  if (!cost) return charge(response);
  const copy = response.clone();
  await charge(copy);
  // Or it would keep every chunk that the client reads.
  copy.body?.cancel().catch(() => {});
}

/** Wraps a Fetch-style handler, such as a Next.js route. The charge is made before the response is returned. */
export function withBilling<Incoming extends Request, Rest extends unknown[]>(
  tollbook: Tollbook,
  options: BillingOptions<[request: Incoming], Response>,
  handler: (request: Incoming, ...rest: Rest) => Response | Promise<Response>,
): (request: Incoming, ...rest: Rest) => Promise<Response> {
  return async (request, ...rest) => {
    const admitted = await admit(tollbook, options, [request]);
    if ('status' in admitted) return responseOf(admitted);
    const response = await handler(request, ...rest);
    await chargeFor(response, admitted, options);
    return response;
  };
}
