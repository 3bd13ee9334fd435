import { z } from 'zod';
import { type EntitlementStatus, statusOf, totalOf, writtenOff } from '../../core/source.js';
import { entitlementFilter, entitlementList } from '../../features/entitlements/lists.js';
import * as input from '../../features/inputs.js';
import { entryList } from '../../features/wallets/lists.js';
import { builder } from '../builder.js';
import { pageArgs, readPage } from '../connections.js';
import { describedEnum } from '../enums.js';
import { adminRead, anyCaller, buyerOrOverseer, hiddenFromUsers, limitedTo, mayRead } from '../rules.js';
import { Account, Entitlement, EntitlementConnection, UsageRecordConnection, User } from './refs.js';
import { OwnerInput } from './shared-inputs.js';

export const EntitlementStatusEnum = describedEnum<EntitlementStatus>(
  'EntitlementStatus',
  'The state of an entitlement now. The first that applies of DISABLED, PENDING, USED_UP and EXPIRED.',
  {
    PENDING: 'It has not started yet.',
    ACTIVE: 'It can pay.',
    USED_UP: 'All of it was spent.',
    EXPIRED: 'It ended with something left.',
    DISABLED: 'An admin has stopped it.',
  },
);

export const EntitlementSourceEnum = describedEnum('EntitlementSource', 'Where an entitlement came from.', {
  ORDER: 'It was bought.',
  REDEEM_CODE: 'A code was redeemed for it.',
  ADMIN_GRANT: 'An admin gave it.',
  CAMPAIGN: 'A campaign gave it.',
  MIGRATION: 'It came from another system.',
  REFUND:
    'It holds a refund to an entitlement that had expired. `sourceId` names the one that was first granted.',
});

builder.prismaObjectFields(Entitlement, (t) => ({
  id: t.id({ description: 'Its id.', allow: anyCaller, resolve: ({ id }) => String(id) }),
  owner: t.relation('owner', {
    type: Account,
    description: 'Whose it is.',
    allow: anyCaller,
    resolve: (_, entitlement, __, { load }) => load.account.get(entitlement.accountId),
  }),
  unit: t.exposeString('unit', {
    description: 'The currency or unit that it is counted in.',
    allow: anyCaller,
  }),
  resourceType: t.exposeString('resourceType', {
    nullable: true,
    description: 'What it pays for. Null for anything.',
    allow: anyCaller,
  }),
  package: t.relation('package', {
    nullable: true,
    description: 'The package that it was made from, as that stands now.',
    resolve: (_, entitlement, __, { load }) => load.package.find(entitlement.packageKey),
  }),
  models: t.exposeStringList('models', {
    description: 'The requested models that it pays for. Empty for all.',
  }),
  paidAmount: t.expose('paidAmount', { type: 'Decimal', description: 'The paid part that it started with.' }),
  bonusAmount: t.expose('bonusAmount', {
    type: 'Decimal',
    description: 'The bonus part that it started with.',
  }),
  paidRemaining: t.expose('paid', { type: 'Decimal', description: 'What remains of the paid part.' }),
  bonusRemaining: t.expose('bonus', {
    type: 'Decimal',
    description: 'What remains of the bonus, which is spent first.',
  }),
  remaining: t.field({
    type: 'Decimal',
    description: 'What remains, not counting what is frozen.',
    resolve: totalOf,
  }),
  frozen: t.expose('frozen', { type: 'Decimal', description: 'Held for open tasks.' }),
  writtenOff: t.field({ type: 'Decimal', description: 'What was lost to expiry.', resolve: writtenOff }),
  priority: t.exposeInt('priority', {
    description: 'Among those that expire together, the lowest pays first.',
  }),
  source: t.field({
    type: EntitlementSourceEnum,
    description: 'Where it came from.',
    resolve: ({ origin }) => origin ?? 'ADMIN_GRANT',
  }),
  sourceId: t.exposeString('originId', { nullable: true, description: 'The id of what it came from.' }),
  sourceName: t.exposeString('originName', { nullable: true, description: 'The name of what it came from.' }),
  issuedTo: t.relation('issuedTo', {
    type: User,
    nullable: true,
    description: `The user who bought or redeemed it. A plain member doesn't see a colleague here.`,
    allow: buyerOrOverseer,
    resolve: (_, entitlement, __, { load }) => load.account.find(entitlement.issuedToId),
  }),
  status: t.field({
    type: EntitlementStatusEnum,
    description: 'Its state now.',
    resolve: (entitlement, _, context) => statusOf(entitlement, context.now()),
  }),
  startsAt: t.field({
    type: 'DateTime',
    description: 'When it can first pay.',
    resolve: (row) => row.startsAt ?? row.createdAt,
  }),
  expiresAt: t.expose('expiresAt', {
    type: 'DateTime',
    nullable: true,
    description: 'When it stops paying, if ever.',
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was granted.' }),
  note: t.string({
    nullable: true,
    description: 'The note that it was granted with. Null for a user token.',
    allow: hiddenFromUsers,
    resolve: async ({ id }, _, { load }) => (await load.firstEntry.get(id)).note,
  }),
  metadata: t.field({
    type: 'JSON',
    nullable: true,
    description: 'The data that it was granted with. Null for a user token.',
    allow: hiddenFromUsers,
    resolve: async ({ id }, _, { load }) => (await load.firstEntry.get(id)).metadata,
  }),
  usageRecords: t.field({
    type: UsageRecordConnection,
    description: `Its history. A plain member of an organization sees only their own tasks' part.`,
    args: pageArgs(t.arg),
    resolve: (row, args, context) =>
      readPage(context, entryList(row, limitedTo(context, row.accountId)), args),
  }),
}));

const EntitlementFilter = builder.inputType('EntitlementFilter', {
  description: 'An entitlement must meet every given condition.',
  fields: (t) => ({
    owner: t.field({ type: OwnerInput, description: 'Of this account.' }),
    status: t.field({ type: [EntitlementStatusEnum], description: 'In one of these states.' }),
    packageKey: t.string({ description: 'Made from this package.' }),
    resourceType: t.string({ description: 'Limited to this resource type.' }),
    unit: t.string({ description: 'Counted in this currency or unit.' }),
    source: t.field({ type: EntitlementSourceEnum, description: 'From this kind of source.' }),
    sourceId: t.string({ description: 'With this `sourceId`.' }),
    expiresAfter: t.field({ type: 'DateTime', description: 'Expiring at or after this moment.' }),
    expiresBefore: t.field({ type: 'DateTime', description: 'Expiring before this moment.' }),
  }),
});

const entitlementArgs = z.object({ id: input.rowId });

builder.queryFields((t) => ({
  entitlement: t.prismaField({
    type: Entitlement,
    nullable: true,
    description: 'One entitlement. Null also where the caller may not read it.',
    allow: anyCaller,
    args: { id: t.arg.id({ required: true, description: `The entitlement's id.` }) },
    async resolve(query, _, args, context) {
      const { id } = context.parse(entitlementArgs, args);
      const found = await context.load.db.source.findFirst({ ...query, where: { id, kind: 'ENTITLEMENT' } });
      return found && mayRead(context, found.accountId) ? found : null;
    },
  }),
  entitlements: t.field({
    ...adminRead,
    type: EntitlementConnection,
    description: `Every account's entitlements.`,
    args: { filter: t.arg({ type: EntitlementFilter, description: 'Which of them.' }), ...pageArgs(t.arg) },
    async resolve(_, args, context) {
      const filter = context.parse(entitlementFilter, args.filter ?? {});
      return readPage(context, entitlementList(filter, await context.settings(), context.now()), args);
    },
  }),
}));
