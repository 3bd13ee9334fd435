// The tables of redeem codes and orders.
import { amount, boolean, enumOf, int8, integer, json, text, textList, time } from './columns.js';
import type * as Rows from './rows.js';
import { Table } from './table.js';
import { byId, byKey } from './tables.js';

const provider = enumOf('payment_provider');

export const codeBatches = new Table<Rows.CodeBatchRow>({
  name: 'code_batches',
  columns: {
    tenantId: integer,
    id: int8,
    key: text,
    meaning: text,
    campaign: text,
    count: integer,
    seed: text,
    packageKey: text,
    amount,
    unit: text,
    resourceType: text,
    validityDays: integer,
    pricePaid: amount,
    priceCurrency: text,
    maxUses: integer,
    perUserLimit: integer,
    startsAt: time,
    expiresAt: time,
    groups: textList,
    organizationIds: textList,
    channels: textList,
    signedUpWithinDays: integer,
    disabled: boolean,
    deletedAt: time,
    createdAt: time,
  },
  primaryKey: ['tenantId', 'id'],
  mutable: ['expiresAt', 'disabled', 'deletedAt'],
  identify: byId,
});

export const redeemCodes = new Table<Rows.RedeemCodeRow>({
  name: 'redeem_codes',
  columns: {
    tenantId: integer,
    currentUses: integer,
    id: int8,
    batchId: int8,
    failedUses: integer,
    reversedUses: integer,
    lastUsedAt: time,
    deletedAt: time,
    disabled: boolean,
    hash: text,
    mask: text,
  },
  primaryKey: ['tenantId', 'id'],
  mutable: ['currentUses', 'failedUses', 'reversedUses', 'lastUsedAt', 'deletedAt', 'disabled'],
  identify: byId,
});

export const redemptions = new Table<Rows.RedemptionRow>({
  name: 'redemptions',
  columns: {
    tenantId: integer,
    status: enumOf('redemption_status'),
    id: int8,
    userId: text,
    codeId: int8,
    mask: text,
    failure: text,
    claim: text,
    key: text,
    entitlementId: int8,
    membershipOrganizationId: text,
    membershipDays: integer,
    membershipEndsAt: time,
    membersCanSpend: boolean,
    channel: text,
    clientIp: text,
    redeemedAt: time,
    reversedAt: time,
  },
  primaryKey: ['tenantId', 'id'],
  mutable: ['status', 'reversedAt'],
  identify: byId,
});

export const redeemThrottles = new Table<Rows.RedeemThrottleRow>({
  name: 'redeem_throttles',
  columns: { tenantId: integer, key: text, failures: json, lastAt: time },
  primaryKey: ['tenantId', 'key'],
  mutable: ['failures', 'lastAt'],
  identify: byKey,
});

export const orders = new Table<Rows.OrderRow>({
  name: 'orders',
  columns: {
    tenantId: integer,
    state: enumOf('order_state'),
    id: int8,
    provider,
    userId: text,
    ownerId: text,
    key: text,
    meaning: text,
    name: text,
    packageKey: text,
    unit: text,
    resourceType: text,
    models: textList,
    priority: integer,
    paidAmount: amount,
    bonusAmount: amount,
    validityDays: integer,
    membershipOrganizationId: text,
    membershipDays: integer,
    membershipEndsAt: time,
    membersCanSpend: boolean,
    price: amount,
    priceCurrency: text,
    paymentId: text,
    sourceId: int8,
    refundedAmount: amount,
    takenBack: json,
    membershipSecondsTaken: int8,
    createdAt: time,
    expiresAt: time,
    paidAt: time,
  },
  primaryKey: ['tenantId', 'id'],
  mutable: [
    'state',
    'paymentId',
    'sourceId',
    'refundedAmount',
    'takenBack',
    'membershipEndsAt',
    'membershipSecondsTaken',
    'paidAt',
  ],
  identify: byId,
});

export const orderPayments = new Table<Rows.OrderPaymentRow>({
  name: 'order_payments',
  columns: {
    tenantId: integer,
    provider,
    id: int8,
    orderId: int8,
    paymentId: text,
    amount,
    currency: text,
    mismatch: text,
    createdAt: time,
  },
  primaryKey: ['tenantId', 'id'],
  identify: byId,
});

export const orderRefunds = new Table<Rows.OrderRefundRow>({
  name: 'order_refunds',
  columns: {
    tenantId: integer,
    kind: enumOf('order_refund_kind'),
    id: int8,
    orderId: int8,
    refundId: text,
    paymentId: text,
    amount,
    voidedAt: time,
    createdAt: time,
  },
  primaryKey: ['tenantId', 'orderId', 'refundId'],
  mutable: ['voidedAt'],
  identify: byId,
});

export const stripeAccounts = new Table<Rows.StripeAccountRow>({
  name: 'stripe_accounts',
  columns: {
    tenantId: integer,
    sealedSecretKey: text,
    sealedWebhookSecret: text,
    successUrl: text,
    cancelUrl: text,
  },
  primaryKey: ['tenantId'],
  mutable: ['sealedSecretKey', 'sealedWebhookSecret', 'successUrl', 'cancelUrl'],
  identify: (row) => row.tenantId,
});
