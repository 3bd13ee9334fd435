import { randomUUID } from 'node:crypto';
import type { Channel } from '../../db/database.js';
import { type Changed, EVERY_ACCOUNT } from '../../ledger/changes.js';
import { Throttle } from './throttle.js';

/** PostgreSQL takes under 8,000 bytes. This leaves room for the sender and the tenant. */
const MAX_PAYLOAD_BYTES = 7800;
const PAUSE_MS = 20;

type Message = [sender: string, tenantId: number, accounts: Changed[]];

export interface Receiver {
  changed(tenantId: number, accounts: Iterable<Changed>): void;
  /** Anything may have changed. */
  missed(): void;
}

/** Tells the other processes which accounts changed. It runs after commits, so it never slows one. */
export class Broadcaster {
  readonly #sender = randomUUID();
  #pending = new Map<number, Set<Changed>>();
  readonly #throttle = new Throttle(
    () => this.#flush(),
    () => PAUSE_MS,
  );

  constructor(
    private readonly channel: Channel,
    private readonly onError: (error: unknown) => void,
  ) {}

  listen(receiver: Receiver): Promise<void> {
    return this.channel.listen({
      onReconnect: () => receiver.missed(),
      onMessage: (payload) => {
        try {
          const [sender, tenantId, accounts] = JSON.parse(payload) as Message;
          if (sender !== this.#sender) receiver.changed(tenantId, accounts);
        } catch (error) {
          this.onError(error);
        }
      },
    });
  }

  send(tenantId: number, accounts: Iterable<Changed>): void {
    const pending = this.#pending.get(tenantId) ?? new Set();
    for (const account of accounts) pending.add(account);
    this.#pending.set(tenantId, pending);
    this.#throttle.request();
  }

  /** Resolves once all that was sent has left. */
  close(): Promise<void> {
    return this.#throttle.idle();
  }

  /** What fails here is not sent again: watchers also read on a timer. */
  async #flush(): Promise<void> {
    const pending = this.#pending;
    this.#pending = new Map();
    try {
      for (const [tenantId, accounts] of pending) {
        for (const chunk of chunksOf(accounts.has(EVERY_ACCOUNT) ? [EVERY_ACCOUNT] : accounts)) {
          await this.channel.notify(JSON.stringify([this.#sender, tenantId, chunk] satisfies Message));
        }
      }
    } catch (error) {
      this.onError(error);
    }
  }
}

function* chunksOf(accounts: Iterable<Changed>): Generator<Changed[]> {
  let chunk: Changed[] = [];
  let bytes = 0;
  for (const account of accounts) {
    const size = Buffer.byteLength(JSON.stringify(account)) + 1;
    if (bytes + size > MAX_PAYLOAD_BYTES) {
      yield chunk;
      [chunk, bytes] = [[], 0];
    }
    chunk.push(account);
    bytes += size;
  }
  yield chunk;
}
