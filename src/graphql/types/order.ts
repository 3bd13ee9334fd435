import type { FieldMap, InputFieldMap } from '@pothos/core';
import { z } from 'zod';
import { type Mismatch, type OrderStatus, orderStatus } from '../../core/orders.js';
import type { AccountRow, OrderRow } from '../../db/rows.js';
import * as input from '../../features/inputs.js';
import { orderFilter, orderList, paymentList } from '../../features/orders/lists.js';
import { type Args, builder } from '../builder.js';
import { type Page, type PageArgs, pageArgs, readPage } from '../connections.js';
import type { Context } from '../context.js';
import { describedEnum } from '../enums.js';
import { adminRead, anyCaller, buyerOrOverseer, limitedTo, oversees } from '../rules.js';
import {
  Account,
  Entitlement,
  Order,
  OrderConnection,
  OrderPayment,
  OrderPaymentConnection,
  OrderRefund,
  Organization,
  UsageRecord,
  User,
  WalletTransaction,
} from './refs.js';

const OrderStatusEnum = describedEnum<OrderStatus>('OrderStatus', 'Where an order stands.', {
  PENDING: 'It waits for its payment.',
  PAID: 'It was granted. Part of it may have been refunded.',
  CANCELED: 'It was cancelled. A payment that still arrives is honoured.',
  EXPIRED: 'Its time ran out. A payment that still arrives is honoured.',
  REFUNDED: 'All of its price went back.',
});

export const PaymentProvider = describedEnum('PaymentProvider', 'Who reports the payment of an order.', {
  MANUAL: 'Your own payment system, through `confirmOrder`.',
  STRIPE: 'Stripe Checkout.',
});

const MismatchEnum = describedEnum<Mismatch>('PaymentMismatch', 'Why a payment did not pay its order.', {
  WRONG_PROVIDER: 'The order is to be paid through another provider.',
  PAYMENT_ALREADY_USED: 'It has paid another order.',
  ORDER_ALREADY_PAID: 'Another payment has paid the order.',
  WRONG_CURRENCY: `It is not in the order's currency.`,
  WRONG_AMOUNT: `It is not the order's price.`,
});

export const OrderRefundKind = describedEnum('OrderRefundKind', 'How money went back.', {
  REFUND: 'You gave it back.',
  CHARGEBACK: `The buyer's bank took it back.`,
});

