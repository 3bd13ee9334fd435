import type { InputFieldMap } from '@pothos/core';
import type { RedeemFailure } from '../../core/redeem.js';
import type { Listing } from '../../db/keyset.js';
import type { RedemptionRow } from '../../db/rows.js';
import { redemptionFilter, redemptionList } from '../../features/redeem/lists.js';
import { reverseRedemption } from '../../features/redeem/manage.js';
import { type RedeemResult, redeem } from '../../features/redeem/redeem.js';
import { blankAccount } from '../../ledger/accounts.js';
import { type Args, builder } from '../builder.js';
import { type Page, type PageArgs, pageArgs, readPage } from '../connections.js';
import type { Context } from '../context.js';
import { describedEnum } from '../enums.js';
import { forbidden } from '../errors.js';
import { mutation, payloadType, replayedField, requiredReasonInput } from '../mutations.js';
import { adminRead, adminWrite, buyerOrOverseer, customers, hiddenFromUsers, ownUserId } from '../rules.js';
import { Entitlement, Organization, RedeemCode, Redemption, RedemptionConnection, User } from './refs.js';

const RedemptionStatus = describedEnum('RedemptionStatus', 'How an attempt ended.', {
  GRANTED: 'It granted what the code is for.',
  FAILED: 'It granted nothing.',
  REVERSED: 'An admin has taken back what was unspent.',
});

const RedemptionFailure = describedEnum<RedeemFailure>(
  'RedemptionFailure',
  'The real reason why an attempt failed.',
  {
    UNKNOWN_CODE: 'There is no such code.',
    DELETED: 'The code was deleted.',
    DISABLED: 'The code was disabled.',
    USED_UP: 'The code had no uses left.',
    EXPIRED: 'The code had ended.',
    PENDING: 'The code had not started.',
    USER_LIMIT: 'The user had no uses left.',
    WRONG_GROUP: 'The user was in none of its groups.',
    WRONG_ORGANIZATION: 'The user was in none of its organizations.',
    WRONG_CHANNEL: 'None of its channels was stated.',
    SIGNED_UP_TOO_EARLY: 'The user had signed up too long before.',
    PACKAGE_UNAVAILABLE: 'Its package was archived, or neither on sale nor redeemable.',
    NOT_STACKABLE: `Its package doesn't stack, and the owner had a live one; or its membership would have added nothing.`,
    NO_ORGANIZATION: 'The user was not a member of the organization that would get it.',
    TOO_MANY_MEMBERSHIPS: 'The user had as many memberships as one can have.',
  },
);

builder.prismaObjectFields(Redemption, (t) => ({
  id: t.id({ description: 'Its id.', resolve: ({ id }) => String(id) }),
  user: t.field({
    type: User,
    description: 'Who tried. A failed attempt opens no account, so this one may be blank.',
    resolve: async ({ tenantId, userId, redeemedAt }, _, { load }) =>
      (await load.account.find(userId)) ?? blankAccount(tenantId, userId, redeemedAt),
  }),
  maskedCode: t.exposeString('mask', { description: 'What was typed, masked.' }),
  status: t.expose('status', { type: RedemptionStatus, description: 'How it ended.' }),
  entitlement: t.relation('entitlement', {
    type: Entitlement,
    nullable: true,
    description: 'The entitlement that it granted.',
    resolve: (_, redemption, __, { load }) => load.source.find(redemption.entitlementId),
  }),
  membershipOrganization: t.field({
    type: Organization,
    nullable: true,
    description: 'The organization whose membership it granted or extended.',
    resolve: (redemption, _, { load }) => load.account.find(redemption.membershipOrganizationId),
  }),
  membershipDays: t.exposeInt('membershipDays', { nullable: true, description: 'By how many days.' }),
  channel: t.exposeString('channel', {
    nullable: true,
    description: 'The channel that was stated. Null for a user token.',
    allow: hiddenFromUsers,
  }),
  redeemedAt: t.expose('redeemedAt', { type: 'DateTime', description: 'When it was tried.' }),
  reversedAt: t.expose('reversedAt', {
    type: 'DateTime',
    nullable: true,
    description: 'When it was reversed.',
  }),
  failure: t.expose('failure', {
    ...adminRead,
    type: RedemptionFailure,
    nullable: true,
    description: 'Why it failed.',
  }),
  clientIp: t.exposeString('clientIp', { ...adminRead, nullable: true, description: 'Where it came from.' }),
  redeemCode: t.field({
    ...adminRead,
    type: RedeemCode,
    nullable: true,
    description: 'The code, if there is such a one.',
    resolve: (redemption, _, { load }) => load.redeemCode.find(redemption.codeId),
  }),
}));

