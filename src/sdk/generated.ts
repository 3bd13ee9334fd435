/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { TypedDocumentNode as DocumentNode } from '@graphql-typed-document-node/core';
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

export type CreateAccessKeyMutationVariables = Exact<{
  input: CreateAccessKeyInput;
}>;


export type CreateAccessKeyMutation = { createAccessKey: { secret: string | null, accessKey: { id: string } | null, refusal: { code: RefusalCode, message: string } | null } };

export type CreateRedeemCodesMutationVariables = Exact<{
  input: CreateRedeemCodesInput;
  withCodes: boolean;
}>;


export type CreateRedeemCodesMutation = { createRedeemCodes: { replayed: boolean, codes?: Array<{ code: string }> | null, batch: { id: string } | null, refusal: { code: RefusalCode, message: string } | null } };


export const CreateAccessKeyDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"CreateAccessKey"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"input"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"CreateAccessKeyInput"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"createAccessKey"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"input"},"value":{"kind":"Variable","name":{"kind":"Name","value":"input"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"accessKey"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}}]}},{"kind":"Field","name":{"kind":"Name","value":"secret"}},{"kind":"Field","name":{"kind":"Name","value":"refusal"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}},{"kind":"Field","name":{"kind":"Name","value":"message"}}]}}]}}]}}]} as unknown as DocumentNode<CreateAccessKeyMutation, CreateAccessKeyMutationVariables>;
export const CreateRedeemCodesDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"CreateRedeemCodes"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"input"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"CreateRedeemCodesInput"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"withCodes"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Boolean"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"createRedeemCodes"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"input"},"value":{"kind":"Variable","name":{"kind":"Name","value":"input"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"codes"},"directives":[{"kind":"Directive","name":{"kind":"Name","value":"include"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"if"},"value":{"kind":"Variable","name":{"kind":"Name","value":"withCodes"}}}]}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}}]}},{"kind":"Field","name":{"kind":"Name","value":"batch"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}}]}},{"kind":"Field","name":{"kind":"Name","value":"replayed"}},{"kind":"Field","name":{"kind":"Name","value":"refusal"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}},{"kind":"Field","name":{"kind":"Name","value":"message"}}]}}]}}]}}]} as unknown as DocumentNode<CreateRedeemCodesMutation, CreateRedeemCodesMutationVariables>;