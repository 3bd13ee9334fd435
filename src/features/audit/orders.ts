import { type Sql, sql } from '../../db/sql.js';
import { during } from '../history/period.js';
import { type Audit, type Check, runCheck } from './check.js';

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
    { kind: 'REFUNDS_MISMATCH', what: 'its refundedAmount', expected: 'refunds', actual: 'refunded_amount' },
  ],
};

const measure = (slice: Sql): Sql => sql`
  SELECT t.id, t.owner_id, t.source_id, t.refunded_amount,
    CASE WHEN t.state IN ('PAID', 'REFUNDED') THEN t.paid_amount + t.bonus_amount ELSE 0 END AS due,
    CASE WHEN t.state IN ('PAID', 'REFUNDED') THEN t.price ELSE 0 END AS price_due,
    (SELECT coalesce(sum(bonus_after + paid_after - bonus_before - paid_before), 0) FROM entries e
      WHERE e.order_id = t.id AND e.tenant_id = t.tenant_id AND e.type IN ('GRANT', 'RECHARGE')) AS granted,
    (SELECT coalesce(sum(amount), 0) FROM order_payments
      WHERE tenant_id = t.tenant_id AND order_id = t.id AND mismatch IS NULL) AS received,
    (SELECT least(t.price, coalesce(sum(amount), 0)) FROM order_refunds
      WHERE tenant_id = t.tenant_id AND order_id = t.id AND payment_id = t.payment_id AND voided_at IS NULL) AS refunds
  FROM orders t WHERE ${slice}`;

/** Returns how many orders were checked. */
export function checkOrders(audit: Audit): Promise<number> {
  const { account, period } = audit;
  const where = [
    account && sql`${account} IN (t.user_id, t.owner_id)`,
    period && sql`${during('t.created_at', period)} OR ${during('t.paid_at', period)}`,
  ];
  return runCheck(audit, { table: 'orders', by: 'id', type: 'int8', where }, ORDERS, measure);
}
