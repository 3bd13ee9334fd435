import Stripe from 'stripe';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { mutationText } from '../support/client.js';
import { useStripeStandIn } from '../support/stripe-stand-in.js';
import { useTollbook } from '../support/tollbook.js';

const stripe = useStripeStandIn();
const tollbook = useTollbook({ env: () => ({ TOLLBOOK_STRIPE_URL: stripe.url }) });

const ACCOUNT = {
  secretKey: 'sk_test_PRIVATE',
  webhookSecret: 'whsec_PRIVATE',
  successUrl: 'https://shop.example/done?lang=en#top',
};
let webhookUrl;

async function linkToStripe(admin, account = ACCOUNT) {
  await admin.do('updateSettings', { creditPrice: '0.01', bonusTiers: [{ minAmount: 1000, percent: 10 }] });
  return admin.base + (await admin.do('configureStripe', account)).stripe.webhookPath;
}

beforeEach(async () => {
  stripe.failing = undefined;
  webhookUrl = await linkToStripe(tollbook.admin);
});

/** Delivers an event as Stripe does, and returns the status of the answer. */
async function deliver(
  type,
  object,
  { secret = ACCOUNT.webhookSecret, url = webhookUrl, timestamp, tamper = (body) => body } = {},
) {
  // Indented, so that the signature fails if anything parses and reprints the body.
  const payload = JSON.stringify({ id: 'evt', object: 'event', type, data: { object } }, null, 2);
  const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp });
  return (
    await fetch(url, { method: 'POST', headers: { 'stripe-signature': signature }, body: tamper(payload) })
  ).status;
}

/** An order of ada's, by default of 1,000 credits for 10 USD, with its session. */
async function checkout(terms = { amount: 1000 }) {
  const ada = await tollbook.admin.user('ada');
  const order = await ada.order({ ...terms, provider: 'STRIPE' });
  const { url } = await ada.do('createCheckout', { orderId: order.id });
  return { ada, order, session: stripe.sessions.find((session) => session.url === url) };
}

const complete = (session, payment_status = 'paid') =>
  Object.assign(session, { status: 'complete', payment_status, payment_intent: `pi_${session.id}` });
const balance = () => tollbook.admin.balance('ada');

