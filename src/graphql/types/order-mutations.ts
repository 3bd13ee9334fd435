import type { InputFieldMap } from '@pothos/core';
import { confirmOrder } from '../../features/orders/confirm.js';
import { createOrder } from '../../features/orders/create.js';
import type { OrderResult } from '../../features/orders/order.js';
import { refundOrder, voidOrderRefund } from '../../features/orders/refunds.js';
import { cancelWithCheckout } from '../../features/stripe/cancel.js';
import type { Inputs } from '../builder.js';
import {
  idempotencyKeyInput,
  mutation,
  payloadType,
  reasonInput,
  replayedField,
  requiredReasonInput,
} from '../mutations.js';
import { adminWrite, customers, ownUserId } from '../rules.js';
import { OrderRefundKind, PaymentProvider } from './order.js';
import { Order } from './refs.js';
import { currencyInput } from './shared-inputs.js';

const OrderPayload = payloadType<OrderResult>('OrderPayload', (t) => ({
  order: t.field({
    type: Order,
    nullable: true,
    description: 'The order, as it stands now.',
    resolve: ({ result }) => result?.order,
  }),
  ...replayedField(t),
}));

export const orderIdInput = (t: Inputs): InputFieldMap => ({
  orderId: t.id({ required: true, description: `The order's id.` }),
});

mutation('createOrder', {
  description: 'Orders a package, or an `amount` of wallet credit. The server sets the price.',
  allow: customers,
  perform: async (context, input) =>
    context.run(createOrder, { ...input, userId: ownUserId(context, input.userId as string) }),
  input: (t) => ({
    ...idempotencyKeyInput(t),
    ...currencyInput(t),
    userId: t.id({ description: 'The buyer. A user token needs none.' }),
    organizationId: t.id({
      description: `One of the buyer's organizations, to get the credit or an organization's package.`,
    }),
    packageKey: t.string({ description: 'The package to buy.' }),
    amount: t.field({ type: 'Decimal', description: 'How much wallet credit to buy, before any bonus.' }),
    provider: t.field({
      type: PaymentProvider,
      defaultValue: 'MANUAL',
      description: 'Who will report the payment.',
    }),
  }),
  payload: OrderPayload,
});

mutation('cancelOrder', {
  description:
    'Cancels an unpaid order, and closes its Stripe page. A payment that still arrives is honoured.',
  allow: customers,
  perform: (context, input) => cancelWithCheckout(input, context, context.stripeTools),
  input: (t) => ({ ...orderIdInput(t), ...reasonInput(t) }),
  payload: OrderPayload,
});

mutation('confirmOrder', {
  ...adminWrite,
  description: 'Reports a payment from your own payment system, and grants the order if it matches.',
  useCase: confirmOrder,
  input: (t) => ({
    ...orderIdInput(t),
    paymentId: t.string({ required: true, description: 'Your id for the payment. One id pays one order.' }),
    paid: t.field({
      type: 'Decimal',
      required: true,
      description: `What was really paid, as the payment system says.`,
    }),
    priceCurrency: t.string({ required: true, description: 'The currency of `paid`.' }),
    ...reasonInput(t),
  }),
  payload: OrderPayload,
});

const refundInput = (t: Inputs): InputFieldMap => ({
  ...orderIdInput(t),
  refundId: t.string({
    required: true,
    description: 'Your id for the refund. It is the key for retries, within the order.',
  }),
  ...requiredReasonInput(t),
});

mutation('refundOrder', {
  ...adminWrite,
  description:
    'Reports money that went back to a buyer, and takes back the same share of the grant. What is spent becomes debt.',
  useCase: refundOrder,
  input: (t) => ({
    ...refundInput(t),
    amount: t.field({
      type: 'Decimal',
      description: `In the order's \`priceCurrency\`. By default all that is left.`,
    }),
    kind: t.field({ type: OrderRefundKind, defaultValue: 'REFUND', description: 'How the money went back.' }),
    paymentId: t.string({
      description: 'The payment that it is of. With it, a refund can be reported before its payment.',
    }),
  }),
  payload: OrderPayload,
});

mutation('voidOrderRefund', {
  ...adminWrite,
  description: 'Reports that a refund failed or a chargeback was won, and gives back what it took.',
  useCase: voidOrderRefund,
  input: refundInput,
  payload: OrderPayload,
});
