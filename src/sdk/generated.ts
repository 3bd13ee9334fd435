/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
/** The input of `adjustWallet`. */
export type AdjustWalletInput = {
  /** Whether the balance may go below zero. */
  allowDebt?: boolean | null | undefined;
  /** Negative to take money away. */
  amount: string | number;
  /** By default the tenant's default currency. */
  currency?: string | null | undefined;
  /** A retry with the same key has no second effect. */
  idempotencyKey: string;
  /** Anything of your own. Users never see it. */
  metadata?: unknown;
  /** Whose it is. */
  owner: OwnerInput;
  /** Why, for the admin log. */
  reason: string;
  /** Your own reference, such as a payment or ticket number. */
  reference?: string | null | undefined;
};

/** The input of `cancelOrder`. */
export type CancelOrderInput = {
  /** The order's id. */
  orderId: string | number;
  /** Why, for the admin log. */
  reason?: string | null | undefined;
};

/** The input of `charge`. */
export type ChargeInput = {
  /** The cost. */
  amount: string | number;
  /** The id of the end user's API key at the gateway. */
  apiKeyId?: string | null | undefined;
  /** The name of that key. */
  apiKeyName?: string | null | undefined;
  /** By default the tenant's default currency. */
  currency?: string | null | undefined;
  /** The key for retries. It becomes the task's id. */
  idempotencyKey: string;
  /** Anything of your own. Users never see it. */
  metadata?: unknown;
  /** Measurements of the run. Users never see them. */
  metrics?: unknown;
  /** Your own note. Users never see it. */
  note?: string | null | undefined;
  /** The paying organization. By default that of the user's earliest membership. */
  organizationId?: string | number | null | undefined;
  /** Use only the user's own funds. */
  personal?: boolean | null | undefined;
  /** Who ran it. Users never see it. */
  provider?: string | null | undefined;
  /** Your own reference. */
  reference?: string | null | undefined;
  /** The gateway's id for the request. */
  requestId?: string | null | undefined;
  /** The model that the user asked for. Packs limited to models go by it. */
  requestedModel?: string | null | undefined;
  /** The model that really ran. Users never see it. */
  resolvedModel?: string | null | undefined;
  /** What kind of work it is, such as `text`. Only untyped packs pay for a line without one. */
  resourceType?: string | null | undefined;
  /** When the response ended. */
  responseFinishedAt?: string | Date | null | undefined;
  /** When the response began. */
  responseStartedAt?: string | Date | null | undefined;
  /** A simulated task is checked and stored, but moves nothing. */
  simulated?: boolean | null | undefined;
  /** The provider's usage report, kept as it came. */
  usage?: unknown;
  /** Whose work it is. */
  userId: string | number;
};

/** The input of `createCheckout`. */
export type CreateCheckoutInput = {
  /** The order's id. */
  orderId: string | number;
};

/** The input of `createOrder`. */
export type CreateOrderInput = {
  /** How much wallet credit to buy, before any bonus. */
  amount?: string | number | null | undefined;
  /** By default the tenant's default currency. */
  currency?: string | null | undefined;
  /** A retry with the same key has no second effect. */
  idempotencyKey: string;
  /** One of the buyer's organizations, to get the credit or an organization's package. */
  organizationId?: string | number | null | undefined;
  /** The package to buy. */
  packageKey?: string | null | undefined;
  /** Who will report the payment. */
  provider?: PaymentProvider | null | undefined;
  /** The buyer. A user token needs none. */
  userId?: string | number | null | undefined;
};

/** The input of `createUserToken`. */
export type CreateUserTokenInput = {
  /** How long it works: an hour by default, at most a day. */
  ttlSeconds?: number | null | undefined;
  /** The user. */
  userId: string | number;
};

/** Which part of a wallet a credit adds to. */
export type CreditType =
  /** A bonus, which is spent first. */
  | 'GRANT'
  /** Money that was paid for. */
  | 'RECHARGE';

/** The input of `creditWallet`. */
export type CreditWalletInput = {
  /** More than zero. */
  amount: string | number;
  /** By default the tenant's default currency. */
  currency?: string | null | undefined;
  /** A retry with the same key has no second effect. */
  idempotencyKey: string;
  /** Anything of your own. Users never see it. */
  metadata?: unknown;
  /** Why, for the admin log. Users never see it. */
  note?: string | null | undefined;
  /** Whose it is. */
  owner: OwnerInput;
  /** The currency of `pricePaid`, by default the tenant's `priceCurrency`. */
  priceCurrency?: string | null | undefined;
  /** What was really paid for it. */
  pricePaid?: string | number | null | undefined;
  /** Your own reference, such as a payment or ticket number. */
  reference?: string | null | undefined;
  /** Paid or bonus. */
  type?: CreditType | null | undefined;
};

/** The input of `extendReservation`. */
export type ExtendReservationInput = {
  /** Which try of the task this is. */
  attempt?: number | null | undefined;
  /** Your own id for the task. It is also the key for retries. */
  taskId: string | number;
  /** Counted from now; at most 7 days. */
  ttlSeconds: number;
};

