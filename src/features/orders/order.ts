import { notFound } from '../../core/refusal.js';
import type { OrderRow } from '../../db/rows.js';
import { orderPayments, orders } from '../../db/sales-tables.js';
import type { Books } from '../../ledger/books.js';
import { lookupBy } from '../../ledger/lookup.js';
import { accountById, liveSourcesOfAccount, membershipsOfUser } from '../../ledger/lookups.js';
import type { Caller } from '../access/caller.js';

export const orderById = lookupBy(orders, 'id');
export const paymentsOfOrder = lookupBy(orderPayments, 'orderId');

export interface OrderResult {
  order: OrderRow;
  replayed: boolean;
}

/** The order, with its user locked, which guards its payments and refunds. A user token finds only its own. */
export function existingOrder(books: Books, id: bigint, caller?: Caller): OrderRow {
  const order = books.findOne(orderById, String(id));
  if (!order || (caller?.userId && caller.userId !== order.userId)) throw notFound('orderId', 'order');
  for (const account of [order.userId, order.ownerId, order.membershipOrganizationId]) {
    if (account) books.expect(accountById, account);
  }
  books.expect(liveSourcesOfAccount, order.ownerId);
  books.expect(membershipsOfUser, order.userId);
  books.get(accountById, order.userId);
  return order;
}
