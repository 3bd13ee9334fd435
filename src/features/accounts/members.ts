import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import { LIMITS } from '../../core/limits.js';
import { invalid, Refusal } from '../../core/refusal.js';
import type { AccountRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import { currentMemberships, existingAccount, openUser } from '../../ledger/accounts.js';
import type { Guess } from '../../ledger/guess.js';
import { accountById, membershipsOfUser } from '../../ledger/lookups.js';
import * as input from '../inputs.js';
import { accountTarget, useCase } from '../use-case.js';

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
      const current = currentMemberships(books, userId);
      // A running membership keeps its place among the user's, which decides who pays by default.
      const running = current.find((membership) => membership.organizationId === organizationId);
      if (!running && current.length >= LIMITS.membershipsPerUser) {
        throw invalid('userId', `already has ${LIMITS.membershipsPerUser} memberships, which is the limit`);
      }
      books.put(tables.memberships, {
        tenantId: books.tenantId,
        userId,
        organizationId,
        id: running?.id ?? books.newId(),
        role: role ?? 'MEMBER',
        canSpend: canSpend ?? true,
        expiresAt: expiresAt ?? null,
        createdAt: running?.createdAt ?? books.now,
      });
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