builder.prismaObjectFields(Order, (t) => ({
  id: t.id({ description: 'Its id.', resolve: ({ id }) => String(id) }),
  status: t.field({
    type: OrderStatusEnum,
    description: 'Where it stands now.',
    resolve: (order, _, context) => orderStatus(order, context.now()),
  }),
  provider: t.expose('provider', { type: PaymentProvider, description: 'Who reports its payment.' }),
  user: t.relation('user', {
    type: User,
    description: 'The buyer.',
    resolve: (_, order, __, { load }) => load.account.get(order.userId),
  }),
  owner: t.relation('owner', {
    type: Account,
    description: 'Who gets the value.',
    resolve: (_, order, __, { load }) => load.account.get(order.ownerId),
  }),
  name: t.exposeString('name', { description: 'What is bought, in words.' }),
  package: t.relation('package', {
    nullable: true,
    description: 'The package, as it stands now. Null for wallet credit.',
    resolve: (_, order, __, { load }) => load.package.find(order.packageKey),
  }),
  paidAmount: t.expose('paidAmount', { type: 'Decimal', description: 'The paid value that it grants.' }),
  bonusAmount: t.expose('bonusAmount', { type: 'Decimal', description: 'The bonus that it grants.' }),
  unit: t.exposeString('unit', { description: 'The currency or unit of those two.' }),
  validityDays: t.exposeInt('validityDays', {
    nullable: true,
    description: 'For how many days from payment its entitlement lasts.',
  }),
  membershipDays: t.exposeInt('membershipDays', {
    nullable: true,
    description: 'The days of membership that it grants.',
  }),
  price: t.expose('price', { type: 'Decimal', description: 'What must be paid.' }),
  priceCurrency: t.exposeString('priceCurrency', { description: 'The currency of `price`.' }),
  refundedAmount: t.expose('refundedAmount', {
    type: 'Decimal',
    description: 'How much of `price` has gone back.',
  }),
  entitlement: t.field({
    type: Entitlement,
    nullable: true,
    description: 'The entitlement that it granted.',
    resolve: (order, _, { load }) => load.source.find(order.packageKey === null ? null : order.sourceId),
  }),
  payments: t.field({
    type: [OrderPayment],
    description: 'Every payment that was reported for it, oldest first.',
    resolve: async ({ id }, _, context) => context.listed(await context.load.paymentsOfOrder.load(id)),
  }),
  refunds: t.field({
    type: [OrderRefund],
    description: 'Its refunds and chargebacks, oldest first.',
    resolve: async ({ id }, _, context) => context.listed(await context.load.refundsOfOrder.load(id)),
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
  expiresAt: t.expose('expiresAt', {
    type: 'DateTime',
    description: 'When it expires if it is still unpaid.',
  }),
  paidAt: t.expose('paidAt', { type: 'DateTime', nullable: true, description: 'When it was granted.' }),
}));

builder.prismaObjectFields(OrderPayment, (t) => ({
  order: t.relation('order', {
    description: 'The order that it named.',
    resolve: (_, payment, __, { load }) => load.order.get(payment.orderId),
  }),
  provider: t.expose('provider', { type: PaymentProvider, description: 'Who reported it.' }),
  paymentId: t.exposeString('paymentId', { description: `The provider's id for it.` }),
  amount: t.expose('amount', { type: 'Decimal', description: 'What was paid.' }),
  currency: t.exposeString('currency', { description: 'The currency of `amount`.' }),
  mismatch: t.expose('mismatch', {
    type: MismatchEnum,
    nullable: true,
    description: 'Null where it paid the order.',
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was first reported.' }),
}));

builder.prismaObjectFields(OrderRefund, (t) => ({
  refundId: t.exposeString('refundId', { description: `The provider's id for it.` }),
  kind: t.expose('kind', { type: OrderRefundKind, description: 'How the money went back.' }),
  paymentId: t.exposeString('paymentId', {
    description: 'The payment that it is of. Only that which paid the order counts.',
  }),
  amount: t.expose('amount', { type: 'Decimal', description: `In the payment's currency.` }),
  voided: t.boolean({
    resolve: ({ voidedAt }) => voidedAt !== null,
    description: 'Whether the refund failed or the chargeback was won, so that it no longer counts.',
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was first reported.' }),
}));

// An organization's entries without a task reach only its managers, so these need no rule of their own.
for (const type of [WalletTransaction, UsageRecord]) {
  builder.prismaObjectFields(
    type,
    (t): FieldMap => ({
      order: t.field({
        type: Order,
        nullable: true,
        description: 'The order that caused it.',
        resolve: (entry, _, { load }) => load.order.find(entry.orderId),
      }),
    }),
  );
}

builder.prismaObjectFields(Entitlement, (t) => ({
  order: t.field({
    type: Order,
    nullable: true,
    description: `The order that granted it. A plain member doesn't see a colleague's.`,
    allow: buyerOrOverseer,
    resolve: async ({ id, origin }, _, { load }) =>
      origin === 'ORDER' ? load.order.find((await load.firstEntry.get(id)).orderId) : null,
  }),
}));

const OrderFilter = builder.inputType('OrderFilter', {
  description: 'An order must meet every given condition.',
  fields: (t) => ({
    userId: t.id({ description: 'Made by this user.' }),
    organizationId: t.id({ description: 'For this organization.' }),
    packageKey: t.string({ description: 'For this package.' }),
    paymentId: t.string({ description: 'For which this payment was reported.' }),
    status: t.field({ type: [OrderStatusEnum], description: 'In one of these states.' }),
  }),
});

const orderListArgs = (arg: Args): InputFieldMap => ({
  filter: arg({ type: OrderFilter, description: 'Which of them.' }),
  ...pageArgs(arg),
});

function readOrders(
  context: Context,
  args: PageArgs & { filter?: unknown },
  account?: AccountRow,
): Promise<Page<OrderRow>> {
  const parent =
    account && ({ field: account.type === 'USER' ? 'userId' : 'ownerId', value: account.id } as const);
  const within = { parent, onlyOf: account && limitedTo(context, account.id) };
  return readPage(
    context,
    orderList(context.parse(orderFilter, args.filter ?? {}), context.now(), within),
    args,
  );
}

for (const [type, description] of [
  [User, 'The orders that the user has made.'],
  [Organization, 'The orders for it. A plain member sees only their own.'],
] as const) {
  builder.prismaObjectFields(
    type,
    (t): FieldMap => ({
      orders: t.field({
        type: OrderConnection,
        description,
        args: orderListArgs(t.arg),
        resolve: (account, args, context) => readOrders(context, args, account),
      }),
    }),
  );
}

const orderArgs = z.object({ id: input.rowId });

builder.queryFields((t) => ({
  order: t.prismaField({
    type: Order,
    nullable: true,
    description: 'One order. Null also where the caller may not read it.',
    allow: anyCaller,
    args: { id: t.arg.id({ required: true, description: `The order's id.` }) },
    async resolve(query, _, args, context) {
      const order = await context.load.db.order.findFirst({
        ...query,
        where: context.parse(orderArgs, args),
      });
      return order && (oversees(context, order.userId) || oversees(context, order.ownerId)) ? order : null;
    },
  }),
  orders: t.field({
    ...adminRead,
    type: OrderConnection,
    description: `Every user's orders.`,
    args: orderListArgs(t.arg),
    resolve: (_, args, context) => readOrders(context, args),
  }),
  orderPayments: t.field({
    ...adminRead,
    type: OrderPaymentConnection,
    description: 'The payments that were reported.',
    args: {
      mismatched: t.arg.boolean({
        description:
          'Only those that have not paid their order, not even when reported again; or only those that have.',
      }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, context) => readPage(context, paymentList(args.mismatched), args),
  }),
}));
