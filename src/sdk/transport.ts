import type { Credentials } from './credentials.js';
import { RefusedError, type RequestErrorCode } from './errors.js';
import { AttemptFailed } from './retry.js';
import { after } from './timer.js';

export type Endpoint = '/graphql' | '/admin/graphql';

export interface GraphqlError {
  message: string;
  path?: readonly unknown[];
  extensions?: { code?: unknown; field?: unknown };
}

const REQUEST_ERRORS: unknown[] = [
  'BAD_USER_INPUT',
  'UNAUTHENTICATED',
  'FORBIDDEN',
] satisfies RequestErrorCode[];

/** Node.js tells these from a connection that broke later. A browser doesn't. */
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

export function failureOf(
  errors: readonly GraphqlError[],
  retryAfterMs?: number,
): RefusedError | AttemptFailed {
  const { message, extensions } = errors.find((error) => error.extensions?.code === 'INTERNAL') ??
    errors[0] ?? { message: 'No answer.' };
  const { code, field } = extensions ?? {};
  if (REQUEST_ERRORS.includes(code))
    return new RefusedError({ code: code as RequestErrorCode, message, field: field as string });
  return new AttemptFailed(message, { mayHaveRun: code !== 'OVERLOADED', retryAfterMs });
}

/** JSON would turn these into null, which in a precheck means that the work is free. */
function refuseNonNumbers(key: string, value: unknown): unknown {
  if (typeof value !== 'number' || Number.isFinite(value) || (key !== 'amount' && key !== 'quantity'))
    return value;
  throw new TypeError(`${key} is ${value}`);
}

export function encode(input: unknown): string {
  try {
    return JSON.stringify(input ?? {}, refuseNonNumbers);
  } catch (error) {
    throw new RefusedError({
      code: 'BAD_USER_INPUT',
      message: `The input can't be sent: ${(error as Error).message}`,
    });
  }
}

export interface Connection {
  url: string;
  credentials: Credentials;
  fetch: typeof fetch;
  attemptMs: number;
}

export interface Message {
  endpoint: Endpoint;
  query: string;
  /** As JSON. */
  variables: string;
  /** How many mutations it has. */
  writes: number;
}

/** Sends one request, and again with a new token if the old one has lapsed. */
export async function post<Data>(connection: Connection, message: Message, deadline: number): Promise<Data> {
  const { credentials } = connection;
  const timeout = new AbortController();
  const timeLeft = Math.min(connection.attemptMs, deadline - performance.now());
  const timer = after(timeLeft, () => timeout.abort(new Error('Tollbook did not answer in time.')));
  try {
    for (let mayRenew = credentials.canRenew; ; mayRenew = false) {
      const used = credentials.current();
      try {
        return await exchange(connection, message, await tokenOf(used, timeout.signal), timeout.signal);
      } catch (error) {
        const lapsed = error instanceof RefusedError && error.code === 'UNAUTHENTICATED';
        if (lapsed || timeout.signal.aborted) credentials.discard(used);
        if (!lapsed || !mayRenew) throw error;
      }
    }
  } finally {
    clearTimeout(timer);
  }
}

function tokenOf(token: Promise<string>, signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const fail = (cause: unknown): void =>
      reject(new AttemptFailed('No token could be fetched.', { mayHaveRun: false, cause }));
    signal.addEventListener('abort', () => fail(signal.reason));
    token.then(resolve, fail);
  });
}

async function exchange<Data>(
  { url, fetch }: Connection,
  { endpoint, query, variables, writes }: Message,
  token: string,
  signal: AbortSignal,
): Promise<Data> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(url + endpoint, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: `{"query":${JSON.stringify(query)},"variables":${variables}}`,
      // Following one would turn the request into a GET, or take the key elsewhere.
      redirect: 'manual',
      signal,
    });
    text = await response.text();
  } catch (error) {
    const { code = '' } = ((error as Error).cause ?? {}) as { code?: string };
    const message = signal.aborted
      ? (error as Error).message
      : `Tollbook can't be reached at ${url}${code && ` (${code})`}.`;
    throw new AttemptFailed(message, { mayHaveRun: !NEVER_CONNECTED.includes(code), cause: error });
  }

  const { data, errors } = parsed<Data>(text);
  if (data && !errors) return data;
  const retryAfterMs = 1000 * Number(response.headers.get('retry-after')) || 0;
  if (Array.isArray(errors)) {
    const failure = failureOf(errors, retryAfterMs);
    // An error within a mutation's answer, or in a later mutation, comes after a write.
    const followsWrite = writes > 0 && errors.some(({ path }) => path && (path.length > 1 || writes > 1));
    if (followsWrite && failure instanceof RefusedError)
      throw new AttemptFailed(failure.message, { mayHaveRun: true, isFinal: true });
    throw failure;
  }
  const { status } = response;
  const message = `Something other than Tollbook answered at ${url + endpoint}, with status ${status}.`;
  if (response.ok || status >= 500 || status === 408 || status === 429) {
    throw new AttemptFailed(message, { mayHaveRun: status !== 429, retryAfterMs });
  }
  throw new RefusedError({ code: status === 413 ? 'BAD_USER_INPUT' : 'FORBIDDEN', message });
}

/** A proxy's error page is no JSON. */
function parsed<Data>(text: string): { data?: Data; errors?: GraphqlError[] } {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
