import type { AccountId } from '../core/account-id.js';
import { walletIn } from '../core/funding.js';
import type { SourceRow } from '../db/rows.js';
import * as tables from '../db/tables.js';
import type { Books } from './books.js';
import { lookupBy } from './lookup.js';
import { accountById, liveSourcesOfAccount, sourceById } from './lookups.js';

/** A wallet that holds nothing. With the id 0 it stands for one that was never opened. */
export function emptyWallet(books: Books, accountId: AccountId, currency: string, id = 0n): SourceRow {
  return {
    tenantId: books.tenantId,
    id,
    accountId,
    kind: 'WALLET',
    unit: currency,
    bonus: 0n,
    paid: 0n,
    frozen: 0n,
    frozenBonus: 0n,
    sequence: 0n,
    disabled: false,
    live: true,
    createdAt: books.now,
    totalCredited: 0n,
    totalAdjusted: 0n,
    totalSpent: 0n,
    resourceType: null,
    models: [],
    priority: 0,
    startsAt: null,
    expiresAt: null,
    bonusAmount: 0n,
    paidAmount: 0n,
    bonusWrittenOff: 0n,
    paidWrittenOff: 0n,
    owed: 0n,
    packageKey: null,
    origin: null,
    originId: null,
    originName: null,
    issuedToId: null,
  };
}

export function openWallet(books: Books, accountId: AccountId, currency: string): SourceRow {
  const existing = walletIn(books.find(liveSourcesOfAccount, accountId), currency);
  return existing ?? books.put(tables.sources, emptyWallet(books, accountId, currency, books.newId()));
}

export type EntitlementTerms = Pick<
  SourceRow,
  | 'accountId'
  | 'unit'
  | 'resourceType'
  | 'models'
  | 'priority'
  | 'startsAt'
  | 'expiresAt'
  | 'bonusAmount'
  | 'paidAmount'
  | 'packageKey'
  | 'origin'
  | 'originId'
  | 'originName'
  | 'issuedToId'
  | 'disabled'
>;

/** An entitlement with nothing in it yet: its value arrives as an entry. */
export function openEntitlement(books: Books, terms: EntitlementTerms): SourceRow {
  const empty = emptyWallet(books, terms.accountId, terms.unit, books.newId());
  return books.put(tables.sources, { ...empty, ...terms, kind: 'ENTITLEMENT', live: false });
}

/** A source as it stands now, with its owner locked, or undefined where there is none. */
export function findSource(books: Books, id: bigint): SourceRow | undefined {
  const source = books.peek(tables.sources, id) ?? books.findOne(sourceById, String(id));
  if (source) books.get(accountById, source.accountId);
  return source;
}

export function getSource(books: Books, id: bigint): SourceRow {
  const source = findSource(books, id);
  if (!source) throw new Error('A source is missing.');
  return source;
}

/** Lets one restart fetch all of these sources, not one restart each. */
export function expectSources(
  books: Books,
  links: readonly { sourceId: bigint; accountId: AccountId }[],
): void {
  for (const { sourceId, accountId } of links) {
    if (!books.peek(tables.sources, sourceId)) books.expect(sourceById, String(sourceId));
    books.expect(accountById, accountId);
  }
}

const reissuesOfEntitlement = lookupBy(tables.sources, 'originId', { where: `origin = 'REFUND'` });

/** The id of the entitlement that was first granted, of which this one may be a reissue. */
export const originalOf = ({ id, origin, originId }: SourceRow): bigint =>
  origin === 'REFUND' ? BigInt(originId as string) : id;

/** An entitlement, and those that refunds of tasks have reissued from it. */
export function withReissues(books: Books, id: bigint): SourceRow[] {
  books.expect(reissuesOfEntitlement, String(id));
  const original = getSource(books, id);
  return [
    original,
    ...books.find(reissuesOfEntitlement, String(id)).filter(({ origin }) => origin === 'REFUND'),
  ];
}
