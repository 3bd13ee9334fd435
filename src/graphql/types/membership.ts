import type { InputFieldMap } from '@pothos/core';
import { spendsAt } from '../../core/membership.js';
import { addMember, removeMember } from '../../features/accounts/members.js';
import { builder, type Inputs } from '../builder.js';
import { describedEnum } from '../enums.js';
import { mutation, reasonInput } from '../mutations.js';
import { adminWrite } from '../rules.js';
import { OrganizationPayload } from './organization.js';
import { Membership, Organization, User } from './refs.js';

const MemberRole = describedEnum('MemberRole', 'What a member may read.', {
  MEMBER: `The organization's balances, and their own spending.`,
  MANAGER: 'Also the members, and all that the organization paid for.',
});

const CAN_SPEND = `Whether the organization's funds pay for the user.`;

builder.prismaObjectFields(Membership, (t) => ({
  organization: t.relation('organization', {
    type: Organization,
    description: 'The organization.',
    resolve: (_, membership, __, { load }) => load.account.get(membership.organizationId),
  }),
  user: t.relation('user', {
    type: User,
    description: 'The member.',
    resolve: (_, membership, __, { load }) => load.account.get(membership.userId),
  }),
  role: t.expose('role', { type: MemberRole, description: 'What the member may read.' }),
  canSpend: t.boolean({
    description: CAN_SPEND,
    resolve: (membership, _, context) => spendsAt(membership, context.now()),
  }),
  spendsUntil: t.expose('spendsUntil', {
    type: 'DateTime',
    nullable: true,
    description: 'Set where the right to spend ends before the membership does.',
  }),
  expiresAt: t.expose('expiresAt', {
    type: 'DateTime',
    nullable: true,
    description: 'When it ends, if ever.',
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it began.' }),
}));

const memberInput = (t: Inputs): InputFieldMap => ({
  organizationId: t.id({ required: true, description: 'The organization, which must exist.' }),
  userId: t.id({ required: true, description: 'The user.' }),
  ...reasonInput(t),
});

mutation('addMember', {
  ...adminWrite,
  description: 'Adds a member, or replaces the terms of an existing membership.',
  useCase: addMember,
  batch: 'addMembers',
  input: (t) => ({
    ...memberInput(t),
    role: t.field({ type: MemberRole, defaultValue: 'MEMBER', description: 'What the member may read.' }),
    canSpend: t.boolean({ defaultValue: true, description: CAN_SPEND }),
    expiresAt: t.field({ type: 'DateTime', description: 'When the membership ends. By default never.' }),
  }),
  payload: OrganizationPayload,
});

mutation('removeMember', {
  ...adminWrite,
  description: 'Ends a membership. What is held for open tasks can still pay for them.',
  useCase: removeMember,
  input: memberInput,
  payload: OrganizationPayload,
});
