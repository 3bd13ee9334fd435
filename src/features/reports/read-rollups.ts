import { bucketCeiling, coverOf, SHORTEST_MINUTES } from '../../core/buckets.js';
import { latest, type Period } from '../../core/time.js';
import { arrayOf, integer, json, time } from '../../db/columns.js';
import { columnName, Shape } from '../../db/shape.js';
import { allOf, moment, sql } from '../../db/sql.js';
import type { Scanner } from '../history/scanner.js';
import { mentions, type Question } from './request.js';
import { markOf, ROLLED_UP } from './rollups.js';
import { filtering, merged, summed } from './sum-statements.js';
import { KEY_FIELDS, MEASURE_FIELDS, type Sum, sumShape } from './sums.js';

export const isRolledUp = (question: Question): boolean =>
  !question.paidBy && !mentions(question, ...KEY_FIELDS.filter((field) => !ROLLED_UP.includes(field)));

const STORED = new Shape<{ mark: Date; sums: unknown[][] | null }>({ mark: time, sums: json });

/** Adds what the roll-ups hold of consecutive periods, and returns the stretches of time that they lack. */
export async function readRollups(
  scanner: Scanner,
  question: Question,
  periods: readonly Period[],
  add: (sum: Sum) => void,
): Promise<Period[]> {
  const pieces = periods.flatMap((period, index) => coverOf(period).map((piece) => ({ ...piece, index })));
  const last = pieces.at(-1);
  if (!last) return [];
  // A bucket that is still filling holds nothing past the mark, so it may serve a report that ends within it.
  const endsInBucket = last.minutes === null && bucketCeiling(last.from, SHORTEST_MINUTES) <= last.from;
  const stored = pieces.filter((piece) => piece.minutes !== null || (piece === last && endsInBucket));
  const column = (type: typeof time, read: (piece: (typeof pieces)[number]) => unknown): string =>
    arrayOf(type, stored.map(read));

  const rows = sql`
    SELECT piece.period, r.currency, nullif(r.model, '') AS model, nullif(r.resource_type, '') AS resource_type,
      nullif(r.unit, '') AS stored_unit, r.quantity, r.tasks, r.first_lines, r.charged, r.refunded, r.bonus, r.debt, r.wallet
    FROM unnest(
      ${column(integer, (piece) => piece.index)}::int4[], ${column(integer, (piece) => piece.minutes)}::int4[],
      ${column(time, (piece) => piece.from)}::timestamptz[], ${column(time, (piece) => piece.to)}::timestamptz[]
    ) piece(period, minutes, starts_at, ends_at), LATERAL (
      SELECT * FROM rollups
      WHERE tenant_id = ${question.tenantId} AND minutes = coalesce(piece.minutes, ${SHORTEST_MINUTES})
        AND starts_at >= piece.starts_at AND starts_at < least(piece.ends_at, m.mark)
        AND (piece.minutes IS NOT NULL OR m.mark <= ${moment(last.to)})
        AND ${allOf(filtering(question, { model: 'model', resourceType: 'resource_type', currency: 'currency' }))}
      OFFSET 0) r`;
  const sums = summed(question, rows, {
    ...Object.fromEntries(MEASURE_FIELDS.map((field) => [field, `sum(${columnName(field)})`])),
    quantity: 'sum(quantity)',
    unit: 'stored_unit',
    // A task with two resource types is in two rows, but its first line is in one.
    tasks: mentions(question, 'resourceType') ? 'sum(tasks)' : 'sum(first_lines)',
  });
  const shape = sumShape(question.groupBy);
  const [found] = await scanner.rows(
    STORED,
    sql`SELECT mark, (SELECT json_agg(${shape.asJson}) FROM (${merged(question, [sums])}) t) AS sums
      FROM (SELECT ${markOf(question.tenantId)} AS mark OFFSET 0) m`,
  );
  const { mark, sums: values } = found as NonNullable<typeof found>;
  for (const sum of values ?? []) add(shape.decode(sum));

  const served = new Set(stored.filter((piece) => piece.minutes !== null || mark <= piece.to));
  return joined(
    pieces.map((piece) => (served.has(piece) ? { ...piece, from: latest(piece.from, mark) } : piece)),
  );
}

/** Without the empty ones, and with neighbours merged. */
function joined(periods: readonly Period[]): Period[] {
  const merged: Period[] = [];
  for (const { from, to } of periods.filter((period) => period.from < period.to)) {
    const before = merged.at(-1);
    if (before?.to.getTime() === from.getTime()) before.to = to;
    else merged.push({ from, to });
  }
  return merged;
}
