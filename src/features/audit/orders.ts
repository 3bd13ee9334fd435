import { type Sql, sql } from '../../db/sql.js';
import { during } from '../history/period.js';
import { type Audit, type Check, type Comparison, runCheck } from './check.js';

export const MEMBERSHIP_GRANTED: Comparison = {
  kind: 'MISSING_GRANT',
  what: 'the number of its memberships',
  expected: '1',
  actual: '0',
  when: 'lacks_membership',
};

/** For an order or a redemption aliased `t`. A membership stays on record when it ends, unless an admin removes it. */
export const lacksMembership = (tenantId: number): Sql => sql`t.membership_organization_id IS NOT NULL
  AND NOT EXISTS (
    SELECT FROM memberships WHERE tenant_id = t.tenant_id AND user_id = t.user_id AND organization_id = t.membership_organization_id OFFSET 0)
  AND ((substr(t.user_id, 3), substr(t.membership_organization_id, 3)) IN (
    SELECT input ->> 'userId', input ->> 'organizationId' FROM admin_actions WHERE tenant_id = ${tenantId} AND action = 'removeMember'
  )) IS NOT TRUE`;

const ORDERS: Check = {
  subject: `'Order ' || id`,
  links: { orderId: 'id', accountId: 'owner_id', sourceId: 'source_id' },
  comparisons: [
    {
      kind: 'MISSING_GRANT',
      what: 'what it granted',
      expected: 'due',
      actual: 'granted',
      when: 'granted = 0 AND due > 0',
    },
    {
      kind: 'GRANT_MISMATCH',
      what: 'what it granted',
      expected: 'due',
      actual: 'granted',
      when: 'granted NOT IN (0, due)',
    },
    { kind: 'GRANT_MISMATCH', what: 'what was paid for it', expected: 'price_due', actual: 'received' },
    {
      kind: 'GRANT_MISMATCH',
      what: 'the price on its grant',
      expected: 'price_due',
      actual: 'priced',
      when: 'granted > 0 AND priced <> price_due',
    },
    MEMBERSHIP_GRANTED,
    { kind: 'REFUNDS_MISMATCH', what: 'its refundedAmount', expected: 'refunds', actual: 'refunded_amount' },
  ],
};

const measure =
  (tenantId: number) =>
  (slice: Sql): Sql =>
    sql`
  SELECT t.id, t.owner_id, t.source_id, t.refunded_amount,
    CASE WHEN t.state IN ('PAID', 'REFUNDED') THEN t.paid_amount + t.bonus_amount ELSE 0 END AS due,
    CASE WHEN t.state IN ('PAID', 'REFUNDED') THEN t.price ELSE 0 END AS price_due,
    t.state IN ('PAID', 'REFUNDED') AND ${lacksMembership(tenantId)} AS lacks_membership, e.*,
    (SELECT coalesce(sum(amount), 0) FROM order_payments
      WHERE tenant_id = t.tenant_id AND order_id = t.id AND mismatch IS NULL) AS received,
    (SELECT least(t.price, coalesce(sum(amount), 0)) FROM order_refunds
      WHERE tenant_id = t.tenant_id AND order_id = t.id AND payment_id = t.payment_id AND voided_at IS NULL) AS refunds
  FROM orders t, LATERAL (
    SELECT coalesce(sum(bonus_after + paid_after - bonus_before - paid_before), 0) AS granted,
      coalesce(sum(price_paid) FILTER (WHERE price_currency = t.price_currency), 0) AS priced
    FROM entries WHERE order_id = t.id AND tenant_id = t.tenant_id AND type IN ('GRANT', 'RECHARGE')) e
  WHERE ${slice}`;

/** Returns how many orders were checked. */
export function checkOrders(audit: Audit): Promise<number> {
  const { account, period } = audit;
  const filter = [
    account && sql`${account} IN (t.user_id, t.owner_id)`,
    period && sql`${during('t.created_at', period)} OR ${during('t.paid_at', period)}`,
  ];
  return runCheck(
    audit,
    { table: 'orders', by: 'id', type: 'int8', filter },
    ORDERS,
    measure(audit.tenantId),
  );
}
