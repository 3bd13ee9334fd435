import type { Amount } from '../../core/amount.js';
import { compare } from '../../core/compare.js';
import { noRevenue, REVENUE_LINES, type Revenue, revenueOf } from '../../core/revenue.js';
import type { Period } from '../../core/time.js';
import { amount, text } from '../../db/columns.js';
import { Shape } from '../../db/shape.js';
import { moment, type Sql, sql } from '../../db/sql.js';
import { during } from '../history/period.js';
import type { Scanner } from '../history/scanner.js';
import { readHistories, type Span } from './histories.js';

export interface CurrencyRevenue extends Revenue {
  currency: string;
}

/** Money that no entry tells of: what was paid for a membership alone, and what went back to buyers. */
const CASH = new Shape<{ currency: string; received: Amount; returned: Amount }>({
  currency: text,
  received: amount,
  returned: amount,
});

/** What `refundedAmount` of the order `t` was at a moment. */
const refundedBefore = (time: Date): Sql => sql`CASE WHEN t.paid_at < ${moment(time)} THEN least(t.price, (
  SELECT coalesce(sum(amount), 0) FROM order_refunds
  WHERE tenant_id = t.tenant_id AND order_id = t.id AND payment_id = t.payment_id
    AND created_at < ${moment(time)} AND (voided_at IS NULL OR voided_at >= ${moment(time)}))) ELSE 0 END`;

const cashOfOrders = (slice: Sql, period: Period): Sql => sql`
  SELECT t.price_currency AS currency,
    coalesce(sum(t.price) FILTER (WHERE t.source_id IS NULL AND ${during('t.paid_at', period)}), 0) AS received,
    sum(${refundedBefore(period.to)} - ${refundedBefore(period.from)}) AS returned
  FROM orders t WHERE ${slice} AND t.paid_at IS NOT NULL GROUP BY 1`;

const cashOfCodes = (slice: Sql, period: Period): Sql => sql`
  SELECT b.price_currency AS currency, sum(b.price_paid) AS received, 0 AS returned
  FROM redemptions t
  JOIN redeem_codes c ON c.tenant_id = t.tenant_id AND c.id = t.code_id
  JOIN code_batches b ON b.tenant_id = c.tenant_id AND b.id = c.batch_id
  WHERE ${slice} AND t.status <> 'FAILED' AND t.entitlement_id IS NULL AND b.price_paid IS NOT NULL
    AND ${during('t.redeemed_at', period)}
  GROUP BY 1`;

/** The whole tenant's, with one row for each currency that was paid in. */
export async function readRevenue(scanner: Scanner, { tenantId, period }: Span): Promise<CurrencyRevenue[]> {
  const byCurrency = new Map<string, CurrencyRevenue>();
  const add = (currency: string, more: Partial<Revenue>): void => {
    const total = byCurrency.get(currency) ?? { ...noRevenue(), currency };
    for (const line of REVENUE_LINES) total[line] += more[line] ?? 0n;
    byCurrency.set(currency, total);
  };

  await readHistories(scanner, { tenantId, account: null, period, withEarlier: true }, (history) => {
    const currencies = [...history.earlier, ...history.events].flatMap(({ price }) => price?.currency ?? []);
    for (const currency of new Set(currencies)) add(currency, revenueOf(history, currency));
  });
  for (const [table, cashOf] of [
    ['orders', cashOfOrders],
    ['redemptions', cashOfCodes],
  ] as const) {
    await scanner.each(tenantId, { table, by: 'id', type: 'int8' }, async (slice) => {
      for (const { currency, received, returned } of await scanner.rows(CASH, cashOf(slice, period))) {
        add(currency, { received, returned, earned: received - returned });
      }
    });
  }
  return [...byCurrency.values()]
    .filter((revenue) => REVENUE_LINES.some((line) => revenue[line] !== 0n))
    .sort((a, b) => compare(a.currency, b.currency));
}
