import { z } from 'zod';
import { orderStatus } from '../../core/orders.js';
import { Refusal } from '../../core/refusal.js';
import { orders } from '../../db/sales-tables.js';
import type { Command } from '../../ledger/command.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { existingOrder, type OrderResult, orderById } from './order.js';

export const cancelOrder = useCase(
  z.object({ orderId: input.rowId, reason: input.text.nullish() }),
  ({ orderId }, { caller }) => ({
    logAs: { action: 'cancelOrder', target: `order:${orderId}` },
    guess: (guess) => guess.add(orderById, String(orderId)),
    decide(books): OrderResult {
      const order = existingOrder(books, orderId, caller);
      if (order.paidAt) throw new Refusal('ORDER_CLOSED', 'The order is already paid.', 'orderId');
      if (order.state === 'CANCELED') return { order, replayed: true };
      return { order: books.put(orders, { ...order, state: 'CANCELED' }), replayed: false };
    },
  }),
);

export const cancelIfPending = (orderId: bigint): Command<void> => ({
  guess: (guess) => guess.add(orderById, String(orderId)),
  decide(books) {
    const order = existingOrder(books, orderId);
    if (orderStatus(order, books.now) === 'PENDING') books.put(orders, { ...order, state: 'CANCELED' });
  },
});
