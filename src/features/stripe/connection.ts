import type Stripe from 'stripe';
import { Refusal } from '../../core/refusal.js';
import type { StripeAccountRow } from '../../db/rows.js';
import type { Secrets } from '../access/secrets.js';
import type { SweepTools } from '../jobs/sweep.js';
import { readStripeAccount } from './account.js';

const TIMEOUT_MS = 10_000;

export interface StripeTools extends SweepTools {
  secrets: Secrets;
  /** In place of Stripe's own API. Only the operator can set it, so no tenant can aim the server elsewhere. */
  stripeUrl: URL | undefined;
}

/** One tenant's Stripe account. */
export interface Connection extends StripeTools {
  tenantId: number;
  account: StripeAccountRow;
  stripe: Stripe;
}

/** Null where the tenant has none. */
export async function connect(tools: StripeTools, tenantId: number): Promise<Connection | null> {
  const account = await tools.ledger.read(tenantId, readStripeAccount);
  if (!account || account instanceof Refusal) return null;
  // Loaded on first use, since most installations never need it.
  const { default: Client } = await import('stripe');
  const url = tools.stripeUrl;
  const protocol = url?.protocol === 'http:' ? 'http' : 'https';
  const stripe = new Client(await tools.secrets.unseal(account.sealedSecretKey), {
    telemetry: false,
    timeout: TIMEOUT_MS,
    ...(url && { protocol, host: url.hostname, port: url.port || (protocol === 'http' ? 80 : 443) }),
  });
  return { ...tools, tenantId, account, stripe };
}
