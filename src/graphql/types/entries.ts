// Wallet transactions and usage records: the two faces of an entry.
import type { FieldMap } from '@pothos/core';
import { totalOf } from '../../core/source.js';
import type { EntryRow, TaskRow } from '../../db/rows.js';
import { changeOf } from '../../ledger/postings.js';
import { builder } from '../builder.js';
import type { Context } from '../context.js';
import { describedEnum } from '../enums.js';
import { hiddenFromUsers } from '../rules.js';
import { Entitlement, Task, UsageRecord, Wallet, WalletTransaction } from './refs.js';

const COMMON_TYPES = {
  REVERSAL: 'Taken back for a refunded order or a reversed redemption; positive where a refund was voided.',
  TASK_BILLING: 'Paid for a task.',
  REFUND: 'Given back for a task.',
  RESERVE: 'Frozen for a task.',
  RELEASE: 'Unfrozen when a hold ended, by settlement too.',
};

const WalletTransactionType = describedEnum<string>(
  'WalletTransactionType',
  'The cause of a change to a wallet.',
  {
    RECHARGE: 'Money that was paid for.',
    GRANT: 'A bonus, such as the welcome credit.',
    ADMIN_ADJUST: `An admin's correction.`,
    ...COMMON_TYPES,
  },
);

const UsageType = describedEnum<string>('UsageType', 'The cause of a change to an entitlement.', {
  GRANT: 'What it started with.',
  ...COMMON_TYPES,
  EXPIRE: 'Written off at expiry.',
  RESTORE: 'A write-off undone, when an expired entitlement was extended or its order refunded.',
});

const before = (entry: EntryRow): bigint => entry.bonusBefore + entry.paidBefore;
const after = (entry: EntryRow): bigint => entry.bonusAfter + entry.paidAfter;

/** An entry that bills a task stores none of the task's details a second time. */
function ownOrTasks<Value>(
  own: (entry: EntryRow) => Value,
  ofTask: (task: TaskRow) => Value,
): (entry: EntryRow, args: unknown, context: Context) => Value | Promise<Value> {
  return (entry, _, { load }) =>
    entry.type === 'TASK_BILLING' && entry.taskId !== null
      ? load.task.get(entry.taskId).then(ofTask)
      : own(entry);
}

type EntryFields = Parameters<Parameters<typeof builder.prismaObjectFields<typeof UsageRecord>>[1]>[0];

const entryFields = (t: EntryFields): FieldMap => ({
  id: t.id({ description: 'Unique among entries.', resolve: ({ id }) => String(id) }),
  sequence: t.float({
    description: 'Its number within its wallet or entitlement, from 1 and without gaps.',
    resolve: ({ sequence }) => Number(sequence),
  }),
  amount: t.field({
    type: 'Decimal',
    description: 'The change. Negative for a debit.',
    resolve: (entry) => totalOf(changeOf(entry)),
  }),
  bonus: t.field({
    type: 'Decimal',
    description: 'The bonus part of `amount`.',
    resolve: (entry) => changeOf(entry).bonus,
  }),
  paid: t.field({
    type: 'Decimal',
    description: 'The paid part of `amount`.',
    resolve: (entry) => changeOf(entry).paid,
  }),
  task: t.relation('task', {
    type: Task,
    nullable: true,
    description: 'The task that caused it.',
    resolve: (_, entry, __, { load }) => load.task.find(entry.taskId),
  }),
  value: t.expose('value', {
    type: 'Decimal',
    nullable: true,
    description: `What it paid of a task, in the task's currency. Negative for a refund.`,
  }),
  resourceType: t.exposeString('resourceType', {
    nullable: true,
    description: 'The resource type that it paid for.',
  }),
  pricePaid: t.expose('pricePaid', {
    type: 'Decimal',
    nullable: true,
    description: 'What was really paid for a grant or recharge.',
  }),
  priceCurrency: t.exposeString('priceCurrency', {
    nullable: true,
    description: 'The currency of `pricePaid`.',
  }),
  idempotencyKey: t.string({
    nullable: true,
    description: 'The key of the call that made it.',
    resolve: ownOrTasks(
      (entry) => entry.idempotencyKey,
      (task) => task.key,
    ),
  }),
  reference: t.string({
    nullable: true,
    description: `The caller's own reference.`,
    resolve: ownOrTasks(
      (entry) => entry.reference,
      (task) => task.reference,
    ),
  }),
  note: t.string({
    nullable: true,
    description: 'The note or reason that came with it. Null for a user token.',
    allow: hiddenFromUsers,
    resolve: ownOrTasks(
      (entry) => entry.note,
      (task) => task.note,
    ),
  }),
  metadata: t.field({
    type: 'JSON',
    nullable: true,
    description: `The caller's own data. Null for a user token.`,
    allow: hiddenFromUsers,
    resolve: ownOrTasks(
      (entry) => entry.metadata,
      (task) => task.metadata,
    ),
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
});

builder.prismaObjectFields(WalletTransaction, (t) => ({
  ...entryFields(t),
  type: t.expose('type', { type: WalletTransactionType, description: 'Its cause.' }),
  wallet: t.relation('source', {
    type: Wallet,
    description: 'The wallet, as it stands now.',
    resolve: (_, entry, __, { load }) => load.source.get(entry.sourceId),
  }),
  balanceBefore: t.field({ type: 'Decimal', description: 'The balance just before.', resolve: before }),
  balanceAfter: t.field({ type: 'Decimal', description: 'The balance just after.', resolve: after }),
}));

builder.prismaObjectFields(UsageRecord, (t) => ({
  ...entryFields(t),
  type: t.expose('type', { type: UsageType, description: 'Its cause.' }),
  entitlement: t.relation('source', {
    type: Entitlement,
    description: 'The entitlement, as it stands now. Amounts here are in its unit.',
    resolve: (_, entry, __, { load }) => load.source.get(entry.sourceId),
  }),
  remainingBefore: t.field({ type: 'Decimal', description: 'What remained just before.', resolve: before }),
  remainingAfter: t.field({ type: 'Decimal', description: 'What remained just after.', resolve: after }),
}));
