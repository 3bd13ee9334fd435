import type { InputFieldMap } from '@pothos/core';
import { LIMITS } from '../../core/limits.js';
import type { CodeBatchRow, RedeemCodeRow } from '../../db/rows.js';
import { type CodesResult, createRedeemCodes, type IssuedCode } from '../../features/redeem/create.js';
import { updateCampaign, updateRedeemCode } from '../../features/redeem/manage.js';
import { builder, type Inputs } from '../builder.js';
import { idempotencyKeyInput, mutation, payloadType, reasonInput, replayedField } from '../mutations.js';
import { admins, adminWrite } from '../rules.js';
import { ABOUT_CODES } from './redeem-code.js';
import { CodeBatch, RedeemCode } from './refs.js';
import { pricePaidInput } from './shared-inputs.js';

const IssuedCodeType = builder.objectRef<IssuedCode>('IssuedCode').implement({
  description: 'The only place where a plain code is ever shown.',
  allow: admins,
  fields: (t) => ({
    code: t.exposeString('code', { description: 'The code to hand out.' }),
    redeemCode: t.expose('redeemCode', { type: RedeemCode, description: 'What is kept of it.' }),
  }),
});

mutation('createRedeemCodes', {
  ...adminWrite,
  description:
    'Makes `count` random codes, or takes the given `codes`, for a package or for a direct `amount`.',
  perform: (context, input) => createRedeemCodes(input, context),
  input: (t) => ({
    ...idempotencyKeyInput(t),
    ...pricePaidInput(t),
    ...reasonInput(t),
    count: t.int({ description: `How many to generate: 1 by default, at most ${LIMITS.codesABatch}.` }),
    codes: t.stringList({ description: 'Your own codes, in place of `count`. All are added, or none.' }),
    campaign: t.string({ description: ABOUT_CODES.campaign }),
    packageKey: t.string({ description: 'The package that each use grants, with any membership.' }),
    amount: t.field({ type: 'Decimal', description: ABOUT_CODES.amount }),
    unit: t.string({ description: ABOUT_CODES.unit }),
    resourceType: t.string({ description: ABOUT_CODES.resourceType }),
    validityDays: t.int({ description: ABOUT_CODES.validityDays }),
    neverExpires: t.boolean({ description: 'Makes `amount` last for ever, in place of `validityDays`.' }),
    maxUses: t.int({ defaultValue: 1, description: ABOUT_CODES.maxUses }),
    perUserLimit: t.int({ defaultValue: 1, description: ABOUT_CODES.perUserLimit }),
    startsAt: t.field({ type: 'DateTime', description: ABOUT_CODES.startsAt }),
    expiresAt: t.field({ type: 'DateTime', required: true, description: ABOUT_CODES.expiresAt }),
    groups: t.stringList({ description: ABOUT_CODES.groups }),
    organizationIds: t.idList({ description: ABOUT_CODES.organizationIds }),
    channels: t.stringList({ description: ABOUT_CODES.channels }),
    signedUpWithinDays: t.int({ description: ABOUT_CODES.signedUpWithinDays }),
  }),
  payload: payloadType<CodesResult>('RedeemCodesPayload', (t) => ({
    codes: t.field({
      type: [IssuedCodeType],
      nullable: true,
      description: 'Save them now. A retry gets generated codes again for 10 minutes, and after that null.',
      resolve: ({ result }) =>
        result?.codes?.map(({ code, redeemCode }) => ({
          code,
          redeemCode: { ...redeemCode, batch: result.batch },
        })),
    }),
    batch: t.field({
      type: CodeBatch,
      nullable: true,
      description: 'Their terms.',
      resolve: ({ result }) => result?.batch,
    }),
    ...replayedField(t),
  })),
});

const switchesInput = (t: Inputs): InputFieldMap => ({
  disabled: t.boolean({ description: 'Stops redemptions, or lets them go on.' }),
  deleted: t.boolean({ description: 'Also hides from lists. History stays, and false undoes it.' }),
  ...reasonInput(t),
});

mutation('updateRedeemCode', {
  ...adminWrite,
  description: 'Disables, enables or deletes one code. What it has granted stays.',
  useCase: updateRedeemCode,
  batch: 'updateRedeemCodes',
  input: (t) => ({ id: t.id({ required: true, description: `The code's id.` }), ...switchesInput(t) }),
  payload: payloadType<RedeemCodeRow>('RedeemCodePayload', (t) => ({
    redeemCode: t.expose('result', { type: RedeemCode, nullable: true, description: 'The code.' }),
  })),
});

mutation('updateCampaign', {
  ...adminWrite,
  description: `Disables, enables, deletes or re-dates all of a campaign's present batches. Each code keeps its own switches too.`,
  useCase: updateCampaign,
  input: (t) => ({
    campaign: t.string({ required: true, description: `The campaign's name.` }),
    expiresAt: t.field({ type: 'DateTime', description: ABOUT_CODES.expiresAt }),
    ...switchesInput(t),
  }),
  payload: payloadType<CodeBatchRow[]>('CampaignPayload', (t) => ({
    codeCount: t.int({
      nullable: true,
      description: 'How many codes it applies to.',
      resolve: ({ result }) => result?.reduce((total, batch) => total + batch.count, 0),
    }),
  })),
});
