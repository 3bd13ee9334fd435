import type { Request, Response } from 'express';
import type { Tollbook } from './client.js';
import { admit, type BillingOptions } from './middleware.js';

/** Express turns a handler's 200 into a 304 when the work has been done. */
const isSuccess = (status: number): boolean => (status >= 200 && status < 300) || status === 304;

/** Calls `done` once: when the response has ended or been cut off, or else when the handler ends it after the client has left. */
function onAnswered(response: Response, done: () => void): void {
  response.once('close', () => {
    if (response.headersSent) return done();
    const { end } = response;
    response.end = ((...args: Parameters<typeof end>) => {
      response.end = end;
      done();
      return end.apply(response, args);
    }) as typeof end;
  });
}

/** The middleware's own parameters are untyped, so that Express still infers a route's. */
export function expressBilling(
  tollbook: Tollbook,
  options: BillingOptions<[request: Request, response: Response], Response>,
): (request: unknown, response: unknown, next: (error?: unknown) => void) => void {
  return (...args) => {
    const [request, response, next] = args as [Request, Response, (error?: unknown) => void];
    admit(tollbook, options, [request, response])
      .then((admitted) => {
        if (response.destroyed) return;
        if ('status' in admitted) return void response.status(admitted.status).json(admitted.body);
        onAnswered(response, () => isSuccess(response.statusCode) && admitted(response));
        next();
      })
      .catch(next);
  };
}
