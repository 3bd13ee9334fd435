import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll } from 'vitest';

/** Answers the few calls of Stripe's API that Tollbook makes, from objects that a test can change. */
export function useStripeStandIn() {
  const stripe = { url: undefined, sessions: [], refunds: [], disputes: [], failing: undefined };
  const list = (objects, url) => ({
    object: 'list',
    has_more: false,
    data: objects.filter((object) => object.payment_intent === url.searchParams.get('payment_intent')),
  });

  function createSession(form, headers) {
    const id = `cs_${stripe.sessions.length}`;
    const session = {
      ...{
        id,
        object: 'checkout.session',
        url: `${stripe.url}/pay/${id}`,
        status: 'open',
        payment_status: 'unpaid',
        payment_intent: null,
      },
      amount_total: Number(form.get('line_items[0][price_data][unit_amount]')),
      currency: form.get('line_items[0][price_data][currency]'),
      success_url: form.get('success_url'),
      expires_at: Number(form.get('expires_at')),
      authorization: headers.authorization,
    };
    if (session.amount_total < 50)
      return { error: { type: 'invalid_request_error', message: 'The amount is too small.' } };
    stripe.sessions.push(session);
    return session;
  }

  function sessionAt(path) {
    const [id, action] = path.split('/').slice(4);
    const session = stripe.sessions.find((known) => known.id === id);
    return action === 'expire' ? Object.assign(session, { status: 'expired' }) : session;
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, stripe.url);
    const form = new URLSearchParams(await text(request));
    const routes = {
      'POST /v1/checkout/sessions': () => createSession(form, request.headers),
      'GET /v1/checkout/sessions': () => list(stripe.sessions, url),
      'GET /v1/refunds': () => list(stripe.refunds, url),
      'GET /v1/disputes': () => list(stripe.disputes, url),
    };
    const fails = stripe.failing === url.pathname;
    const body = fails
      ? { error: { type: 'api_error', message: 'Down.' } }
      : (routes[`${request.method} ${url.pathname}`]?.() ?? sessionAt(url.pathname));
    response
      .writeHead(fails ? 500 : body.error ? 400 : 200, { 'stripe-should-retry': 'false' })
      .end(JSON.stringify(body));
  });

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    stripe.url = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => void server.close());
  return stripe;
}
