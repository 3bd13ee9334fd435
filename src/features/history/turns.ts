import pLimit, { type LimitFunction } from 'p-limit';

/** Lets each party run only so much at once, so that one with a long queue waits in its own, and not before others. */
export class Turns {
  readonly #queues = new Map<string, { limit: LimitFunction; users: number }>();

  async take<Result>(party: string, atOnce: number, work: () => Promise<Result>): Promise<Result> {
    const queue = this.#queues.get(party) ?? { limit: pLimit(atOnce), users: 0 };
    this.#queues.set(party, queue);
    queue.users++;
    try {
      return await queue.limit(work);
    } finally {
      if (--queue.users === 0) this.#queues.delete(party);
    }
  }
}
