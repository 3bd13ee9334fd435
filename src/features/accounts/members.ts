import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import { Refusal } from '../../core/refusal.js';
import type { AccountRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import { existingAccount, openUser } from '../../ledger/accounts.js';
import type { Guess } from '../../ledger/guess.js';
import { accountById, membershipsOfUser } from '../../ledger/lookups.js';
import * as input from '../inputs.js';
import { accountTarget, useCase } from '../use-case.js';
import { putMembership, refuseIfFull } from './memberships.js';

const member = z.object({
  organizationId: input.organizationId,
  userId: input.userId,
  reason: input.text.nullish(),
});

function guessMember(guess: Guess, userId: AccountId, organizationId: AccountId): void {
  guess.holder(userId);
  guess.account(organizationId);
  guess.add(membershipsOfUser, userId);
}

export const addMember = useCase(
  member.extend({
    role: z.enum(['MEMBER', 'MANAGER']).nullish(),
    canSpend: input.flag.nullish(),
    expiresAt: input.time.nullish(),
  }),
  ({ organizationId, userId, role, canSpend, expiresAt }) => ({
    logAs: { action: 'addMember', target: accountTarget(organizationId) },
    guess: (guess) => guessMember(guess, userId, organizationId),
    decide(books): AccountRow {
      const organization = existingAccount(books, organizationId, 'organizationId');
      openUser(books, userId);
      refuseIfFull(books, userId, organizationId);
      const terms = { canSpend: canSpend ?? true, spendsUntil: null, expiresAt: expiresAt ?? null };
      putMembership(books, userId, organizationId, { ...terms, role: role ?? 'MEMBER' });
      return organization;
    },
  }),
);

export const removeMember = useCase(member, ({ organizationId, userId }) => ({
  logAs: { action: 'removeMember', target: accountTarget(organizationId) },
  guess: (guess) => guessMember(guess, userId, organizationId),
  decide(books): AccountRow {
    const organization = existingAccount(books, organizationId, 'organizationId');
    const membership =
      books.findOne(accountById, userId) &&
      books.find(membershipsOfUser, userId).find((row) => row.organizationId === organizationId);
    if (!membership)
      throw new Refusal('NOT_A_MEMBER', 'The user is not a member of this organization.', 'userId');
    books.remove(tables.memberships, membership);
    return organization;
  },
}));
