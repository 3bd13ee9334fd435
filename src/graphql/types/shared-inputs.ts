import type { InputFieldMap } from '@pothos/core';
import type { OwnerType } from '../../core/account-id.js';
import { type Args, builder, type Inputs } from '../builder.js';
import { describedEnum } from '../enums.js';

export const OwnerTypeEnum = describedEnum<OwnerType>('OwnerType', 'The two kinds of account.', {
  USER: 'A user.',
  ORGANIZATION: 'An organization.',
});

export const OwnerInput = builder.inputType('OwnerInput', {
  description: 'Names an account.',
  fields: (t) => ({
    type: t.field({ type: OwnerTypeEnum, defaultValue: 'USER', description: 'Its kind.' }),
    id: t.id({ required: true, description: 'Its id.' }),
  }),
});

export const ownerInput = (t: Inputs): InputFieldMap => ({
  owner: t.field({ type: OwnerInput, required: true, description: 'Whose it is.' }),
});

export const pricePaidInput = (t: Inputs): InputFieldMap => ({
  pricePaid: t.field({ type: 'Decimal', description: 'What was really paid for it.' }),
  priceCurrency: t.string({
    description: `The currency of \`pricePaid\`, by default the tenant's \`priceCurrency\`.`,
  }),
});

export const currencyInput = (t: Inputs): InputFieldMap => ({
  currency: t.string({ description: `By default the tenant's default currency.` }),
});

export const metadataInput = (t: Inputs): InputFieldMap => ({
  metadata: t.field({ type: 'JSON', description: 'Anything of your own. Users never see it.' }),
});

/** The terms of a pack, apart from `paidAmount`, which only some calls require. */
export const packTermsInput = (t: Inputs): InputFieldMap => ({
  resourceType: t.string({ description: 'The one resource type that it pays for. By default any.' }),
  unit: t.string({
    description: `A currency, or a unit such as \`image\`. By default the tenant's default currency.`,
  }),
  models: t.stringList({ description: 'The requested models that it pays for. By default all.' }),
  bonusAmount: t.field({ type: 'Decimal', description: 'The bonus part, which is spent first.' }),
  priority: t.int({
    description: 'Among packs that expire together, the lowest pays first. By default 100.',
  }),
});

export const periodArgs = (arg: Args): InputFieldMap => ({
  from: arg({ type: 'DateTime', description: ABOUT_PERIOD.from }),
  to: arg({ type: 'DateTime', description: ABOUT_PERIOD.to }),
});

export const periodFields = (t: Inputs): InputFieldMap => ({
  from: t.field({ type: 'DateTime', description: ABOUT_PERIOD.from }),
  to: t.field({ type: 'DateTime', description: ABOUT_PERIOD.to }),
});

const ABOUT_PERIOD = {
  from: 'The first moment of the period. By default there is no earlier limit.',
  to: 'The period ends just before this moment. By default it runs up to now.',
};
