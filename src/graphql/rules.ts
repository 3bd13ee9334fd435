// Who may resolve a field. Every field has a rule: its own, or else its type's.

import { type AccountId, publicId, userAccount } from '../core/account-id.js';
import type { SourceRow } from '../db/rows.js';
import { type Caller, isFirstTenantAdmin } from '../features/access/caller.js';
import type { Context } from './context.js';
import { forbidden } from './errors.js';

export interface Rule<Parent = unknown> {
  /** Absent where reaching the field is proof enough. */
  permits?(context: Context, parent: Parent): boolean;
  /** The error for anyone else. Without one they read null. */
  denial?: string;
}

/** For a root field, any valid credential. Elsewhere, whoever the path here has let through. */
export const anyCaller: Rule = {};

const roles = (denial: string, ...allowed: Caller['role'][]): Rule => ({
  permits: ({ caller }) => allowed.includes(caller.role),
  denial,
});

export const gateways = roles('This needs a GATEWAY or ADMIN key.', 'GATEWAY', 'ADMIN');
export const customers = roles(
  'This needs a user token, or a GATEWAY or ADMIN key.',
  'USER',
  'GATEWAY',
  'ADMIN',
);
export const admins = roles('This needs an ADMIN key.', 'ADMIN');
export const auditors = roles('This needs an ADMIN or AUDITOR key.', 'ADMIN', 'AUDITOR');

export const firstTenantAdmins: Rule = {
  permits: ({ caller }) => isFirstTenantAdmin(caller),
  denial: 'This needs an ADMIN key of the first tenant.',
};

const isKey = (context: Context): boolean => context.caller.role !== 'USER';

/** Operators' own information, which a user token reads as null. */
export const hiddenFromUsers: Rule = { permits: isKey };

/** Whether the caller may read an account's balances. */
export const mayRead = (context: Context, account: AccountId): boolean =>
  isKey(context) || (context.standing?.readable.has(account) ?? false);

/** Whether the caller may read everyone's spending on an account. */
export const oversees = (context: Context, account: AccountId | null): boolean =>
  isKey(context) || (account !== null && (context.standing?.overseen.has(account) ?? false));

export const NOT_YOURS = 'A user token reads only its own account and its organizations.';

export const readersOf = <Parent>(accountOf: (parent: Parent) => AccountId): Rule<Parent> => ({
  permits: (context, parent) => mayRead(context, accountOf(parent)),
  denial: NOT_YOURS,
});

/** For sums of everyone's spending on an account. */
export const overseers: Rule<{ id: AccountId }> = {
  permits: (context, { id }) => oversees(context, id),
  denial: 'Among users, only the owner or a manager may read this.',
};

/** Who bought or redeemed a pack is for that user and the owner's managers to know. Others read null. */
export const buyerOrOverseer: Rule<SourceRow> = {
  permits: (context, { accountId, issuedToId }) =>
    oversees(context, accountId) || oversees(context, issuedToId),
};

/** The user to whose own spending a list of an account's history is limited, or null for no limit. */
export const limitedTo = (context: Context, account: AccountId): AccountId | null =>
  oversees(context, account) ? null : context.caller.userId;

/** The user that a call is about. A user token may name only itself, and needn't name anyone. */
export function ownUserId({ caller }: Context, named: string | null | undefined): string | null | undefined {
  if (!caller.userId) return named;
  if (named != null && userAccount(named) !== caller.userId) throw forbidden(NOT_YOURS);
  return publicId(caller.userId);
}

/** Options for the root fields that exist only on the admin endpoint. */
export const adminWrite = { allow: admins, subGraphs: ['admin' as const] };
export const adminRead = { allow: auditors, subGraphs: ['admin' as const] };
