import { LIMITS } from '../core/limits.js';
import type { Authenticator } from '../features/access/authenticator.js';
import type { Reading, Subscription } from '../features/live/hub.js';
import type { Live } from '../features/live/live.js';
import type { Command } from '../ledger/command.js';
import type { Session } from './context.js';
import { ApiError, badInput, shuttingDown } from './errors.js';

/** The open subscriptions: it limits them, and ends them when their credential or the server does. */
export class Streams {
  readonly #open = new Set<{ endWith(error: Error): void }>();
  readonly #counts = new Map<unknown, number>();
  #closed = false;

  constructor(
    private readonly live: Live,
    private readonly authenticator: Authenticator,
  ) {}

  get size(): number {
    return this.#open.size;
  }

  open<Value>(session: Session, command: Command<Reading<Value>>): Subscription<Value> {
    if (this.#closed) throw shuttingDown();
    const { caller, authorization, socket } = session;
    // Counting by user too limits SSE, where each subscription has a connection of its own.
    const holders = [socket, caller.userId && `${caller.tenantId} ${caller.userId}`].filter(Boolean);
    if (holders.some((holder) => this.#counts.get(holder) === LIMITS.subscriptions)) {
      throw badInput(`A socket, or a user, can have at most ${LIMITS.subscriptions} subscriptions.`);
    }
    this.#count(holders, 1);

    const { stream, resend } = this.live.hubOf(caller.tenantId).watch(command, () => {
      this.#count(holders, -1);
      this.#open.delete(stream);
      stopWatching?.();
    });
    // A socket is closed as a whole instead, so that its client reconnects with a fresh token.
    const stopWatching = socket
      ? undefined
      : this.authenticator.watch(authorization, () =>
          stream.endWith(new ApiError('UNAUTHENTICATED', 'The token has lapsed, or the key was revoked.')),
        );
    this.#open.add(stream);
    return { stream, resend };
  }

  close(): void {
    this.#closed = true;
    for (const stream of this.#open) stream.endWith(shuttingDown());
  }

  #count(holders: unknown[], change: number): void {
    for (const holder of holders) {
      const count = (this.#counts.get(holder) ?? 0) + change;
      if (count > 0) this.#counts.set(holder, count);
      else this.#counts.delete(holder);
    }
  }
}
