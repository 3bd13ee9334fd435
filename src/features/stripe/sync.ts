// Brings an order into line with what Stripe says of it. Doing so again changes nothing.

import type Stripe from 'stripe';
import { Refusal } from '../../core/refusal.js';
import { addDays, addSeconds, hasPassed } from '../../core/time.js';
import { moment, type Sql, sql } from '../../db/sql.js';
import type { Command } from '../../ledger/command.js';
import type { Job } from '../jobs/runner.js';
import { cancelIfPending } from '../orders/cancel.js';
import { reportPayment } from '../orders/confirm.js';
import { type RefundReport, reportRefunds } from '../orders/refunds.js';
import { fromStripeAmount } from './amounts.js';
import { type Connection, connect, type StripeTools } from './connection.js';

export const FIRST_CHECK_SECONDS = 60;
const LONGEST_PAUSE_SECONDS = 3600;
/** Beyond the two weeks or so that the slowest payment methods take. */
const GIVE_UP_DAYS = 30;
const CHECKS_AT_ONCE = 10;

export const idOf = (linked: string | { id: string } | null): string | null =>
  typeof linked === 'string' ? linked : (linked?.id ?? null);

async function submit({ ledger, tenantId }: Connection, command: Command<unknown>): Promise<void> {
  const result = await ledger.submit(tenantId, command);
  // A mismatch is on record for an admin. After any other refusal the payment must be reported again.
  if (result instanceof Refusal && result.code !== 'PAYMENT_MISMATCH') throw new Error(result.message);
}

const whereSession = (tenantId: number, sessionId: string): Sql =>
  sql`WHERE tenant_id = ${tenantId} AND session_id = ${sessionId}`;

/** Null for a session that Tollbook didn't make for this tenant. */
async function orderOf({ database, tenantId }: Connection, sessionId: string): Promise<bigint | null> {
  const [checkout] = await database.prepared<{ id: string }>(
    sql`SELECT order_id::text AS id FROM checkouts ${whereSession(tenantId, sessionId)}`,
  );
  return checkout ? BigInt(checkout.id) : null;
}

/** For a session that can no longer pay. Its buyer is then free to order again. */
export async function abandon(connection: Connection, sessionId: string): Promise<void> {
  const orderId = await orderOf(connection, sessionId);
  if (orderId === null) return;
  await submit(connection, cancelIfPending(orderId));
  await stopChecking(connection, sessionId);
}

/** Returns the session's order, if it has one. */
export async function syncPayment(
  connection: Connection,
  session: Stripe.Checkout.Session,
): Promise<bigint | null> {
  const orderId = await orderOf(connection, session.id);
  if (orderId === null) return null;
  // A delayed method completes the session days before it pays.
  if (session.payment_status !== 'paid') return orderId;

  const currency = (session.currency ?? '').toUpperCase();
  const payment = {
    paymentId: idOf(session.payment_intent) ?? session.id,
    amount: fromStripeAmount(session.amount_total ?? 0, currency),
    currency,
  };
  await submit(connection, reportPayment({ orderId, provider: 'STRIPE', ...payment }));
  return orderId;
}

export async function stopChecking({ database, tenantId }: Connection, sessionId: string): Promise<void> {
  await database.prepared(sql`UPDATE checkouts SET check_at = NULL ${whereSession(tenantId, sessionId)}`);
}

/** Whether a delayed payment has come to nothing. The session must have its `payment_intent` expanded. */
export const hasFailed = ({ status, payment_intent: payment }: Stripe.Checkout.Session): boolean =>
  status === 'complete' &&
  typeof payment === 'object' &&
  ['canceled', 'requires_payment_method'].includes(payment?.status ?? '');

/** Events come late, twice and out of order, so this reads the present state in place of any of them. */
export async function syncRefunds(connection: Connection, paymentId: string): Promise<void> {
  const { stripe } = connection;
  const ofPayment = { payment_intent: paymentId, limit: 100 };
  const [session] = (await stripe.checkout.sessions.list(ofPayment)).data;
  const orderId = session ? await syncPayment(connection, session) : null;
  if (!session || orderId === null) return;

  const paid = fromStripeAmount(session.amount_total ?? 0, session.currency ?? '');
  const reports: RefundReport[] = [];
  const add = (
    kind: RefundReport['kind'],
    { id, amount, currency }: Stripe.Refund | Stripe.Dispute,
    voided: boolean,
  ): void =>
    void reports.push({
      refundId: id,
      paymentId,
      kind,
      voided,
      // One in another currency can't be compared, and so counts as the whole payment.
      amount: currency === session.currency ? fromStripeAmount(amount, currency) : paid,
    });
  for await (const refund of stripe.refunds.list(ofPayment))
    add('REFUND', refund, refund.status === 'failed' || refund.status === 'canceled');
  for await (const dispute of stripe.disputes.list(ofPayment)) {
    // An inquiry moves no money. A prevented dispute was settled by a refund, which is counted above.
    if (!dispute.status.startsWith('warning_'))
      add('CHARGEBACK', dispute, dispute.status === 'won' || dispute.status === 'prevented');
  }
  await submit(connection, reportRefunds(orderId, reports));
}

interface Due {
  tenantId: number;
  sessionId: string;
  createdMs: number;
}

async function check(tools: StripeTools, { tenantId, sessionId, createdMs }: Due): Promise<void> {
  const now = tools.clock.now();
  const pause = Math.min(
    LONGEST_PAUSE_SECONDS,
    Math.max(FIRST_CHECK_SECONDS, (now.getTime() - createdMs) / 2000),
  );
  const next = hasPassed(addDays(new Date(createdMs), GIVE_UP_DAYS), now)
    ? null
    : addSeconds(now, pause).toISOString();
  // First, so that a session which always fails doesn't keep the others waiting.
  await tools.database.prepared(
    sql`UPDATE checkouts SET check_at = ${next}::timestamptz ${whereSession(tenantId, sessionId)}`,
  );

  const connection = (await connect(tools, tenantId)) as Connection;
  const session = await connection.stripe.checkout.sessions.retrieve(sessionId, {
    expand: ['payment_intent'],
  });
  if (session.status === 'expired' || hasFailed(session)) return abandon(connection, sessionId);
  const paymentId = session.payment_status === 'paid' && idOf(session.payment_intent);
  if (!paymentId) return;
  // Whatever lost the payment's event may have lost a refund's too.
  await syncRefunds(connection, paymentId);
  await stopChecking(connection, sessionId);
}

/** Asks Stripe about sessions that no webhook has settled, less often as they age. */
export const pendingCheckoutsJob = (tools: StripeTools): Job => ({
  name: 'check pending checkouts',
  everyMs: 5000,
  async run(goOn) {
    let failure: PromiseRejectedResult | undefined;
    for (let more = true; more; ) {
      const due = await tools.database.prepared<Due>(sql`
        SELECT tenant_id AS "tenantId", session_id AS "sessionId", date_part('epoch', created_at) * 1000 AS "createdMs"
        FROM checkouts WHERE check_at <= ${moment(tools.clock.now())} ORDER BY check_at LIMIT ${CHECKS_AT_ONCE}`);
      const outcomes = await Promise.allSettled(due.map((checkout) => check(tools, checkout)));
      failure ??= outcomes.find((outcome) => outcome.status === 'rejected');
      more = due.length === CHECKS_AT_ONCE && (await goOn());
    }
    if (failure) throw failure.reason;
  },
});