builder.prismaObjectFields(Entitlement, (t) => ({
  redemption: t.field({
    type: Redemption,
    nullable: true,
    description: `The redemption that granted it. A plain member doesn't see a colleague's.`,
    allow: buyerOrOverseer,
    resolve: ({ id, origin }, _, { load }) =>
      load.redemptionOfEntitlement.find(origin === 'REDEEM_CODE' ? id : null),
  }),
}));

export const redemptionListArgs = (arg: Args): InputFieldMap => ({
  status: arg({ type: [RedemptionStatus], description: 'Only those that ended in one of these ways.' }),
  ...pageArgs(arg),
});

export const readRedemptions = (
  context: Context,
  args: PageArgs,
  parent?: Listing<RedemptionRow>['parent'],
): Promise<Page<RedemptionRow>> =>
  readPage(context, redemptionList(context.parse(redemptionFilter, args), parent), args);

builder.prismaObjectFields(User, (t) => ({
  redemptions: t.field({
    type: RedemptionConnection,
    description: `The user's attempts to redeem codes, failed ones too.`,
    args: redemptionListArgs(t.arg),
    resolve: ({ id }, args, context) => readRedemptions(context, args, { field: 'userId', value: id }),
  }),
}));

builder.queryField('redemptions', (t) =>
  t.field({
    ...adminRead,
    type: RedemptionConnection,
    description: `Every user's attempts to redeem codes.`,
    args: {
      userId: t.arg.id({ description: 'Only those of this user.' }),
      campaign: t.arg.string({ description: 'Only those with codes of this campaign.' }),
      ...redemptionListArgs(t.arg),
    },
    resolve: (_, args, context) => readRedemptions(context, args as PageArgs),
  }),
);

const RedeemPayload = payloadType<RedeemResult>('RedeemPayload', (t) => ({
  redemption: t.field({
    type: Redemption,
    nullable: true,
    description: 'The redemption, as it stands now.',
    resolve: ({ result }) => result?.redemption,
  }),
  ...replayedField(t),
}));

mutation('redeem', {
  description: 'Redeems a code. A user who repeats a redemption gets the first one back.',
  allow: customers,
  async perform(context, input) {
    if (context.caller.userId && (input.clientIp != null || input.channel != null)) {
      throw forbidden('Only an access key can state clientIp or channel.');
    }
    return context.run(redeem, { ...input, userId: ownUserId(context, input.userId as string) });
  },
  input: (t) => ({
    code: t.string({
      required: true,
      description: `Letter case, spaces, hyphens and full-width forms don't matter.`,
    }),
    userId: t.id({ description: 'Who redeems it. A user token needs none.' }),
    organizationId: t.id({
      description: `Who gets an organization's package. By default the user's earliest organization.`,
    }),
    clientIp: t.string({
      description: `The end user's address, for the limit on guesses. Only for access keys.`,
    }),
    channel: t.string({ description: 'Where the user came from. Only for access keys.' }),
    idempotencyKey: t.string({
      description: 'Tells a new use from a retry, where a user may redeem a code several times.',
    }),
  }),
  payload: RedeemPayload,
});

mutation('reverseRedemption', {
  ...adminWrite,
  description:
    'Takes back what is unspent of a redemption, and the days of membership that it added. The use stays counted.',
  useCase: reverseRedemption,
  input: (t) => ({
    id: t.id({ required: true, description: `The redemption's id.` }),
    ...requiredReasonInput(t),
  }),
  payload: RedeemPayload,
});
