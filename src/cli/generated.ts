/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
/** The input of `addMember`. */
export type AddMemberInput = {
  /** Whether the organization's funds pay for the user. */
  canSpend?: boolean | null | undefined;
  /** When the membership ends. By default never. */
  expiresAt?: string | Date | null | undefined;
  /** The organization, which must exist. */
  organizationId: string | number;
  /** Why, for the admin log. */
  reason?: string | null | undefined;
  /** What the member may read. */
  role?: MemberRole | null | undefined;
  /** The user. */
  userId: string | number;
};

/** A bonus for orders of wallet credit from some size on. */
export type BonusTierInput = {
  /** A fixed bonus. */
  bonus?: string | number | null | undefined;
  /** The credit that an order must buy to reach it. */
  minAmount: string | number;
  /** A bonus in percent of the credit bought, on top of the fixed one. */
  percent?: string | number | null | undefined;
};

/** A gateway's log, and the period that it covers, in which `extra` is looked for. */
export type CompareLogInput = {
  /** The first moment of the period. By default there is no earlier limit. */
  from?: string | Date | null | undefined;
  /** Compares with what is left after refunds. By default, with what was settled. */
  netOfRefunds?: boolean | null | undefined;
  /** At most 10000, each once. */
  tasks: Array<LoggedTaskInput>;
  /** The period ends just before this moment. By default it runs up to now. */
  to?: string | Date | null | undefined;
  /** Amounts that differ by no more than this agree. By default 0. */
  tolerance?: string | number | null | undefined;
};

/** The input of `confirmOrder`. */
export type ConfirmOrderInput = {
  /** The order's id. */
  orderId: string | number;
  /** What was really paid, as the payment system says. */
  paid: string | number;
  /** Your id for the payment. One id pays one order. */
  paymentId: string;
  /** The currency of `paid`. */
  priceCurrency: string;
  /** Why, for the admin log. */
  reason?: string | null | undefined;
};

/** The input of `createAccessKey`. */
export type CreateAccessKeyInput = {
  /** What it is for. */
  name: string;
  /** Why, for the admin log. */
  reason?: string | null | undefined;
  /** What it may do. */
  role: Role;
};

/** The input of `createPackage`. */
export type CreatePackageInput = {
  /** The bonus part, which is spent first. */
  bonusAmount?: string | number | null | undefined;
  /** A text to show. */
  description?: string | null | undefined;
  /** Your own unique name for it. */
  key: string;
  /** Whether that membership may spend the organization's funds. */
  membersCanSpend?: boolean | null | undefined;
  /** The days of membership in its organization that buying or redeeming it gives. */
  membershipValidityDays?: number | null | undefined;
  /** Anything of your own. Users never see it. */
  metadata?: unknown;
  /** The requested models that it pays for. By default all. */
  models?: Array<string> | null | undefined;
  /** A name to show. */
  name: string;
  /** The organization that its membership is in, and that owns it if `ownerScope` says so. */
  organizationId?: string | number | null | undefined;
  /** The kind of account that it is sold or redeemed for. */
  ownerScope?: OwnerType | null | undefined;
  /** The paid part of each entitlement. */
  paidAmount: string | number;
  /** What it costs to buy. */
  price?: string | number | null | undefined;
  /** The currency of `price`, by default the tenant's `priceCurrency`. */
  priceCurrency?: string | null | undefined;
  /** Among packs that expire together, the lowest pays first. By default 100. */
  priority?: number | null | undefined;
  /** Whether it is on sale. */
  purchaseEnabled?: boolean | null | undefined;
  /** Why, for the admin log. */
  reason?: string | null | undefined;
  /** Whether codes may grant it while it is not on sale. */
  redeemEnabled?: boolean | null | undefined;
  /** The one resource type that it pays for. By default any. */
  resourceType?: string | null | undefined;
  /** Whether it can be bought or redeemed while the owner has a live one. */
  stackable?: boolean | null | undefined;
  /** A currency, or a unit such as `image`. By default the tenant's default currency. */
  unit?: string | null | undefined;
  /** For how many days each entitlement lasts. Null for ever. */
  validityDays?: number | null | undefined;
};

