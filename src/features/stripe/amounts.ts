// Stripe counts in a currency's smallest unit. See https://docs.stripe.com/currencies.
import { type Amount, ONE } from '../../core/amount.js';
import { priceStep, WHOLE_CURRENCIES } from '../../core/currencies.js';

/** These have no fractions, yet Stripe still wants them in hundredths. */
const STILL_IN_HUNDREDTHS = ['ISK', 'UGX'];
const IN_THOUSANDTHS = ['BHD', 'JOD', 'KWD', 'OMR', 'TND'];

function stripeUnit(currency: string): Amount {
  if (IN_THOUSANDTHS.includes(currency)) return ONE / 1000n;
  return WHOLE_CURRENCIES.has(currency) && !STILL_IN_HUNDREDTHS.includes(currency) ? ONE : ONE / 100n;
}

/** Null for a price that Stripe can't charge exactly. */
export function toStripeAmount(price: Amount, currency: string): number | null {
  const step = priceStep(currency);
  const units = Number(price / stripeUnit(currency));
  return step > 1n && price % step === 0n && Number.isSafeInteger(units) ? units : null;
}

export const fromStripeAmount = (units: number, currency: string): Amount =>
  BigInt(units) * stripeUnit(currency.toUpperCase());
