import { z } from 'zod';
import { type Amount, formatAmount } from '../../core/amount.js';
import { invalid, Refusal } from '../../core/refusal.js';
import { SECONDS_A_DAY } from '../../core/time.js';
import type { StripeAccountRow } from '../../db/rows.js';
import { stripeAccounts } from '../../db/sales-tables.js';
import type { Books } from '../../ledger/books.js';
import type { Command } from '../../ledger/command.js';
import { lookupBy } from '../../ledger/lookup.js';
import * as input from '../inputs.js';
import { commandOf, type Desk, type Step } from '../use-case.js';
import { toStripeAmount } from './amounts.js';

/** Stripe keeps a session open for half an hour to a day. A minute more allows for the clocks. */
export const SHORTEST_SESSION_SECONDS = 31 * 60;

/** A Stripe order ends with its session, so it must leave time to open one. */
export const stripeOrderSeconds = (wanted: number): number =>
  Math.min(Math.max(wanted, 3600), SECONDS_A_DAY - 60);

const ownAccount = lookupBy(stripeAccounts, 'tenantId');
const lockedAccount = lookupBy(stripeAccounts, 'tenantId', { locks: true });

export const readStripeAccount: Command<StripeAccountRow | null> = {
  guess: (guess) => guess.add(ownAccount, String(guess.tenantId)),
  decide: (books) => books.findOne(ownAccount, String(books.tenantId)) ?? null,
};

export function checkStripeCanCharge(books: Books, price: Amount, currency: string): void {
  if (!readStripeAccount.decide(books))
    throw invalid('provider', `can't be STRIPE until an admin calls configureStripe`);
  if (toStripeAmount(price, currency) === null) {
    throw invalid(
      'provider',
      `can't be STRIPE, which can't charge ${formatAmount(price)} ${currency} exactly`,
    );
  }
}

const credential = (prefix: RegExp, example: string): z.ZodString =>
  input.text.regex(prefix, `must start with ${example}`).regex(/^[!-~]+$/, 'must have no spaces');

const webUrl = input.text.pipe(z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }));

const schema = z.object({
  secretKey: credential(/^[sr]k_./, 'sk_ or rk_').nullish(),
  webhookSecret: credential(/^whsec_./, 'whsec_').nullish(),
  successUrl: webUrl.nullish(),
  cancelUrl: webUrl.nullish(),
  reason: input.text.nullish(),
});

export async function configureStripe(raw: unknown, desk: Desk): Promise<StripeAccountRow | Refusal> {
  const given = input.check(schema, raw);
  if (given instanceof Refusal) return given;
  const newKey = given.secretKey && (await desk.secrets.seal(given.secretKey));
  const sealedWebhookSecret = given.webhookSecret && (await desk.secrets.seal(given.webhookSecret));

  const step: Step<StripeAccountRow> = {
    logAs: { action: 'configureStripe', target: null, secret: ['secretKey', 'webhookSecret'] },
    guess: (guess) => guess.add(lockedAccount, String(guess.tenantId)),
    decide(books) {
      const earlier = books.findOne(lockedAccount, String(books.tenantId));
      const sealedSecretKey = newKey ?? earlier?.sealedSecretKey;
      const successUrl = given.successUrl ?? earlier?.successUrl;
      if (!sealedSecretKey) throw invalid('secretKey', 'is needed the first time');
      if (!successUrl) throw invalid('successUrl', 'is needed the first time');
      return books.put(stripeAccounts, {
        ...(earlier ?? { tenantId: books.tenantId, sealedWebhookSecret: null, cancelUrl: null }),
        ...input.givenFields({ sealedWebhookSecret, cancelUrl: given.cancelUrl }),
        sealedSecretKey,
        successUrl,
      });
    },
  };
  return desk.submit(commandOf(step, raw, desk));
}