/** A step of the funding order. */
export type FundingSource =
  /** The entitlements of the paying organization, then its ancestors'. */
  | 'ORGANIZATION_ENTITLEMENT'
  /** The wallet of the paying organization, then its ancestors'. */
  | 'ORGANIZATION_WALLET'
  /** The user's own entitlements. */
  | 'USER_ENTITLEMENT'
  /** The user's own wallet. */
  | 'USER_WALLET';

/** One priced part of a task. `quantity` and `unit` come together. */
export type LineInput = {
  /** The line's whole price, in the task's currency. */
  amount: string | number;
  /** A text to show. */
  label?: string | null | undefined;
  /** How many units it is. Packs in that unit can then pay for it. */
  quantity?: string | number | null | undefined;
  /** What kind of work it is, such as `text`. Only untyped packs pay for a line without one. */
  resourceType?: string | null | undefined;
  /** The unit of `quantity`, such as `token`. */
  unit?: string | null | undefined;
};

/** Where an order stands. */
export type OrderStatus =
  /** It was cancelled. A payment that still arrives is honoured. */
  | 'CANCELED'
  /** Its time ran out. A payment that still arrives is honoured. */
  | 'EXPIRED'
  /** It was granted. Part of it may have been refunded. */
  | 'PAID'
  /** It waits for its payment. */
  | 'PENDING'
  /** All of its price went back. */
  | 'REFUNDED';

/** Names an account. */
export type OwnerInput = {
  /** Its id. */
  id: string | number;
  /** Its kind. */
  type?: OwnerType | null | undefined;
};

/** The two kinds of account. */
export type OwnerType =
  /** An organization. */
  | 'ORGANIZATION'
  /** A user. */
  | 'USER';

/** Who reports the payment of an order. */
export type PaymentProvider =
  /** Your own payment system, through `confirmOrder`. */
  | 'MANUAL'
  /** Stripe Checkout. */
  | 'STRIPE';

/** The work to check. With no cost, or a cost of zero, only debt refuses it. */
export type PrecheckInput = {
  /** The cost, as one line of `resourceType`. */
  amount?: string | number | null | undefined;
  /** The id of the end user's API key at the gateway. */
  apiKeyId?: string | null | undefined;
  /** By default the tenant's default currency. */
  currency?: string | null | undefined;
  /** The cost, in place of `amount`. */
  lines?: Array<LineInput> | null | undefined;
  /** The paying organization. By default that of the user's earliest membership. */
  organizationId?: string | number | null | undefined;
  /** Use only the user's own funds. */
  personal?: boolean | null | undefined;
  /** The model that the user asked for. Packs limited to models go by it. */
  requestedModel?: string | null | undefined;
  /** The kind of work, where there are no `lines`. */
  resourceType?: string | null | undefined;
  /** Whose work it is. */
  userId: string | number;
};

/** The input of `redeem`. */
export type RedeemInput = {
  /** Where the user came from. Only for access keys. */
  channel?: string | null | undefined;
  /** The end user's address, for the limit on guesses. Only for access keys. */
  clientIp?: string | null | undefined;
  /** Letter case, spaces, hyphens and full-width forms don't matter. */
  code: string;
  /** Tells a new use from a retry, where a user may redeem a code several times. */
  idempotencyKey?: string | null | undefined;
  /** Who gets an organization's package. By default the user's earliest organization. */
  organizationId?: string | number | null | undefined;
  /** Who redeems it. A user token needs none. */
  userId?: string | number | null | undefined;
};

/** How an attempt ended. */
export type RedemptionStatus =
  /** It granted nothing. */
  | 'FAILED'
  /** It granted what the code is for. */
  | 'GRANTED'
  /** An admin has taken back what was unspent. */
  | 'REVERSED';

/** The input of `refund`. */
export type RefundInput = {
  /** By default all that is not yet refunded. */
  amount?: string | number | null | undefined;
  /** The key for retries, within this task. */
  idempotencyKey: string;
  /** Why. The user can read it. */
  reason: string;
  /** Refund only what paid for this resource type. */
  resourceType?: string | null | undefined;
  /** The task's id, or a charge's idempotency key. */
  taskId: string | number;
};

/** Why a request was refused. */
export type RefusalCode =
  /** The user is disabled. */
  | 'ACCOUNT_DISABLED'
  /** The key or code is taken, or the owner already has a package that doesn't stack. */
  | 'ALREADY_EXISTS'
  /** The code is unknown, or this user cannot redeem it now. Only admins see which. */
  | 'CODE_NOT_REDEEMABLE'
  /** The task id or idempotency key was used before with another meaning. */
  | 'IDEMPOTENCY_CONFLICT'
  /** Funds fall short by `shortfall`, or the account is in debt by that much. */
  | 'INSUFFICIENT_FUNDS'
  /** A value is not acceptable. `field` names it. */
  | 'INVALID_INPUT'
  /** The user has no current membership that allows this. */
  | 'NOT_A_MEMBER'
  /** Something that the request names does not exist. */
  | 'NOT_FOUND'
  /** Only a settled task, or a paid order, can be refunded. */
  | 'NOT_SETTLED'
  /** The order is no longer open for this. */
  | 'ORDER_CLOSED'
  /** The payment is not the one that the order waits for. It is recorded, and grants nothing. */
  | 'PAYMENT_MISMATCH'
  /** Too many attempts have failed, or too many orders are unpaid. */
  | 'RATE_LIMITED'
  /** Less than that is left to refund. */
  | 'REFUND_TOO_LARGE'
  /** The task is settled, or this attempt has ended. */
  | 'TASK_CLOSED';

