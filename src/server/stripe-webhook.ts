import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape as decodePercent } from 'node:querystring';
import readBody from 'raw-body';
import { LIMITS } from '../core/limits.js';
import type { StripeTools } from '../features/stripe/connection.js';
import { handleStripeWebhook, STRIPE_WEBHOOK_PATH } from '../features/stripe/webhook.js';
import { type Handler, pathOf, sendJson } from './http.js';

/** Any answer but 200 makes Stripe send the event again, for up to three days. */
export const stripeWebhookHandler =
  (tools: StripeTools, logFault: (fault: unknown) => void): Handler =>
  async (request: IncomingMessage, response: ServerResponse) => {
    const refuse = (status: number, error: string): void => sendJson(response, status, { error });
    if (request.method !== 'POST') return refuse(405, 'Events need POST.');
    // The signature covers the very bytes, so nothing may parse them first.
    const body = await readBody(request, {
      limit: LIMITS.requestBytes,
      length: request.headers['content-length'],
    }).catch(() => null);
    if (!body) return refuse(413, `An event can have at most ${LIMITS.requestBytes} bytes.`);

    const tenantKey = decodePercent(pathOf(request).slice(STRIPE_WEBHOOK_PATH.length));
    try {
      const accepted = await handleStripeWebhook(
        tools,
        tenantKey,
        body,
        String(request.headers['stripe-signature'] ?? ''),
      );
      if (accepted) sendJson(response, 200, { received: true });
      else refuse(400, `The event isn't signed with this tenant's webhook secret.`);
    } catch (fault) {
      logFault(fault);
      refuse(500, 'The event could not be handled. Send it again.');
    }
  };
