import DataLoader from 'dataloader';
import type { Refusal } from '../core/refusal.js';
import type { Database } from '../db/database.js';
import type { Clock } from './clock.js';
import type { Command, Policy } from './command.js';
import { asError } from './errors.js';
import { type Engine, type Member, readGroup } from './group.js';
import { Guess, Hints } from './guess.js';
import { Queue, type Ticket } from './queue.js';
import { type Announce, GroupRunner } from './recovery.js';

export interface LedgerOptions {
  database: Database;
  clock: Clock;
  policies: Policy[];
  /** Hears, after each commit, which accounts changed. */
  announce: Announce;
}

const MAX_READ_GROUP = 10_000;

/** The one write path, and the reads that must agree with it. */
export class Ledger {
  readonly #engine: Engine;
  readonly #queue: Queue;
  readonly #readers = new Map<number, DataLoader<Member, unknown>>();

  constructor({ announce, ...options }: LedgerOptions) {
    this.#engine = { ...options, hints: new Hints() };
    const runner = new GroupRunner(this.#engine, announce);
    this.#queue = new Queue(options.database.lanes, (tenantId, tickets) => runner.run(tenantId, tickets));
  }

  /** Resolves only after the commit. */
  async submit<Result>(tenantId: number, command: Command<Result>): Promise<Result | Refusal> {
    return this.submitAll(tenantId, [command])[0] as Promise<Result | Refusal>;
  }

  /** Queues all of the commands in order, or throws `Overloaded` and queues none. */
  submitAll<Result>(tenantId: number, commands: readonly Command<Result>[]): Promise<Result | Refusal>[] {
    const tickets: Ticket[] = [];
    const answers = commands.map((command) => {
      const guess = this.#guess(tenantId, command);
      return new Promise<unknown>((resolve, reject) => tickets.push({ command, guess, resolve, reject }));
    });
    this.#queue.add(tenantId, tickets);
    return answers as Promise<Result | Refusal>[];
  }

  /** Decides a command without keeping its changes. Reads that arrive together share one statement. */
  read<Result>(tenantId: number, command: Command<Result>): Promise<Result | Refusal> {
    const member = { command, guess: this.#guess(tenantId, command) };
    return this.#readerOf(tenantId).load(member) as Promise<Result | Refusal>;
  }

  drain(): Promise<void> {
    return this.#queue.drain();
  }

  #guess(tenantId: number, command: Command<unknown>): Guess {
    const guess = new Guess(tenantId, this.#engine.hints);
    command.guess(guess);
    for (const policy of this.#engine.policies) policy.guess?.(guess, command);
    return guess;
  }

  #readerOf(tenantId: number): DataLoader<Member, unknown> {
    let reader = this.#readers.get(tenantId);
    if (!reader) {
      reader = new DataLoader(
        async (members) =>
          (await readGroup(this.#engine, tenantId, members)).map((outcome) =>
            outcome.status === 'fulfilled' ? outcome.value : asError(outcome.reason),
          ),
        { cache: false, maxBatchSize: MAX_READ_GROUP, batchScheduleFn: setImmediate },
      );
      this.#readers.set(tenantId, reader);
    }
    return reader;
  }
}
