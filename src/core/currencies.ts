import { type Amount, ONE } from './amount.js';

/** Real currencies in which nobody can be charged a fraction. */
export const WHOLE_CURRENCIES: ReadonlySet<string> = new Set(
  'BIF CLP DJF GNF ISK JPY KMF KRW MGA PYG RWF UGX VND VUV XAF XOF XPF'.split(' '),
);

const ISO_CURRENCIES: ReadonlySet<string> = new Set(Intl.supportedValuesOf('currency'));

/** The step in which a price can be paid. A code outside ISO 4217, such as USDT, has none. */
export function priceStep(currency: string): Amount {
  if (WHOLE_CURRENCIES.has(currency)) return ONE;
  return ISO_CURRENCIES.has(currency) ? ONE / 100n : 1n;
}
