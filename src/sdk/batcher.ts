import { RefusedError } from './errors.js';
import { type Attempt, AttemptFailed } from './retry.js';

/** Several requests of this size keep the client, the server and the database all at work. */
const MAX_ITEMS = 100;
/** A character takes at most three bytes, and a request at most 1 MB. */
const MAX_CHARACTERS = 300_000;
const LANES = 4;
/** A request that takes longer gives up its lane, so that no call waits long for another's answer. */
const LANE_MS = 25;

interface Item<Result> {
  json: string;
  deadline: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Merges calls into batches. No timer waits for more: calls leave at once while a lane is free, and
 * those that find none leave together with the next.
 */
export class Batcher<Result> {
  #waiting: Item<Result>[] = [];
  #characters = 0;
  #busyLanes = 0;

  constructor(private readonly send: (inputs: string, deadline: number) => Promise<Result[]>) {}

  add(json: string, { deadline, unsure }: Attempt): Promise<Result> {
    return new Promise((resolve, reject) => {
      const item = { json, deadline, resolve, reject };
      // One item's fault fails the whole answer, so a retry goes alone, where it can't be failed by another's again.
      if (unsure) return void this.#answer([item]);
      if (this.#characters + json.length > MAX_CHARACTERS) this.#flush();
      this.#characters += json.length;
      const count = this.#waiting.push(item);
      if (count === MAX_ITEMS) this.#flush();
      else if (count === 1) queueMicrotask(() => this.#flushIfFree());
    });
  }

  #flushIfFree(): void {
    if (this.#busyLanes < LANES) this.#flush();
  }

  #flush(): void {
    const items = this.#waiting;
    if (items.length === 0) return;
    this.#waiting = [];
    this.#characters = 0;
    this.#busyLanes++;
    let isFreed = false;
    const free = (): void => {
      if (isFreed) return;
      isFreed = true;
      clearTimeout(timer);
      this.#busyLanes--;
      this.#flushIfFree();
    };
    const timer = setTimeout(free, LANE_MS);
    this.#answer(items).then(free);
  }

  async #answer(items: Item<Result>[]): Promise<void> {
    try {
      const inputs = `[${items.map(({ json }) => json).join()}]`;
      const results = await this.send(inputs, Math.min(...items.map(({ deadline }) => deadline)));
      if (results.length !== items.length)
        throw new AttemptFailed('The answer has too few results.', { mayHaveRun: true });
      for (const [index, item] of items.entries()) item.resolve(results[index] as Result);
    } catch (error) {
      // A malformed item stops the request before any of it runs. Halving finds it.
      if (items.length > 1 && error instanceof RefusedError && error.code === 'BAD_USER_INPUT') {
        const half = items.length >> 1;
        await Promise.all([this.#answer(items.slice(0, half)), this.#answer(items.slice(half))]);
      } else {
        for (const item of items) item.reject(error);
      }
    }
  }
}
