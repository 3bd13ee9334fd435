import { setTimeout as sleep } from 'node:timers/promises';
import { earliest } from '../../core/time.js';
import { time } from '../../db/columns.js';
import { type Database, WRITER_NAME } from '../../db/database.js';
import { raw, sql } from '../../db/sql.js';
import type { Clock } from '../../ledger/clock.js';
import type { Reader, Scanner } from './scanner.js';

export interface HistoryTools {
  database: Database;
  scanner: Scanner;
  clock: Clock;
}

export interface Horizon {
  now: Date;
  /** All that is dated before this has been committed. It is never after `now`. */
  closedUntil: Date;
}

const WAIT_MS = 1000;
const POLL_MS = 10;

/** The start of another role's transaction is hidden, so it may be of any age. */
const OLDEST_WRITER = sql`
  SELECT ${raw(time.read('now'))} AS now, (
    SELECT ${raw(time.read(`least(now, min(coalesce(xact_start, 'epoch'))::timestamptz(3))`))} FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = ${WRITER_NAME} AND backend_xid IS NOT NULL
  ) AS closed
  FROM (SELECT statement_timestamp()::timestamptz(3) AS now) clock`;

/** A group dates its rows when it has its locks, and commits later. */
export async function readHorizon({ database, clock }: HistoryTools): Promise<Horizon> {
  const [row] = (await database.prepared(OLDEST_WRITER)) as [{ now: never; closed: never }];
  const [stored, closed] = [time.decode(row.now) as Date, time.decode(row.closed) as Date];
  const now = clock.observe(stored);
  return { now, closedUntil: new Date(now.getTime() - (stored.getTime() - closed.getTime())) };
}

/** Waits a little for the writers that could still add something before `to`, or before now if that is earlier. */
export async function awaitHorizon(tools: HistoryTools, to: Date): Promise<Horizon> {
  // Times are kept to the millisecond, and what was just answered must lie before this one.
  await sleep(2);
  const horizon = await readHorizon(tools);
  const end = earliest(to, horizon.now);
  for (let waited = 0; horizon.closedUntil < end && waited < WAIT_MS; waited += POLL_MS) {
    await sleep(POLL_MS);
    horizon.closedUntil = earliest(horizon.now, (await readHorizon(tools)).closedUntil);
  }
  return horizon;
}

export const historyFor = (tools: HistoryTools, reader: Reader): HistoryTools => ({
  ...tools,
  scanner: tools.scanner.for(reader),
});
