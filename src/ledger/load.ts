import { compare } from '../core/compare.js';
import { arrayOf, text, time } from '../db/columns.js';
import type { Queryable, Transaction } from '../db/database.js';
import { join, raw, type Sql, sql } from '../db/sql.js';
import { NotLoaded, type Snapshot } from './books.js';
import type { Clock } from './clock.js';
import type { SomeLookup, Wants } from './lookup.js';
import { accountById } from './lookups.js';

type Wanted = [lookup: SomeLookup, keys: Set<string>];

interface LoadedRow {
  now: number;
  block: string;
  [position: number]: unknown[][] | null;
}

/** Accounts first, then by table. Every process locks in this order, so none can deadlock another. */
function inLockOrder(wants: Wants): Wanted[] {
  const rank = ({ table }: SomeLookup): string => (table.name === accountById.table.name ? '' : table.name);
  return [...wants.keys].sort(([a], [b]) => compare(rank(a), rank(b)));
}

/** A lateral join probes the index once a key, where a prepared `= ANY` can settle on a scan. */
const forEachKey = (keys: string[], select: Sql, suffix: string): Sql =>
  sql`unnest(${arrayOf(text, keys)}::text[]) wanted(key), LATERAL (${select} ${raw(suffix)}) t`;

/** Loads everything with one statement, and so from one snapshot. */
export async function load(
  database: Queryable,
  clock: Clock,
  tenantId: number,
  wants: Wants,
  idBlock: Sql = raw('0'),
): Promise<Snapshot> {
  const wanted = inLockOrder(wants);
  const lists = wanted.map(
    ([lookup, keys], position) => sql`(
      SELECT json_agg(${lookup.table.asJson}) FROM ${forEachKey([...keys], lookup.select(tenantId), 'OFFSET 0')}
    ) AS ${raw(`"${position}"`)}`,
  );
  const [row] = (await database.prepared(
    sql`SELECT ${raw(time.read('clock_timestamp()::timestamptz(3)'))} AS now, ${idBlock}::text AS block, ${join(lists)}`,
  )) as [LoadedRow];

  const rows = wanted.map(([lookup], position): [SomeLookup, object[]] => [
    lookup,
    (row[position] ?? []).map((values) => lookup.table.decode(values)),
  ]);
  const now = clock.observe(time.decode(row.now as never) as Date);
  return { tenantId, now, idBlock: BigInt(row.block), loaded: wants, rows: new Map(rows) };
}

/**
 * Locks, and then loads in a later statement, which sees all that the locks' last holders wrote.
 * Starts the group again where a row appeared between the two, and so isn't locked.
 */
export async function lockAndLoad(
  transaction: Transaction,
  clock: Clock,
  tenantId: number,
  wants: Wants,
): Promise<Snapshot> {
  const locking = inLockOrder(wants).filter(([lookup]) => lookup.locks);
  const locks = locking.map(([lookup, keys]) => {
    const rows = forEachKey([...keys].sort(), lookup.select(tenantId), 'FOR NO KEY UPDATE');
    // Taking a transaction id before the clock is read lets reports wait for all writers of an earlier time.
    return transaction.prepared<{ count: number }>(
      sql`SELECT count(*)::int, pg_current_xact_id()::text FROM ${rows}`,
    );
  });
  const [counts, snapshot] = await Promise.all([
    Promise.all(locks),
    load(transaction, clock, tenantId, wants, sql`nextval('id_blocks')`),
  ]);
  const allLocked = locking.every(
    ([lookup], index) => snapshot.rows.get(lookup)?.length === counts[index]?.[0]?.count,
  );
  if (!allLocked) throw new NotLoaded();
  return snapshot;
}

/** Which of these accounts another transaction has locked at this moment. */
export async function lockedElsewhere(
  database: Queryable,
  tenantId: number,
  accounts: string[],
): Promise<Set<string>> {
  const all = sql`SELECT id FROM accounts WHERE tenant_id = ${tenantId} AND id = ANY(${accounts}::text[])`;
  const rows = await database.prepared<{ id: string }>(
    sql`WITH free AS (${all} FOR NO KEY UPDATE SKIP LOCKED) ${all} EXCEPT SELECT id FROM free`,
  );
  return new Set(rows.map(({ id }) => id));
}
