import { json } from '../../db/columns.js';
import { Shape } from '../../db/shape.js';
import { moment, sql } from '../../db/sql.js';
import type { HistoryTools } from '../history/horizon.js';
import type { Audit, Scope } from './check.js';
import { checkCodes } from './codes.js';
import { type Finding, Findings, isFault, type KindCount } from './findings.js';
import { checkOrders } from './orders.js';
import { checkOrphans } from './orphans.js';
import { checkRollups } from './rollups.js';
import { checkSources } from './sources.js';
import { checkTasks } from './tasks.js';

export type Checked = Record<'sources' | 'entries' | 'tasks' | 'codes' | 'redemptions' | 'orders', number>;

/** Plain JSON, so that it is stored as it is. */
export interface Reconciliation {
  startedAt: string;
  finishedAt: string;
  checked: Checked;
  counts: KindCount[];
  findings: Finding[];
}

export const faultsIn = ({ counts }: Reconciliation): number =>
  counts.reduce((total, { kind, count }) => total + (isFault(kind) ? count : 0), 0);

/** Audits a tenant's books, or a part of them. The result of a full audit is kept. */
export async function reconcile(tools: HistoryTools, scope: Scope): Promise<Reconciliation> {
  const findings = new Findings();
  const audit: Audit = { ...scope, scanner: tools.scanner, now: tools.clock.now(), report: findings.add };
  const isFull = !scope.account && !scope.period;
  const checked = { sources: 0, entries: 0, tasks: 0, codes: 0, redemptions: 0, orders: 0 };
  const checks: (() => Promise<Partial<Checked>> | Promise<void>)[] = [
    // Roll-ups belong to no account, and an orphan has lost what would place it.
    ...(scope.account ? [] : [() => checkRollups(audit)]),
    ...(isFull ? [() => checkOrphans(audit)] : []),
    () => checkSources(audit),
    async () => ({ tasks: await checkTasks(audit) }),
    () => checkCodes(audit),
    async () => ({ orders: await checkOrders(audit) }),
  ];
  await tools.scanner.all(checks, async (check) => Object.assign(checked, await check()));

  const times = { startedAt: audit.now.toISOString(), finishedAt: tools.clock.now().toISOString() };
  const result = { ...times, checked, ...findings.summary() };
  if (isFull) {
    await tools.database.prepared(sql`
      INSERT INTO reconciliations (tenant_id, started_at, result)
      VALUES (${scope.tenantId}, ${moment(audit.now)}, ${JSON.stringify(result)}::text::json)
      ON CONFLICT (tenant_id) DO UPDATE SET started_at = excluded.started_at, result = excluded.result
      WHERE reconciliations.started_at <= excluded.started_at`);
  }
  return result;
}

const KEPT = new Shape<{ result: Reconciliation }>({ result: json });

export async function lastReconciliation(
  { scanner }: HistoryTools,
  tenantId: number,
): Promise<Reconciliation | null> {
  const [kept] = await scanner.rows(
    KEPT,
    sql`SELECT result FROM reconciliations WHERE tenant_id = ${tenantId}`,
  );
  return kept?.result ?? null;
}
