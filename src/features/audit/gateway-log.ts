import { z } from 'zod';
import type { Amount } from '../../core/amount.js';
import { LIMITS } from '../../core/limits.js';
import { knownCurrency, type Settings } from '../../core/settings.js';
import { amount, arrayOf, int8, text } from '../../db/columns.js';
import { Shape } from '../../db/shape.js';
import { raw, type Sql, sql } from '../../db/sql.js';
import { periodInput, periodOf, settlementWalk } from '../history/period.js';
import type { Scanner } from '../history/scanner.js';
import * as input from '../inputs.js';

export const loggedTask = z.object({ taskId: input.id, amount: input.amount, currency: input.id.nullish() });

export const gatewayLog = periodInput.safeExtend({
  tasks: input.listOf(loggedTask, LIMITS.loggedTasks).superRefine((tasks, context) => {
    const seen = new Map<string, number>();
    for (const [index, { taskId }] of tasks.entries()) {
      const message = `repeats tasks.${seen.get(taskId)}.taskId`;
      if (seen.has(taskId)) return context.addIssue({ code: 'custom', path: [index, 'taskId'], message });
      seen.set(taskId, index);
    }
  }),
  netOfRefunds: input.flag.nullish(),
  tolerance: input.amount.nullish(),
});

export type GatewayLog = z.output<typeof gatewayLog>;

export interface Difference {
  taskId: string;
  /** Tollbook's own id for the task, where it has one. */
  id: bigint | null;
  logged: Amount | null;
  billed: Amount | null;
  currency: string | null;
}

type Billed = Omit<Difference, 'logged'>;

const BILLED = new Shape<Billed>({ taskId: text, id: int8, billed: amount, currency: text });

const billedAmount = (log: GatewayLog): Sql =>
  raw(`CASE WHEN t.status = 'SETTLED' AND NOT t.simulated
    THEN t.entitlement_amount + t.wallet_amount ${log.netOfRefunds ? '- t.refunded_amount' : ''} END`);

const selectBilled = (log: GatewayLog): Sql =>
  sql`SELECT t.key AS task_id, t.id, t.currency, ${billedAmount(log)} AS billed`;

/** Looks the log's tasks up, whenever they were settled. One that cost nothing needn't be on both sides. */
export async function compareLogged(
  scanner: Scanner,
  tenant: Settings & { id: number },
  log: GatewayLog,
): Promise<{ missing: Difference[]; different: Difference[] }> {
  const currencies = log.tasks.map(({ currency }, index) =>
    currency == null ? null : knownCurrency(tenant, currency, `tasks.${index}.currency`),
  );
  const found = new Map<string, Billed>();
  for (let start = 0; start < log.tasks.length; start += scanner.sliceRows) {
    const keys = log.tasks.slice(start, start + scanner.sliceRows).map(({ taskId }) => taskId);
    const rows = await scanner.rows(
      BILLED,
      sql`${selectBilled(log)} FROM unnest(${arrayOf(text, keys)}::text[]) wanted(key),
        LATERAL (SELECT * FROM tasks WHERE tenant_id = ${tenant.id} AND key = wanted.key OFFSET 0) t`,
    );
    for (const row of rows) found.set(row.taskId, row);
  }

  const result = { missing: [] as Difference[], different: [] as Difference[] };
  const tolerance = log.tolerance ?? 0n;
  for (const [index, { taskId, amount: logged }] of log.tasks.entries()) {
    const currency = currencies[index] ?? null;
    const here = { logged, ...(found.get(taskId) ?? { taskId, id: null, billed: null, currency }) };
    if (here.billed === null) {
      if (logged > 0n) result.missing.push(here);
    } else if (
      logged > here.billed + tolerance ||
      logged < here.billed - tolerance ||
      (currency ?? here.currency) !== here.currency
    ) {
      result.different.push(here);
    }
  }
  return result;
}

/** The tasks that were charged in the period and aren't in the log: how many, and the earliest. */
export async function findExtra(
  scanner: Scanner,
  tenantId: number,
  log: GatewayLog,
): Promise<{ count: number; first: Difference[] }> {
  const logged = new Set(log.tasks.map(({ taskId }) => taskId));
  const extra = { count: 0, first: [] as Difference[] };
  for await (const slice of scanner.slices(tenantId, settlementWalk(periodOf(log)))) {
    const charged = sql`${selectBilled(log)} FROM tasks t WHERE ${slice} AND ${billedAmount(log)} > 0 ORDER BY t.settled_at, t.id`;
    for (const row of await scanner.rows(BILLED, charged)) {
      if (!logged.has(row.taskId) && extra.count++ < LIMITS.loggedTasks)
        extra.first.push({ ...row, logged: null });
    }
  }
  return extra;
}
