import { setTimeout as sleep } from 'node:timers/promises';
import { time } from '../../db/columns.js';
import type { Database } from '../../db/database.js';
import { raw, sql } from '../../db/sql.js';
import type { Clock } from '../../ledger/clock.js';
import type { Scanner } from './scanner.js';

export interface HistoryTools {
  database: Database;
  scanner: Scanner;
  clock: Clock;
}

export interface Horizon {
  now: Date;
  /** Whether all that is dated before `now` has been committed. */
  closed: boolean;
}

const WAIT_MS = 1000;
const POLL_MS = 10;

const WRITERS = sql`
  SELECT ${raw(time.read('statement_timestamp()::timestamptz(3)'))} AS now, ARRAY(
    SELECT backend_xid::text FROM pg_stat_activity WHERE datname = current_database() AND backend_xid IS NOT NULL
  ) AS writers`;

/** A group dates its rows when it has its locks, and commits later. This waits for those that are under way. */
export async function readHorizon({ database, clock }: HistoryTools): Promise<Horizon> {
  const look = async (): Promise<{ now: number; writers: string[] }> =>
    (await database.prepared(WRITERS))[0] as never;
  // Times are kept to the millisecond, and what was just answered must lie before this one.
  await sleep(2);
  const { now, writers } = await look();
  let open = writers;
  for (let waited = 0; open.length > 0 && waited < WAIT_MS; waited += POLL_MS) {
    await sleep(POLL_MS);
    const later = await look();
    open = open.filter((writer) => later.writers.includes(writer));
  }
  return { now: clock.observe(time.decode(now as never) as Date), closed: open.length === 0 };
}
