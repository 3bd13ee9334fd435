// The two things that can be watched.
import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import type { Quota } from '../../core/quota.js';
import { Refusal } from '../../core/refusal.js';
import { isUsable, type Source, totalOf } from '../../core/source.js';
import type { AccountRow } from '../../db/rows.js';
import { currentMemberships, existingAccount } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { accountById } from '../../ledger/lookups.js';
import { holderOf } from '../../ledger/payers.js';
import { readStanding, standingOf } from '../access/standing.js';
import * as input from '../inputs.js';
import { guessUserQuota, userQuota, userQuotaInput } from '../quota/quota.js';
import { useCase } from '../use-case.js';
import type { Reading } from './hub.js';

export interface BalanceChange {
  user: AccountRow;
  quota: Quota;
}

const signatureOf = (value: unknown): string =>
  JSON.stringify(value, (_key, item) => (typeof item === 'bigint' ? String(item) : item));

/** Until the next entitlement starts or ends, or the next of the user's memberships does. */
function changesInMs(books: Books, sources: readonly Source[], userId: AccountId | null): number {
  const moments = [
    ...sources.flatMap((source) => [source.startsAt, source.expiresAt]),
    ...(userId
      ? currentMemberships(books, userId).flatMap(({ expiresAt, spendsUntil }) => [expiresAt, spendsUntil])
      : []),
  ];
  return moments.reduce((soonest, moment) => {
    const inMs = moment ? moment.getTime() - books.now.getTime() : 0;
    return inMs > 0 ? Math.min(soonest, inMs) : soonest;
  }, Number.POSITIVE_INFINITY);
}

export const watchBalance = useCase(userQuotaInput, (given) => ({
  guess: (guess) => guessUserQuota(guess, given),
  decide(books): Reading<BalanceChange> {
    const { quota, payers } = userQuota(books, given);
    const holders = [holderOf(books, given.userId), ...payers.organizations];
    const sources = holders.flatMap((holder) => holder.sources);
    return {
      value: { user: books.get(accountById, given.userId), quota },
      signature: signatureOf(quota),
      accounts: holders.map((holder) => holder.id),
      changesInMs: changesInMs(books, sources, given.personal ? null : given.userId),
    };
  },
}));

export const watchOrganization = useCase(
  z.object({ organizationId: input.organizationId }),
  ({ organizationId }, { caller: { userId } }) => ({
    guess(guess) {
      guess.holder(organizationId);
      if (userId) readStanding(userId).guess(guess);
    },
    decide(books): Reading<AccountRow> {
      // Any account through which a user sees the organization can take that right away.
      const accounts = userId ? [...standingOf(books, userId).readable] : [organizationId];
      if (!accounts.includes(organizationId)) {
        throw new Refusal('NOT_A_MEMBER', 'The user is not a member of this organization.', 'organizationId');
      }
      const organization = existingAccount(books, organizationId, 'organizationId');
      const { sources } = holderOf(books, organizationId);
      const balances = sources
        .filter(
          (source) => source.kind === 'WALLET' || (!source.disabled && totalOf(source) + source.frozen > 0n),
        )
        .map((source) => {
          const { id, bonus, paid, frozen, disabled, expiresAt } = source;
          return signatureOf([id, bonus, paid, frozen, disabled, expiresAt, isUsable(source, books.now)]);
        });
      return {
        value: organization,
        signature: signatureOf(balances.sort()),
        accounts,
        changesInMs: changesInMs(books, sources, userId),
      };
    },
  }),
);
