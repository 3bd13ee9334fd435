import { Refusal } from '../core/refusal.js';
import type { Database } from '../db/database.js';
import { Books, NotLoaded, type Snapshot } from './books.js';
import { type Changed, changedAccounts } from './changes.js';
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
const LOCK_TIMEOUT_MS = 2000;

// Every statement here probes indexes by key, and must do so even if it was planned on an empty table.
const TRANSACTION_SETTINGS = [
  `lock_timeout = ${LOCK_TIMEOUT_MS}`,
  'idle_in_transaction_session_timeout = 30000',
  'plan_cache_mode = force_generic_plan',
  'enable_seqscan = off',
  'enable_bitmapscan = off',
  'enable_hashjoin = off',
  'enable_mergejoin = off',
  'jit = off',
]
  .map((setting) => `SET LOCAL ${setting}`)
  .join('; ');

/** Runs commands of one tenant in one transaction: lock, load, decide, write, commit. */
export function commitGroup(
  engine: Engine,
  tenantId: number,
  members: readonly Member[],
): Promise<Committed> {
  return untilLoaded(tenantId, members, (wants) =>
    engine.database.transaction(async (transaction) => {
      const snapshot = await lockAndLoad(transaction, engine.clock, tenantId, wants);
      const decided = snapshot && decideAll(engine, snapshot, members, true);
      if (!decided) return null;
      const write = writeStatement(decided.books);
      if (write) transaction.send(write);
      return { outcomes: decided.outcomes, changed: changedAccounts(decided.books) };
    }, TRANSACTION_SETTINGS),
  );
}

/** Runs commands against one snapshot, with no locks, and keeps none of their changes. */
export function readGroup(engine: Engine, tenantId: number, members: readonly Member[]): Promise<Outcome[]> {
  return untilLoaded(tenantId, members, async (wants) => {
    const snapshot = await load(engine.database, engine.clock, tenantId, wants);
    return decideAll(engine, snapshot, members, false)?.outcomes ?? null;
  });
}

async function untilLoaded<Result>(
  tenantId: number,
  members: readonly Member[],
  attempt: (wants: Wants) => Promise<Result | null>,
): Promise<Result> {
  const wants = new Wants();
  wants.add(ownTenant, String(tenantId));
  for (const { guess } of members) wants.addAll(guess);
  for (let loads = 0; loads < MAX_LOADS; loads++) {
    const result = await attempt(wants);
    if (result) return result;
  }
  throw new Error('The rows that a group needs keep changing.');
}

/** Returns null, having added to the snapshot's wants, where a command needs more than was loaded. */
function decideAll(
  engine: Engine,
  snapshot: Snapshot,
  members: readonly Member[],
  keepChanges: boolean,
): { books: Books; outcomes: Outcome[] } | null {
  const books = new Books(snapshot, engine.policies, engine.hints);
  let complete = true;
  const outcomes = members.map(({ command, guess }): Outcome => {
    const mark = books.mark();
    try {
      const value = command.decide(books);
      if (!keepChanges) books.undo(mark);
      if (books.mark() > mark) for (const policy of engine.policies) policy.record?.(books, command);
      return { status: 'fulfilled', value };
    } catch (thrown) {
      books.undo(mark);
      if (thrown instanceof NotLoaded) complete = false;
      if (thrown instanceof Refusal) return { status: 'fulfilled', value: thrown };
      return { status: 'rejected', reason: thrown };
    } finally {
      // The command keeps what it learned, in case it is run again in another group.
      if (books.missing.keys.size > 0) guess.learn(books.missing);
    }
  });
  if (complete) return { books, outcomes };
  for (const { guess } of members) snapshot.loaded.addAll(guess);
  return null;
}
