import type { AccountId } from '../../core/account-id.js';
import { LIMITS } from '../../core/limits.js';
import { type MembershipTerms, withTime } from '../../core/membership.js';
import { invalid } from '../../core/refusal.js';
import type { MembershipRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import { currentMemberships } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { accountById, membershipsOfUser } from '../../ledger/lookups.js';

export const runningMembership = (
  books: Books,
  userId: AccountId,
  organizationId: AccountId,
): MembershipRow | undefined =>
  currentMemberships(books, userId).find((membership) => membership.organizationId === organizationId);

export function refuseIfFull(books: Books, userId: AccountId, organizationId: AccountId): void {
  if (runningMembership(books, userId, organizationId)) return;
  if (currentMemberships(books, userId).length < LIMITS.membershipsPerUser) return;
  throw invalid('userId', `already has ${LIMITS.membershipsPerUser} memberships, which is the limit`);
}

export function putMembership(
  books: Books,
  userId: AccountId,
  organizationId: AccountId,
  terms: MembershipTerms & Pick<MembershipRow, 'role'>,
): void {
  // A running membership keeps its place among the user's, which decides who pays by default.
  const running = runningMembership(books, userId, organizationId);
  const place = { id: running?.id ?? books.newId(), createdAt: running?.createdAt ?? books.now };
  books.put(tables.memberships, { tenantId: books.tenantId, userId, organizationId, ...place, ...terms });
}

/** The membership that a code or an order gives, if any. */
export interface MembershipGrant {
  userId: AccountId;
  membershipOrganizationId: AccountId | null;
  membersCanSpend: boolean;
}

function moveEnd(
  books: Books,
  grant: MembershipGrant,
  organizationId: AccountId,
  seconds: number,
): Date | null {
  books.get(accountById, organizationId);
  const running = runningMembership(books, grant.userId, organizationId);
  const terms = withTime(running, seconds, grant.membersCanSpend, books.now);
  putMembership(books, grant.userId, organizationId, { ...terms, role: running?.role ?? 'MEMBER' });
  return terms.expiresAt ?? (grant.membersCanSpend ? terms.spendsUntil : null);
}

/** Starts or extends the membership. Returns where the added time ends, or null if it adds nothing. */
export function addMembershipTime(books: Books, grant: MembershipGrant, seconds: number): Date | null {
  return grant.membershipOrganizationId && moveEnd(books, grant, grant.membershipOrganizationId, seconds);
}

/** Takes back only what is still ahead of the time that ends at `membershipEndsAt`. Returns the seconds taken. */
export function takeMembershipTime(
  books: Books,
  grant: MembershipGrant & { membershipEndsAt: Date | null },
  seconds: number,
): number {
  const { userId, membershipOrganizationId: organizationId, membershipEndsAt } = grant;
  if (!organizationId || !membershipEndsAt || !runningMembership(books, userId, organizationId)) return 0;
  const taken = Math.min(seconds, Math.ceil((membershipEndsAt.getTime() - books.now.getTime()) / 1000));
  if (taken <= 0) return 0;
  moveEnd(books, grant, organizationId, -taken);
  return taken;
}

/** Whether a membership is on record, running or not. An admin's removal deletes it. */
export const wasNotRemoved = (books: Books, { userId, membershipOrganizationId }: MembershipGrant): boolean =>
  books
    .find(membershipsOfUser, userId)
    .some(({ organizationId }) => organizationId === membershipOrganizationId);
