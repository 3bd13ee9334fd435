import { ALL_TIME, addSeconds } from '../../core/time.js';
import { isoTime } from '../../db/columns.js';
import { type Condition, moment, raw, type Sql, sql } from '../../db/sql.js';
import { isOfAccount } from '../accounts/lists.js';
import { during, refundWalk, taskWalks } from '../history/period.js';
import { type Audit, type Check, named, runCheck, runCheckOnNamed } from './check.js';

/** The job releases a hold within 5 seconds. This leaves room for a burst of them. */
const OVERDUE_AFTER_SECONDS = 30;

/** Two entries of one source and type can be right, where debt follows other payments, but not beyond the amount. */
const PAID_AGAIN = `paid > due AND (
  SELECT count(DISTINCT created_at) > 1 OR count(*) > count(DISTINCT (source_id, resource_type))
  FROM entries e WHERE e.tenant_id = task_tenant AND e.task_id = task AND e.type = 'TASK_BILLING')`;

const TASKS: Check = {
  subject: named('Task', 'key'),
  links: { taskId: 'task', accountId: 'user_id' },
  comparisons: [
    {
      kind: 'CHARGED_TWICE',
      what: 'the sum of its payments',
      expected: 'due',
      actual: 'paid',
      when: PAID_AGAIN,
    },
    {
      kind: 'PAYMENTS_MISMATCH',
      what: 'the sum of its payments',
      expected: 'due',
      actual: 'paid',
      when: `paid <> due AND NOT (${PAID_AGAIN})`,
    },
    {
      kind: 'PAYMENTS_MISMATCH',
      what: 'what wallets paid',
      expected: 'wallet_amount',
      actual: 'paid_by_wallets',
      when: 'paid = due AND NOT simulated AND paid_by_wallets <> wallet_amount',
    },
    {
      kind: 'PAYMENTS_MISMATCH',
      what: 'the debt in its payments',
      expected: 'debt',
      actual: 'paid_as_debt',
      when: 'paid = due AND NOT simulated AND paid_as_debt <> debt',
    },
    { kind: 'PAYMENTS_MISMATCH', what: 'its amount', expected: 'cost', actual: 'amount' },
    {
      kind: 'PAYMENTS_MISMATCH',
      what: 'the number of its payments that are not dated with its settlement',
      expected: '0',
      actual: 'misdated',
      when: 'paid = due AND misdated > 0',
    },
    {
      kind: 'OVER_REFUNDED',
      what: 'what was given back',
      expected: `'at most ' || trim_scale(amount)`,
      actual: 'trim_scale(greatest(returned, refunds))::text',
      when: 'greatest(returned, refunds) > amount',
      isText: true,
    },
    {
      kind: 'REFUNDS_MISMATCH',
      what: 'what was given back',
      expected: 'refunds_due',
      actual: 'returned',
      when: 'returned <> refunds_due AND greatest(returned, refunds) <= amount',
    },
    {
      kind: 'REFUNDS_MISMATCH',
      what: 'its refundedAmount',
      expected: 'refunds',
      actual: 'refunded_amount',
      when: 'refunded_amount <> refunds AND refunds <= amount',
    },
    {
      kind: 'FROZEN_MISMATCH',
      what: 'the number of its open reservations from an ended attempt',
      expected: '0',
      actual: 'stray_holds',
    },
    {
      kind: 'OVERDUE_HOLD',
      what: 'its hold',
      expected: `'released since ' || coalesce(${isoTime('reserved_until')}, 'it lost its deadline')`,
      actual: `'open'`,
      when: 'overdue',
      isText: true,
    },
  ],
};

