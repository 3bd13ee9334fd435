import type Stripe from 'stripe';
import { z } from 'zod';
import { orderStatus } from '../../core/orders.js';
import { invalid, Refusal } from '../../core/refusal.js';
import { addSeconds } from '../../core/time.js';
import type { OrderRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import type { Command } from '../../ledger/command.js';
import type { Caller } from '../access/caller.js';
import * as input from '../inputs.js';
import { existingOrder, orderById } from '../orders/order.js';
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
  const storedUrl = async (): Promise<string | undefined> => {
    const query = sql`SELECT url FROM checkouts WHERE tenant_id = ${tenantId} AND order_id = ${String(order.id)}::int8`;
    return (await tools.database.prepared<{ url: string }>(query))[0]?.url;
  };
  const known = await storedUrl();
  if (known) return { order, url: known };

  const session = await openSession((await connect(tools, tenantId)) as Connection, order);
  if (session instanceof Refusal) return session;
  const now = tools.clock.now();
  await tools.database.prepared(sql`
    INSERT INTO checkouts (tenant_id, order_id, session_id, url, created_at, check_at)
    VALUES (${tenantId}, ${String(order.id)}::int8, ${session.id}, ${session.url}, ${now.toISOString()}::timestamptz,
      ${addSeconds(now, FIRST_CHECK_SECONDS).toISOString()}::timestamptz)
    ON CONFLICT DO NOTHING`);
  return { order, url: (await storedUrl()) as string };
}

async function openSession(
  { stripe, account, secrets }: Connection,
  order: OrderRow,
): Promise<Stripe.Checkout.Session | Refusal> {
  const id = String(order.id);
  // Appended as text, since parsing would escape Stripe's own {CHECKOUT_SESSION_ID} placeholder in a path.
  const withOrder = (url: string): string =>
    url.replace(/^([^#]*)/, (start) => `${start}${start.includes('?') ? '&' : '?'}order=${id}`);
  const params: Stripe.Checkout.SessionCreateParams = {
    mode: 'payment',
    client_reference_id: id,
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
    return await stripe.checkout.sessions.create(params, {
      idempotencyKey: secrets.digest('checkout', id, order.createdAt.getTime()),
    });
  } catch (error) {
    // Such as a price below Stripe's minimum, which no retry would cure.
    if (error instanceof stripe.errors.StripeInvalidRequestError)
      return invalid('orderId', `was refused by Stripe (${error.message})`);
    throw error;
  }
}
