/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { TypedDocumentNode as DocumentNode } from '@graphql-typed-document-node/core';
/** A gateway's log, and the period that it covers, in which `extra` is looked for. */
export type CompareLogInput = {
  /** The first moment of the period. By default there is no earlier limit. */
  from?: string | null | undefined;
  /** Compares with what is left after refunds. By default, with what was settled. */
  netOfRefunds?: boolean | null | undefined;
  /** At most 10000, each once. */
  tasks: Array<LoggedTaskInput>;
  /** The period ends just before this moment. By default it runs up to now. */
  to?: string | null | undefined;
  /** Amounts that differ by no more than this agree. By default 0. */
  tolerance?: string | number | null | undefined;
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
  expiresAt: string;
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
  startsAt?: string | null | undefined;
  /** The currency or unit of `amount`. */
  unit?: string | null | undefined;
  /** For how many days `amount` lasts after it is redeemed. */
  validityDays?: number | null | undefined;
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

/** One task in a gateway's own log. */
export type LoggedTaskInput = {
  /** What the gateway believes that it cost. */
  amount: string | number;
  /** If given, the task must be in this currency. */
  currency?: string | null | undefined;
  /** The task's id, or a charge's idempotency key. */
  taskId: string | number;
};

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

export type CreateAccessKeyMutationVariables = Exact<{
  input: CreateAccessKeyInput;
}>;


export type CreateAccessKeyMutation = { createAccessKey: { secret: string | null, accessKey: { id: string } | null, refusal: { code: RefusalCode, message: string } | null } };

export type TimeZoneQueryVariables = Exact<{ [key: string]: never; }>;


export type TimeZoneQuery = { settings: { timeZone: string } };

export type AuditResultFragment = { ok: boolean, startedAt: string, finishedAt: string, checked: { sources: number, entries: number, tasks: number, codes: number, redemptions: number, orders: number }, counts: Array<{ kind: FindingKind, count: number }>, findings: { nodes: Array<{ kind: FindingKind, fault: boolean, message: string, expected: string, actual: string }> } };

export type ReconciliationQueryVariables = Exact<{
  account?: OwnerInput | null | undefined;
  from?: string | null | undefined;
  to?: string | null | undefined;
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

export const AuditResultFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"AuditResult"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Reconciliation"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"ok"}},{"kind":"Field","name":{"kind":"Name","value":"startedAt"}},{"kind":"Field","name":{"kind":"Name","value":"finishedAt"}},{"kind":"Field","name":{"kind":"Name","value":"checked"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"sources"}},{"kind":"Field","name":{"kind":"Name","value":"entries"}},{"kind":"Field","name":{"kind":"Name","value":"tasks"}},{"kind":"Field","name":{"kind":"Name","value":"codes"}},{"kind":"Field","name":{"kind":"Name","value":"redemptions"}},{"kind":"Field","name":{"kind":"Name","value":"orders"}}]}},{"kind":"Field","name":{"kind":"Name","value":"counts"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"kind"}},{"kind":"Field","name":{"kind":"Name","value":"count"}}]}},{"kind":"Field","name":{"kind":"Name","value":"findings"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"IntValue","value":"100"}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"kind"}},{"kind":"Field","name":{"kind":"Name","value":"fault"}},{"kind":"Field","name":{"kind":"Name","value":"message"}},{"kind":"Field","name":{"kind":"Name","value":"expected"}},{"kind":"Field","name":{"kind":"Name","value":"actual"}}]}}]}}]}}]} as unknown as DocumentNode<AuditResultFragment, unknown>;
export const LoggedDifferenceFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"LoggedDifference"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"LogDifference"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"taskId"}},{"kind":"Field","name":{"kind":"Name","value":"logged"}},{"kind":"Field","name":{"kind":"Name","value":"billed"}},{"kind":"Field","name":{"kind":"Name","value":"currency"}},{"kind":"Field","name":{"kind":"Name","value":"task"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"simulated"}}]}}]}}]} as unknown as DocumentNode<LoggedDifferenceFragment, unknown>;
export const CreateAccessKeyDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"CreateAccessKey"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"input"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"CreateAccessKeyInput"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"createAccessKey"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"input"},"value":{"kind":"Variable","name":{"kind":"Name","value":"input"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"accessKey"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}}]}},{"kind":"Field","name":{"kind":"Name","value":"secret"}},{"kind":"Field","name":{"kind":"Name","value":"refusal"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}},{"kind":"Field","name":{"kind":"Name","value":"message"}}]}}]}}]}}]} as unknown as DocumentNode<CreateAccessKeyMutation, CreateAccessKeyMutationVariables>;
export const TimeZoneDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"TimeZone"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"settings"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"timeZone"}}]}}]}}]} as unknown as DocumentNode<TimeZoneQuery, TimeZoneQueryVariables>;
export const ReconciliationDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"Reconciliation"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"account"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"OwnerInput"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"from"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"DateTime"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"to"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"DateTime"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"reconciliation"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"account"},"value":{"kind":"Variable","name":{"kind":"Name","value":"account"}}},{"kind":"Argument","name":{"kind":"Name","value":"from"},"value":{"kind":"Variable","name":{"kind":"Name","value":"from"}}},{"kind":"Argument","name":{"kind":"Name","value":"to"},"value":{"kind":"Variable","name":{"kind":"Name","value":"to"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"AuditResult"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"AuditResult"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Reconciliation"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"ok"}},{"kind":"Field","name":{"kind":"Name","value":"startedAt"}},{"kind":"Field","name":{"kind":"Name","value":"finishedAt"}},{"kind":"Field","name":{"kind":"Name","value":"checked"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"sources"}},{"kind":"Field","name":{"kind":"Name","value":"entries"}},{"kind":"Field","name":{"kind":"Name","value":"tasks"}},{"kind":"Field","name":{"kind":"Name","value":"codes"}},{"kind":"Field","name":{"kind":"Name","value":"redemptions"}},{"kind":"Field","name":{"kind":"Name","value":"orders"}}]}},{"kind":"Field","name":{"kind":"Name","value":"counts"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"kind"}},{"kind":"Field","name":{"kind":"Name","value":"count"}}]}},{"kind":"Field","name":{"kind":"Name","value":"findings"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"IntValue","value":"100"}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"kind"}},{"kind":"Field","name":{"kind":"Name","value":"fault"}},{"kind":"Field","name":{"kind":"Name","value":"message"}},{"kind":"Field","name":{"kind":"Name","value":"expected"}},{"kind":"Field","name":{"kind":"Name","value":"actual"}}]}}]}}]}}]} as unknown as DocumentNode<ReconciliationQuery, ReconciliationQueryVariables>;
export const LastReconciliationDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"LastReconciliation"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"lastReconciliation"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"AuditResult"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"AuditResult"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Reconciliation"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"ok"}},{"kind":"Field","name":{"kind":"Name","value":"startedAt"}},{"kind":"Field","name":{"kind":"Name","value":"finishedAt"}},{"kind":"Field","name":{"kind":"Name","value":"checked"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"sources"}},{"kind":"Field","name":{"kind":"Name","value":"entries"}},{"kind":"Field","name":{"kind":"Name","value":"tasks"}},{"kind":"Field","name":{"kind":"Name","value":"codes"}},{"kind":"Field","name":{"kind":"Name","value":"redemptions"}},{"kind":"Field","name":{"kind":"Name","value":"orders"}}]}},{"kind":"Field","name":{"kind":"Name","value":"counts"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"kind"}},{"kind":"Field","name":{"kind":"Name","value":"count"}}]}},{"kind":"Field","name":{"kind":"Name","value":"findings"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"IntValue","value":"100"}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"kind"}},{"kind":"Field","name":{"kind":"Name","value":"fault"}},{"kind":"Field","name":{"kind":"Name","value":"message"}},{"kind":"Field","name":{"kind":"Name","value":"expected"}},{"kind":"Field","name":{"kind":"Name","value":"actual"}}]}}]}}]}}]} as unknown as DocumentNode<LastReconciliationQuery, LastReconciliationQueryVariables>;
export const CompareLogDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"CompareLog"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"input"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"CompareLogInput"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"compareLog"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"input"},"value":{"kind":"Variable","name":{"kind":"Name","value":"input"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"missing"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"LoggedDifference"}}]}},{"kind":"Field","name":{"kind":"Name","value":"different"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"LoggedDifference"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"LoggedDifference"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"LogDifference"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"taskId"}},{"kind":"Field","name":{"kind":"Name","value":"logged"}},{"kind":"Field","name":{"kind":"Name","value":"billed"}},{"kind":"Field","name":{"kind":"Name","value":"currency"}},{"kind":"Field","name":{"kind":"Name","value":"task"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"simulated"}}]}}]}}]} as unknown as DocumentNode<CompareLogQuery, CompareLogQueryVariables>;
export const CreateRedeemCodesDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"CreateRedeemCodes"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"input"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"CreateRedeemCodesInput"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"withCodes"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Boolean"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"createRedeemCodes"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"input"},"value":{"kind":"Variable","name":{"kind":"Name","value":"input"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"codes"},"directives":[{"kind":"Directive","name":{"kind":"Name","value":"include"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"if"},"value":{"kind":"Variable","name":{"kind":"Name","value":"withCodes"}}}]}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}}]}},{"kind":"Field","name":{"kind":"Name","value":"batch"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}}]}},{"kind":"Field","name":{"kind":"Name","value":"replayed"}},{"kind":"Field","name":{"kind":"Name","value":"refusal"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}},{"kind":"Field","name":{"kind":"Name","value":"message"}}]}}]}}]}}]} as unknown as DocumentNode<CreateRedeemCodesMutation, CreateRedeemCodesMutationVariables>;