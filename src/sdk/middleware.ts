// The frameworks' types are told by their shape, so that none of them is a dependency.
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
async function admit<Args extends unknown[], Answer>(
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

/** Wraps a Fetch-style handler, such as a Next.js route. The charge is made before the response is returned. */
export function withBilling<Args extends [Request, ...unknown[]]>(
  tollbook: Tollbook,
  options: BillingOptions<NoInfer<Args>, Response>,
  handler: (...args: Args) => Response | Promise<Response>,
): (...args: Args) => Promise<Response> {
  return async (...args) => {
    const admitted = await admit(tollbook, options, args);
    if ('status' in admitted) return Response.json(admitted.body, { status: admitted.status });
    const response = await handler(...args);
    if (response.ok) await admitted(response);
    return response;
  };
}

export function honoBilling<Context extends { res: Response }>(
  tollbook: Tollbook,
  options: BillingOptions<[context: Context], Response>,
): (context: Context, next: () => Promise<void>) => Promise<Response | undefined> {
  return async (context, next) => {
    const admitted = await admit(tollbook, options, [context]);
    if ('status' in admitted) return Response.json(admitted.body, { status: admitted.status });
    await next();
    if (context.res.ok) await admitted(context.res);
    return undefined;
  };
}

export interface NodeResponse {
  statusCode: number;
  headersSent: boolean;
  destroyed: boolean;
  setHeader(name: string, value: string): unknown;
  end(body: string): unknown;
  once(event: 'close', listener: () => void): unknown;
}

/** For Express, and anything else with its kind of middleware. The charge is made once the response has ended or been cut off. */
export function expressBilling<Incoming, Outgoing extends NodeResponse>(
  tollbook: Tollbook,
  options: BillingOptions<[request: Incoming, response: Outgoing], Outgoing>,
): (request: Incoming, response: Outgoing, next: (error?: unknown) => void) => void {
  return (request, response, next) => {
    const proceed = (admitted: HttpRefusal | ((response: Outgoing) => Promise<void>)): void => {
      // A client that has left already would get work that nobody is charged for.
      if (response.destroyed) return;
      if ('status' in admitted) {
        response.statusCode = admitted.status;
        response.setHeader('content-type', 'application/json; charset=utf-8');
        response.end(JSON.stringify(admitted.body));
        return;
      }
      response.once('close', () => {
        if (response.headersSent && response.statusCode >= 200 && response.statusCode < 300)
          void admitted(response);
      });
      next();
    };
    admit(tollbook, options, [request, response]).then(proceed).catch(next);
  };
}
