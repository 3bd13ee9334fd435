import type { StripeAccountRow } from '../../db/rows.js';
import { configureStripe, readStripeAccount } from '../../features/stripe/account.js';
import { type Checkout, createCheckout } from '../../features/stripe/checkout.js';
import { stripeWebhookPath } from '../../features/stripe/webhook.js';
import { builder } from '../builder.js';
import { mutation, payloadType, reasonInput } from '../mutations.js';
import { adminRead, adminWrite, auditors, customers } from '../rules.js';
import { orderIdInput } from './order-mutations.js';
import { Order } from './refs.js';

const SUCCESS_URL = 'Where a buyer returns after paying. `order=<id>` is added to its query.';
const CANCEL_URL = 'Where a buyer returns without paying.';

const StripeSettings = builder.objectRef<StripeAccountRow>('StripeSettings').implement({
  description: `The tenant's link to Stripe. Its secrets are stored encrypted, and never shown.`,
  allow: auditors,
  fields: (t) => ({
    successUrl: t.exposeString('successUrl', { description: SUCCESS_URL }),
    cancelUrl: t.exposeString('cancelUrl', { nullable: true, description: CANCEL_URL }),
    hasWebhookSecret: t.boolean({
      description: 'Without one, every callback is refused.',
      resolve: (account) => account.sealedWebhookSecret !== null,
    }),
    webhookPath: t.string({
      description: `The path on this server to which Stripe must send its events.`,
      resolve: async (_, __, context) => stripeWebhookPath((await context.settings()).key),
    }),
  }),
});

builder.queryField('stripe', (t) =>
  t.field({
    ...adminRead,
    type: StripeSettings,
    nullable: true,
    description: 'Null until `configureStripe` is called.',
    resolve: (_, __, context) => context.demand(readStripeAccount),
  }),
);

mutation('configureStripe', {
  ...adminWrite,
  description: 'Links the tenant to a Stripe account. Fields left out stay as they are.',
  perform: (context, input) => configureStripe(input, context),
  input: (t) => ({
    secretKey: t.string({ description: 'A secret or restricted API key.' }),
    webhookSecret: t.string({ description: `The webhook endpoint's signing secret. Null removes it.` }),
    successUrl: t.string({ description: SUCCESS_URL }),
    cancelUrl: t.string({ description: CANCEL_URL }),
    ...reasonInput(t),
  }),
  payload: payloadType<StripeAccountRow>('StripePayload', (t) => ({
    stripe: t.expose('result', { type: StripeSettings, nullable: true, description: 'The link as saved.' }),
  })),
});

mutation('createCheckout', {
  description:
    'The Stripe Checkout page for a pending order with provider `STRIPE`. Asking again gives the same page.',
  allow: customers,
  perform: (context, input) => createCheckout(input, context.caller, context.stripeTools),
  input: orderIdInput,
  payload: payloadType<Checkout>('CheckoutPayload', (t) => ({
    url: t.string({
      nullable: true,
      description: 'Send the buyer here.',
      resolve: ({ result }) => result?.url,
    }),
    order: t.field({
      type: Order,
      nullable: true,
      description: 'The order.',
      resolve: ({ result }) => result?.order,
    }),
  })),
});
