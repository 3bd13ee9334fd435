import { type Amount, max, min, sumOf } from './amount.js';
import { compare } from './compare.js';
import type { Cap, Fund, FundingSource } from './funding.js';
import { coversModel, coversType } from './source.js';

export interface QuotaSource {
  source: FundingSource;
  available: Amount;
}

export interface Allowance {
  resourceType: string | null;
  unit: string;
  available: Amount;
}

export interface Availability {
  currency: string;
  available: Amount;
  sources: QuotaSource[];
  allowances: Allowance[];
}

export interface Quota extends Availability {
  reserved: Amount;
  debt: Amount;
}

/** A null `resourceType` or `model` counts the funds for all of them. */
export interface QuotaScope {
  currency: string;
  resourceType: string | null;
  model: string | null;
}

export function availabilityOf(
  funds: readonly Fund[],
  order: readonly FundingSource[],
  { currency, resourceType, model }: QuotaScope,
): Availability {
  const sources = order.map((source): QuotaSource => ({ source, available: 0n }));
  const allowances = new Map<string, Allowance>();
  const countedUnder = new Map<Cap, Amount>();

  for (const { source, step, available, cap } of funds) {
    if (resourceType !== null && !coversType(source, resourceType)) continue;
    if (model !== null && !coversModel(source, model)) continue;
    const row = sources[step];
    if (row && source.unit === currency) {
      const counted = cap ? (countedUnder.get(cap) ?? 0n) : 0n;
      const amount = cap ? min(available, max(0n, cap.value - counted)) : available;
      if (cap) countedUnder.set(cap, counted + amount);
      row.available += amount;
    } else {
      const key = `${source.resourceType ?? ''} ${source.unit}`;
      const total = (allowances.get(key)?.available ?? 0n) + available;
      allowances.set(key, { resourceType: source.resourceType, unit: source.unit, available: total });
    }
  }
  return {
    currency,
    available: sumOf(sources, (row) => row.available),
    sources,
    allowances: [...allowances].sort(([a], [b]) => compare(a, b)).map(([, allowance]) => allowance),
  };
}
