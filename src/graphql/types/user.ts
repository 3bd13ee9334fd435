import { z } from 'zod';
import { publicId } from '../../core/account-id.js';
import { hasPassed } from '../../core/time.js';
import type { AccountRow } from '../../db/rows.js';
import { userFilter, userList } from '../../features/accounts/lists.js';
import { saveUser } from '../../features/accounts/users.js';
import { usageRecordList } from '../../features/entitlements/lists.js';
import * as input from '../../features/inputs.js';
import { readUserQuota } from '../../features/quota/quota.js';
import { builder } from '../builder.js';
import { pageArgs, readPage } from '../connections.js';
import { forbidden } from '../errors.js';
import { mutation, payloadType, reasonInput } from '../mutations.js';
import { adminRead, anyCaller, gateways, mayRead, NOT_YOURS } from '../rules.js';
import './account.js';
import { QuotaType, quotaArgs, userQuotaArgs } from './quota.js';
import { Membership, TaskConnection, UsageRecordConnection, User, UserConnection } from './refs.js';
import { readTasks, taskListArgs } from './task-lists.js';

builder.prismaObjectFields(User, (t) => ({
  groups: t.exposeStringList('groups', { description: 'Labels that an admin has set.' }),
  disabled: t.exposeBoolean('disabled', {
    description: 'A disabled user is refused new work; finished work is still recorded.',
  }),
  signedUpAt: t.expose('signedUpAt', {
    type: 'DateTime',
    description: 'By default when the account was opened.',
  }),
  quota: t.field({
    type: QuotaType,
    description: 'What the user could spend now, from every source in the funding order.',
    args: { ...quotaArgs(t.arg), ...userQuotaArgs(t.arg) },
    resolve: (user, args, context) => context.read(readUserQuota, { ...args, userId: publicId(user.id) }),
  }),
  memberships: t.field({
    type: [Membership],
    description: 'Current memberships, earliest first.',
    async resolve(user, _, context) {
      const all = await context.load.membershipsOfUser.load(user.id);
      return context.listed(all.filter((membership) => !hasPassed(membership.expiresAt, context.now())));
    },
  }),
  tasks: t.field({
    type: TaskConnection,
    description: `The user's tasks, whoever paid.`,
    args: taskListArgs(t.arg),
    resolve: (user, args, context) => readTasks(context, args, { field: 'userId', value: user.id }),
  }),
  usageRecords: t.field({
    type: UsageRecordConnection,
    description: `Changes to the user's own entitlements, and what the user's tasks took from organizations'.`,
    args: pageArgs(t.arg),
    resolve: (user, args, context) => readPage(context, usageRecordList(user.id), args),
  }),
}));

const UserFilter = builder.inputType('UserFilter', {
  description: 'A user must meet every given condition.',
  fields: (t) => ({
    search: t.string({ description: 'Part of the id or the name, in any letter case.' }),
    group: t.string({ description: 'In this group.' }),
    disabled: t.boolean({ description: 'Disabled, or not.' }),
    organizationId: t.id({ description: 'A current member of this organization.' }),
  }),
});

const userArgs = z.object({ id: input.userId });

builder.queryFields((t) => ({
  viewer: t.field({
    type: User,
    nullable: true,
    description: 'The user of a user token. Null for an access key.',
    allow: anyCaller,
    resolve: (_, __, { caller, load }) => load.account.find(caller.userId),
  }),
  user: t.field({
    type: User,
    nullable: true,
    description: 'Null until the account is opened.',
    allow: anyCaller,
    args: { id: t.arg.id({ required: true, description: `The user's id.` }) },
    resolve(_, args, context) {
      const { id } = context.parse(userArgs, args);
      if (!mayRead(context, id)) throw forbidden(NOT_YOURS);
      return context.load.account.find(id);
    },
  }),
  users: t.field({
    ...adminRead,
    type: UserConnection,
    description: `The tenant's users.`,
    args: { filter: t.arg({ type: UserFilter, description: 'Which of them.' }), ...pageArgs(t.arg) },
    resolve: (_, args, context) =>
      readPage(context, userList(context.parse(userFilter, args.filter ?? {}), context.now()), args),
  }),
}));

mutation('saveUser', {
  description: 'Opens or updates a user. Fields left out stay as they are.',
  allow: gateways,
  async perform(context, input) {
    if (context.caller.role !== 'ADMIN' && (input.groups != null || input.disabled != null)) {
      throw forbidden('Setting groups or disabled needs an ADMIN key.');
    }
    return context.run(saveUser, input);
  },
  input: (t) => ({
    id: t.id({ required: true, description: 'Your own id for the user.' }),
    name: t.string({ description: 'A name to show. Null clears it.' }),
    signedUpAt: t.field({ type: 'DateTime', description: 'When the user joined your service.' }),
    groups: t.stringList({ description: 'Replaces the groups. Needs an admin key.' }),
    disabled: t.boolean({ description: 'Refuses the user new work. Needs an admin key.' }),
    ...reasonInput(t),
  }),
  payload: payloadType<AccountRow>('UserPayload', (t) => ({
    user: t.expose('result', { type: User, nullable: true, description: 'The user as saved.' }),
  })),
});
