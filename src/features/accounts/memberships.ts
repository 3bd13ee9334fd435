import type { AccountId } from '../../core/account-id.js';
import { LIMITS } from '../../core/limits.js';
import { type MembershipTerms, withTime } from '../../core/membership.js';
import { invalid } from '../../core/refusal.js';
import type { MembershipRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import { currentMemberships } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { accountById } from '../../ledger/lookups.js';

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

/** Starts or extends the membership. Negative seconds shorten it. */
export function addMembershipTime(books: Books, grant: MembershipGrant, seconds: number): void {
  const { userId, membershipOrganizationId: organizationId } = grant;
  if (organizationId === null || seconds === 0) return;
  books.get(accountById, organizationId);
  const running = runningMembership(books, userId, organizationId);
  if (!running && seconds < 0) return;
  const terms = withTime(running, seconds, grant.membersCanSpend, books.now);
  putMembership(books, userId, organizationId, { ...terms, role: running?.role ?? 'MEMBER' });
}
