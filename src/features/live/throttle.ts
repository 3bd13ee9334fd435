import { setTimeout as sleep } from 'node:timers/promises';

/** Runs work at once when idle. Requests that arrive meanwhile merge into one run after a pause. */
export class Throttle {
  #wanted = false;
  #running: Promise<void> | undefined;

  /** `work` must not reject. `pauseAfter` is given the milliseconds that it took. */
  constructor(
    private readonly work: () => Promise<void>,
    private readonly pauseAfter: (tookMs: number) => number,
  ) {}

  request(): void {
    this.#wanted = true;
    this.#running ??= this.#run();
  }

  /** Resolves once nothing is running or wanted. */
  async idle(): Promise<void> {
    await this.#running;
  }

  async #run(): Promise<void> {
    while (this.#wanted) {
      this.#wanted = false;
      const start = performance.now();
      await this.work();
      await sleep(this.pauseAfter(performance.now() - start));
    }
    this.#running = undefined;
  }
}
