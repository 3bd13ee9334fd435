import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import type { Listing } from '../../db/keyset.js';
import type { OrderPaymentRow, OrderRow } from '../../db/rows.js';
import { orderPayments, orders } from '../../db/sales-tables.js';
import { moment, type Sql, sql } from '../../db/sql.js';
import * as input from '../inputs.js';

export const orderFilter = z.object({
  userId: input.userId.nullish(),
  organizationId: input.organizationId.nullish(),
  packageKey: input.id.nullish(),
  paymentId: input.id.nullish(),
  status: z.array(z.string()).nullish(),
});

interface Within {
  parent?: Listing<OrderRow>['parent'];
  /** The one user whose orders the caller may see here. */
  onlyOf?: AccountId | null;
}

/** `orderStatus` in SQL, for an order aliased `t`. */
export const orderStatusAt = (now: Date): Sql =>
  sql`CASE WHEN t.state = 'PENDING' AND t.expires_at <= ${moment(now)} THEN 'EXPIRED' ELSE t.state::text END`;

export const orderList = (
  filter: z.output<typeof orderFilter>,
  now: Date,
  { parent, onlyOf }: Within,
): Listing<OrderRow> => ({
  table: orders,
  order: ['id'],
  parent,
  where: [
    onlyOf && sql`t.user_id = ${onlyOf}`,
    filter.userId != null && sql`t.user_id = ${filter.userId}`,
    filter.organizationId != null && sql`t.owner_id = ${filter.organizationId}`,
    filter.packageKey != null && sql`t.package_key = ${filter.packageKey}`,
    filter.paymentId != null &&
      sql`(t.tenant_id, t.id) IN (SELECT tenant_id, order_id FROM order_payments WHERE payment_id = ${filter.paymentId})`,
    filter.status != null && sql`${orderStatusAt(now)} = ANY(${[...new Set(filter.status)]}::text[])`,
  ],
});

export const paymentList = (mismatched: boolean | null | undefined): Listing<OrderPaymentRow> => ({
  table: orderPayments,
  order: ['id'],
  where: [
    mismatched === false && sql`t.mismatch IS NULL`,
    // A payment that was reported wrongly and then rightly is no money to return.
    mismatched &&
      sql`t.mismatch IS NOT NULL AND NOT EXISTS (
        SELECT FROM order_payments p WHERE p.tenant_id = t.tenant_id AND p.order_id = t.order_id AND p.payment_id = t.payment_id AND p.mismatch IS NULL)`,
  ],
});