const measure =
  (overdueAt: Date) =>
  (slice: Sql): Sql =>
    sql`
  SELECT t.tenant_id AS task_tenant, t.id AS task, t.key, t.user_id, t.simulated, t.reserved_until,
    t.wallet_amount, t.debt, t.refunded_amount, t.entitlement_amount + t.wallet_amount AS amount, e.*, r.refunds,
    CASE WHEN t.simulated THEN 0 ELSE t.entitlement_amount + t.wallet_amount END AS due,
    CASE WHEN t.simulated THEN 0 ELSE r.refunds END AS refunds_due,
    CASE WHEN t.status = 'SETTLED' THEN (SELECT coalesce(sum(amount), 0) FROM json_to_recordset(t.lines) line(amount numeric)) ELSE 0 END AS cost,
    CASE WHEN t.reserved_at IS NULL THEN 0 ELSE (
      SELECT count(*) FROM reservations
      WHERE tenant_id = t.tenant_id AND task_key = t.key AND status::text = 'RESERVED' AND (t.status <> 'RESERVED' OR attempt <> t.attempt)
    ) END AS stray_holds,
    t.status = 'RESERVED' AND (t.reserved_until IS NULL OR t.reserved_until < ${moment(overdueAt)}) AS overdue
  FROM tasks t, LATERAL (
    SELECT coalesce(sum(value) FILTER (WHERE type = 'TASK_BILLING'), 0) AS paid,
      coalesce(sum(value) FILTER (WHERE type = 'TASK_BILLING' AND kind = 'WALLET'), 0) AS paid_by_wallets,
      coalesce(sum(debt_value) FILTER (WHERE type = 'TASK_BILLING'), 0) AS paid_as_debt,
      count(*) FILTER (WHERE type = 'TASK_BILLING' AND created_at IS DISTINCT FROM t.settled_at) AS misdated,
      coalesce(-sum(value) FILTER (WHERE type = 'REFUND'), 0) AS returned
    FROM entries WHERE tenant_id = t.tenant_id AND task_id = t.id
  ) e, LATERAL (SELECT coalesce(sum(amount), 0) AS refunds FROM refunds WHERE tenant_id = t.tenant_id AND task_key = t.key AND t.refunded_amount <> 0) r
  WHERE ${slice}`;

/** Spares each task without a refund the search for one. */
const REFUNDS: Check = {
  subject: named('Task', 'task_key'),
  links: { taskId: 'task', accountId: 'user_id' },
  comparisons: [
    {
      kind: 'REFUNDS_MISMATCH',
      what: 'its refundedAmount',
      expected: 'amount',
      actual: 'refunded_amount',
      when: 'refunded_amount = 0',
    },
  ],
};

const measureRefunds = (slice: Sql): Sql => sql`
  SELECT t.task_key, t.user_id, t.amount, k.* FROM refunds t,
    LATERAL (SELECT id AS task, refunded_amount FROM tasks WHERE tenant_id = t.tenant_id AND key = t.task_key OFFSET 0) k
  WHERE ${slice}`;

/** Returns how many tasks were checked. */
export async function checkTasks(audit: Audit): Promise<number> {
  const { account, period } = audit;
  const measureTasks = measure(addSeconds(audit.now, -OVERDUE_AFTER_SECONDS));
  const own: Condition[] = [account && isOfAccount(account)];
  const refunds = refundWalk(period ?? ALL_TIME, own);
  await runCheck(audit, refunds, REFUNDS, measureRefunds);
  if (!period)
    return runCheck(
      audit,
      { table: 'tasks', by: 'created_at', type: 'timestamptz', where: own },
      TASKS,
      measureTasks,
    );

  const begunOrSettled = sql`(${during('t.created_at', period)} OR ${during('t.settled_at', period)}) IS TRUE`;
  const refundedTask = raw('(SELECT id FROM tasks WHERE tenant_id = t.tenant_id AND key = t.task_key)');
  let checked = await runCheckOnNamed(audit, refunds, refundedTask, TASKS, (slice) =>
    measureTasks(sql`${slice} AND NOT (${begunOrSettled})`),
  );
  for (const walk of taskWalks(period, own, [begunOrSettled]))
    checked += await runCheck(audit, walk, TASKS, measureTasks);
  return checked;
}
