import { LRUCache } from 'lru-cache';
import { addDays } from '../../core/time.js';
import { moment, sql } from '../../db/sql.js';
import type { HistoryTools } from '../history/horizon.js';
import type { Job } from '../jobs/runner.js';
import { faultsIn, type Reconciliation, reconcile } from './reconcile.js';

const LOOK_EVERY_MS = 60_000;
const RETRY_MS = 3_600_000;

/** Audits each tenant a day after its last full audit, so that restarts neither skip nor repeat one. */
export function auditJob(
  tools: HistoryTools,
  onFault: (tenant: string, result: Reconciliation) => void,
): Job {
  const failedLately = new LRUCache<number, true>({ max: 10_000, ttl: RETRY_MS });
  const run: Job['run'] = async (goOn) => {
    const due = await tools.database.query<{ id: number; key: string }>(sql`
      SELECT id, key FROM tenants t LEFT JOIN reconciliations r ON r.tenant_id = t.id
      WHERE r.started_at IS NULL OR r.started_at <= ${moment(addDays(tools.clock.now(), -1))} ORDER BY id`);
    const failures: unknown[] = [];
    // An audit outlasts a lease, and another process would start the same one.
    const renewal = setInterval(() => goOn().catch((error) => failures.push(error)), LOOK_EVERY_MS / 3);
    for (const { id, key } of due.filter((tenant) => !failedLately.has(tenant.id))) {
      try {
        const result = await reconcile(tools, { tenantId: id, account: null, period: null });
        if (faultsIn(result) > 0) onFault(key, result);
        if (!(await goOn())) break;
      } catch (error) {
        // One tenant's books that can't be read don't keep the others from their audit.
        failedLately.set(id, true);
        failures.push(error);
      }
    }
    clearInterval(renewal);
    if (failures.length > 0) throw failures[0];
  };
  return { name: 'audit', everyMs: LOOK_EVERY_MS, run };
}
