import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import { type Amount, sumOf } from '../../core/amount.js';
import { debtOf, type Payers } from '../../core/funding.js';
import { availabilityOf, type Quota, type QuotaScope } from '../../core/quota.js';
import { knownCurrency, knownResourceType } from '../../core/settings.js';
import { amount, text } from '../../db/columns.js';
import { sql } from '../../db/sql.js';
import { Table } from '../../db/table.js';
import { openUser } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import type { Guess } from '../../ledger/guess.js';
import type { Lookup } from '../../ledger/lookup.js';
import { cappedFunds, fundsIn, holderOf, payersOf, payingOrganization } from '../../ledger/payers.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';

interface HeldCost {
  userId: AccountId;
  currency: string;
  amount: Amount;
}

/** Summed by the database, in the snapshot that the balances come from. */
const heldCostsOfUser: Lookup<HeldCost> = {
  table: new Table<HeldCost>({
    name: 'held_costs',
    columns: { userId: text, currency: text, amount },
    primaryKey: ['userId', 'currency'],
    identify: (row) => `${row.currency} ${row.userId}`,
  }),
  select: (tenantId) => sql`
    SELECT user_id, currency, sum(reserved_amount) AS amount FROM tasks
    WHERE tenant_id = ${tenantId} AND user_id = wanted.key AND status = 'RESERVED' AND NOT simulated
    GROUP BY user_id, currency`,
  keyOf: (row) => row.userId,
};

const scopeInput = z.object({
  currency: input.id.nullish(),
  resourceType: input.id.nullish(),
  model: input.label.nullish(),
});

export const userQuotaInput = scopeInput.extend({
  userId: input.userId,
  organizationId: input.organizationId.nullish(),
  personal: input.flag.nullish(),
});

type UserQuotaInput = z.output<typeof userQuotaInput>;

const scopeOf = ({ settings }: Books, given: z.output<typeof scopeInput>): QuotaScope => ({
  currency: knownCurrency(settings, given.currency),
  resourceType: knownResourceType(settings, given.resourceType),
  model: given.model ?? null,
});

export function guessUserQuota(guess: Guess, given: UserQuotaInput): void {
  guess.payers(given.userId, given);
  guess.add(heldCostsOfUser, given.userId);
}

export function userQuota(books: Books, given: UserQuotaInput): { quota: Quota; payers: Payers } {
  const { userId } = given;
  const scope = scopeOf(books, given);
  const { currency } = scope;
  openUser(books, userId);
  const organizationId = payingOrganization(books, userId, given);
  const payers = payersOf(books, userId, organizationId);
  const funds = cappedFunds(books, payers, { userId, organizationId, apiKeyId: null, currency });
  const reserved = books.find(heldCostsOfUser, userId).find((row) => row.currency === currency)?.amount ?? 0n;
  return {
    payers,
    quota: { ...availabilityOf(funds, payers.order, scope), reserved, debt: debtOf(payers, currency) },
  };
}

export const readUserQuota = useCase(userQuotaInput, (given) => ({
  guess: (guess) => guessUserQuota(guess, given),
  decide: (books): Quota => userQuota(books, given).quota,
}));

export const readOrganizationQuota = useCase(scopeInput.extend({ id: input.organizationId }), (given) => ({
  guess: (guess) => guess.holder(given.id),
  decide(books): Quota {
    const scope = scopeOf(books, given);
    const holder = holderOf(books, given.id);
    const payers: Payers = {
      order: ['ORGANIZATION_ENTITLEMENT', 'ORGANIZATION_WALLET'],
      user: null,
      organizations: [holder],
    };
    // Disabled entitlements are left out, as they are loaded only when another read happens to need them.
    const counted = holder.sources.filter(
      ({ unit, kind, disabled }) => unit === scope.currency && (kind === 'WALLET' || !disabled),
    );
    return {
      ...availabilityOf(fundsIn(books, payers, scope.currency), payers.order, scope),
      reserved: sumOf(counted, (source) => source.frozen),
      debt: debtOf(payers, scope.currency),
    };
  },
}));
