import { setTimeout as sleep } from 'node:timers/promises';
import type { Queryable } from '../../db/database.js';
import { sql } from '../../db/sql.js';

export interface Job {
  name: string;
  everyMs: number;
  /** Long work awaits `goOn` between pages, and stops when it says no. A job must be safe to run twice. */
  run(goOn: () => Promise<boolean>): Promise<void>;
}

/** Runs background work in one process at a time. A lease lasts one interval, so a crash delays little. */
export class JobRunner {
  readonly #stop = new AbortController();
  readonly #loops: Promise<void>[];

  constructor(
    private readonly database: Queryable,
    jobs: readonly Job[],
    private readonly onError: (error: unknown, job: Job) => void,
  ) {
    this.#loops = jobs.map((job) => this.#loop(job));
  }

  /** Resolves once the running pages are done. */
  async close(): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#loops);
  }

  async #loop(job: Job): Promise<void> {
    const { signal } = this.#stop;
    const goOn = async (): Promise<boolean> => !signal.aborted && this.#lease(job, 'renew');
    while (await sleep(job.everyMs, true, { signal }).catch(() => false)) {
      try {
        if (await this.#lease(job, 'take')) await job.run(goOn);
      } catch (error) {
        this.onError(error, job);
      }
    }
  }

  async #lease({ name, everyMs }: Job, mode: 'take' | 'renew'): Promise<boolean> {
    // A little short of the interval, so that the process's own next turn finds it free.
    const leaseSeconds = (0.9 * everyMs) / 1000;
    const taken = await this.database.prepared(sql`
      INSERT INTO jobs (name, due_at) VALUES (${name}, clock_timestamp() + make_interval(secs => ${leaseSeconds}))
      ON CONFLICT (name) DO UPDATE SET due_at = excluded.due_at
      WHERE ${mode === 'renew'} OR jobs.due_at <= clock_timestamp()
      RETURNING name`);
    return taken.length > 0;
  }
}
