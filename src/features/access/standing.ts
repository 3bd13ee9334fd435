import type { AccountId } from '../../core/account-id.js';
import { spendsAt } from '../../core/membership.js';
import { currentMemberships, expectLineages, lineageOf } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import type { Command } from '../../ledger/command.js';
import { membershipsOfUser } from '../../ledger/lookups.js';

/** How far one user may look, as of one moment. */
export interface Standing {
  userId: AccountId;
  /** Accounts whose balances the user may read: their own, their organizations, and those that pay for them. */
  readable: Set<AccountId>;
  /** Accounts whose whole history the user may read: their own, and those that they manage. */
  overseen: Set<AccountId>;
}

export function standingOf(books: Books, userId: AccountId): Standing {
  const standing: Standing = { userId, readable: new Set([userId]), overseen: new Set([userId]) };
  const memberships = currentMemberships(books, userId).map((membership) => ({
    ...membership,
    canSpend: spendsAt(membership, books.now),
  }));
  expectLineages(
    books,
    memberships.filter(({ canSpend }) => canSpend).map(({ organizationId }) => organizationId),
  );
  for (const { organizationId, role, canSpend } of memberships) {
    standing.readable.add(organizationId);
    if (role === 'MANAGER') standing.overseen.add(organizationId);
    if (canSpend) for (const { id } of lineageOf(books, organizationId)) standing.readable.add(id);
  }
  return standing;
}

export const readStanding = (userId: AccountId): Command<Standing> => ({
  guess(guess) {
    guess.add(membershipsOfUser, userId);
    for (const id of guess.companionsOf(userId)) guess.account(id);
  },
  decide: (books) => standingOf(books, userId),
});
