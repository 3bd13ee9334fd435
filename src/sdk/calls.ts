import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import { Batcher } from './batcher.js';
import { Credentials, type Token } from './credentials.js';
import { RefusedError } from './errors.js';
import type { RefusalFragment, TaskPayloadFragment } from './generated.js';
import { type Effect, retrying } from './retry.js';
import { type Connection, type Endpoint, encode, post } from './transport.js';

export interface ConnectionOptions {
  /** Where Tollbook is served, such as `http://127.0.0.1:4000`, or on a page `/`. Either of these two throws if it is undefined. */
  url: string | undefined;
  token: Token | undefined;
  /** How long a call may take with all of its retries. By default 10 seconds. */
  deadlineMs?: number;
  /** How long one attempt may take. By default half of the deadline. */
  attemptMs?: number;
  fetch?: typeof fetch;
}

const DEFAULT_DEADLINE_MS = 10_000;

type Refusable = { refusal: RefusalFragment | null };

/** A payload that wasn't refused, and so has all of its other fields. */
export type Accepted<Payload> = { [Field in Exclude<keyof Payload, 'refusal'>]: NonNullable<Payload[Field]> };

function accepted<Payload extends Refusable>({ refusal, ...result }: Payload): Accepted<Payload> {
  if (refusal) throw new RefusedError(refusal);
  return result as Accepted<Payload>;
}

export type TaskResult = Accepted<TaskPayloadFragment>;

type Document<Data, Variables> = DocumentTypeDecoration<Data, Variables> & { toString(): string };

function baseOf(given = 'missing:'): string {
  const page = globalThis.location?.href;
  const url = URL.canParse(given, page) ? new URL(given, page) : undefined;
  if (!url?.protocol.startsWith('http') || url.username || url.password) {
    throw new TypeError(`Tollbook's url must be like http://127.0.0.1:4000, with no password in it.`);
  }
  return url.origin + url.pathname.replace(/(\/admin)?(\/graphql)?\/*$/, '');
}

interface Sending {
  effect: Effect;
  endpoint?: Endpoint;
  /** What the caller would send again. */
  input?: unknown;
  writes?: number;
}

/** The three ways in which an operation is sent: as it is, as one with a payload, and as part of a batch. */
export class Calls {
  readonly connection: Connection;
  readonly #deadlineMs: number;

  constructor({
    url,
    token,
    deadlineMs = DEFAULT_DEADLINE_MS,
    attemptMs = deadlineMs / 2,
    ...options
  }: ConnectionOptions) {
    this.#deadlineMs = deadlineMs;
    this.connection = {
      url: baseOf(url),
      credentials: new Credentials(token ?? ''),
      fetch: options.fetch ?? ((...request) => fetch(...request)),
      attemptMs,
    };
  }

  async send<Data, Variables>(
    document: Document<Data, Variables>,
    variables: Variables,
    { effect, endpoint = '/graphql', input = variables, writes = effect === 'read' ? 0 : 1 }: Sending,
  ): Promise<Data> {
    const message = { endpoint, query: document.toString(), variables: encode(variables), writes };
    return retrying({ effect, input, deadlineMs: this.#deadlineMs }, ({ deadline }) =>
      post(this.connection, message, deadline),
    );
  }

  /** Throws its refusal. Every mutation that the SDK has is safe to repeat. */
  async call<Payload extends Refusable, Input>(
    document: Document<{ payload: Payload }, { input: Input }>,
    input: Input,
    { effect = 'keyed', endpoint }: { effect?: Effect; endpoint?: Endpoint } = {},
  ): Promise<Accepted<Payload>> {
    return accepted((await this.send(document, { input }, { effect, endpoint, input })).payload);
  }

  /** `wasRetried` tells whether a replay may be of this call's own earlier attempt. */
  batched<Input>(document: {
    toString(): string;
  }): (input: Input) => Promise<{ result: TaskResult; wasRetried: boolean }> {
    const query = document.toString();
    const send = async (inputs: string, deadline: number): Promise<TaskPayloadFragment[]> => {
      const message = { endpoint: '/graphql' as const, query, variables: `{"inputs":${inputs}}`, writes: 1 };
      return (await post<{ results: TaskPayloadFragment[] }>(this.connection, message, deadline)).results;
    };
    // Apart, since a batch must end by the earliest deadline in it.
    const [firstTries, retries] = [new Batcher(send), new Batcher(send)];
    return async (input) => {
      const json = encode(input);
      let wasRetried = false;
      let tries = 0;
      const payload = await retrying({ effect: 'keyed', input, deadlineMs: this.#deadlineMs }, (attempt) => {
        wasRetried = attempt.unsure;
        return (tries++ === 0 ? firstTries : retries).add(json, attempt);
      });
      return { result: accepted(payload), wasRetried };
    };
  }
}
