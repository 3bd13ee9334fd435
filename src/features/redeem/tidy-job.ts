import { addSeconds } from '../../core/time.js';
import { sql } from '../../db/sql.js';
import type { Job } from '../jobs/runner.js';
import type { SweepTools } from '../jobs/sweep.js';
import { SEED_SECONDS } from './create.js';
import { WINDOW_SECONDS } from './throttle.js';

const PAGE_ROWS = 5000;

/** Erases the seeds of generated codes, and forgets failures that no longer count. */
export const tidyCodesJob = ({ database, clock }: SweepTools): Job => ({
  name: 'tidy codes',
  everyMs: 5000,
  async run() {
    const ago = (seconds: number): string => addSeconds(clock.now(), -seconds).toISOString();
    await database.prepared(sql`
      UPDATE code_batches SET seed = NULL WHERE (tenant_id, id) IN (
        SELECT tenant_id, id FROM code_batches WHERE seed IS NOT NULL AND created_at <= ${ago(SEED_SECONDS)}::timestamptz
        LIMIT ${PAGE_ROWS} FOR NO KEY UPDATE SKIP LOCKED)`);
    await database.prepared(sql`
      DELETE FROM redeem_throttles WHERE (tenant_id, key) IN (
        SELECT tenant_id, key FROM redeem_throttles WHERE last_at <= ${ago(WINDOW_SECONDS)}::timestamptz
        LIMIT ${PAGE_ROWS} FOR UPDATE SKIP LOCKED)`);
  },
});
