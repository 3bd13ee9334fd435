import { z } from 'zod';
import { publicId } from '../../core/account-id.js';
import type { AccountRow } from '../../db/rows.js';
import { memberList, organizationFilter, organizationList } from '../../features/accounts/lists.js';
import { saveOrganization } from '../../features/accounts/organizations.js';
import * as input from '../../features/inputs.js';
import { readOrganizationQuota } from '../../features/quota/quota.js';
import { builder } from '../builder.js';
import { pageArgs, readPage } from '../connections.js';
import { forbidden } from '../errors.js';
import { mutation, payloadType, reasonInput } from '../mutations.js';
import { adminRead, adminWrite, anyCaller, mayRead, NOT_YOURS, oversees } from '../rules.js';
import { FundingSourceEnum, QuotaType, quotaArgs } from './quota.js';
import { MembershipConnection, Organization, OrganizationConnection, TaskConnection } from './refs.js';
import { readTasks, taskListArgs } from './task-lists.js';

builder.prismaObjectFields(Organization, (t) => ({
  parent: t.relation('parent', {
    type: Organization,
    nullable: true,
    description: 'The organization whose funds follow its own, in each step of the funding order.',
    resolve: (_, organization, __, { load }) => load.account.find(organization.parentId),
  }),
  fundingOrder: t.field({
    type: [FundingSourceEnum],
    nullable: true,
    description: `The order for tasks of which it is the paying organization. Null where the tenant's applies.`,
    resolve: ({ fundingOrder }) => (fundingOrder.length > 0 ? fundingOrder : null),
  }),
  quota: t.field({
    type: QuotaType,
    description: 'What its own wallet and entitlements hold.',
    args: quotaArgs(t.arg),
    resolve: ({ id }, args, context) => context.read(readOrganizationQuota, { ...args, id: publicId(id) }),
  }),
  members: t.field({
    type: MembershipConnection,
    description: 'Its current members. Among users, only its managers may read them.',
    allow: {
      permits: (context, { id }) => oversees(context, id),
      denial: 'Only a manager may read the members.',
    },
    args: {
      includeExpired: t.arg.boolean({ description: 'Also list memberships that have run out.' }),
      ...pageArgs(t.arg),
    },
    resolve: ({ id }, args, context) =>
      readPage(context, memberList(id, args.includeExpired ? null : context.now()), args),
  }),
  tasks: t.field({
    type: TaskConnection,
    description:
      'The tasks of which it is the paying organization. A member sees their own, and a manager also those that it gave something for.',
    args: taskListArgs(t.arg),
    resolve: ({ id }, args, context) => readTasks(context, args, { field: 'organizationId', value: id }),
  }),
}));

const OrganizationFilter = builder.inputType('OrganizationFilter', {
  description: 'An organization must meet every given condition.',
  fields: (t) => ({
    search: t.string({ description: 'Part of the id or the name, in any letter case.' }),
    parentId: t.id({ description: 'A child of this organization.' }),
  }),
});

const organizationArgs = z.object({ id: input.organizationId });

builder.queryFields((t) => ({
  organization: t.prismaField({
    type: Organization,
    nullable: true,
    description: 'One organization.',
    allow: anyCaller,
    args: { id: t.arg.id({ required: true, description: `The organization's id.` }) },
    resolve(query, _, args, context) {
      const { id } = context.parse(organizationArgs, args);
      if (!mayRead(context, id)) throw forbidden(NOT_YOURS);
      return context.load.db.account.findFirst({ ...query, where: { id } });
    },
  }),
  organizations: t.field({
    ...adminRead,
    type: OrganizationConnection,
    description: `The tenant's organizations.`,
    args: { filter: t.arg({ type: OrganizationFilter, description: 'Which of them.' }), ...pageArgs(t.arg) },
    resolve: (_, args, context) =>
      readPage(context, organizationList(context.parse(organizationFilter, args.filter ?? {})), args),
  }),
}));

export const OrganizationPayload = payloadType<AccountRow>('OrganizationPayload', (t) => ({
  organization: t.expose('result', { type: Organization, nullable: true, description: 'The organization.' }),
}));

mutation('saveOrganization', {
  ...adminWrite,
  description:
    'Creates, updates or moves an organization. Fields left out stay as they are; null clears one.',
  useCase: saveOrganization,
  input: (t) => ({
    id: t.id({ required: true, description: 'Your own id for the organization.' }),
    name: t.string({ description: 'A name to show.' }),
    parentId: t.id({ description: 'The organization above it.' }),
    fundingOrder: t.field({
      type: [FundingSourceEnum],
      description: `Its own order, in place of the tenant's.`,
    }),
    ...reasonInput(t),
  }),
  payload: OrganizationPayload,
});