/** The input of `createRedeemCodes`. */
export type CreateRedeemCodesInput = {
  /** What a code grants without a package, as a personal entitlement. */
  amount?: string | number | null | undefined;
  /** A name under which batches can be listed and switched together. */
  campaign?: string | null | undefined;
  /** Only where an access key states one of these channels. */
  channels?: Array<string> | null | undefined;
  /** Your own codes, in place of `count`. All are added, or none. */
  codes?: Array<string> | null | undefined;
  /** How many to generate: 1 by default, at most 100000. */
  count?: number | null | undefined;
  /** When the codes stop working. */
  expiresAt: string | Date;
  /** Only for users in one of these groups. */
  groups?: Array<string> | null | undefined;
  /** A retry with the same key has no second effect. */
  idempotencyKey: string;
  /** How often each code can be redeemed in all. */
  maxUses?: number | null | undefined;
  /** Makes `amount` last for ever, in place of `validityDays`. */
  neverExpires?: boolean | null | undefined;
  /** Only for current members of one of these organizations. */
  organizationIds?: Array<string | number> | null | undefined;
  /** The package that each use grants, with any membership. */
  packageKey?: string | null | undefined;
  /** How often one user can redeem each code. */
  perUserLimit?: number | null | undefined;
  /** The currency of `pricePaid`, by default the tenant's `priceCurrency`. */
  priceCurrency?: string | null | undefined;
  /** What was really paid for it. */
  pricePaid?: string | number | null | undefined;
  /** Why, for the admin log. */
  reason?: string | null | undefined;
  /** The one resource type that `amount` pays for. */
  resourceType?: string | null | undefined;
  /** Only for users who signed up within so many days. */
  signedUpWithinDays?: number | null | undefined;
  /** When the codes start to work. */
  startsAt?: string | Date | null | undefined;
  /** The currency or unit of `amount`. */
  unit?: string | null | undefined;
  /** For how many days `amount` lasts after it is redeemed. */
  validityDays?: number | null | undefined;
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

/** What an audit can find. */
export type FindingKind =
  /** A wallet or an entitlement differs from its entries. */
  | 'BALANCE_MISMATCH'
  /** An entry doesn't start where the one before it ended. */
  | 'BROKEN_CHAIN'
  /** A task was paid for more than once. */
  | 'CHARGED_TWICE'
  /** A code's counts differ from its redemptions, or pass its limit. */
  | 'CODE_COUNT_MISMATCH'
  /** A wallet is below zero. This is a notice, and no fault. */
  | 'DEBT'
  /** What is frozen differs from the open reservations, or a task that has ended still has one. */
  | 'FROZEN_MISMATCH'
  /** An order's grant or payment differs from its terms. */
  | 'GRANT_MISMATCH'
  /** A redemption or a paid order granted nothing. */
  | 'MISSING_GRANT'
  /** A row names another that doesn't exist. */
  | 'ORPHAN_ROW'
  /** An entry is dated before the one that it follows, as when a clock is set back. Balances as of the moments between may be off. This is a notice. */
  | 'OUT_OF_ORDER'
  /** A hold is still open well past its deadline. */
  | 'OVERDUE_HOLD'
  /** More was given back for a task than it cost. */
  | 'OVER_REFUNDED'
  /** A task's payments or lines don't sum to its amount. */
  | 'PAYMENTS_MISMATCH'
  /** What a task or an order says was refunded differs from its refunds. */
  | 'REFUNDS_MISMATCH'
  /** A stored sum that reports read differs from the tasks. `rebuildReports` puts it right. */
  | 'ROLLUP_MISMATCH'
  /** Entries are missing from a wallet or an entitlement. */
  | 'SEQUENCE_GAP';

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

/** One task in a gateway's own log. */
export type LoggedTaskInput = {
  /** What the gateway believes that it cost. */
  amount: string | number;
  /** If given, the task must be in this currency. */
  currency?: string | null | undefined;
  /** The task's id, or a charge's idempotency key. */
  taskId: string | number;
};

/** What a member may read. */
export type MemberRole =
  /** Also the members, and all that the organization paid for. */
  | 'MANAGER'
  /** The organization's balances, and their own spending. */
  | 'MEMBER';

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

/** What an access key may do, within its tenant. */
export type Role =
  /** Everything. */
  | 'ADMIN'
  /** Read everything. */
  | 'AUDITOR'
  /** Bill any user, and read their accounts. It can't create value. */
  | 'GATEWAY';

/** The input of `saveOrganization`. */
export type SaveOrganizationInput = {
  /** Its own order, in place of the tenant's. */
  fundingOrder?: Array<FundingSource> | null | undefined;
  /** Your own id for the organization. */
  id: string | number;
  /** A name to show. */
  name?: string | null | undefined;
  /** The organization above it. */
  parentId?: string | number | null | undefined;
  /** Why, for the admin log. */
  reason?: string | null | undefined;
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

/** The input of `updateSettings`. */
export type UpdateSettingsInput = {
  /** The bonuses for larger orders. The highest tier that an order reaches applies. It replaces the list. */
  bonusTiers?: Array<BonusTierInput> | null | undefined;
  /** What one unit of the default currency costs, in `priceCurrency`. While null, wallet credit is not sold. */
  creditPrice?: string | number | null | undefined;
  /** Currencies to add. None is ever removed. */
  currencies?: Array<string> | null | undefined;
  /** One of the currencies. It can change only before any wallet or entitlement exists. */
  defaultCurrency?: string | null | undefined;
  /** Who pays first. Steps that are left out never pay. */
  fundingOrder?: Array<FundingSource> | null | undefined;
  /** The most credit that one order can buy. */
  maxRecharge?: string | number | null | undefined;
  /** The most that one task may cost. */
  maxTaskAmount?: string | number | null | undefined;
  /** The least credit that one order can buy. */
  minRecharge?: string | number | null | undefined;
  /** How long an unpaid order stays pending. For a Stripe order it is from an hour to just under a day. */
  orderTtlSeconds?: number | null | undefined;
  /** The real currency of `creditPrice`, and of prices that name none, such as `USD`. */
  priceCurrency?: string | null | undefined;
  /** Why, for the admin log. */
  reason?: string | null | undefined;
  /** Resource types to add. None is ever removed. */
  resourceTypes?: Array<string> | null | undefined;
  /** The tenant's time zone, such as `Asia/Shanghai`. */
  timeZone?: string | null | undefined;
  /** Units to add. None is ever removed. */
  units?: Array<string> | null | undefined;
  /** The bonus that each new user gets, in the default currency. */
  welcomeCredit?: string | number | null | undefined;
};

export type CreateAccessKeyMutationVariables = Exact<{
  input: CreateAccessKeyInput;
}>;


export type CreateAccessKeyMutation = { createAccessKey: { secret: string | null, accessKey: { id: string } | null, refusal: { code: RefusalCode, message: string } | null } };

export type TimeZoneQueryVariables = Exact<{ [key: string]: never; }>;


export type TimeZoneQuery = { settings: { timeZone: string } };

export type AuditResultFragment = { ok: boolean, startedAt: string, finishedAt: string, checked: { sources: number, entries: number, tasks: number, codes: number, redemptions: number, orders: number }, counts: Array<{ kind: FindingKind, count: number }>, findings: { nodes: Array<{ kind: FindingKind, fault: boolean, message: string, expected: string, actual: string }> } };

export type ReconciliationQueryVariables = Exact<{
  account?: OwnerInput | null | undefined;
  from?: string | Date | null | undefined;
  to?: string | Date | null | undefined;
}>;


export type ReconciliationQuery = { reconciliation: { ok: boolean, startedAt: string, finishedAt: string, checked: { sources: number, entries: number, tasks: number, codes: number, redemptions: number, orders: number }, counts: Array<{ kind: FindingKind, count: number }>, findings: { nodes: Array<{ kind: FindingKind, fault: boolean, message: string, expected: string, actual: string }> } } };

export type LastReconciliationQueryVariables = Exact<{ [key: string]: never; }>;


export type LastReconciliationQuery = { lastReconciliation: { ok: boolean, startedAt: string, finishedAt: string, checked: { sources: number, entries: number, tasks: number, codes: number, redemptions: number, orders: number }, counts: Array<{ kind: FindingKind, count: number }>, findings: { nodes: Array<{ kind: FindingKind, fault: boolean, message: string, expected: string, actual: string }> } } | null };

export type LoggedDifferenceFragment = { taskId: string, logged: string | null, billed: string | null, currency: string | null, task: { status: TaskStatus, simulated: boolean } | null };

export type CompareLogQueryVariables = Exact<{
  input: CompareLogInput;
}>;


export type CompareLogQuery = { compareLog: { missing: Array<{ taskId: string, logged: string | null, billed: string | null, currency: string | null, task: { status: TaskStatus, simulated: boolean } | null }>, different: Array<{ taskId: string, logged: string | null, billed: string | null, currency: string | null, task: { status: TaskStatus, simulated: boolean } | null }> } };

export type CreateRedeemCodesMutationVariables = Exact<{
  input: CreateRedeemCodesInput;
  withCodes: boolean;
}>;


export type CreateRedeemCodesMutation = { createRedeemCodes: { replayed: boolean, codes?: Array<{ code: string }> | null, batch: { id: string } | null, refusal: { code: RefusalCode, message: string } | null } };

export type SetUpDemoMutationVariables = Exact<{
  settings: UpdateSettingsInput;
  members: Array<AddMemberInput> | AddMemberInput;
  credits: Array<CreditWalletInput> | CreditWalletInput;
}>;


export type SetUpDemoMutation = { updateSettings: { refusal: { message: string } | null }, addMembers: Array<{ refusal: { message: string } | null }>, creditWallets: Array<{ refusal: { message: string } | null }> };

export type SaveOrganizationMutationVariables = Exact<{
  input: SaveOrganizationInput;
}>;


export type SaveOrganizationMutation = { saveOrganization: { refusal: { message: string } | null } };

export type CreatePackageMutationVariables = Exact<{
  input: CreatePackageInput;
}>;


export type CreatePackageMutation = { createPackage: { refusal: { message: string } | null } };

export type ConfirmOrderMutationVariables = Exact<{
  input: ConfirmOrderInput;
}>;


export type ConfirmOrderMutation = { confirmOrder: { refusal: { message: string } | null } };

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
export const AuditResultFragmentDoc = new TypedDocumentString(`
    fragment AuditResult on Reconciliation {
  ok
  startedAt
  finishedAt
  checked {
    sources
    entries
    tasks
    codes
    redemptions
    orders
  }
  counts {
    kind
    count
  }
  findings(first: 100) {
    nodes {
      kind
      fault
      message
      expected
      actual
    }
  }
}
    `, {"fragmentName":"AuditResult"}) as unknown as TypedDocumentString<AuditResultFragment, unknown>;
export const LoggedDifferenceFragmentDoc = new TypedDocumentString(`
    fragment LoggedDifference on LogDifference {
  taskId
  logged
  billed
  currency
  task {
    status
    simulated
  }
}
    `, {"fragmentName":"LoggedDifference"}) as unknown as TypedDocumentString<LoggedDifferenceFragment, unknown>;
export const CreateAccessKeyDocument = new TypedDocumentString(`
    mutation CreateAccessKey($input: CreateAccessKeyInput!) {
  createAccessKey(input: $input) {
    accessKey {
      id
    }
    secret
    refusal {
      code
      message
    }
  }
}
    `) as unknown as TypedDocumentString<CreateAccessKeyMutation, CreateAccessKeyMutationVariables>;
export const TimeZoneDocument = new TypedDocumentString(`
    query TimeZone {
  settings {
    timeZone
  }
}
    `) as unknown as TypedDocumentString<TimeZoneQuery, TimeZoneQueryVariables>;
export const ReconciliationDocument = new TypedDocumentString(`
    query Reconciliation($account: OwnerInput, $from: DateTime, $to: DateTime) {
  reconciliation(account: $account, from: $from, to: $to) {
    ...AuditResult
  }
}
    fragment AuditResult on Reconciliation {
  ok
  startedAt
  finishedAt
  checked {
    sources
    entries
    tasks
    codes
    redemptions
    orders
  }
  counts {
    kind
    count
  }
  findings(first: 100) {
    nodes {
      kind
      fault
      message
      expected
      actual
    }
  }
}`) as unknown as TypedDocumentString<ReconciliationQuery, ReconciliationQueryVariables>;
export const LastReconciliationDocument = new TypedDocumentString(`
    query LastReconciliation {
  lastReconciliation {
    ...AuditResult
  }
}
    fragment AuditResult on Reconciliation {
  ok
  startedAt
  finishedAt
  checked {
    sources
    entries
    tasks
    codes
    redemptions
    orders
  }
  counts {
    kind
    count
  }
  findings(first: 100) {
    nodes {
      kind
      fault
      message
      expected
      actual
    }
  }
}`) as unknown as TypedDocumentString<LastReconciliationQuery, LastReconciliationQueryVariables>;
export const CompareLogDocument = new TypedDocumentString(`
    query CompareLog($input: CompareLogInput!) {
  compareLog(input: $input) {
    missing {
      ...LoggedDifference
    }
    different {
      ...LoggedDifference
    }
  }
}
    fragment LoggedDifference on LogDifference {
  taskId
  logged
  billed
  currency
  task {
    status
    simulated
  }
}`) as unknown as TypedDocumentString<CompareLogQuery, CompareLogQueryVariables>;
export const CreateRedeemCodesDocument = new TypedDocumentString(`
    mutation CreateRedeemCodes($input: CreateRedeemCodesInput!, $withCodes: Boolean!) {
  createRedeemCodes(input: $input) {
    codes @include(if: $withCodes) {
      code
    }
    batch {
      id
    }
    replayed
    refusal {
      code
      message
    }
  }
}
    `) as unknown as TypedDocumentString<CreateRedeemCodesMutation, CreateRedeemCodesMutationVariables>;
export const SetUpDemoDocument = new TypedDocumentString(`
    mutation SetUpDemo($settings: UpdateSettingsInput!, $members: [AddMemberInput!]!, $credits: [CreditWalletInput!]!) {
  updateSettings(input: $settings) {
    refusal {
      message
    }
  }
  addMembers(inputs: $members) {
    refusal {
      message
    }
  }
  creditWallets(inputs: $credits) {
    refusal {
      message
    }
  }
}
    `) as unknown as TypedDocumentString<SetUpDemoMutation, SetUpDemoMutationVariables>;
export const SaveOrganizationDocument = new TypedDocumentString(`
    mutation SaveOrganization($input: SaveOrganizationInput!) {
  saveOrganization(input: $input) {
    refusal {
      message
    }
  }
}
    `) as unknown as TypedDocumentString<SaveOrganizationMutation, SaveOrganizationMutationVariables>;
export const CreatePackageDocument = new TypedDocumentString(`
    mutation CreatePackage($input: CreatePackageInput!) {
  createPackage(input: $input) {
    refusal {
      message
    }
  }
}
    `) as unknown as TypedDocumentString<CreatePackageMutation, CreatePackageMutationVariables>;
export const ConfirmOrderDocument = new TypedDocumentString(`
    mutation ConfirmOrder($input: ConfirmOrderInput!) {
  confirmOrder(input: $input) {
    refusal {
      message
    }
  }
}
    `) as unknown as TypedDocumentString<ConfirmOrderMutation, ConfirmOrderMutationVariables>;