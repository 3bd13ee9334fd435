import type { Amount } from '../../core/amount.js';
import { invalid } from '../../core/refusal.js';
import type { Settings } from '../../core/settings.js';

/** The currency of a price in real money: the given one, else the tenant's. No price has none. */
export function currencyOfPrice(
  settings: Settings,
  price: Amount | null | undefined,
  currency: string | null | undefined,
  priceField: string,
): string | null {
  if (price != null) return currency ?? settings.priceCurrency;
  if (currency != null) throw invalid(priceField, 'is needed with a priceCurrency');
  return null;
}
