import { z } from 'zod';
import { publicId } from '../../core/account-id.js';
import { type CodeStatus, codeStatus } from '../../core/redeem.js';
import type { CodeBatchRow } from '../../db/rows.js';
import * as input from '../../features/inputs.js';
import { batchFilter, batchList, codeFilter, codeList } from '../../features/redeem/lists.js';
import { findRedeemCode } from '../../features/redeem/manage.js';
import { builder } from '../builder.js';
import { pageArgs, readPage } from '../connections.js';
import type { Context } from '../context.js';
import { describedEnum } from '../enums.js';
import { badInput } from '../errors.js';
import { adminRead, admins } from '../rules.js';
import { readRedemptions, redemptionListArgs } from './redemption.js';
import {
  CodeBatch,
  CodeBatchConnection,
  RedeemCode,
  RedeemCodeConnection,
  RedemptionConnection,
} from './refs.js';

export const ABOUT_CODES = {
  campaign: 'A name under which batches can be listed and switched together.',
  amount: 'What a code grants without a package, as a personal entitlement.',
  unit: 'The currency or unit of `amount`.',
  resourceType: 'The one resource type that `amount` pays for.',
  validityDays: 'For how many days `amount` lasts after it is redeemed.',
  pricePaid: 'What one use was sold for. `amount` is then paid value; otherwise it is bonus.',
  maxUses: 'How often each code can be redeemed in all.',
  perUserLimit: 'How often one user can redeem each code.',
  startsAt: 'When the codes start to work.',
  expiresAt: 'When the codes stop working.',
  groups: 'Only for users in one of these groups.',
  organizationIds: 'Only for current members of one of these organizations.',
  channels: 'Only where an access key states one of these channels.',
  signedUpWithinDays: 'Only for users who signed up within so many days.',
};

const CodeStatusEnum = describedEnum<CodeStatus>(
  'RedeemCodeStatus',
  'The state of a code now: the first of these that applies.',
  {
    DELETED: 'It or its campaign was deleted. Its history stays.',
    DISABLED: 'It or its campaign was disabled.',
    USED_UP: 'It has no uses left.',
    EXPIRED: 'It has ended.',
    PENDING: 'It has not started yet.',
    ACTIVE: 'It can be redeemed.',
  },
);