describe('checkout', () => {
  test('an order has one session, and is credited once however often it is reported', async () => {
    const { ada, order, session } = await checkout();
    expect(session).toMatchObject({
      amount_total: 1000,
      currency: 'usd',
      authorization: 'Bearer sk_test_PRIVATE',
      success_url: `https://shop.example/done?lang=en&order=${order.id}#top`,
    });
    expect((await ada.do('createCheckout', { orderId: order.id })).url).toBe(session.url);
    expect(
      (await (await tollbook.admin.user('bob')).refusal('createCheckout', { orderId: order.id })).code,
    ).toBe('NOT_FOUND');

    complete(session);
    expect(await Promise.all([1, 2, 3].map(() => deliver('checkout.session.completed', session)))).toEqual([
      200, 200, 200,
    ]);
    expect([await balance(), (await ada.refusal('createCheckout', { orderId: order.id })).code]).toEqual([
      '1100',
      'ORDER_CLOSED',
    ]);
    expect(await ada.readOrder(order, 'status payments { provider paymentId amount }')).toEqual({
      status: 'PAID',
      payments: [{ provider: 'STRIPE', paymentId: session.payment_intent, amount: '10' }],
    });
    expect((await tollbook.dump()) + JSON.stringify(tollbook.logs)).not.toContain('PRIVATE');
  });

  test('a session ends with its order, and a payment under way cannot be cancelled until it fails', async () => {
    const { ada, order, session } = await checkout();
    expect(session.expires_at).toBe(
      Math.floor(Date.parse((await ada.readOrder(order, 'expiresAt')).expiresAt) / 1000),
    );
    await (await tollbook.admin.user('bob')).try('cancelOrder', { orderId: order.id });
    expect(session.status).toBe('open');
    await ada.do('cancelOrder', { orderId: order.id });
    expect(session.status).toBe('expired');

    const delayed = await checkout();
    complete(delayed.session, 'unpaid');
    expect((await ada.refusal('cancelOrder', { orderId: delayed.order.id })).code).toBe('ORDER_CLOSED');
    await deliver('checkout.session.async_payment_failed', delayed.session);
    expect((await ada.readOrder(delayed.order)).status).toBe('CANCELED');
  });

  test('a delayed method is credited only once it has paid', async () => {
    const { session } = await checkout();
    await deliver('checkout.session.completed', complete(session, 'unpaid'));
    await deliver('checkout.session.async_payment_failed', session);
    expect(await balance()).toBe('0');
    await deliver('checkout.session.async_payment_succeeded', complete(session));
    expect(await balance()).toBe('1100');
  });

  test.each([
    ['JPY', '500', 500],
    ['KRW', '9900', 9900],
    ['ISK', '500', 50_000],
    ['UGX', '500', 50_000],
    ['HUF', '500.5', 50_050],
    ['KWD', '1.25', 1250],
  ])('%s %s is %i for Stripe, both ways', async (priceCurrency, price, units) => {
    await tollbook.admin.do('createPackage', { key: 'p', name: 'p', paidAmount: 7, price, priceCurrency });
    const { session } = await checkout({ packageKey: 'p' });
    expect(session.amount_total).toBe(units);
    await deliver('checkout.session.completed', complete(session));
    expect((await tollbook.admin.quota('ada')).available).toBe('7');
  });

  test.each([
    ['JPY', '0.5'],
    ['USD', '9.999'],
    ['KWD', '1.234'],
    ['USDT', '5'],
  ])('%s %s is refused before an order is made', async (priceCurrency, price) => {
    await tollbook.admin.do('createPackage', { key: 'p', name: 'p', paidAmount: 7, price, priceCurrency });
    expect(
      (
        await tollbook.admin.refusal('createOrder', {
          userId: 'ada',
          idempotencyKey: 'k',
          packageKey: 'p',
          provider: 'STRIPE',
        })
      ).field,
    ).toBe('provider');
  });

  test(`Stripe's own refusal is passed on, and after an outage a retry works`, async () => {
    const { admin } = tollbook;
    const orderOf = async (amount) => ({
      orderId: (await admin.order({ userId: 'ada', amount, provider: 'STRIPE' })).id,
    });
    expect((await admin.refusal('createCheckout', await orderOf(1))).message).toContain('too small');
    const input = await orderOf(100);
    stripe.failing = '/v1/checkout/sessions';
    expect((await admin.error(mutationText('createCheckout'), { input })).code).toBe('INTERNAL');
    expect(tollbook.takeErrors()).toHaveLength(1);
    stripe.failing = undefined;
    expect((await admin.do('createCheckout', input)).url).toContain(stripe.url);
  });

  test('an order whose webhook never comes is found by asking Stripe, with its refunds', async () => {
    const { session } = await checkout();
    complete(session);
    stripe.refunds.push({
      id: 're_lost',
      payment_intent: session.payment_intent,
      amount: 100,
      currency: 'usd',
      status: 'succeeded',
    });
    const abandoned = Object.assign((await checkout()).session, { status: 'expired' });
    stripe.failing = '/v1/refunds';
    tollbook.pass(61);
    await expect.poll(tollbook.takeErrors, { timeout: 20_000 }).toHaveLength(1);
    stripe.failing = undefined;
    tollbook.pass(61);
    await expect.poll(balance, { timeout: 20_000 }).toBe('990');
    await expect
      .poll(() =>
        tollbook.sql(
          `SELECT 1 FROM checkouts WHERE check_at IS NOT NULL AND session_id IN ('${session.id}', '${abandoned.id}')`,
        ),
      )
      .toEqual([]);
  });
});

