import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import type { ExecutionResult, GraphQLError } from 'graphql';
import { createYoga, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import { LIMITS } from '../core/limits.js';
import type { Session } from '../graphql/context.js';
import { badInput, ERROR_CODES, type ErrorCode } from '../graphql/errors.js';
import type { Api, Request } from '../graphql/execution/api.js';
import type { Answer } from '../graphql/execution/operation.js';
import { ENDPOINT_PATHS } from './graphiql.js';

interface ServerContext {
  session: Session;
  res?: ServerResponse;
}

export type Yoga = YogaServerInstance<ServerContext, Record<never, never>>;

interface HttpAnswer {
  status: number;
  headers?: Record<string, string>;
  /** The GraphQL over HTTP specification wants 200 in its place for `application/json`. */
  spec?: boolean;
}

/** For an answer without data. */
export const HTTP_BY_CODE: Record<ErrorCode, HttpAnswer> = {
  BAD_USER_INPUT: { status: 400, spec: true },
  UNAUTHENTICATED: { status: 401, headers: { 'www-authenticate': 'Bearer' } },
  FORBIDDEN: { status: 403, spec: true },
  OVERLOADED: { status: 503, headers: { 'retry-after': '1' } },
  INTERNAL: { status: 500 },
};

export const TOO_LARGE = `A request can have at most ${LIMITS.requestBytes} bytes.`;

/**
 * Yoga reads the request and writes the answer, as JSON or as events; the API runs the operation.
 * Counting a body's bytes halves Yoga's speed, so it is only for requests that state no length.
 */
export function yogaFor(api: Api, countBytes: boolean): Yoga {
  return createYoga<ServerContext>({
    graphqlEndpoint: ENDPOINT_PATHS[api.endpoint],
    maxRequestBodySize: countBytes && LIMITS.requestBytes,
    plugins: [useApi(api)],
    cors: false,
    graphiql: false,
    landingPage: false,
    logging: false,
    maskedErrors: false,
    multipart: false,
    parserAndValidationCache: false,
  });
}

function useApi(api: Api): Plugin<object, ServerContext> {
  const answer = async (request: Request, { session, res }: ServerContext): Promise<Answer> => {
    // Yoga checks the type of every other parameter.
    if (typeof (request.operationName ?? '') !== 'string') {
      return { errors: [withHttp(badInput('operationName must be a string.'), { status: 400 })] };
    }
    const operation = api.prepare(request);
    if (Array.isArray(operation)) return withStatus({ errors: operation });
    if (operation.type === 'mutation' && session.inUrl) {
      return {
        errors: [withHttp(badInput('A mutation needs POST.'), { status: 405, headers: { allow: 'POST' } })],
      };
    }
    const result = await api.run(operation, request, session);
    if (!(Symbol.asyncIterator in result)) return withStatus(result);
    // Yoga ends only a stream that it has begun to send, and sends none to a client that accepts only JSON.
    if (res) finished(res, () => void result.return());
    return result;
  };
  return {
    onParams({ setParamsHandler }) {
      setParamsHandler(({ params, context }) =>
        answer(params as Request, context as unknown as ServerContext),
      );
    },
    onResultProcess({ result, setResult }) {
      if ('errors' in result && result.errors)
        setResult({ ...result, errors: result.errors.map(withApiCode) });
    },
  };
}

function withHttp(error: GraphQLError, http: HttpAnswer): GraphQLError {
  error.extensions.http = http;
  return error;
}

function withStatus(result: ExecutionResult): ExecutionResult {
  for (const error of result.errors ?? []) {
    const code = error.extensions.code as ErrorCode;
    if (!('data' in result) || (code === 'OVERLOADED' && !result.data)) withHttp(error, HTTP_BY_CODE[code]);
  }
  return result;
}

/** Yoga's own errors all say that it couldn't read the request. */
function withApiCode(error: GraphQLError): GraphQLError {
  if (ERROR_CODES.includes(error.extensions.code as ErrorCode)) return error;
  const http = (error.extensions.http as HttpAnswer | undefined) ?? { status: 400 };
  return withHttp(badInput(http.status === 413 ? TOO_LARGE : error.message), { ...http, spec: false });
}
