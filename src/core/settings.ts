import { type Amount, ONE } from './amount.js';
import { DEFAULT_FUNDING_ORDER, type FundingSource } from './funding.js';
import type { RechargeTerms } from './orders.js';
import { invalid } from './refusal.js';
import { SECONDS_A_DAY } from './time.js';

export interface Settings extends RechargeTerms {
  fundingOrder: FundingSource[];
  welcomeCredit: Amount;
  maxTaskAmount: Amount;
  timeZone: string;
  /** The default comes first. */
  currencies: [string, ...string[]];
  units: string[];
  resourceTypes: string[];
  orderTtlSeconds: number;
}

export const DEFAULT_SETTINGS: Settings = {
  fundingOrder: DEFAULT_FUNDING_ORDER,
  welcomeCredit: 0n,
  maxTaskAmount: 10n ** 9n * ONE,
  timeZone: 'UTC',
  currencies: ['credit'],
  units: ['token', 'image', 'second', 'character', 'request'],
  resourceTypes: ['text', 'image', 'image_edit', 'video', 'audio', 'music', 'digital_human', 'model'],
  priceCurrency: 'USD',
  creditPrice: null,
  minRecharge: 0n,
  maxRecharge: 10n ** 9n * ONE,
  bonusTiers: [],
  orderTtlSeconds: SECONDS_A_DAY,
};

/** Names ignore letter case. An unknown one is refused, so that a typo can't make a pack that never pays. */
export function knownName(known: readonly string[], name: string, field: string): string {
  const lowerCase = name.toLowerCase();
  if (known.includes(lowerCase)) return lowerCase;
  throw invalid(field, `"${name}" is unknown. The known ones are: ${known.join(', ')}`);
}

type Given = string | null | undefined;

export const knownCurrency = (settings: Settings, name: Given, field = 'currency'): string =>
  name == null ? settings.currencies[0] : knownName(settings.currencies, name, field);

export const knownResourceType = (settings: Settings, name: Given, field = 'resourceType'): string | null =>
  name == null ? null : knownName(settings.resourceTypes, name, field);

/** What a pack is counted in: a currency or a unit. */
export const knownPackUnit = (settings: Settings, name: Given): string =>
  name == null
    ? settings.currencies[0]
    : knownName([...settings.currencies, ...settings.units], name, 'unit');
