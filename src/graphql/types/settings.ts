import type { TenantRow } from '../../db/rows.js';
import { updateSettings } from '../../features/settings/update-settings.js';
import { builder } from '../builder.js';
import { mutation, payloadType, reasonInput } from '../mutations.js';
import { adminRead, adminWrite, auditors } from '../rules.js';
import { FundingSourceEnum } from './quota.js';
import { rechargeFields, rechargeInput } from './recharge-terms.js';

const ABOUT = {
  fundingOrder: 'Who pays first. Steps that are left out never pay.',
  welcomeCredit: 'The bonus that each new user gets, in the default currency.',
  maxTaskAmount: 'The most that one task may cost.',
  timeZone: `The tenant's time zone, such as \`Asia/Shanghai\`.`,
  orderTtlSeconds:
    'How long an unpaid order stays pending. For a Stripe order it is from an hour to just under a day.',
};

const Settings = builder.objectRef<TenantRow>('Settings').implement({
  description: `One tenant's settings.`,
  allow: auditors,
  fields: (t) => ({
    tenantKey: t.exposeString('key', { description: `The tenant's key. The first one's is \`default\`.` }),
    tenantName: t.exposeString('name', { nullable: true, description: `The tenant's name.` }),
    fundingOrder: t.expose('fundingOrder', { type: [FundingSourceEnum], description: ABOUT.fundingOrder }),
    welcomeCredit: t.expose('welcomeCredit', { type: 'Decimal', description: ABOUT.welcomeCredit }),
    maxTaskAmount: t.expose('maxTaskAmount', { type: 'Decimal', description: ABOUT.maxTaskAmount }),
    timeZone: t.exposeString('timeZone', { description: ABOUT.timeZone }),
    ...rechargeFields(t),
    orderTtlSeconds: t.exposeInt('orderTtlSeconds', { description: ABOUT.orderTtlSeconds }),
    defaultCurrency: t.string({
      description: 'The currency of calls that name none.',
      resolve: ({ currencies }) => currencies[0],
    }),
    currencies: t.exposeStringList('currencies', { description: 'What wallets and tasks can be in.' }),
    units: t.exposeStringList('units', { description: 'What quantities can be counted in.' }),
    resourceTypes: t.exposeStringList('resourceTypes', { description: 'The kinds of work.' }),
  }),
});

builder.queryField('settings', (t) =>
  t.field({
    ...adminRead,
    type: Settings,
    description: `This tenant's settings.`,
    resolve: (_, __, context) => context.settings(),
  }),
);

mutation('updateSettings', {
  ...adminWrite,
  description: `Changes this tenant's settings. Fields left out stay as they are.`,
  useCase: updateSettings,
  input: (t) => ({
    fundingOrder: t.field({ type: [FundingSourceEnum], description: ABOUT.fundingOrder }),
    welcomeCredit: t.field({ type: 'Decimal', description: ABOUT.welcomeCredit }),
    maxTaskAmount: t.field({ type: 'Decimal', description: ABOUT.maxTaskAmount }),
    timeZone: t.string({ description: ABOUT.timeZone }),
    ...rechargeInput(t),
    orderTtlSeconds: t.int({ description: ABOUT.orderTtlSeconds }),
    defaultCurrency: t.string({
      description: 'One of the currencies. It can change only before any wallet or entitlement exists.',
    }),
    currencies: t.stringList({ description: 'Currencies to add. None is ever removed.' }),
    units: t.stringList({ description: 'Units to add. None is ever removed.' }),
    resourceTypes: t.stringList({ description: 'Resource types to add. None is ever removed.' }),
    ...reasonInput(t),
  }),
  payload: payloadType<TenantRow>('SettingsPayload', (t) => ({
    settings: t.expose('result', { type: Settings, nullable: true, description: 'The settings as saved.' }),
  })),
});
