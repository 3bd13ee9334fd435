import type { InputFieldMap } from '@pothos/core';
import type { FundingSource } from '../../core/funding.js';
import type { Allowance, Quota, QuotaSource } from '../../core/quota.js';
import { type Args, builder } from '../builder.js';
import { describedEnum } from '../enums.js';
import { anyCaller } from '../rules.js';

export const FundingSourceEnum = describedEnum<FundingSource>(
  'FundingSource',
  'A step of the funding order.',
  {
    ORGANIZATION_ENTITLEMENT: `The entitlements of the paying organization, then its ancestors'.`,
    ORGANIZATION_WALLET: `The wallet of the paying organization, then its ancestors'.`,
    USER_ENTITLEMENT: `The user's own entitlements.`,
    USER_WALLET: `The user's own wallet.`,
  },
);

const QuotaSourceType = builder.objectRef<QuotaSource>('QuotaSource').implement({
  description: 'What one step of the funding order can pay.',
  allow: anyCaller,
  fields: (t) => ({
    source: t.expose('source', { type: FundingSourceEnum, description: 'The step.' }),
    available: t.expose('available', { type: 'Decimal', description: `In the quota's currency.` }),
  }),
});

const AllowanceType = builder.objectRef<Allowance>('Allowance').implement({
  description: 'What entitlements hold in a unit other than money, such as images.',
  allow: anyCaller,
  fields: (t) => ({
    resourceType: t.exposeString('resourceType', {
      nullable: true,
      description: 'What it pays for. Null for anything.',
    }),
    unit: t.exposeString('unit', { description: 'What it is counted in.' }),
    available: t.expose('available', { type: 'Decimal', description: 'How many units are left.' }),
  }),
});

export const QuotaType = builder.objectRef<Quota>('Quota').implement({
  description: 'What can be spent now, in one currency.',
  allow: anyCaller,
  fields: (t) => ({
    currency: t.exposeString('currency', { description: 'The currency of its amounts.' }),
    available: t.expose('available', {
      type: 'Decimal',
      description: 'Usable entitlements plus positive wallets.',
    }),
    reserved: t.expose('reserved', {
      type: 'Decimal',
      description: `The cost that a user's open tasks hold, or what is frozen of an organization's funds.`,
    }),
    debt: t.expose('debt', { type: 'Decimal', description: 'The negative wallets, as a positive number.' }),
    sources: t.expose('sources', {
      type: [QuotaSourceType],
      description: 'One row for each step of the funding order.',
    }),
    allowances: t.expose('allowances', {
      type: [AllowanceType],
      description: 'Entitlements in other units.',
    }),
  }),
});

export const quotaArgs = (arg: Args): InputFieldMap => ({
  currency: arg.string({ description: `By default the tenant's default currency.` }),
  resourceType: arg.string({ description: 'Count only what can pay for this resource type.' }),
  model: arg.string({ description: 'Count only what can pay for this model.' }),
});

export const userQuotaArgs = (arg: Args): InputFieldMap => ({
  organizationId: arg.id({
    description: `The paying organization. By default that of the user's earliest membership.`,
  }),
  personal: arg.boolean({ description: 'Leave organizations out.' }),
});