/** The input of `release`. */
export type ReleaseInput = {
  /** Which try of the task this is. */
  attempt?: number | null | undefined;
  /** Why the work was not done. */
  reason?: string | null | undefined;
  /** Your own id for the task. It is also the key for retries. */
  taskId: string | number;
};

/** The input of `reserve`. */
export type ReserveInput = {
  /** The id of the end user's API key at the gateway. */
  apiKeyId?: string | null | undefined;
  /** The name of that key. */
  apiKeyName?: string | null | undefined;
  /** Which try of the task this is. */
  attempt?: number | null | undefined;
  /** By default the tenant's default currency. */
  currency?: string | null | undefined;
  /** The estimated cost. Without it nothing is held, and only debt refuses. */
  lines?: Array<LineInput> | null | undefined;
  /** Anything of your own. Users never see it. */
  metadata?: unknown;
  /** The paying organization. By default that of the user's earliest membership. */
  organizationId?: string | number | null | undefined;
  /** Use only the user's own funds. */
  personal?: boolean | null | undefined;
  /** The gateway's id for the request. */
  requestId?: string | null | undefined;
  /** The model that the user asked for. Packs limited to models go by it. */
  requestedModel?: string | null | undefined;
  /** A simulated task is checked and stored, but moves nothing. */
  simulated?: boolean | null | undefined;
  /** Your own id for the task. It is also the key for retries. */
  taskId: string | number;
  /** How long to hold: an hour by default, at most 7 days. */
  ttlSeconds?: number | null | undefined;
  /** The provider's usage report, kept as it came. */
  usage?: unknown;
  /** Whose work it is. */
  userId: string | number;
};

/** The input of `saveUser`. */
export type SaveUserInput = {
  /** Refuses the user new work. Needs an admin key. */
  disabled?: boolean | null | undefined;
  /** Replaces the groups. Needs an admin key. */
  groups?: Array<string> | null | undefined;
  /** Your own id for the user. */
  id: string | number;
  /** A name to show. Null clears it. */
  name?: string | null | undefined;
  /** Why, for the admin log. */
  reason?: string | null | undefined;
  /** When the user joined your service. */
  signedUpAt?: string | Date | null | undefined;
};

/** The input of `settle`. */
export type SettleInput = {
  /** True if the work is done: a shortfall becomes debt. False refuses it, and any hold stays. */
  allowDebt: boolean;
  /** The id of the end user's API key at the gateway. */
  apiKeyId?: string | null | undefined;
  /** The name of that key. */
  apiKeyName?: string | null | undefined;
  /** By default the tenant's default currency. */
  currency?: string | null | undefined;
  /** The real cost. Without it the call is refused, never free. */
  lines?: Array<LineInput> | null | undefined;
  /** Anything of your own. Users never see it. */
  metadata?: unknown;
  /** Measurements of the run. Users never see them. */
  metrics?: unknown;
  /** Your own note. Users never see it. */
  note?: string | null | undefined;
  /** The paying organization. By default that of the user's earliest membership. */
  organizationId?: string | number | null | undefined;
  /** Use only the user's own funds. */
  personal?: boolean | null | undefined;
  /** Who ran it. Users never see it. */
  provider?: string | null | undefined;
  /** Your own reference. */
  reference?: string | null | undefined;
  /** The gateway's id for the request. */
  requestId?: string | null | undefined;
  /** The model that the user asked for. Packs limited to models go by it. */
  requestedModel?: string | null | undefined;
  /** The model that really ran. Users never see it. */
  resolvedModel?: string | null | undefined;
  /** When the response ended. */
  responseFinishedAt?: string | Date | null | undefined;
  /** When the response began. */
  responseStartedAt?: string | Date | null | undefined;
  /** A simulated task is checked and stored, but moves nothing. */
  simulated?: boolean | null | undefined;
  /** Your own id for the task. It is also the key for retries. */
  taskId: string | number;
  /** The provider's usage report, kept as it came. */
  usage?: unknown;
  /** Whose work it is. */
  userId: string | number;
};

/** Where a task stands. */
export type TaskStatus =
  /** Its hold was given back, and nothing is charged. */
  | 'RELEASED'
  /** Funds are held for it. */
  | 'RESERVED'
  /** It was charged. */
  | 'SETTLED'
  /** Its hold ran out. A late settlement is still recorded, unless `release` came first. */
  | 'TIMED_OUT';

