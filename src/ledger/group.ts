import { Refusal } from '../core/refusal.js';
import { type Database, PROBE_SETTINGS } from '../db/database.js';
import { accounts } from '../db/tables.js';
import { Books, NotLoaded } from './books.js';
import { addChangedAccounts, type Changed } from './changes.js';
import type { Clock } from './clock.js';
import type { Command, Policy } from './command.js';
import type { Guess, Hints } from './guess.js';
import { load, lockAndLoad } from './load.js';
import { Wants } from './lookup.js';
import { ownTenant } from './lookups.js';
import { writeStatement } from './write.js';

export interface Engine {
  database: Database;
  clock: Clock;
  policies: readonly Policy[];
  hints: Hints;
}

export interface Member {
  command: Command<unknown>;
  guess: Guess;
}

/** A result, which may be a refusal, or the fault that one command's decision threw. */
export type Outcome = PromiseSettledResult<unknown>;

export interface Committed {
  outcomes: Outcome[];
  changed: Set<Changed>;
}

/** Enough to discover, a level at a time, the deepest tree of organizations in both directions. */
const MAX_LOADS = 32;
/** Frees the locks of a process that has frozen in the middle of a group. */
const IDLE_TIMEOUT_MS = 30_000;

const settingsWith = (lockTimeoutMs: number): string => `${PROBE_SETTINGS}
  SET LOCAL lock_timeout = ${lockTimeoutMs};
  SET LOCAL idle_in_transaction_session_timeout = ${IDLE_TIMEOUT_MS}`;

/** How many commands are decided before their rows leave, so that the database writes while more are decided. */
const COMMANDS_A_WRITE = 100;

/** Runs commands of one tenant in one transaction: lock, load, decide, write, commit. */
export function commitGroup(
  engine: Engine,
  tenantId: number,
  members: readonly Member[],
  lockTimeoutMs: number,
): Promise<Committed> {
  return untilLoaded(tenantId, members, (wants) =>
    engine.database.transaction(async (transaction) => {
      const snapshot = await lockAndLoad(transaction, engine.clock, tenantId, wants);
      const books = new Books(snapshot, engine.policies, engine.hints);
      const changed = new Set<Changed>();
      const write = (): void => {
        const changes = books.takeChanges();
        addChangedAccounts(changed, tenantId, changes);
        if (changes.length > 0) transaction.send(writeStatement(changes));
      };

      const outcomes = members.map((member, index) => {
        // New accounts have no lock yet. They wait for the last write, to be inserted in one sorted run.
        if (index % COMMANDS_A_WRITE === 0 && !books.incomplete && !books.isAdding(accounts)) write();
        return decide(books, member, engine.policies);
      });
      if (books.incomplete) throw new NotLoaded();
      write();
      return { outcomes, changed };
    }, settingsWith(lockTimeoutMs)),
  );
}

/** Runs commands against one snapshot, with no locks, and keeps none of their changes. */
export function readGroup(engine: Engine, tenantId: number, members: readonly Member[]): Promise<Outcome[]> {
  return untilLoaded(tenantId, members, async (wants, isLast) => {
    const books = new Books(
      await load(engine.database, engine.clock, tenantId, wants),
      engine.policies,
      engine.hints,
    );
    const outcomes = members.map((member) => {
      const outcome = decide(books, member, []);
      books.undo(0);
      return outcome;
    });
    // Reads don't depend on each other, so in the end only those that still lack rows fail.
    if (books.incomplete && !isLast) throw new NotLoaded();
    return outcomes;
  });
}

async function untilLoaded<Result>(
  tenantId: number,
  members: readonly Member[],
  attempt: (wants: Wants, isLast: boolean) => Promise<Result>,
): Promise<Result> {
  for (let loads = 1; ; loads++) {
    const wants = new Wants();
    wants.add(ownTenant, String(tenantId));
    for (const { guess } of members) guess.addTo(wants);
    try {
      return await attempt(wants, loads === MAX_LOADS);
    } catch (thrown) {
      if (!(thrown instanceof NotLoaded) || loads === MAX_LOADS) throw thrown;
    }
  }
}

/** A command that lacks rows doesn't stop the others, so that one restart fetches what all of them lack. */
function decide(books: Books, { command, guess }: Member, recorders: readonly Policy[]): Outcome {
  const mark = books.mark();
  try {
    const value = command.decide(books);
    if (books.mark() > mark) for (const policy of recorders) policy.record?.(books, command, mark);
    return { status: 'fulfilled', value };
  } catch (thrown) {
    books.undo(mark);
    return thrown instanceof Refusal
      ? { status: 'fulfilled', value: thrown }
      : { status: 'rejected', reason: thrown };
  } finally {
    if (books.missing.keys.size > 0) guess.learn(books.missing);
  }
}
