import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SetupError } from '../db/setup-error.js';
import { sql } from '../db/sql.js';
import { EXPORT_PATH } from '../features/exports/names.js';
import { STRIPE_WEBHOOK_PATH } from '../features/stripe/webhook.js';
import { Api } from '../graphql/execution/api.js';
import type { App } from './app.js';
import { addressesBehind } from './client-address.js';
import { exportHandler } from './export.js';
import { httpHandler } from './http.js';
import { stripeWebhookHandler } from './stripe-webhook.js';
import { WebSockets } from './websocket.js';

/** How long a client that is slow to send or read can hold up a shutdown. */
const DRAIN_MS = 8000;
const SWEEP_EVERY_MS = 50;
/** Longer than the minute after which load balancers drop idle connections, so that they close first. */
const KEEP_ALIVE_MS = 65_000;
const REQUEST_MS = 30_000;

export interface Listener {
  url: string;
  /** Takes no more requests, and resolves once those in progress are answered. */
  drain(): Promise<void>;
}

export async function listen(
  { services, database, log, config }: App,
  host: string,
  port: number,
): Promise<Listener> {
  const logFault = (err: unknown): void => log.error({ err }, 'A request failed');
  const admin = new Api('admin', services, logFault);
  const apis = [new Api('public', services, logFault), admin];
  let draining = false;
  const addressOf = addressesBehind(config.trustsProxy);
  const handle = httpHandler({
    apis,
    addressOf,
    prefixes: [
      [STRIPE_WEBHOOK_PATH, stripeWebhookHandler(services.stripeTools, logFault)],
      [EXPORT_PATH, exportHandler(admin, services, logFault)],
    ],
    health: {
      isDraining: () => draining,
      databaseAnswers: () =>
        database.prepared(sql`SELECT 1`).then(
          () => true,
          () => false,
        ),
    },
  });
  const fail = (response: ServerResponse, fault: unknown): void => {
    logFault(fault);
    response.destroy();
  };

  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: REQUEST_MS },
    (request, response) => {
      if (draining) response.setHeader('connection', 'close');
      handle(request, response).catch((fault) => fail(response, fault));
    },
  );
  const webSockets = new WebSockets(apis, services.authenticator, addressOf, logFault);
  server.on('upgrade', (request, stream, head) => webSockets.upgrade(request, stream, head));
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(
      `Can't listen on ${host}:${port} (${error.code}). Set PORT or HOST to another address.`,
    );
  });
  server.on('error', logFault);

  return {
    url: urlOf(server.address() as AddressInfo),
    async drain() {
      draining = true;
      const closed = new Promise((resolve) => server.close(resolve));
      const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_EVERY_MS);
      const deadline = setTimeout(() => {
        server.closeAllConnections();
        webSockets.terminate();
      }, DRAIN_MS);
      await webSockets.drain();
      services.streams.close();
      await closed;
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

/** An address that this machine can call, also where the server listens on all of them. */
function urlOf({ address, family, port }: AddressInfo): string {
  if (family === 'IPv6') return `http://[${address === '::' ? '::1' : address}]:${port}`;
  return `http://${address === '0.0.0.0' ? '127.0.0.1' : address}:${port}`;
}