export type QuotaFragment = { currency: string, available: string, reserved: string, debt: string, sources: Array<{ source: FundingSource, available: string }>, allowances: Array<{ resourceType: string | null, unit: string, available: string }> };

export type UserQuotaFragment = { quota: { currency: string, available: string, reserved: string, debt: string, sources: Array<{ source: FundingSource, available: string }>, allowances: Array<{ resourceType: string | null, unit: string, available: string }> } };

export type UserQuotaQueryVariables = Exact<{
  userId: string | number;
  organizationId?: string | number | null | undefined;
  currency?: string | null | undefined;
  resourceType?: string | null | undefined;
  model?: string | null | undefined;
}>;


export type UserQuotaQuery = { user: { quota: { currency: string, available: string, reserved: string, debt: string, sources: Array<{ source: FundingSource, available: string }>, allowances: Array<{ resourceType: string | null, unit: string, available: string }> } } | null };

export type ViewerQuotaQueryVariables = Exact<{
  organizationId?: string | number | null | undefined;
  currency?: string | null | undefined;
  resourceType?: string | null | undefined;
  model?: string | null | undefined;
}>;


export type ViewerQuotaQuery = { user: { quota: { currency: string, available: string, reserved: string, debt: string, sources: Array<{ source: FundingSource, available: string }>, allowances: Array<{ resourceType: string | null, unit: string, available: string }> } } | null };

export type WatchBalanceSubscriptionVariables = Exact<{
  userId?: string | number | null | undefined;
  organizationId?: string | number | null | undefined;
  currency?: string | null | undefined;
  resourceType?: string | null | undefined;
  model?: string | null | undefined;
}>;


export type WatchBalanceSubscription = { changed: { quota: { currency: string, available: string, reserved: string, debt: string, sources: Array<{ source: FundingSource, available: string }>, allowances: Array<{ resourceType: string | null, unit: string, available: string }> } } };

export type WatchOrganizationSubscriptionVariables = Exact<{
  organizationId: string | number;
  currency?: string | null | undefined;
  resourceType?: string | null | undefined;
}>;


export type WatchOrganizationSubscription = { changed: { quota: { currency: string, available: string, reserved: string, debt: string, sources: Array<{ source: FundingSource, available: string }>, allowances: Array<{ resourceType: string | null, unit: string, available: string }> } } };

export type SaveUserMutationVariables = Exact<{
  input: SaveUserInput;
}>;