describe('callbacks', () => {
  test('one that is unsigned, altered, stale or for nobody is refused', async () => {
    const session = complete((await checkout()).session);
    for (const options of [
      { secret: 'whsec_wrong' },
      { tamper: (body) => body.replace('1000', '9000') },
      { timestamp: Math.floor(Date.now() / 1000) - 600 },
      { url: `${tollbook.admin.base}/stripe/webhook/nobody` },
      { url: `${tollbook.admin.base}/stripe/webhook/%00%ff` },
    ]) {
      expect(await deliver('checkout.session.completed', session, options)).toBe(400);
    }
    expect((await fetch(webhookUrl, { method: 'POST', body: '{}' })).status).toBe(400);
    expect(await deliver('x', {}, { tamper: (body) => body.padEnd(2 ** 20 + 1) })).toBe(413);
    await tollbook.admin.do('configureStripe', { webhookSecret: null });
    for (const secret of [ACCOUNT.webhookSecret, 'null', ' '])
      expect(await deliver('checkout.session.completed', session, { secret })).toBe(400);
    expect(await balance()).toBe('0');
    session.status = 'expired';
  });

  test(`one provider can't complete another's order, nor one tenant another's`, async () => {
    const { admin } = tollbook;
    const { order, session } = await checkout();
    expect((await admin.pay(order)).refusal).toMatchObject({ code: 'PAYMENT_MISMATCH', field: 'orderId' });
    const manual = await admin.order({ userId: 'ada', amount: 1000 });
    expect((await admin.refusal('createCheckout', { orderId: manual.id })).field).toBe('orderId');
    const paid = complete({ ...session });
    expect(
      await deliver('checkout.session.completed', {
        ...paid,
        id: 'cs_foreign',
        client_reference_id: manual.id,
      }),
    ).toBe(200);
    const url = await linkToStripe(await tollbook.root.newTenant(), {
      ...ACCOUNT,
      webhookSecret: 'whsec_other',
    });
    expect(await deliver('checkout.session.completed', paid, { url, secret: 'whsec_other' })).toBe(200);
    expect(await deliver('customer.created', { object: 'customer' })).toBe(200);
    expect(await balance()).toBe('0');
  });

  test('another amount is recorded and grants nothing', async () => {
    const { order, session } = await checkout();
    expect(await deliver('checkout.session.completed', complete({ ...session, amount_total: 999 }))).toBe(
      200,
    );
    expect(await tollbook.admin.readOrder(order, 'status payments { amount mismatch }')).toEqual({
      status: 'PENDING',
      payments: [{ amount: '9.99', mismatch: 'WRONG_AMOUNT' }],
    });
  });

  test.each(['AFTER INSERT ON entries', 'AFTER UPDATE ON checkouts'])(
    'a delivery that fails half-way (%s) and is resent ten times credits once',
    async (where) => {
      const session = complete((await checkout()).session);
      await tollbook.sql(`CREATE TRIGGER broken ${where} FOR EACH ROW EXECUTE FUNCTION refuse_change()`);
      const mend = () => tollbook.sql(`DROP TRIGGER IF EXISTS broken ON ${where.split(' ').at(-1)}`);
      onTestFinished(mend);
      expect(await deliver('checkout.session.completed', session)).toBe(500);
      await mend();
      expect(tollbook.takeErrors()).not.toEqual([]);
      expect(
        await Promise.all(Array.from({ length: 10 }, () => deliver('checkout.session.completed', session))),
      ).toEqual(Array(10).fill(200));
      expect(await balance()).toBe('1100');
    },
  );
});

describe('refunds and disputes', () => {
  const against = (session, list, object, id, amount, status) => {
    const made = {
      id: `${id}_${session.id}`,
      object,
      payment_intent: session.payment_intent,
      amount,
      currency: 'usd',
      status,
    };
    list.push(made);
    return made;
  };

  test('they count once, in whatever order their events come, even before the payment', async () => {
    const { order, session } = await checkout();
    complete(session);
    const first = against(session, stripe.refunds, 'refund', 're_1', 200, 'succeeded');
    await deliver('refund.created', first);
    expect(await balance()).toBe('880');
    const second = against(session, stripe.refunds, 'refund', 're_2', 300, 'pending');
    await deliver('charge.refunded', {
      object: 'charge',
      payment_intent: session.payment_intent,
      amount_refunded: 200,
    });
    for (const refund of [second, first, second]) await deliver('refund.updated', refund);
    await deliver('checkout.session.completed', session);
    expect(await balance()).toBe('550');

    second.status = 'failed';
    await deliver('refund.failed', second);
    await deliver('refund.created', { ...second, status: 'pending' });
    expect([await balance(), (await tollbook.admin.readOrder(order)).refundedAmount]).toEqual(['880', '2']);
    expect((await tollbook.admin.refundOrder(order, 'by hand', '1')).refusal.message).toContain(
      'Refund it in Stripe',
    );
  });

  test('an inquiry takes nothing, a chargeback leaves what was spent as debt, and winning it gives all back', async () => {
    const session = complete((await checkout()).session);
    await deliver('checkout.session.completed', session);
    await tollbook.admin.charge('ada', '400');
    const dispute = against(session, stripe.disputes, 'dispute', 'dp', 1000, 'warning_needs_response');
    for (const [status, expected] of [
      ['warning_needs_response', '700'],
      ['needs_response', '-400'],
      ['under_review', '-400'],
      ['won', '700'],
    ]) {
      await deliver('charge.dispute.updated', Object.assign(dispute, { status }));
      expect(await balance()).toBe(expected);
    }
  });

  test('while Stripe is down the event is refused, so that it comes again', async () => {
    const session = complete((await checkout()).session);
    const refund = against(session, stripe.refunds, 'refund', 're', 1000, 'succeeded');
    stripe.failing = '/v1/disputes';
    expect(await deliver('refund.created', refund)).toBe(500);
    expect(tollbook.takeErrors()).toHaveLength(1);
    stripe.failing = undefined;
    expect([await deliver('refund.created', refund), await balance()]).toEqual([200, '0']);
  });
});
