import { type AccountId, ownerTypeOf } from './account-id.js';
import type { Amount } from './amount.js';
import { compare } from './compare.js';
import { isUsable, type Parts, type Source, type SourceKind, totalOf } from './source.js';

export type FundingSource = `${'ORGANIZATION' | 'USER'}_${SourceKind}`;

export const DEFAULT_FUNDING_ORDER: FundingSource[] = [
  'ORGANIZATION_ENTITLEMENT',
  'ORGANIZATION_WALLET',
  'USER_ENTITLEMENT',
  'USER_WALLET',
];

/** An account with its wallets and live entitlements. */
export interface Holder {
  id: AccountId;
  funded: boolean;
  sources: Source[];
}

/** Everyone who may pay for one user's work. */
export interface Payers {
  order: FundingSource[];
  user: Holder | null;
  /** The paying organization and then its ancestors, nearest first. */
  organizations: Holder[];
}

/** A limit on the value that its funds may pay together. Funds share a cap by sharing the object. */
export interface Cap {
  value: Amount;
}

/** What one source can give to one plan. */
export interface Fund {
  source: Source;
  /** Its place in the funding order. */
  step: number;
  available: Amount;
  cap?: Cap | undefined;
  /** Set where only these parts, held earlier, may be spent. */
  only?: Parts;
}

export const fundingSourceOf = (account: AccountId, kind: SourceKind): FundingSource =>
  `${ownerTypeOf(account)}_${kind}`;

const kindOf = (step: FundingSource): SourceKind => (step.endsWith('WALLET') ? 'WALLET' : 'ENTITLEMENT');

function holdersAt(payers: Payers, step: FundingSource): Holder[] {
  if (step.startsWith('ORGANIZATION')) return payers.organizations;
  return payers.user ? [payers.user] : [];
}

const endOf = (source: Source): number => source.expiresAt?.getTime() ?? Number.POSITIVE_INFINITY;

/** Soonest expiry, then lowest priority, then oldest. */
const bySpendingOrder = (a: Source, b: Source): number =>
  compare(endOf(a), endOf(b)) || a.priority - b.priority || compare(a.id, b.id);

/** The sources that are usable now, in the order in which they pay. One in debt gives nothing. */
export function fundsOf(payers: Payers, now: Date): Fund[] {
  const funds: Fund[] = [];
  payers.order.forEach((name, step) => {
    const kind = kindOf(name);
    for (const holder of holdersAt(payers, name)) {
      const usable = holder.sources.filter((source) => source.kind === kind && isUsable(source, now));
      for (const source of usable.sort(bySpendingOrder)) {
        const balance = totalOf(source);
        if (balance > 0n) funds.push({ source, step, available: balance });
      }
    }
  });
  return funds;
}

/** The accounts of the funding order, in that order. */
const holdersOf = (payers: Payers): Holder[] => payers.order.flatMap((step) => holdersAt(payers, step));

export const walletIn = <Row extends Source>(sources: readonly Row[], currency: string): Row | undefined =>
  sources.find((source) => source.kind === 'WALLET' && source.unit === currency);

/** The negative wallets of the funding order's accounts and the user's own, as a positive number. */
export function debtOf(payers: Payers, currency: string): Amount {
  let debt = 0n;
  for (const holder of new Set([...holdersOf(payers), payers.user])) {
    const wallet = holder && walletIn(holder.sources, currency);
    if (wallet && totalOf(wallet) < 0n) debt -= totalOf(wallet);
  }
  return debt;
}

/** Who takes on a shortfall, unless it is the user by default. */
export const debtorOf = (payers: Payers, currency: string): AccountId | undefined =>
  holdersOf(payers).find((holder) => holder.funded && !walletIn(holder.sources, currency)?.disabled)?.id;

/** Where a source stands in the funding order, or null if it can't pay for new work. */
export function stepOf(payers: Payers, source: Source, now: Date): number | null {
  const name = fundingSourceOf(source.accountId, source.kind);
  const step = payers.order.indexOf(name);
  const belongs = holdersAt(payers, name).some((holder) => holder.id === source.accountId);
  return step >= 0 && belongs && isUsable(source, now) ? step : null;
}
