// The links from a task to the money that it moved.
import type { AccountId } from '../../core/account-id.js';
import { type FundingSource, fundingSourceOf } from '../../core/funding.js';
import { type SourceKind, totalOf } from '../../core/source.js';
import type { EntryRow, SourceRow, TaskRow } from '../../db/rows.js';
import { type Payment, paymentsOf } from '../../features/tasks/payments.js';
import { type BillingSummary, summarize } from '../../features/tasks/summary.js';
import { builder } from '../builder.js';
import type { Context } from '../context.js';
import { describedEnum } from '../enums.js';
import { anyCaller, oversees } from '../rules.js';
import { FundingSourceEnum } from './quota.js';
import {
  Account,
  Entitlement,
  Refund,
  Reservation,
  Task,
  UsageRecord,
  Wallet,
  WalletTransaction,
} from './refs.js';

/** A manager sees what the organization gave for a member's task, and nothing of the member's own funds. */
const visible = <Row extends { accountId: AccountId }>(context: Context, task: TaskRow, rows: Row[]): Row[] =>
  context.listed(
    oversees(context, task.userId) ? rows : rows.filter((row) => oversees(context, row.accountId)),
  );

async function entriesOf(context: Context, task: TaskRow, kind: SourceKind): Promise<EntryRow[]> {
  const entries = await context.load.entriesOfTask.load(task.id);
  return visible(
    context,
    task,
    entries.filter((entry) => entry.kind === kind),
  );
}

const readPayments = async ({ load }: Context, task: TaskRow): Promise<Payment[]> =>
  paymentsOf(task, await load.entriesOfTask.load(task.id));

const sourceIf =
  (kind: SourceKind) =>
  (
    row: { kind: SourceKind; sourceId: bigint | null },
    _: unknown,
    { load }: Context,
  ): Promise<SourceRow | null> | null =>
    load.source.find(row.kind === kind ? row.sourceId : null);

const ReservationStatus = describedEnum('ReservationStatus', 'What became of a reservation.', {
  RESERVED: 'It is still frozen.',
  SETTLED: `It ended with its task's settlement.`,
  RELEASED: 'It was released, timed out, or gave way to a later attempt.',
});

builder.prismaObjectFields(Reservation, (t) => ({
  status: t.expose('status', { type: ReservationStatus, description: 'What became of it.' }),
  attempt: t.exposeInt('attempt', { description: 'The attempt that made it.' }),
  amount: t.field({ type: 'Decimal', description: 'How much was frozen.', resolve: totalOf }),
  unit: t.exposeString('unit', { description: 'The currency or unit of `amount`.' }),
  entitlement: t.field({
    type: Entitlement,
    nullable: true,
    description: 'Set if it is on an entitlement.',
    resolve: sourceIf('ENTITLEMENT'),
  }),
  wallet: t.field({
    type: Wallet,
    nullable: true,
    description: 'Set if it is on a wallet.',
    resolve: sourceIf('WALLET'),
  }),
  task: t.relation('task', {
    description: 'The task that it is for.',
    resolve: (_, reservation, __, { load }) => load.taskByKey.get(reservation.taskKey),
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
}));

const PaymentType = builder.objectRef<Payment>('Payment').implement({
  description: 'What one wallet or entitlement paid, or would pay, for one resource type of a task.',
  allow: anyCaller,
  fields: (t) => ({
    source: t.field({
      type: FundingSourceEnum,
      description: 'Its step of the funding order.',
      resolve: ({ accountId, kind }): FundingSource => fundingSourceOf(accountId, kind),
    }),
    owner: t.field({
      type: Account,
      description: 'Who paid.',
      resolve: (payment, _, { load }) => load.account.get(payment.accountId),
    }),
    entitlement: t.field({
      type: Entitlement,
      nullable: true,
      description: 'Set if an entitlement paid.',
      resolve: sourceIf('ENTITLEMENT'),
    }),
    wallet: t.field({
      type: Wallet,
      nullable: true,
      description: 'Set if a wallet that exists paid.',
      resolve: sourceIf('WALLET'),
    }),
    resourceType: t.exposeString('resourceType', { nullable: true, description: 'What it paid for.' }),
    amount: t.field({
      type: 'Decimal',
      description: 'In the unit of the wallet or entitlement.',
      resolve: totalOf,
    }),
    value: t.expose('value', { type: 'Decimal', description: `In the task's currency.` }),
  }),
});

const BillingSummaryType = builder.objectRef<BillingSummary>('BillingSummary').implement({
  description: `The cost of one resource type of a task, in the task's currency.`,
  allow: anyCaller,
  fields: (t) => ({
    resourceType: t.exposeString('resourceType', {
      nullable: true,
      description: 'Null for lines without one.',
    }),
    amount: t.expose('amount', { type: 'Decimal', description: 'The sum of its lines.' }),
    entitlementAmount: t.expose('entitlementAmount', {
      type: 'Decimal',
      description: 'The value that entitlements paid.',
    }),
    walletAmount: t.expose('walletAmount', {
      type: 'Decimal',
      description: 'What wallets paid, debt included.',
    }),
    refundedAmount: t.expose('refundedAmount', { type: 'Decimal', description: 'What has been given back.' }),
  }),
});

builder.prismaObjectFields(Task, (t) => ({
  reservations: t.field({
    type: [Reservation],
    description: 'Its holds in every attempt, oldest first.',
    resolve: async (task, _, context) =>
      visible(context, task, await context.load.reservationsOfTask.load(task.key)),
  }),
  usageRecords: t.field({
    type: [UsageRecord],
    description: 'Its changes to entitlements, oldest first.',
    resolve: (task, _, context) => entriesOf(context, task, 'ENTITLEMENT'),
  }),
  walletTransactions: t.field({
    type: [WalletTransaction],
    description: 'Its changes to wallets, oldest first.',
    resolve: (task, _, context) => entriesOf(context, task, 'WALLET'),
  }),
  payments: t.field({
    type: [PaymentType],
    description: 'Who paid, in order. For a simulated task, who would have.',
    resolve: async (task, _, context) => visible(context, task, await readPayments(context, task)),
  }),
  refunds: t.field({
    type: [Refund],
    description: 'Its refunds, oldest first.',
    resolve: async (task, _, context) => context.listed(await context.load.refundsOfTask.load(task.key)),
  }),
  billingSummary: t.field({
    type: [BillingSummaryType],
    description: 'What was settled, by resource type.',
    async resolve(task, _, context) {
      const [payments, refunds] = await Promise.all([
        readPayments(context, task),
        context.load.refundsOfTask.load(task.key),
      ]);
      return context.listed(summarize(task, payments, refunds));
    },
  }),
}));
