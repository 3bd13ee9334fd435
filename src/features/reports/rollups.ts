import type { Amount } from '../../core/amount.js';
import { BUCKET_MINUTES, bucketEnd, bucketStart, SHORTEST_MINUTES } from '../../core/buckets.js';
import type { Period } from '../../core/time.js';
import { amount, integer, text, time } from '../../db/columns.js';
import { moment, type Sql, sql } from '../../db/sql.js';
import { Table } from '../../db/table.js';
import type { Scanner } from '../history/scanner.js';
import { readSums } from './read-sums.js';
import type { KeyField } from './request.js';
import { addMeasures, MEASURES, type Measures, type Sum } from './sums.js';

/** Few enough values that a day's roll-ups are much smaller than its tasks. */
export const ROLLED_UP: KeyField[] = ['model', 'resourceType'];

export interface RollupRow extends Measures {
  tenantId: number;
  minutes: number;
  startsAt: Date;
  currency: string;
  model: string;
  resourceType: string;
  unit: string;
  quantity: Amount;
}

export const ROLLUP_SUMS = { ...MEASURES, quantity: amount };

export const ROLLUP_KEY = [
  'tenantId',
  'minutes',
  'startsAt',
  'currency',
  'model',
  'resourceType',
  'unit',
] as const;

const NOTHING = Object.fromEntries(Object.keys(ROLLUP_SUMS).map((field) => [field, 0n])) as Record<
  keyof typeof ROLLUP_SUMS,
  Amount
>;

const identify = (row: Omit<RollupRow, 'tenantId' | keyof typeof ROLLUP_SUMS>): string =>
  `${row.minutes} ${row.startsAt.getTime() / 60_000} ${row.currency} ${row.resourceType} ${row.unit} ${row.model}`;

export const rollups = new Table<RollupRow>({
  name: 'rollups',
  columns: {
    ...{ tenantId: integer, minutes: integer, startsAt: time },
    ...{ currency: text, model: text, resourceType: text, unit: text },
    ...ROLLUP_SUMS,
  },
  primaryKey: [...ROLLUP_KEY],
  identify,
});

/** How far a tenant's roll-ups reach. Rows that start there or later are left from before a rebuild, and don't count. */
export const markOf = (tenantId: Sql | number): Sql =>
  sql`coalesce((SELECT until FROM rollup_marks WHERE tenant_id = ${tenantId}), 'epoch')`;

/** The time of the tenant's first settlement or refund from a moment on, or null. */
export const firstActivity = (tenantId: Sql | number, from: Sql | Date): Sql => {
  const since = from instanceof Date ? moment(from) : from;
  return sql`least(
    (SELECT min(settled_at) FROM tasks WHERE tenant_id = ${tenantId} AND settled_at >= ${since}),
    (SELECT min(created_at) FROM refunds WHERE tenant_id = ${tenantId} AND created_at >= ${since}))`;
};

/** What a period adds to the buckets of every length, by their identity. */
export async function rollUp(
  scanner: Scanner,
  tenantId: number,
  period: Period,
): Promise<Map<unknown, RollupRow>> {
  const starts: Date[] = [];
  for (let at = period.from; at < period.to; at = bucketEnd(at, SHORTEST_MINUTES)) starts.push(at);
  const rows = new Map<unknown, RollupRow>();
  const rowOf = (minutes: number, sum: Sum, unit: string): RollupRow => {
    const startsAt = bucketStart(starts[sum.period] as Date, minutes);
    const key = {
      minutes,
      startsAt,
      currency: sum.currency,
      model: sum.model ?? '',
      resourceType: sum.resourceType ?? '',
      unit,
    };
    const identity = identify(key);
    const row = rows.get(identity) ?? Object.assign(key, NOTHING, { tenantId });
    rows.set(identity, row);
    return row;
  };
  await readSums(scanner, { tenantId, groupBy: ROLLED_UP, filter: {} }, period, starts, (sum) => {
    for (const minutes of BUCKET_MINUTES) {
      addMeasures(rowOf(minutes, sum, ''), sum);
      for (const { unit, quantity } of sum.usage) rowOf(minutes, sum, unit).quantity += quantity;
    }
  });
  return rows;
}
