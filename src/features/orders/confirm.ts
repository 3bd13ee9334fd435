import { z } from 'zod';
import { formatAmount } from '../../core/amount.js';
import type { Mismatch } from '../../core/orders.js';
import { Refusal } from '../../core/refusal.js';
import type { OrderPaymentRow, OrderRow } from '../../db/rows.js';
import { orderPayments, orders } from '../../db/sales-tables.js';
import type { Books } from '../../ledger/books.js';
import type { Command } from '../../ledger/command.js';
import { lookupBy } from '../../ledger/lookup.js';
import { post } from '../../ledger/postings.js';
import { openWallet } from '../../ledger/sources.js';
import * as input from '../inputs.js';
import { type HandedOver, handOver } from '../packages/offers.js';
import { useCase } from '../use-case.js';
import { existingOrder, type OrderResult, orderById, paymentsOfOrder } from './order.js';
import { applyRefunds, refundsOfOrder } from './refunds.js';

const acceptedPayment = lookupBy(orderPayments, 'paymentId', { where: 'mismatch IS NULL' });

export type Report = Pick<OrderPaymentRow, 'orderId' | 'provider' | 'paymentId' | 'amount' | 'currency'>;

/** Grants the order if the payment is the one that it waits for, however late. Any other is recorded and refused. */
export const reportPayment = (report: Report): Command<OrderResult | Refusal> => ({
  guess(guess) {
    const id = String(report.orderId);
    guess.add(orderById, id);
    guess.add(paymentsOfOrder, id);
    guess.add(refundsOfOrder, id);
    guess.add(acceptedPayment, report.paymentId);
  },
  decide(books) {
    const order = existingOrder(books, report.orderId);
    const mismatch = mismatchOf(books, order, report);
    const { provider, paymentId, amount, currency } = report;
    const isKnown = books
      .find(paymentsOfOrder, String(order.id))
      .some(
        (known) =>
          [known.provider, known.paymentId, known.amount, known.currency, known.mismatch].join('\0') ===
          [provider, paymentId, amount, currency, mismatch].join('\0'),
      );
    if (!isKnown)
      books.put(orderPayments, {
        ...report,
        tenantId: books.tenantId,
        id: books.newId(),
        mismatch,
        createdAt: books.now,
      });
    // Returned, not thrown, so that the record is kept.
    if (mismatch) return refusalOf(mismatch, order);
    if (isKnown) return { order, replayed: true };

    const paid = books.put(orders, {
      ...order,
      state: 'PAID',
      paymentId,
      paidAt: books.now,
      ...deliver(books, order, paymentId),
    });
    return { order: applyRefunds(books, paid), replayed: false };
  },
});

function mismatchOf(books: Books, order: OrderRow, report: Report): Mismatch | null {
  if (report.provider !== order.provider) return 'WRONG_PROVIDER';
  const paysAnother = books
    .find(acceptedPayment, report.paymentId)
    .some((known) => !known.mismatch && known.orderId !== order.id);
  if (paysAnother) return 'PAYMENT_ALREADY_USED';
  if (order.paymentId !== null && order.paymentId !== report.paymentId) return 'ORDER_ALREADY_PAID';
  if (report.currency !== order.priceCurrency) return 'WRONG_CURRENCY';
  return report.amount === order.price ? null : 'WRONG_AMOUNT';
}

function refusalOf(mismatch: Mismatch, order: OrderRow): Refusal {
  const costs = `The order costs ${formatAmount(order.price)} ${order.priceCurrency}.`;
  const [field, message] = {
    WRONG_PROVIDER: ['orderId', `The order is to be paid through ${order.provider}.`],
    PAYMENT_ALREADY_USED: ['paymentId', 'The payment has paid another order.'],
    ORDER_ALREADY_PAID: ['paymentId', 'Another payment has paid the order.'],
    WRONG_CURRENCY: ['priceCurrency', costs],
    WRONG_AMOUNT: ['paid', costs],
  }[mismatch];
  return new Refusal('PAYMENT_MISMATCH', `${message} The payment is recorded, and grants nothing.`, field);
}

function deliver(books: Books, order: OrderRow, reference: string): HandedOver {
  const link = { orderId: order.id, reference };
  const paidFor = { ...link, pricePaid: order.price, priceCurrency: order.priceCurrency };
  if (order.packageKey !== null)
    return handOver(books, order, { origin: 'ORDER', originId: String(order.id) }, paidFor);
  const { id } = openWallet(books, order.ownerId, order.unit);
  post(books, id, { type: 'RECHARGE', bonus: 0n, paid: order.paidAmount, ...paidFor });
  if (order.bonusAmount > 0n) post(books, id, { type: 'GRANT', bonus: order.bonusAmount, paid: 0n, ...link });
  return { sourceId: id, membershipEndsAt: null };
}

export const confirmOrder = useCase(
  z.object({
    orderId: input.rowId,
    paymentId: input.id,
    paid: input.amount,
    priceCurrency: input.priceCurrency,
    reason: input.text.nullish(),
  }),
  ({ orderId, paymentId, paid, priceCurrency }) => ({
    ...reportPayment({ orderId, provider: 'MANUAL', paymentId, amount: paid, currency: priceCurrency }),
    logAs: { action: 'confirmOrder', target: `order:${orderId}` },
  }),
);
