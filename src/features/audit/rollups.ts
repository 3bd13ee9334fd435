import { formatAmount } from '../../core/amount.js';
import { BUCKET_MINUTES, bucketEnd, bucketStart, LONGEST_MINUTES } from '../../core/buckets.js';
import { ALL_TIME, earliest } from '../../core/time.js';
import { int8, json, time } from '../../db/columns.js';
import { Shape } from '../../db/shape.js';
import { moment, type Sql, sql } from '../../db/sql.js';
import { firstActivity, markOf, ROLLUP_SUMS, type RollupRow, rollUp, rollups } from '../reports/rollups.js';
import type { Audit } from './check.js';

const SUM_FIELDS = Object.keys(ROLLUP_SUMS) as (keyof typeof ROLLUP_SUMS)[];

const NEXT = new Shape<{ next: Date | null }>({ next: time });
const STORED = new Shape<{ mark: Date; rows: unknown[][] | null }>({ mark: time, rows: json });

/** Sums each day's tasks again, as far as the roll-ups reached when they were read. */
export async function checkRollups(audit: Audit): Promise<void> {
  const { scanner, tenantId } = audit;
  const period = audit.period ?? ALL_TIME;
  const storedFrom = (from: Date): Sql =>
    sql`FROM rollups t WHERE tenant_id = ${tenantId} AND minutes = length AND starts_at >= ${moment(from)}`;
  const lengths = sql`unnest(${BUCKET_MINUTES}::int4[]) length`;

  for (let from = bucketStart(period.from, LONGEST_MINUTES); ; ) {
    const [found] = await scanner.rows(
      NEXT,
      sql`SELECT least(${firstActivity(tenantId, from)}, (SELECT min((SELECT min(starts_at) ${storedFrom(from)})) FROM ${lengths})) AS next`,
    );
    if (!found?.next) return;
    const day = {
      from: bucketStart(found.next, LONGEST_MINUTES),
      to: bucketEnd(found.next, LONGEST_MINUTES),
    };
    if (day.from >= period.to) return;
    const [stored] = await scanner.rows(
      STORED,
      sql`SELECT mark, (
          SELECT json_agg(${rollups.asJson})
          FROM ${lengths}, LATERAL (SELECT * ${storedFrom(day.from)} AND starts_at < least(mark, ${moment(day.to)}) OFFSET 0) t) AS rows
        FROM (SELECT ${markOf(tenantId)} AS mark OFFSET 0) m`,
    );
    if (!stored || stored.mark <= day.from) return;

    const expected = await rollUp(scanner, tenantId, { from: day.from, to: earliest(day.to, stored.mark) });
    for (const actual of (stored.rows ?? []).map((values) => rollups.decode(values))) {
      const identity = rollups.identify(actual);
      compareRows(audit, actual, expected.get(identity), actual);
      expected.delete(identity);
    }
    for (const missing of expected.values()) compareRows(audit, missing, missing, undefined);
    from = day.to;
  }
}

function compareRows(
  audit: Audit,
  key: RollupRow,
  expected: RollupRow | undefined,
  actual: RollupRow | undefined,
): void {
  for (const field of SUM_FIELDS) {
    const should = expected?.[field] ?? 0n;
    const is = actual?.[field] ?? 0n;
    if (should === is) continue;
    const shown = ROLLUP_SUMS[field] === int8 ? String : formatAmount;
    const names = JSON.stringify([key.currency, key.model, key.resourceType, key.unit].filter(Boolean));
    audit.report({
      kind: 'ROLLUP_MISMATCH',
      subject: `The roll-up from ${key.startsAt.toISOString()} over ${key.minutes} minutes for ${names}`,
      what: `"${field}"`,
      expected: shown(should),
      actual: shown(is),
    });
  }
}
