import type Stripe from 'stripe';
import { Refusal } from '../../core/refusal.js';
import type { OrderRow } from '../../db/rows.js';
import { cancelOrder } from '../orders/cancel.js';
import type { OrderResult } from '../orders/order.js';
import type { Desk } from '../use-case.js';
import { checkoutOf } from './checkout.js';
import { type Connection, connect, type StripeTools } from './connection.js';
import { hasFailed } from './sync.js';

/** Cancels an order, and closes its Stripe page if it has one, so that it can't be paid after all. */
export async function cancelWithCheckout(
  raw: unknown,
  desk: Desk,
  tools: StripeTools,
): Promise<OrderResult | Refusal> {
  const command = cancelOrder(raw, desk);
  if (command instanceof Refusal) return command;
  // A dry run, so that Stripe hears only of a cancellation that the caller may make.
  const preview = await tools.ledger.read(desk.caller.tenantId, command);
  if (preview instanceof Refusal) return preview;
  const before = await closeSession(tools, preview.order);
  if (before === 'complete')
    return new Refusal('ORDER_CLOSED', 'The payment is already under way.', 'orderId');
  const result = await desk.submit(command);
  // One may have been opened meanwhile.
  if (before === null) await closeSession(tools, preview.order);
  return result;
}

/** Returns how the order's session has ended, or null if it has none. */
async function closeSession(tools: StripeTools, order: OrderRow): Promise<Stripe.Checkout.Session['status']> {
  const stored = order.provider === 'STRIPE' && (await checkoutOf(tools, order));
  if (!stored) return null;
  const { sessions } = ((await connect(tools, order.tenantId)) as Connection).stripe.checkout;
  const session = await sessions.retrieve(stored.sessionId, { expand: ['payment_intent'] });
  if (hasFailed(session)) return 'expired';
  return session.status === 'open' ? (await sessions.expire(session.id)).status : session.status;
}