export type SaveUserMutation = { payload: { user: { id: string, name: string | null, groups: Array<string>, disabled: boolean, signedUpAt: string } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type CreateUserTokenMutationVariables = Exact<{
  input: CreateUserTokenInput;
}>;


export type CreateUserTokenMutation = { payload: { token: string | null, expiresAt: string | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type EntitlementFragment = { id: string, unit: string, resourceType: string | null, remaining: string, expiresAt: string | null };

export type OrderFragment = { id: string, status: OrderStatus, name: string, price: string, priceCurrency: string, unit: string, paidAmount: string, bonusAmount: string, expiresAt: string, entitlement: { id: string, unit: string, resourceType: string | null, remaining: string, expiresAt: string | null } | null };

export type RedeemMutationVariables = Exact<{
  input: RedeemInput;
}>;


export type RedeemMutation = { payload: { replayed: boolean, redemption: { id: string, maskedCode: string, status: RedemptionStatus, membershipDays: number | null, entitlement: { id: string, unit: string, resourceType: string | null, remaining: string, expiresAt: string | null } | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type CreateOrderMutationVariables = Exact<{
  input: CreateOrderInput;
}>;


export type CreateOrderMutation = { payload: { replayed: boolean, order: { id: string, status: OrderStatus, name: string, price: string, priceCurrency: string, unit: string, paidAmount: string, bonusAmount: string, expiresAt: string, entitlement: { id: string, unit: string, resourceType: string | null, remaining: string, expiresAt: string | null } | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type CancelOrderMutationVariables = Exact<{
  input: CancelOrderInput;
}>;


export type CancelOrderMutation = { payload: { replayed: boolean, order: { id: string, status: OrderStatus, name: string, price: string, priceCurrency: string, unit: string, paidAmount: string, bonusAmount: string, expiresAt: string, entitlement: { id: string, unit: string, resourceType: string | null, remaining: string, expiresAt: string | null } | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type CreateCheckoutMutationVariables = Exact<{
  input: CreateCheckoutInput;
}>;


export type CreateCheckoutMutation = { payload: { url: string | null, order: { id: string, status: OrderStatus, name: string, price: string, priceCurrency: string, unit: string, paidAmount: string, bonusAmount: string, expiresAt: string, entitlement: { id: string, unit: string, resourceType: string | null, remaining: string, expiresAt: string | null } | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type FindOrderQueryVariables = Exact<{
  id: string | number;
}>;


export type FindOrderQuery = { order: { id: string, status: OrderStatus, name: string, price: string, priceCurrency: string, unit: string, paidAmount: string, bonusAmount: string, expiresAt: string, entitlement: { id: string, unit: string, resourceType: string | null, remaining: string, expiresAt: string | null } | null } | null };

export type PackagesQueryVariables = Exact<{
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type PackagesQuery = { packages: { nodes: Array<{ key: string, name: string, description: string | null, resourceType: string | null, unit: string, paidAmount: string, bonusAmount: string, price: string | null, priceCurrency: string | null, validityDays: number | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type RefusalFragment = { code: RefusalCode, message: string, field: string | null, shortfall: string | null };

export type TaskFragment = { id: string, status: TaskStatus, attempt: number, currency: string, amount: string, entitlementAmount: string, walletAmount: string, debt: string, refundedAmount: string, reservedUntil: string | null };

export type TaskPayloadFragment = { replayed: boolean, task: { id: string, status: TaskStatus, attempt: number, currency: string, amount: string, entitlementAmount: string, walletAmount: string, debt: string, refundedAmount: string, reservedUntil: string | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null };

export type PrecheckQueryVariables = Exact<{
  input: PrecheckInput;
}>;


export type PrecheckQuery = { payload: { refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type ReserveManyMutationVariables = Exact<{
  inputs: Array<ReserveInput> | ReserveInput;
}>;


export type ReserveManyMutation = { results: Array<{ replayed: boolean, task: { id: string, status: TaskStatus, attempt: number, currency: string, amount: string, entitlementAmount: string, walletAmount: string, debt: string, refundedAmount: string, reservedUntil: string | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null }> };

export type SettleManyMutationVariables = Exact<{
  inputs: Array<SettleInput> | SettleInput;
}>;


export type SettleManyMutation = { results: Array<{ replayed: boolean, task: { id: string, status: TaskStatus, attempt: number, currency: string, amount: string, entitlementAmount: string, walletAmount: string, debt: string, refundedAmount: string, reservedUntil: string | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null }> };

export type ExtendReservationMutationVariables = Exact<{
  input: ExtendReservationInput;
}>;


export type ExtendReservationMutation = { payload: { replayed: boolean, task: { id: string, status: TaskStatus, attempt: number, currency: string, amount: string, entitlementAmount: string, walletAmount: string, debt: string, refundedAmount: string, reservedUntil: string | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type ReleaseMutationVariables = Exact<{
  input: ReleaseInput;
}>;


export type ReleaseMutation = { payload: { replayed: boolean, task: { id: string, status: TaskStatus, attempt: number, currency: string, amount: string, entitlementAmount: string, walletAmount: string, debt: string, refundedAmount: string, reservedUntil: string | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type ChargeMutationVariables = Exact<{
  input: ChargeInput;
}>;


export type ChargeMutation = { payload: { replayed: boolean, task: { id: string, status: TaskStatus, attempt: number, currency: string, amount: string, entitlementAmount: string, walletAmount: string, debt: string, refundedAmount: string, reservedUntil: string | null } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type RefundMutationVariables = Exact<{
  input: RefundInput;
}>;


export type RefundMutation = { payload: { replayed: boolean, task: { id: string, status: TaskStatus, attempt: number, currency: string, amount: string, entitlementAmount: string, walletAmount: string, debt: string, refundedAmount: string, reservedUntil: string | null } | null, refund: { amount: string, reason: string, createdAt: string } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type FindTaskQueryVariables = Exact<{
  id: string | number;
}>;


export type FindTaskQuery = { task: { id: string, status: TaskStatus, attempt: number, currency: string, amount: string, entitlementAmount: string, walletAmount: string, debt: string, refundedAmount: string, reservedUntil: string | null, lines: Array<{ resourceType: string | null, amount: string, quantity: string | null, unit: string | null, label: string | null }>, payments: Array<{ source: FundingSource, resourceType: string | null, amount: string, value: string }> } | null };

export type ReadWalletQueryVariables = Exact<{
  userId: string | number;
  currency?: string | null | undefined;
}>;


export type ReadWalletQuery = { user: { wallet: { balance: string, frozen: string }, quota: { available: string, debt: string } } | null };

export type WalletPayloadFragment = { replayed: boolean, transaction: { id: string, amount: string, balanceBefore: string, balanceAfter: string } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null };

export type CreditWalletMutationVariables = Exact<{
  input: CreditWalletInput;
}>;


export type CreditWalletMutation = { payload: { replayed: boolean, transaction: { id: string, amount: string, balanceBefore: string, balanceAfter: string } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export type AdjustWalletMutationVariables = Exact<{
  input: AdjustWalletInput;
}>;


export type AdjustWalletMutation = { payload: { replayed: boolean, transaction: { id: string, amount: string, balanceBefore: string, balanceAfter: string } | null, refusal: { code: RefusalCode, message: string, field: string | null, shortfall: string | null } | null } };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, unknown> | undefined;

  constructor(value: string, __meta__?: Record<string, unknown> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const QuotaFragmentDoc = new TypedDocumentString(`
    fragment Quota on Quota {
  currency
  available
  reserved
  debt
  sources {
    source
    available
  }
  allowances {
    resourceType
    unit
    available
  }
}
    `, {"fragmentName":"Quota"}) as unknown as TypedDocumentString<QuotaFragment, unknown>;
export const UserQuotaFragmentDoc = new TypedDocumentString(`
    fragment UserQuota on User {
  quota(
    organizationId: $organizationId
    currency: $currency
    resourceType: $resourceType
    model: $model
  ) {
    ...Quota
  }
}
    fragment Quota on Quota {
  currency
  available
  reserved
  debt
  sources {
    source
    available
  }
  allowances {
    resourceType
    unit
    available
  }
}`, {"fragmentName":"UserQuota"}) as unknown as TypedDocumentString<UserQuotaFragment, unknown>;
export const EntitlementFragmentDoc = new TypedDocumentString(`
    fragment Entitlement on Entitlement {
  id
  unit
  resourceType
  remaining
  expiresAt
}
    `, {"fragmentName":"Entitlement"}) as unknown as TypedDocumentString<EntitlementFragment, unknown>;
export const OrderFragmentDoc = new TypedDocumentString(`
    fragment Order on Order {
  id
  status
  name
  price
  priceCurrency
  unit
  paidAmount
  bonusAmount
  expiresAt
  entitlement {
    ...Entitlement
  }
}
    fragment Entitlement on Entitlement {
  id
  unit
  resourceType
  remaining
  expiresAt
}`, {"fragmentName":"Order"}) as unknown as TypedDocumentString<OrderFragment, unknown>;
export const TaskFragmentDoc = new TypedDocumentString(`
    fragment Task on Task {
  id
  status
  attempt
  currency
  amount
  entitlementAmount
  walletAmount
  debt
  refundedAmount
  reservedUntil
}
    `, {"fragmentName":"Task"}) as unknown as TypedDocumentString<TaskFragment, unknown>;
export const RefusalFragmentDoc = new TypedDocumentString(`
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
    `, {"fragmentName":"Refusal"}) as unknown as TypedDocumentString<RefusalFragment, unknown>;
export const TaskPayloadFragmentDoc = new TypedDocumentString(`
    fragment TaskPayload on TaskPayload {
  task {
    ...Task
  }
  replayed
  refusal {
    ...Refusal
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
fragment Task on Task {
  id
  status
  attempt
  currency
  amount
  entitlementAmount
  walletAmount
  debt
  refundedAmount
  reservedUntil
}`, {"fragmentName":"TaskPayload"}) as unknown as TypedDocumentString<TaskPayloadFragment, unknown>;
export const WalletPayloadFragmentDoc = new TypedDocumentString(`
    fragment WalletPayload on WalletPayload {
  transaction {
    id
    amount
    balanceBefore
    balanceAfter
  }
  replayed
  refusal {
    ...Refusal
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}`, {"fragmentName":"WalletPayload"}) as unknown as TypedDocumentString<WalletPayloadFragment, unknown>;
export const UserQuotaDocument = new TypedDocumentString(`
    query UserQuota($userId: ID!, $organizationId: ID, $currency: String, $resourceType: String, $model: String) {
  user(id: $userId) {
    ...UserQuota
  }
}
    fragment Quota on Quota {
  currency
  available
  reserved
  debt
  sources {
    source
    available
  }
  allowances {
    resourceType
    unit
    available
  }
}
fragment UserQuota on User {
  quota(
    organizationId: $organizationId
    currency: $currency
    resourceType: $resourceType
    model: $model
  ) {
    ...Quota
  }
}`) as unknown as TypedDocumentString<UserQuotaQuery, UserQuotaQueryVariables>;
export const ViewerQuotaDocument = new TypedDocumentString(`
    query ViewerQuota($organizationId: ID, $currency: String, $resourceType: String, $model: String) {
  user: viewer {
    ...UserQuota
  }
}
    fragment Quota on Quota {
  currency
  available
  reserved
  debt
  sources {
    source
    available
  }
  allowances {
    resourceType
    unit
    available
  }
}
fragment UserQuota on User {
  quota(
    organizationId: $organizationId
    currency: $currency
    resourceType: $resourceType
    model: $model
  ) {
    ...Quota
  }
}`) as unknown as TypedDocumentString<ViewerQuotaQuery, ViewerQuotaQueryVariables>;
export const WatchBalanceDocument = new TypedDocumentString(`
    subscription WatchBalance($userId: ID, $organizationId: ID, $currency: String, $resourceType: String, $model: String) {
  changed: balanceChanged(
    userId: $userId
    organizationId: $organizationId
    currency: $currency
    resourceType: $resourceType
    model: $model
  ) {
    quota {
      ...Quota
    }
  }
}
    fragment Quota on Quota {
  currency
  available
  reserved
  debt
  sources {
    source
    available
  }
  allowances {
    resourceType
    unit
    available
  }
}`) as unknown as TypedDocumentString<WatchBalanceSubscription, WatchBalanceSubscriptionVariables>;
export const WatchOrganizationDocument = new TypedDocumentString(`
    subscription WatchOrganization($organizationId: ID!, $currency: String, $resourceType: String) {
  changed: organizationBalanceChanged(organizationId: $organizationId) {
    quota(currency: $currency, resourceType: $resourceType) {
      ...Quota
    }
  }
}
    fragment Quota on Quota {
  currency
  available
  reserved
  debt
  sources {
    source
    available
  }
  allowances {
    resourceType
    unit
    available
  }
}`) as unknown as TypedDocumentString<WatchOrganizationSubscription, WatchOrganizationSubscriptionVariables>;
export const SaveUserDocument = new TypedDocumentString(`
    mutation SaveUser($input: SaveUserInput!) {
  payload: saveUser(input: $input) {
    user {
      id
      name
      groups
      disabled
      signedUpAt
    }
    refusal {
      ...Refusal
    }
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}`) as unknown as TypedDocumentString<SaveUserMutation, SaveUserMutationVariables>;
export const CreateUserTokenDocument = new TypedDocumentString(`
    mutation CreateUserToken($input: CreateUserTokenInput!) {
  payload: createUserToken(input: $input) {
    token
    expiresAt
    refusal {
      ...Refusal
    }
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}`) as unknown as TypedDocumentString<CreateUserTokenMutation, CreateUserTokenMutationVariables>;
export const RedeemDocument = new TypedDocumentString(`
    mutation Redeem($input: RedeemInput!) {
  payload: redeem(input: $input) {
    redemption {
      id
      maskedCode
      status
      membershipDays
      entitlement {
        ...Entitlement
      }
    }
    replayed
    refusal {
      ...Refusal
    }
  }
}
    fragment Entitlement on Entitlement {
  id
  unit
  resourceType
  remaining
  expiresAt
}
fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}`) as unknown as TypedDocumentString<RedeemMutation, RedeemMutationVariables>;
export const CreateOrderDocument = new TypedDocumentString(`
    mutation CreateOrder($input: CreateOrderInput!) {
  payload: createOrder(input: $input) {
    order {
      ...Order
    }
    replayed
    refusal {
      ...Refusal
    }
  }
}
    fragment Entitlement on Entitlement {
  id
  unit
  resourceType
  remaining
  expiresAt
}
fragment Order on Order {
  id
  status
  name
  price
  priceCurrency
  unit
  paidAmount
  bonusAmount
  expiresAt
  entitlement {
    ...Entitlement
  }
}
fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}`) as unknown as TypedDocumentString<CreateOrderMutation, CreateOrderMutationVariables>;
export const CancelOrderDocument = new TypedDocumentString(`
    mutation CancelOrder($input: CancelOrderInput!) {
  payload: cancelOrder(input: $input) {
    order {
      ...Order
    }
    replayed
    refusal {
      ...Refusal
    }
  }
}
    fragment Entitlement on Entitlement {
  id
  unit
  resourceType
  remaining
  expiresAt
}
fragment Order on Order {
  id
  status
  name
  price
  priceCurrency
  unit
  paidAmount
  bonusAmount
  expiresAt
  entitlement {
    ...Entitlement
  }
}
fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}`) as unknown as TypedDocumentString<CancelOrderMutation, CancelOrderMutationVariables>;
export const CreateCheckoutDocument = new TypedDocumentString(`
    mutation CreateCheckout($input: CreateCheckoutInput!) {
  payload: createCheckout(input: $input) {
    url
    order {
      ...Order
    }
    refusal {
      ...Refusal
    }
  }
}
    fragment Entitlement on Entitlement {
  id
  unit
  resourceType
  remaining
  expiresAt
}
fragment Order on Order {
  id
  status
  name
  price
  priceCurrency
  unit
  paidAmount
  bonusAmount
  expiresAt
  entitlement {
    ...Entitlement
  }
}
fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}`) as unknown as TypedDocumentString<CreateCheckoutMutation, CreateCheckoutMutationVariables>;
export const FindOrderDocument = new TypedDocumentString(`
    query FindOrder($id: ID!) {
  order(id: $id) {
    ...Order
  }
}
    fragment Entitlement on Entitlement {
  id
  unit
  resourceType
  remaining
  expiresAt
}
fragment Order on Order {
  id
  status
  name
  price
  priceCurrency
  unit
  paidAmount
  bonusAmount
  expiresAt
  entitlement {
    ...Entitlement
  }
}`) as unknown as TypedDocumentString<FindOrderQuery, FindOrderQueryVariables>;
export const PackagesDocument = new TypedDocumentString(`
    query Packages($first: Int, $after: String) {
  packages(first: $first, after: $after) {
    nodes {
      key
      name
      description
      resourceType
      unit
      paidAmount
      bonusAmount
      price
      priceCurrency
      validityDays
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<PackagesQuery, PackagesQueryVariables>;
export const PrecheckDocument = new TypedDocumentString(`
    query Precheck($input: PrecheckInput!) {
  payload: precheck(input: $input) {
    refusal {
      ...Refusal
    }
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}`) as unknown as TypedDocumentString<PrecheckQuery, PrecheckQueryVariables>;
export const ReserveManyDocument = new TypedDocumentString(`
    mutation ReserveMany($inputs: [ReserveInput!]!) {
  results: reserveMany(inputs: $inputs) {
    ...TaskPayload
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
fragment Task on Task {
  id
  status
  attempt
  currency
  amount
  entitlementAmount
  walletAmount
  debt
  refundedAmount
  reservedUntil
}
fragment TaskPayload on TaskPayload {
  task {
    ...Task
  }
  replayed
  refusal {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<ReserveManyMutation, ReserveManyMutationVariables>;
export const SettleManyDocument = new TypedDocumentString(`
    mutation SettleMany($inputs: [SettleInput!]!) {
  results: settleMany(inputs: $inputs) {
    ...TaskPayload
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
fragment Task on Task {
  id
  status
  attempt
  currency
  amount
  entitlementAmount
  walletAmount
  debt
  refundedAmount
  reservedUntil
}
fragment TaskPayload on TaskPayload {
  task {
    ...Task
  }
  replayed
  refusal {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<SettleManyMutation, SettleManyMutationVariables>;
export const ExtendReservationDocument = new TypedDocumentString(`
    mutation ExtendReservation($input: ExtendReservationInput!) {
  payload: extendReservation(input: $input) {
    ...TaskPayload
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
fragment Task on Task {
  id
  status
  attempt
  currency
  amount
  entitlementAmount
  walletAmount
  debt
  refundedAmount
  reservedUntil
}
fragment TaskPayload on TaskPayload {
  task {
    ...Task
  }
  replayed
  refusal {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<ExtendReservationMutation, ExtendReservationMutationVariables>;
export const ReleaseDocument = new TypedDocumentString(`
    mutation Release($input: ReleaseInput!) {
  payload: release(input: $input) {
    ...TaskPayload
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
fragment Task on Task {
  id
  status
  attempt
  currency
  amount
  entitlementAmount
  walletAmount
  debt
  refundedAmount
  reservedUntil
}
fragment TaskPayload on TaskPayload {
  task {
    ...Task
  }
  replayed
  refusal {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<ReleaseMutation, ReleaseMutationVariables>;
export const ChargeDocument = new TypedDocumentString(`
    mutation Charge($input: ChargeInput!) {
  payload: charge(input: $input) {
    ...TaskPayload
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
fragment Task on Task {
  id
  status
  attempt
  currency
  amount
  entitlementAmount
  walletAmount
  debt
  refundedAmount
  reservedUntil
}
fragment TaskPayload on TaskPayload {
  task {
    ...Task
  }
  replayed
  refusal {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<ChargeMutation, ChargeMutationVariables>;
export const RefundDocument = new TypedDocumentString(`
    mutation Refund($input: RefundInput!) {
  payload: refund(input: $input) {
    task {
      ...Task
    }
    refund {
      amount
      reason
      createdAt
    }
    replayed
    refusal {
      ...Refusal
    }
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
fragment Task on Task {
  id
  status
  attempt
  currency
  amount
  entitlementAmount
  walletAmount
  debt
  refundedAmount
  reservedUntil
}`) as unknown as TypedDocumentString<RefundMutation, RefundMutationVariables>;
export const FindTaskDocument = new TypedDocumentString(`
    query FindTask($id: ID!) {
  task(id: $id) {
    ...Task
    lines {
      resourceType
      amount
      quantity
      unit
      label
    }
    payments {
      source
      resourceType
      amount
      value
    }
  }
}
    fragment Task on Task {
  id
  status
  attempt
  currency
  amount
  entitlementAmount
  walletAmount
  debt
  refundedAmount
  reservedUntil
}`) as unknown as TypedDocumentString<FindTaskQuery, FindTaskQueryVariables>;
export const ReadWalletDocument = new TypedDocumentString(`
    query ReadWallet($userId: ID!, $currency: String) {
  user(id: $userId) {
    wallet(currency: $currency) {
      balance
      frozen
    }
    quota(currency: $currency) {
      available
      debt
    }
  }
}
    `) as unknown as TypedDocumentString<ReadWalletQuery, ReadWalletQueryVariables>;
export const CreditWalletDocument = new TypedDocumentString(`
    mutation CreditWallet($input: CreditWalletInput!) {
  payload: creditWallet(input: $input) {
    ...WalletPayload
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
fragment WalletPayload on WalletPayload {
  transaction {
    id
    amount
    balanceBefore
    balanceAfter
  }
  replayed
  refusal {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<CreditWalletMutation, CreditWalletMutationVariables>;
export const AdjustWalletDocument = new TypedDocumentString(`
    mutation AdjustWallet($input: AdjustWalletInput!) {
  payload: adjustWallet(input: $input) {
    ...WalletPayload
  }
}
    fragment Refusal on Refusal {
  code
  message
  field
  shortfall
}
fragment WalletPayload on WalletPayload {
  transaction {
    id
    amount
    balanceBefore
    balanceAfter
  }
  replayed
  refusal {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<AdjustWalletMutation, AdjustWalletMutationVariables>;