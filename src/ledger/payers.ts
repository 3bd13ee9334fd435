import { type AccountId, publicId } from '../core/account-id.js';
import { type Fund, fundsOf, type Holder, type Payers } from '../core/funding.js';
import { spendsAt } from '../core/membership.js';
import { Refusal } from '../core/refusal.js';
import type { AccountRow } from '../db/rows.js';
import { currentMemberships, lineageOf } from './accounts.js';
import type { Books } from './books.js';
import type { Spender } from './command.js';
import { accountById, liveSourcesOfAccount } from './lookups.js';

/** Who should pay, as the caller says it. */
export interface PayerChoice {
  organizationId?: AccountId | null | undefined;
  personal?: boolean | null | undefined;
}

export const namesPayer = (choice: PayerChoice): boolean => Boolean(choice.personal || choice.organizationId);

const spendableOrganizations = (books: Books, userId: AccountId): AccountId[] =>
  currentMemberships(books, userId)
    .filter((membership) => spendsAt(membership, books.now))
    .map((membership) => membership.organizationId);

export const maySpendFrom = (books: Books, userId: AccountId, organizationId: AccountId): boolean =>
  spendableOrganizations(books, userId).includes(organizationId);

/** The organization that the caller names, else the earliest one that the user may spend from. */
export function payingOrganization(books: Books, userId: AccountId, choice: PayerChoice): AccountId | null {
  if (choice.personal) return null;
  if (!choice.organizationId) {
    const earliest = spendableOrganizations(books, userId)[0] ?? null;
    books.hint(userId, earliest ? payingLineage(books, earliest).map(({ id }) => id) : []);
    return earliest;
  }
  if (maySpendFrom(books, userId, choice.organizationId)) return choice.organizationId;
  const message = `The user may not spend the funds of "${publicId(choice.organizationId)}".`;
  throw new Refusal('NOT_A_MEMBER', message, 'organizationId');
}

function payingLineage(books: Books, organizationId: AccountId): AccountRow[] {
  books.expect(liveSourcesOfAccount, organizationId);
  const lineage = lineageOf(books, organizationId);
  for (const { id } of lineage) books.expect(liveSourcesOfAccount, id);
  return lineage;
}

export function holderOf(books: Books, id: AccountId): Holder {
  return { id, funded: books.get(accountById, id).funded, sources: books.find(liveSourcesOfAccount, id) };
}

export function payersOf(books: Books, userId: AccountId, organizationId: AccountId | null): Payers {
  const lineage = organizationId ? payingLineage(books, organizationId) : [];
  if (organizationId)
    books.hint(
      organizationId,
      lineage.slice(1).map(({ id }) => id),
    );
  const ownOrder = lineage[0]?.fundingOrder ?? [];
  return {
    order: ownOrder.length > 0 ? ownOrder : books.settings.fundingOrder,
    user: holderOf(books, userId),
    organizations: lineage.map(({ id }) => holderOf(books, id)),
  };
}

/** What could pay for work in one currency: its money, and packs in units. */
export function fundsIn(books: Books, payers: Payers, currency: string): Fund[] {
  const { units } = books.settings;
  return fundsOf(payers, books.now).filter(
    ({ source }) => source.unit === currency || units.includes(source.unit),
  );
}

/** What the payers can spend now, within the policies' caps. The tightest cap on a source applies. */
export function cappedFunds(books: Books, payers: Payers, spender: Spender): Fund[] {
  const funds = fundsIn(books, payers, spender.currency);
  for (const policy of books.policies) {
    const capOf = policy.caps?.(books, spender);
    if (!capOf) continue;
    for (const fund of funds) {
      const cap = capOf(fund.source);
      if (cap && (!fund.cap || cap.value < fund.cap.value)) fund.cap = cap;
    }
  }
  return funds;
}
