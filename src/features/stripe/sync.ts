// Brings an order into line with what Stripe says of it. Doing so again changes nothing.
import type Stripe from 'stripe';
import { Refusal } from '../../core/refusal.js';
import { addDays, addSeconds, hasPassed } from '../../core/time.js';
import { type Sql, sql } from '../../db/sql.js';
import type { Command } from '../../ledger/command.js';
import type { Job } from '../jobs/runner.js';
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

/** Returns the session's order, or null for a session that Tollbook didn't make for this tenant. */
export async function syncPayment(
  connection: Connection,
  session: Stripe.Checkout.Session,
): Promise<bigint | null> {
  const { database, tenantId } = connection;
  const [checkout] = await database.prepared<{ id: string }>(
    sql`SELECT order_id::text AS id FROM checkouts ${whereSession(tenantId, session.id)}`,
  );
  if (!checkout) return null;
  const orderId = BigInt(checkout.id);
  // A delayed method completes the session days before it pays.
  if (session.payment_status !== 'paid') return orderId;

  const currency = (session.currency ?? '').toUpperCase();
  const payment = {
    paymentId: idOf(session.payment_intent) ?? session.id,
    amount: fromStripeAmount(session.amount_total ?? 0, currency),
    currency,
  };
  await submit(connection, reportPayment({ orderId, provider: 'STRIPE', ...payment }));
  await stopChecking(connection, session.id);
  return orderId;
}

async function stopChecking({ database, tenantId }: Connection, sessionId: string): Promise<void> {
  await database.prepared(sql`UPDATE checkouts SET check_at = NULL ${whereSession(tenantId, sessionId)}`);
}

/** Events come late, twice and out of order, so this reads the present state in place of any of them. */
export async function syncRefunds(connection: Connection, paymentId: string): Promise<void> {
  const { stripe } = connection;
  const ofPayment = { payment_intent: paymentId, limit: 100 };
  const [session] = (await stripe.checkout.sessions.list(ofPayment)).data;
  const orderId = session ? await syncPayment(connection, session) : null;
  if (orderId === null) return;

  const reports: RefundReport[] = [];
  const add = (
    kind: RefundReport['kind'],
    { id, amount, currency }: Stripe.Refund | Stripe.Dispute,
    voided: boolean,
  ): void =>
    void reports.push({ refundId: id, paymentId, kind, amount: fromStripeAmount(amount, currency), voided });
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
  const session = await connection.stripe.checkout.sessions.retrieve(sessionId);
  const paymentId = idOf(session.payment_intent);
  if (session.status === 'expired') await stopChecking(connection, sessionId);
  // Whatever lost the payment's event may have lost a refund's too.
  else if (session.payment_status === 'paid' && paymentId) await syncRefunds(connection, paymentId);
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
        FROM checkouts WHERE check_at <= ${tools.clock.now().toISOString()}::timestamptz ORDER BY check_at LIMIT ${CHECKS_AT_ONCE}`);
      const outcomes = await Promise.allSettled(due.map((checkout) => check(tools, checkout)));
      failure ??= outcomes.find((outcome) => outcome.status === 'rejected');
      more = due.length === CHECKS_AT_ONCE && (await goOn());
    }
    if (failure) throw failure.reason;
  },
});
