import { BUCKET_MINUTES, bucketEnd, bucketStart, LONGEST_MINUTES } from '../../core/buckets.js';
import { addSeconds, earliest } from '../../core/time.js';
import { integer, time } from '../../db/columns.js';
import type { Database } from '../../db/database.js';
import { columnName, Shape } from '../../db/shape.js';
import { moment, raw, sql } from '../../db/sql.js';
import { type HistoryTools, readHorizon } from '../history/horizon.js';
import type { Job } from '../jobs/runner.js';
import {
  firstActivity,
  markOf,
  ROLLUP_KEY,
  ROLLUP_SUMS,
  type RollupRow,
  rollUp,
  rollups,
} from './rollups.js';

const EVERY_SECONDS = 2;
/** No shorter than the job's interval, so that it notices any step back of the clock that could reach the mark. */
const LAG_SECONDS = 3;

interface Behind {
  tenantId: number;
  mark: Date;
  next: Date;
}

const BEHIND = new Shape<Behind>({ tenantId: integer, mark: time, next: time });

/** Brings each tenant's roll-ups up to a few seconds ago, a day at a time. Reports read the rest from the tasks. */
export const rollupJob = (tools: HistoryTools): Job => ({
  name: 'roll up',
  everyMs: EVERY_SECONDS * 1000,
  async run(goOn) {
    const { database, scanner } = tools;
    const { now, closedUntil } = await readHorizon(tools);
    const latest = addSeconds(now, -LAG_SECONDS);
    const until = earliest(latest, closedUntil);
    // A clock that went back dates new rows behind the mark.
    await database.prepared(sql`
      UPDATE rollup_marks SET until = ${moment(bucketStart(latest, LONGEST_MINUTES))} WHERE until > ${moment(latest)}`);

    for (let caughtUp = false; !caughtUp; ) {
      caughtUp = true;
      const behind = await scanner.rows(
        BEHIND,
        sql`SELECT id AS tenant_id, mark, next
          FROM tenants, LATERAL (SELECT ${markOf(raw('tenants.id'))} AS mark OFFSET 0) m,
            LATERAL (SELECT ${firstActivity(raw('tenants.id'), raw('mark'))} AS next OFFSET 0) n
          WHERE next < ${moment(until)}`,
      );
      for (const { tenantId, mark, next } of behind) {
        const to = earliest(until, bucketEnd(next, LONGEST_MINUTES));
        const rows = await rollUp(scanner, tenantId, { from: next, to });
        await store(database, tenantId, mark, to, [...rows.values()]);
        if (!(await goOn())) return;
        if (to < until) caughtUp = false;
      }
    }
  },
});

const ADDITIONS = Object.keys(ROLLUP_SUMS)
  .map(columnName)
  .map((name) => `${name} = rollups.${name} + excluded.${name}`);
const ADD_TO_STORED = raw(
  `ON CONFLICT (${ROLLUP_KEY.map(columnName).join(', ')}) DO UPDATE SET ${ADDITIONS.join(', ')}`,
);

/** Does nothing if another process has moved the mark meanwhile, so that nothing is added twice. */
function store(database: Database, tenantId: number, mark: Date, to: Date, rows: RollupRow[]): Promise<void> {
  return database.transaction(async (transaction) => {
    const moved = await transaction.prepared(sql`
      INSERT INTO rollup_marks (tenant_id, until) VALUES (${tenantId}, ${moment(to)})
      ON CONFLICT (tenant_id) DO UPDATE SET until = excluded.until WHERE rollup_marks.until = ${moment(mark)}
      RETURNING tenant_id`);
    if (moved.length === 0) return;
    await transaction.query(sql`
      DELETE FROM rollups
      WHERE tenant_id = ${tenantId} AND minutes = ANY(${BUCKET_MINUTES}::int4[]) AND starts_at >= ${moment(mark)}`);
    if (rows.length > 0) transaction.send(sql`${rollups.insert(rows)} ${ADD_TO_STORED}`);
  });
}
