import { type AccountId, ownerTypeOf } from '../core/account-id.js';
import { LIMITS } from '../core/limits.js';
import { notFound, Refusal } from '../core/refusal.js';
import { hasPassed } from '../core/time.js';
import type { AccountRow, MembershipRow } from '../db/rows.js';
import * as tables from '../db/tables.js';
import type { Books } from './books.js';
import { accountById, membershipsOfUser } from './lookups.js';
import { post } from './postings.js';
import { openWallet } from './sources.js';

export const blankAccount = (tenantId: number, id: AccountId, at: Date): AccountRow => ({
  tenantId,
  id,
  type: ownerTypeOf(id),
  name: null,
  parentId: null,
  fundingOrder: [],
  groups: [],
  disabled: false,
  funded: false,
  signedUpAt: at,
  createdAt: at,
});

export const newAccount = (books: Books, id: AccountId): AccountRow =>
  books.put(tables.accounts, blankAccount(books.tenantId, id, books.now));

/** The user's account. A new one gets the welcome credit; a refusal later in the command undoes both. */
export function openUser(books: Books, id: AccountId): AccountRow {
  const existing = books.findOne(accountById, id);
  if (existing) return existing;
  newAccount(books, id);
  const { welcomeCredit, currencies } = books.settings;
  if (welcomeCredit > 0n) {
    const wallet = openWallet(books, id, currencies[0]);
    post(books, wallet.id, { type: 'GRANT', bonus: welcomeCredit, paid: 0n, reference: 'welcome' });
  }
  return books.get(accountById, id);
}

export function existingAccount(books: Books, id: AccountId, field: string): AccountRow {
  const account = books.findOne(accountById, id);
  if (!account) throw notFound(field, ownerTypeOf(id).toLowerCase());
  return account;
}

/** Users open on first use. An organization must have been saved, so that a typo can't swallow money. */
export const openOwner = (books: Books, id: AccountId): AccountRow =>
  ownerTypeOf(id) === 'USER' ? openUser(books, id) : existingAccount(books, id, 'owner.id');

/** An organization and then its ancestors, nearest first. */
export function lineageOf(books: Books, id: AccountId): AccountRow[] {
  const lineage: AccountRow[] = [];
  for (let next: AccountId | null = id; next !== null; ) {
    if (lineage.length === LIMITS.organizationDepth) throw new Error('Organizations are nested too deep.');
    const organization: AccountRow = books.get(accountById, next);
    lineage.push(organization);
    next = organization.parentId;
  }
  return lineage;
}

/** Lets each restart fetch the next ancestor of all these organizations, not of just one. */
export function expectLineages(books: Books, ids: readonly AccountId[]): void {
  for (const id of ids) {
    let next: AccountId | null = id;
    for (
      let depth = 0;
      next && depth < LIMITS.organizationDepth && books.expect(accountById, next);
      depth++
    ) {
      next = books.get(accountById, next).parentId;
    }
  }
}

/** Earliest first. */
export const currentMemberships = (books: Books, userId: AccountId): MembershipRow[] =>
  books
    .find(membershipsOfUser, userId)
    .filter((membership) => !hasPassed(membership.expiresAt, books.now))
    .sort((a, b) => (a.id < b.id ? -1 : 1));

export function refuseIfDisabled(user: AccountRow): void {
  if (user.disabled) throw new Refusal('ACCOUNT_DISABLED', 'The user is disabled.', 'userId');
}
