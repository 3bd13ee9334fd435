import { AMOUNT_LIMIT, type Amount, formatAmount, min, ONE, parseAmount, shareOf } from './amount.js';
import { priceStep } from './currencies.js';
import { invalid, Refusal } from './refusal.js';
import { type Parts, totalOf } from './source.js';
import { hasPassed } from './time.js';

/** From `minAmount` on, a recharge gets `bonus` plus `percent` of its amount. All are decimal strings. */
export interface BonusTier {
  minAmount: string;
  bonus: string;
  percent: string;
}

export interface RechargeTerms {
  /** What one unit of the default currency costs. Null while wallet credit isn't sold. */
  creditPrice: Amount | null;
  priceCurrency: string;
  minRecharge: Amount;
  maxRecharge: Amount;
  /** In rising order. */
  bonusTiers: BonusTier[];
}

export function priceRecharge(terms: RechargeTerms, amount: Amount): { price: Amount; bonus: Amount } {
  const { creditPrice, minRecharge, maxRecharge } = terms;
  if (creditPrice === null)
    throw new Refusal(
      'INVALID_INPUT',
      `Wallet credit isn't sold until an admin sets the creditPrice.`,
      'amount',
    );
  if (amount < minRecharge) throw invalid('amount', `must be at least ${formatAmount(minRecharge)}`);
  if (amount > maxRecharge) throw invalid('amount', `must be at most ${formatAmount(maxRecharge)}`);

  // Up, or many tiny orders would each round to less than their credit is worth.
  const step = priceStep(terms.priceCurrency);
  const price = ((amount * creditPrice + step * ONE - 1n) / (step * ONE)) * step;
  const tier = terms.bonusTiers.findLast(({ minAmount }) => parseAmount(minAmount) <= amount);
  const bonus = tier ? parseAmount(tier.bonus) + shareOf(amount, parseAmount(tier.percent), 100n * ONE) : 0n;
  if (price >= AMOUNT_LIMIT || amount + bonus >= AMOUNT_LIMIT)
    throw invalid('amount', 'is too large to sell');
  return { price, bonus };
}

export type OrderStatus = 'PENDING' | 'PAID' | 'CANCELED' | 'EXPIRED' | 'REFUNDED';

export const orderStatus = (
  order: { state: Exclude<OrderStatus, 'EXPIRED'>; expiresAt: Date },
  now: Date,
): OrderStatus => (order.state === 'PENDING' && hasPassed(order.expiresAt, now) ? 'EXPIRED' : order.state);

export type Mismatch =
  'WRONG_PROVIDER' | 'PAYMENT_ALREADY_USED' | 'ORDER_ALREADY_PAID' | 'WRONG_CURRENCY' | 'WRONG_AMOUNT';

/** What more to take back as an order's refunds grow. Rounding the totals keeps the last refund exact. */
export function refundedShare(granted: Amount, price: Amount, before: Amount, after: Amount): Amount {
  return shareOf(granted, after, price) - shareOf(granted, before, price);
}

/** What an entitlement can give of `wanted`: each part from its own, and then from the other. */
export function takeFrom(remaining: Parts, wanted: Parts): Parts {
  const total = min(totalOf(wanted), totalOf(remaining));
  const paid = min(remaining.paid, total - min(wanted.bonus, remaining.bonus));
  return { bonus: total - paid, paid };
}
