import { z } from 'zod';
import { formatAmount, min, sumOf } from '../../core/amount.js';
import { LIMITS } from '../../core/limits.js';
import { invalid, notFound, Refusal } from '../../core/refusal.js';
import type { OrderRefundRow, OrderRow } from '../../db/rows.js';
import { orderRefunds, orders } from '../../db/sales-tables.js';
import type { Books } from '../../ledger/books.js';
import type { Command } from '../../ledger/command.js';
import { lookupBy } from '../../ledger/lookup.js';
import { keyConflict } from '../../ledger/receipts.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { existingOrder, type OrderResult, orderById, paymentsOfOrder } from './order.js';
import { giveBackAll, takeBack } from './take-back.js';

export const refundsOfOrder = lookupBy(orderRefunds, 'orderId');

export type RefundReport = Pick<OrderRefundRow, 'refundId' | 'paymentId' | 'kind' | 'amount'> & {
  voided: boolean;
};

const standing = (books: Books, orderId: bigint, paymentId: string | null): OrderRefundRow[] =>
  books
    .find(refundsOfOrder, String(orderId))
    .filter((refund) => !refund.voidedAt && refund.paymentId === paymentId);

/**
 * Brings what was taken back into line with the refunds on record, so their order and any repeats
 * don't matter. Only refunds of the payment that paid the order count.
 */
export function applyRefunds(books: Books, order: OrderRow): OrderRow {
  const refundedAmount = min(
    order.price,
    sumOf(standing(books, order.id, order.paymentId), ({ amount }) => amount),
  );
  if (refundedAmount === order.refundedAmount) return order;
  const from = refundedAmount < order.refundedAmount ? giveBackAll(books, order) : order;
  return books.put(orders, {
    ...takeBack(books, from, refundedAmount),
    state: refundedAmount === order.price ? 'REFUNDED' : 'PAID',
  });
}

/** Returns whether it was news. Once void, a refund stays void, whatever older report arrives later. */
function record(books: Books, orderId: bigint, { voided, ...report }: RefundReport): boolean {
  const known = books
    .find(refundsOfOrder, String(orderId))
    .find(({ refundId }) => refundId === report.refundId);
  if (known && (known.voidedAt || !voided)) return false;
  const identity = { tenantId: books.tenantId, id: books.newId(), orderId, createdAt: books.now };
  books.put(orderRefunds, { ...(known ?? { ...identity, ...report }), voidedAt: voided ? books.now : null });
  return true;
}

function refunding(
  orderId: bigint,
  report: (books: Books, order: OrderRow) => boolean,
): Command<OrderResult> {
  return {
    // Valuing spent units reads sums of entries.
    alone: true,
    guess(guess) {
      guess.add(orderById, String(orderId));
      guess.add(refundsOfOrder, String(orderId));
      guess.add(paymentsOfOrder, String(orderId));
    },
    decide(books) {
      const order = existingOrder(books, orderId);
      const wasNews = report(books, order);
      return { order: applyRefunds(books, order), replayed: !wasNews };
    },
  };
}

/** For a provider, whose word is final. */
export const reportRefunds = (orderId: bigint, reports: readonly RefundReport[]): Command<OrderResult> =>
  refunding(orderId, (books) => reports.map((report) => record(books, orderId, report)).includes(true));

function refuseIfStripe(order: OrderRow): void {
  if (order.provider === 'STRIPE')
    throw invalid('orderId', 'names a Stripe order. Refund it in Stripe, and Tollbook follows');
}

const refundInput = z.object({ orderId: input.rowId, refundId: input.id, reason: input.reason });

export const refundOrder = useCase(
  refundInput.extend({
    amount: input.positiveAmount.nullish(),
    kind: z.enum(['REFUND', 'CHARGEBACK']).nullish(),
    paymentId: input.id.nullish(),
  }),
  ({ orderId, refundId, ...given }) => ({
    logAs: { action: 'refundOrder', target: `order:${orderId}` },
    ...refunding(orderId, (books, order) => {
      refuseIfStripe(order);
      const kind = given.kind ?? 'REFUND';
      const paymentId = given.paymentId ?? order.paymentId;
      const all = books.find(refundsOfOrder, String(orderId));
      const known = all.find((refund) => refund.refundId === refundId);
      if (known) {
        if (known.kind !== kind) throw keyConflict('kind');
        if (known.paymentId !== (given.paymentId ?? known.paymentId)) throw keyConflict('paymentId');
        if (known.amount !== (given.amount ?? known.amount)) throw keyConflict('amount');
        return false;
      }
      if (paymentId === null)
        throw new Refusal(
          'NOT_SETTLED',
          'The order is unpaid. To report a refund ahead of its payment, give paymentId.',
          'orderId',
        );
      // Once the order is paid, an unknown payment is more likely a typo, which would take nothing back.
      if (
        order.paidAt &&
        !books.find(paymentsOfOrder, String(orderId)).some((payment) => payment.paymentId === paymentId)
      ) {
        throw notFound('paymentId', 'payment of this order');
      }
      if (all.length >= LIMITS.refundsPerOrder)
        throw invalid('orderId', `already has ${LIMITS.refundsPerOrder} refunds, which is the limit`);

      // A bank can charge back what was refunded already, so only refunds limit each other.
      const refunded = sumOf(standing(books, orderId, paymentId), (refund) =>
        refund.kind === 'REFUND' && kind === 'REFUND' ? refund.amount : 0n,
      );
      const left = order.price - refunded;
      const amount = given.amount ?? left;
      if (amount > left || left === 0n) {
        throw new Refusal(
          'REFUND_TOO_LARGE',
          `${formatAmount(left)} ${order.priceCurrency} is left to refund.`,
          'amount',
        );
      }
      return record(books, orderId, { refundId, paymentId, kind, amount, voided: false });
    }),
  }),
);

export const voidOrderRefund = useCase(refundInput, ({ orderId, refundId }) => ({
  logAs: { action: 'voidOrderRefund', target: `order:${orderId}` },
  ...refunding(orderId, (books, order) => {
    refuseIfStripe(order);
    const known = books.find(refundsOfOrder, String(orderId)).find((refund) => refund.refundId === refundId);
    if (!known) throw notFound('refundId', 'refund of this order');
    return record(books, orderId, { ...known, voided: true });
  }),
}));
