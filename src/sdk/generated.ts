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

/** Why a request was refused. */
export type RefusalCode =
  /** The user is disabled. */
  | 'ACCOUNT_DISABLED'
  /** The key is taken. */
  | 'ALREADY_EXISTS'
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
  /** Only a settled task can be refunded. */
  | 'NOT_SETTLED'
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


export const CreateAccessKeyDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"CreateAccessKey"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"input"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"CreateAccessKeyInput"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"createAccessKey"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"input"},"value":{"kind":"Variable","name":{"kind":"Name","value":"input"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"accessKey"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}}]}},{"kind":"Field","name":{"kind":"Name","value":"secret"}},{"kind":"Field","name":{"kind":"Name","value":"refusal"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}},{"kind":"Field","name":{"kind":"Name","value":"message"}}]}}]}}]}}]} as unknown as DocumentNode<CreateAccessKeyMutation, CreateAccessKeyMutationVariables>;