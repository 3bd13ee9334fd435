// What redeeming and ordering share: who gets a package, whether they may, and handing it over.
import type { AccountId } from '../../core/account-id.js';
import { spendsAt } from '../../core/membership.js';
import { Refusal } from '../../core/refusal.js';
import { statusOf } from '../../core/source.js';
import { addDays, SECONDS_A_DAY } from '../../core/time.js';
import type { PackageRow, SourceRow } from '../../db/rows.js';
import { currentMemberships } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { accountById, liveSourcesOfAccount } from '../../ledger/lookups.js';
import type { Details } from '../../ledger/postings.js';
import { addMembershipTime, refuseIfFull, runningMembership } from '../accounts/memberships.js';
import { issueEntitlement } from '../entitlements/issue.js';
import { holdsNothing, type PackTerms } from './terms.js';

/** All that one user gets for a code or an order. */
export interface Offer extends PackTerms {
  userId: AccountId;
  ownerId: AccountId;
  name: string;
  packageKey: string | null;
  validityDays: number | null;
  membershipOrganizationId: AccountId | null;
  membershipDays: number | null;
  membersCanSpend: boolean;
}

export const NO_MEMBERSHIP = {
  membershipOrganizationId: null,
  membershipDays: null,
  membersCanSpend: false,
} as const;

export const notAMember = (): Refusal =>
  new Refusal(
    'NOT_A_MEMBER',
    'The user must be a member of the organization that gets it.',
    'organizationId',
  );

export const notStackable = (what: string): Refusal =>
  new Refusal(
    'ALREADY_EXISTS',
    `The package doesn't stack, and its owner has ${what} for it already.`,
    'packageKey',
  );

/** `named` is the organization that the caller wants an organization's package for. */
export function offerOf(
  books: Books,
  template: PackageRow,
  userId: AccountId,
  named: AccountId | null,
): Offer {
  const { key, name, unit, resourceType, models, priority, paidAmount, bonusAmount, validityDays } = template;
  const { organizationId, membershipValidityDays, membersCanSpend } = template;
  const joins = organizationId !== null && membershipValidityDays !== null;
  const offer: Offer = {
    ...{ userId, name, unit, resourceType, models, priority, paidAmount, bonusAmount, validityDays },
    packageKey: key,
    ownerId:
      template.ownerScope === 'USER' ? userId : owningOrganization(books, template, userId, named, joins),
    ...(joins
      ? { membershipOrganizationId: organizationId, membershipDays: membershipValidityDays, membersCanSpend }
      : NO_MEMBERSHIP),
  };
  if (joins) refuseIfFull(books, userId, organizationId);
  if (joins && holdsNothing(offer) && addsNoTime(books, offer, organizationId)) {
    throw new Refusal(
      'ALREADY_EXISTS',
      `The user's membership never ends, so this would add nothing.`,
      'packageKey',
    );
  }
  if (!template.stackable && hasLiveOne(books, offer)) throw notStackable('a live entitlement or membership');
  return offer;
}

function owningOrganization(
  books: Books,
  template: PackageRow,
  userId: AccountId,
  named: AccountId | null,
  joins: boolean,
): AccountId {
  const memberships = currentMemberships(books, userId);
  const earliest = memberships.find((membership) => spendsAt(membership, books.now)) ?? memberships[0];
  const owner = template.organizationId ?? named ?? earliest?.organizationId;
  if (!owner || (named && named !== owner) || !(joins || runningMembership(books, userId, owner)))
    throw notAMember();
  return owner;
}

function addsNoTime(books: Books, { userId, membersCanSpend }: Offer, organizationId: AccountId): boolean {
  const running = runningMembership(books, userId, organizationId);
  return (
    running?.expiresAt === null && (!membersCanSpend || (running.canSpend && running.spendsUntil === null))
  );
}

function hasLiveOne(books: Books, offer: Offer): boolean {
  if (offer.membershipOrganizationId && holdsNothing(offer)) {
    return runningMembership(books, offer.userId, offer.membershipOrganizationId) !== undefined;
  }
  books.expect(liveSourcesOfAccount, offer.ownerId);
  books.get(accountById, offer.ownerId);
  return books
    .find(liveSourcesOfAccount, offer.ownerId)
    .some(
      (source) =>
        source.packageKey === offer.packageKey && ['ACTIVE', 'PENDING'].includes(statusOf(source, books.now)),
    );
}

export interface HandedOver {
  sourceId: bigint | null;
  membershipEndsAt: Date | null;
}

type Origin = Pick<SourceRow, 'origin' | 'originId'>;

/** Gives the membership and the entitlement, each on its own clock from now. */
export function handOver(books: Books, offer: Offer, origin: Origin, details: Partial<Details>): HandedOver {
  const membershipEndsAt = addMembershipTime(books, offer, (offer.membershipDays ?? 0) * SECONDS_A_DAY);
  if (holdsNothing(offer)) return { sourceId: null, membershipEndsAt };
  const { unit, resourceType, models, priority, paidAmount, bonusAmount, packageKey, validityDays } = offer;
  const terms = {
    ...{ unit, resourceType, models, priority, paidAmount, bonusAmount, packageKey, ...origin },
    accountId: offer.ownerId,
    startsAt: books.now,
    expiresAt: validityDays === null ? null : addDays(books.now, validityDays),
    originName: offer.name,
    issuedToId: offer.userId,
  };
  return { sourceId: issueEntitlement(books, terms, details).sourceId, membershipEndsAt };
}
