import type { IncomingMessage, ServerResponse } from 'node:http';
import { GraphQLError } from 'graphql';
import { LIMITS } from '../core/limits.js';
import { badInput, type ErrorCode, shuttingDown } from '../graphql/errors.js';
import type { Api } from '../graphql/execution/api.js';
import type { AddressOf } from './client-address.js';
import { ENDPOINT_PATHS, Graphiql } from './graphiql.js';
import { HTTP_BY_CODE, TOO_LARGE, yogaFor } from './yoga.js';

export interface Health {
  isDraining(): boolean;
  databaseAnswers(): Promise<boolean>;
}

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export const pathOf = (request: IncomingMessage): string => request.url?.split('?', 1)[0] ?? '';

export interface Site {
  apis: readonly Api[];
  health: Health;
  addressOf: AddressOf;
  /** The handlers of all paths that start in these ways. */
  prefixes: [prefix: string, handler: Handler][];
}

export function httpHandler(site: Site): Handler {
  const { apis, health } = site;
  const routes = new Map<string, Handler>(
    apis.map((api) => [ENDPOINT_PATHS[api.endpoint], apiHandler(api, site)]),
  );
  routes.set('/healthz', async (_, response) => sendJson(response, 200, { status: 'ok' }));
  routes.set('/readyz', async (_, response) => {
    const ready = !health.isDraining() && (await health.databaseAnswers());
    sendJson(response, ready ? 200 : 503, { status: ready ? 'ok' : 'unavailable' });
  });
  const notFound: Handler = async (_, response) =>
    sendError(
      response,
      badInput(`There is nothing here. The API is at ${Object.values(ENDPOINT_PATHS).join(' and ')}.`),
      404,
    );
  return (request, response) => {
    const path = pathOf(request);
    const handler =
      routes.get(path) ?? site.prefixes.find(([prefix]) => path.startsWith(prefix))?.[1] ?? notFound;
    return handler(request, response);
  };
}

function apiHandler(api: Api, { health, addressOf }: Site): Handler {
  const forStatedLength = yogaFor(api, false);
  const forChunks = yogaFor(api, true);
  const graphiql = new Graphiql(api.endpoint);

  return async (request, response) => {
    const { accept, authorization = '', 'content-length': length } = request.headers;
    if (request.method === 'GET' && accept?.includes('text/html')) return graphiql.serve(response);
    if (health.isDraining()) return sendError(response, shuttingDown());
    if (Number(length) > LIMITS.requestBytes) return sendError(response, badInput(TOO_LARGE), 413);
    const address = addressOf(request);
    // Before the body is read, so that a stranger can't make the server parse anything.
    const caller = await api.admit(authorization);
    if (caller instanceof GraphQLError) return sendError(response, caller);
    await (length === undefined ? forChunks : forStatedLength)(request, response, {
      session: { caller, authorization, address, inUrl: request.method === 'GET' },
    });
  };
}

export function sendError(response: ServerResponse, error: GraphQLError, status?: number): void {
  const http = HTTP_BY_CODE[error.extensions.code as ErrorCode];
  sendJson(response, status ?? http.status, { errors: [error] }, http.headers);
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: object,
  headers?: Record<string, string>,
): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers });
  response.end(JSON.stringify(body));
}
