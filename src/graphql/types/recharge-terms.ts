import type { FieldMap, InputFieldMap } from '@pothos/core';
import { parseAmount } from '../../core/amount.js';
import type { BonusTier } from '../../core/orders.js';
import type { TenantRow } from '../../db/rows.js';
import { readStripeAccount } from '../../features/stripe/account.js';
import { type BuilderTypes, builder, type Inputs } from '../builder.js';
import { anyCaller } from '../rules.js';

const ABOUT = {
  creditPrice:
    'What one unit of the default currency costs, in `priceCurrency`. While null, wallet credit is not sold.',
  priceCurrency: 'The real currency of `creditPrice`, and of prices that name none, such as `USD`.',
  minRecharge: 'The least credit that one order can buy.',
  maxRecharge: 'The most credit that one order can buy.',
  bonusTiers: 'The bonuses for larger orders. The highest tier that an order reaches applies.',
};

const ABOUT_TIER = {
  minAmount: 'The credit that an order must buy to reach it.',
  bonus: 'A fixed bonus.',
  percent: 'A bonus in percent of the credit bought, on top of the fixed one.',
};

const TIER_FIELDS = ['minAmount', 'bonus', 'percent'] as const;
const TIER = 'A bonus for orders of wallet credit from some size on.';

const BonusTierType = builder.objectRef<BonusTier>('BonusTier').implement({
  description: TIER,
  allow: anyCaller,
  fields: (t) =>
    Object.fromEntries(
      TIER_FIELDS.map((name) => [
        name,
        t.field({
          type: 'Decimal',
          description: ABOUT_TIER[name],
          resolve: (tier) => parseAmount(tier[name]),
        }),
      ]),
    ),
});

const BonusTierInput = builder.inputType('BonusTierInput', {
  description: TIER,
  fields: (t) =>
    Object.fromEntries(
      TIER_FIELDS.map((name) => [
        name,
        t.field({ type: 'Decimal', required: name === 'minAmount', description: ABOUT_TIER[name] }),
      ]),
    ),
});

export const rechargeFields = (
  t: PothosSchemaTypes.ObjectFieldBuilder<BuilderTypes, TenantRow>,
): FieldMap => ({
  creditPrice: t.expose('creditPrice', { type: 'Decimal', nullable: true, description: ABOUT.creditPrice }),
  priceCurrency: t.exposeString('priceCurrency', { description: ABOUT.priceCurrency }),
  minRecharge: t.expose('minRecharge', { type: 'Decimal', description: ABOUT.minRecharge }),
  maxRecharge: t.expose('maxRecharge', { type: 'Decimal', description: ABOUT.maxRecharge }),
  bonusTiers: t.expose('bonusTiers', { type: [BonusTierType], description: ABOUT.bonusTiers }),
});

export const rechargeInput = (t: Inputs): InputFieldMap => ({
  creditPrice: t.field({ type: 'Decimal', description: ABOUT.creditPrice }),
  priceCurrency: t.string({ description: ABOUT.priceCurrency }),
  minRecharge: t.field({ type: 'Decimal', description: ABOUT.minRecharge }),
  maxRecharge: t.field({ type: 'Decimal', description: ABOUT.maxRecharge }),
  bonusTiers: t.field({ type: [BonusTierInput], description: `${ABOUT.bonusTiers} It replaces the list.` }),
});

const RechargeTerms = builder.objectRef<TenantRow>('RechargeTerms').implement({
  description: 'How wallet credit is sold.',
  allow: anyCaller,
  fields: (t) => ({
    ...rechargeFields(t),
    currency: t.string({
      description: 'The currency that is sold.',
      resolve: ({ currencies }) => currencies[0],
    }),
    stripe: t.boolean({
      description: 'Whether orders can be paid through Stripe.',
      resolve: async (_, __, context) => (await context.demand(readStripeAccount)) !== null,
    }),
  }),
});

builder.queryField('rechargeTerms', (t) =>
  t.field({
    type: RechargeTerms,
    description: 'What a top-up page needs to know.',
    allow: anyCaller,
    resolve: (_, __, context) => context.settings(),
  }),
);
