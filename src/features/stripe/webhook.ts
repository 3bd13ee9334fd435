import type Stripe from 'stripe';
import { Refusal } from '../../core/refusal.js';
import { sql } from '../../db/sql.js';
import * as input from '../inputs.js';
import { type Connection, connect, type StripeTools } from './connection.js';
import { abandon, idOf, stopChecking, syncPayment, syncRefunds } from './sync.js';

export const STRIPE_WEBHOOK_PATH = '/stripe/webhook/';

export const stripeWebhookPath = (tenantKey: string): string =>
  STRIPE_WEBHOOK_PATH + encodeURIComponent(tenantKey);

/** Returns false for a callback that can't be proved to be Stripe's. After a throw, Stripe sends it again. */
export async function handleStripeWebhook(
  tools: StripeTools,
  tenantKey: string,
  body: Buffer,
  signature: string,
): Promise<boolean> {
  if (input.check(input.id, tenantKey) instanceof Refusal) return false;
  const [tenant] = await tools.database.prepared<{ id: number }>(
    sql`SELECT id FROM tenants WHERE key = ${tenantKey}`,
  );
  const connection = tenant && (await connect(tools, tenant.id));
  const event = connection && (await verified(connection, body, signature));
  if (!connection || !event) return false;

  const { object } = event.data as {
    object: Stripe.Checkout.Session | Stripe.Charge | Stripe.Refund | Stripe.Dispute;
  };
  if (object.object === 'checkout.session') {
    await syncPayment(connection, object);
    if (object.payment_status === 'paid') await stopChecking(connection, object.id);
    else if (/\.(expired|async_payment_failed)$/.test(event.type)) await abandon(connection, object.id);
  } else if (/^(refund\.|charge\.(refund|dispute))/.test(event.type)) {
    const paymentId = idOf(object.payment_intent);
    if (paymentId) await syncRefunds(connection, paymentId);
  }
  return true;
}

async function verified(
  { stripe, account, secrets }: Connection,
  body: Buffer,
  signature: string,
): Promise<Stripe.Event | null> {
  if (account.sealedWebhookSecret === null) return null;
  const secret = await secrets.unseal(account.sealedWebhookSecret);
  try {
    return stripe.webhooks.constructEvent(body, signature, secret);
  } catch {
    // The error holds the body, and says only that it isn't a signed event.
    return null;
  }
}
