import type Stripe from 'stripe';
import { z } from 'zod';
import { orderStatus } from '../../core/orders.js';
import { invalid, Refusal } from '../../core/refusal.js';
import { addSeconds, hasPassed } from '../../core/time.js';
import type { OrderRow } from '../../db/rows.js';
import { moment, sql } from '../../db/sql.js';
import type { Command } from '../../ledger/command.js';
import type { Caller } from '../access/caller.js';
import * as input from '../inputs.js';
import { existingOrder, orderById } from '../orders/order.js';
import { SHORTEST_SESSION_SECONDS } from './account.js';
import { toStripeAmount } from './amounts.js';
import { type Connection, connect, type StripeTools } from './connection.js';
import { FIRST_CHECK_SECONDS } from './sync.js';

export interface Checkout {
  order: OrderRow;
  url: string;
}

const payableOrder = (orderId: bigint, caller: Caller): Command<OrderRow> => ({
  guess: (guess) => guess.add(orderById, String(orderId)),
  decide(books) {
    const order = existingOrder(books, orderId, caller);
    if (order.provider !== 'STRIPE')
      throw invalid('orderId', 'names an order that was not made with provider STRIPE');
    const status = orderStatus(order, books.now);
    if (status !== 'PENDING')
      throw new Refusal('ORDER_CLOSED', `The order is ${status.toLowerCase()}.`, 'orderId');
    return order;
  },
});

/** An order has one session. Its URL is given out only once it is stored, so that no payment can precede it. */
export async function createCheckout(
  raw: unknown,
  caller: Caller,
  tools: StripeTools,
): Promise<Checkout | Refusal> {
  const given = input.check(z.object({ orderId: input.rowId }), raw);
  const order =
    given instanceof Refusal
      ? given
      : await tools.ledger.read(caller.tenantId, payableOrder(given.orderId, caller));
  if (order instanceof Refusal) return order;
  const { tenantId } = order;
  const known = await checkoutOf(tools, order);
  if (known) return { order, url: known.url };
  if (hasPassed(order.expiresAt, addSeconds(tools.clock.now(), SHORTEST_SESSION_SECONDS))) {
    return new Refusal('ORDER_CLOSED', 'The order is about to expire. Cancel it and order again.', 'orderId');
  }

  // Of two calls at once, one session is stored. Nobody ever sees the other's URL.
  const session = await openSession((await connect(tools, tenantId)) as Connection, order);
  if (session instanceof Refusal) return session;
  const now = tools.clock.now();
  await tools.database.prepared(sql`
    INSERT INTO checkouts (tenant_id, order_id, session_id, url, created_at, check_at)
    VALUES (${tenantId}, ${String(order.id)}::int8, ${session.id}, ${session.url}, ${moment(now)},
      ${addSeconds(now, FIRST_CHECK_SECONDS).toISOString()}::timestamptz)
    ON CONFLICT DO NOTHING`);
  // A cancellation meanwhile found no session to close.
  const stillPayable = await tools.ledger.read(tenantId, payableOrder(order.id, caller));
  return stillPayable instanceof Refusal
    ? stillPayable
    : { order, url: ((await checkoutOf(tools, order)) as Stored).url };
}

interface Stored {
  sessionId: string;
  url: string;
}

export async function checkoutOf(
  { database }: StripeTools,
  { tenantId, id }: OrderRow,
): Promise<Stored | undefined> {
  const [stored] = await database.prepared<Stored>(
    sql`SELECT session_id AS "sessionId", url FROM checkouts WHERE tenant_id = ${tenantId} AND order_id = ${String(id)}::int8`,
  );
  return stored;
}

async function openSession(
  { stripe, account }: Connection,
  order: OrderRow,
): Promise<Stripe.Checkout.Session | Refusal> {
  const id = String(order.id);
  // Appended as text, since parsing would escape Stripe's own {CHECKOUT_SESSION_ID} placeholder in a path.
  const withOrder = (url: string): string =>
    url.replace(/^([^#]*)/, (start) => `${start}${start.includes('?') ? '&' : '?'}order=${id}`);
  const params: Stripe.Checkout.SessionCreateParams = {
    mode: 'payment',
    client_reference_id: id,
    expires_at: Math.floor(order.expiresAt.getTime() / 1000),
    payment_intent_data: { metadata: { tollbook_order: id } },
    // The payment must be in the order's own currency.
    adaptive_pricing: { enabled: false },
    line_items: [
      {
        quantity: 1,
        price_data: {
          currency: order.priceCurrency.toLowerCase(),
          unit_amount: toStripeAmount(order.price, order.priceCurrency) as number,
          product_data: { name: order.name },
        },
      },
    ],
    success_url: withOrder(account.successUrl),
    cancel_url: account.cancelUrl ? withOrder(account.cancelUrl) : undefined,
  };
  try {
    return await stripe.checkout.sessions.create(params);
  } catch (error) {
    // No retry would cure these: a price below Stripe's minimum, say, or a revoked key.
    const { StripeInvalidRequestError, StripeAuthenticationError, StripePermissionError } = stripe.errors;
    if (error instanceof StripeInvalidRequestError)
      return new Refusal('INVALID_INPUT', `Stripe refused the order: ${error.message}`, 'orderId');
    if (error instanceof StripeAuthenticationError || error instanceof StripePermissionError) {
      return new Refusal(
        'INVALID_INPUT',
        `Stripe doesn't accept this shop's key. An admin must call configureStripe.`,
      );
    }
    throw error;
  }
}
