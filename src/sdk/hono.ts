import type { Context, Env, MiddlewareHandler } from 'hono';
import type { Tollbook } from './client.js';
import { admit, type BillingOptions, chargeFor, responseOf } from './middleware.js';

export function honoBilling<AppEnv extends Env = Env>(
  tollbook: Tollbook,
  options: BillingOptions<[context: Context<AppEnv>], Response>,
): MiddlewareHandler<AppEnv> {
  return async (context, next) => {
    const admitted = await admit(tollbook, options, [context]);
    if ('status' in admitted) return responseOf(admitted);
    await next();
    // Where the handler gave no response, `res` makes up a 200, and the client gets a 500.
    if (context.finalized) await chargeFor(context.res, admitted, options);
    return undefined;
  };
}
