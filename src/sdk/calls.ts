import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import { Batcher } from './batcher.js';
import { Credentials, type Token } from './credentials.js';
import { RefusedError } from './errors.js';
import type { RefusalFragment, TaskPayloadFragment } from './generated.js';
import { type Effect, retrying } from './retry.js';
import { type Connection, type Endpoint, encode, post } from './transport.js';

export interface ConnectionOptions {
  /** Where Tollbook is served, such as `http://127.0.0.1:4000`. */
  url: string;
  token: Token;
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
    if (!/^https?:\/\/[^/]/.test(url))
      throw new TypeError(`Tollbook's url must be like http://127.0.0.1:4000.`);
    if (!token)
      throw new TypeError(
        'Tollbook needs a token: an access key, a user token, or a function that fetches one.',
      );
    this.#deadlineMs = deadlineMs;
    this.connection = {
      url: url.replace(/(\/admin)?(\/graphql)?\/*$/, ''),
      credentials: new Credentials(token),
      fetch: options.fetch ?? ((...request) => fetch(...request)),
      attemptMs,
    };
  }

  async send<Data, Variables>(
    document: Document<Data, Variables>,
    variables: Variables,
    {
      effect,
      endpoint = '/graphql',
      input = variables,
    }: { effect: Effect; endpoint?: Endpoint; input?: unknown },
  ): Promise<Data> {
    const message = { endpoint, query: document.toString(), variables: encode(variables) };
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
    const batcher = new Batcher(async (inputs, deadline) => {
      const message = { endpoint: '/graphql' as const, query, variables: `{"inputs":${inputs}}` };
      return (await post<{ results: TaskPayloadFragment[] }>(this.connection, message, deadline)).results;
    });
    return async (input) => {
      const json = encode(input);
      let wasRetried = false;
      const payload = await retrying({ effect: 'keyed', input, deadlineMs: this.#deadlineMs }, (attempt) => {
        wasRetried = attempt.unsure;
        return batcher.add(json, attempt);
      });
      return { result: accepted(payload), wasRetried };
    };
  }
}
