import { type Client, createClient } from 'graphql-ws';
import WebSocket from 'isomorphic-ws';
import { RefusedError } from './errors.js';
import type { QuotaFragment } from './generated.js';
import { pauseAfter } from './retry.js';
import { after } from './timer.js';
import { type Connection, failureOf, type GraphqlError } from './transport.js';

export interface Watcher {
  /** Gets the quota at once, after each change, and after each reconnection. */
  onChange(quota: QuotaFragment): void;
  /** The last quota may be out of date, until the next `onChange`. */
  onDisconnect?(): void;
  /** The watch has ended for good. By default this is logged. */
  onError?(error: RefusedError): void;
}

const PING_EVERY_MS = 10_000;
/** How the server closes a socket whose credential is wrong or has lapsed. */
const FORBIDDEN = 4403;

/** Watches until the returned function is called. */
export function watch(
  connection: Connection,
  query: string,
  variables: Record<string, unknown>,
  watcher: Watcher,
): () => void {
  const { credentials } = connection;
  let failures = 0;
  let stop: () => void;

  const connect = (): void => {
    const token = credentials.current();
    let isOver = false;
    const client = openSocket(connection, token, () => lost(undefined));
    stop = () => {
      isOver = true;
      client.terminate();
      // It rejects if the socket never opened.
      Promise.resolve(client.dispose()).catch(() => {});
    };
    const lost = (cause: unknown): void => {
      if (isOver) return;
      stop();
      const refusal = refusalIn(cause);
      const lapsed = refusal?.code === 'UNAUTHENTICATED' && credentials.canRenew;
      if (refusal && !lapsed) {
        (watcher.onError ?? console.error)(refusal);
        return;
      }
      if (lapsed || cause === undefined) credentials.discard(token);
      const timer = setTimeout(connect, pauseAfter(++failures));
      stop = () => clearTimeout(timer);
      if (failures === 1) watcher.onDisconnect?.();
    };
    client.subscribe<{ changed: { quota: QuotaFragment } }>(
      { query, variables },
      {
        next({ data, errors }) {
          if (errors || !data) return lost(errors);
          failures = 0;
          // Apart, or graphql-ws would take an error of the watcher's for one of the server's.
          queueMicrotask(() => isOver || watcher.onChange(data.changed.quota));
        },
        error: lost,
        complete: () => lost(null),
      },
    );
  };

  connect();
  return () => stop();
}

function refusalIn(cause: unknown): RefusedError | undefined {
  if ((cause as { code?: number } | null | undefined)?.code === FORBIDDEN) {
    return new RefusedError({
      code: 'UNAUTHENTICATED',
      message: 'The credential is wrong, lapsed or revoked.',
    });
  }
  const failure = Array.isArray(cause) ? failureOf(cause as GraphqlError[]) : undefined;
  return failure instanceof RefusedError ? failure : undefined;
}

/** One socket, which calls `onSilence` if it doesn't open or a ping goes unanswered. */
function openSocket({ url, attemptMs }: Connection, token: Promise<string>, onSilence: () => void): Client {
  let silence = after(attemptMs, onSilence);
  const heard = (): void => clearTimeout(silence);
  return createClient({
    url: `${url.replace(/^http/, 'ws')}/graphql`,
    webSocketImpl: class extends WebSocket {
      constructor(url: string, protocol: string) {
        super(url, protocol);
        // In Node.js, closing one that is still connecting is an error, which would end the process unheard.
        this.addEventListener('error', () => {});
      }
    },
    connectionParams: async () => ({ authorization: `Bearer ${await token}` }),
    // Its own retries would end for good at a token that couldn't be fetched.
    retryAttempts: 0,
    keepAlive: PING_EVERY_MS,
    on: {
      connected: heard,
      closed: heard,
      pong: heard,
      ping(received) {
        if (!received) silence = after(attemptMs, onSilence);
      },
    },
  });
}