builder.prismaObjectFields(CodeBatch, (t) => ({
  id: t.id({ description: 'Its id.', resolve: ({ id }) => String(id) }),
  campaign: t.exposeString('campaign', { nullable: true, description: ABOUT_CODES.campaign }),
  count: t.exposeInt('count', { description: 'How many codes it has.' }),
  package: t.relation('package', {
    nullable: true,
    description: 'What its codes grant, on the terms that hold when each is redeemed.',
    resolve: (_, batch, __, { load }) => load.package.find(batch.packageKey),
  }),
  amount: t.expose('amount', { type: 'Decimal', nullable: true, description: ABOUT_CODES.amount }),
  unit: t.exposeString('unit', { nullable: true, description: ABOUT_CODES.unit }),
  resourceType: t.exposeString('resourceType', { nullable: true, description: ABOUT_CODES.resourceType }),
  validityDays: t.exposeInt('validityDays', { nullable: true, description: ABOUT_CODES.validityDays }),
  pricePaid: t.expose('pricePaid', { type: 'Decimal', nullable: true, description: ABOUT_CODES.pricePaid }),
  priceCurrency: t.exposeString('priceCurrency', {
    nullable: true,
    description: 'The currency of `pricePaid`.',
  }),
  maxUses: t.exposeInt('maxUses', { description: ABOUT_CODES.maxUses }),
  perUserLimit: t.exposeInt('perUserLimit', { description: ABOUT_CODES.perUserLimit }),
  startsAt: t.expose('startsAt', { type: 'DateTime', description: ABOUT_CODES.startsAt }),
  expiresAt: t.expose('expiresAt', { type: 'DateTime', description: ABOUT_CODES.expiresAt }),
  groups: t.exposeStringList('groups', { description: ABOUT_CODES.groups }),
  organizationIds: t.idList({
    description: ABOUT_CODES.organizationIds,
    resolve: (batch) => batch.organizationIds.map(publicId),
  }),
  channels: t.exposeStringList('channels', { description: ABOUT_CODES.channels }),
  signedUpWithinDays: t.exposeInt('signedUpWithinDays', {
    nullable: true,
    description: ABOUT_CODES.signedUpWithinDays,
  }),
  disabled: t.exposeBoolean('disabled', { description: 'Whether `updateCampaign` has disabled it.' }),
  deletedAt: t.expose('deletedAt', {
    type: 'DateTime',
    nullable: true,
    description: 'When `updateCampaign` deleted it.',
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
}));

/** A code that was just made comes with its batch, which spares a large answer a load for each. */
const batchOf = (
  code: { batchId: bigint; batch?: CodeBatchRow },
  { load }: Context,
): CodeBatchRow | Promise<CodeBatchRow> => code.batch ?? load.codeBatch.get(code.batchId);

builder.prismaObjectFields(RedeemCode, (t) => ({
  id: t.id({ description: 'Its id, which is no secret.', resolve: ({ id }) => String(id) }),
  maskedCode: t.exposeString('mask', { description: 'Stars, with the last characters of a long code.' }),
  batch: t.field({
    type: CodeBatch,
    description: 'Its terms.',
    resolve: (code, _, context) => batchOf(code, context),
  }),
  status: t.field({
    type: CodeStatusEnum,
    description: 'Its state now.',
    resolve: async (code, _, context) => codeStatus(code, await batchOf(code, context), context.now()),
  }),
  maxUses: t.int({
    description: 'How often it can be redeemed in all.',
    resolve: async (code, _, context) => (await batchOf(code, context)).maxUses,
  }),
  currentUses: t.exposeInt('currentUses', {
    description: 'How often it was granted, reversed uses included.',
  }),
  remainingUses: t.int({
    description: 'How many uses are left.',
    resolve: async (code, _, context) => (await batchOf(code, context)).maxUses - code.currentUses,
  }),
  failedUses: t.exposeInt('failedUses', { description: 'How many attempts with it failed.' }),
  reversedUses: t.exposeInt('reversedUses', { description: 'How many of its uses were reversed.' }),
  lastUsedAt: t.expose('lastUsedAt', {
    type: 'DateTime',
    nullable: true,
    description: 'When it was last granted.',
  }),
  redemptions: t.field({
    type: RedemptionConnection,
    description: 'Its history, failed attempts included.',
    args: redemptionListArgs(t.arg),
    resolve: ({ id }, args, context) => readRedemptions(context, args, { field: 'codeId', value: id }),
  }),
}));

const RedeemCodeFilter = builder.inputType('RedeemCodeFilter', {
  description: 'A code must meet every given condition.',
  fields: (t) => ({
    campaign: t.string({ description: 'Of this campaign.' }),
    batchId: t.id({ description: 'Of this batch.' }),
    status: t.field({
      type: [CodeStatusEnum],
      description: 'In one of these states. By default any but `DELETED`.',
    }),
  }),
});

const codeArgs = z.object({ id: input.rowId });

builder.queryFields((t) => ({
  redeemCode: t.field({
    ...adminRead,
    type: RedeemCode,
    nullable: true,
    description: 'One code, by its id.',
    args: { id: t.arg.id({ required: true, description: `The code's id.` }) },
    resolve: (_, args, context) => context.load.redeemCode.find(context.parse(codeArgs, args).id),
  }),
  findRedeemCode: t.field({
    ...adminRead,
    // It has no limit on guesses, so it is for those who could make codes anyway.
    allow: admins,
    type: RedeemCode,
    nullable: true,
    description: 'One code, by its plain text. It needs an admin key and POST.',
    args: { code: t.arg.string({ required: true, description: 'The code, typed in any way.' }) },
    resolve(_, args, context) {
      if (context.cameInUrl) throw badInput('findRedeemCode needs POST, since URLs end up in logs.');
      return context.read(findRedeemCode, args);
    },
  }),
  redeemCodes: t.field({
    ...adminRead,
    type: RedeemCodeConnection,
    description: 'The codes, masked.',
    args: { filter: t.arg({ type: RedeemCodeFilter, description: 'Which of them.' }), ...pageArgs(t.arg) },
    resolve: (_, args, context) =>
      readPage(context, codeList(context.parse(codeFilter, args.filter ?? {}), context.now()), args),
  }),
  codeBatches: t.field({
    ...adminRead,
    type: CodeBatchConnection,
    description: 'The batches of codes.',
    args: { campaign: t.arg.string({ description: 'Only those of this campaign.' }), ...pageArgs(t.arg) },
    resolve: (_, args, context) => readPage(context, batchList(context.parse(batchFilter, args)), args),
  }),
}));
