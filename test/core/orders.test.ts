import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ONE } from '../../src/core/amount.js';
import { spendsAt, withTime } from '../../src/core/membership.js';
import { priceRecharge, refundedShare, takeFrom } from '../../src/core/orders.js';
import { DEFAULT_SETTINGS } from '../../src/core/settings.js';
import { SEEDED, someAmount } from '../support/arbitraries.js';

const check = (...args) => fc.assert(fc.property(...args), SEEDED);

test('a price can be paid, and is above the exact one by less than a step', () => {
  check(
    someAmount,
    someAmount,
    fc.constantFrom(['USD', ONE / 100n], ['JPY', ONE], ['USDT', 1n]),
    (amount, creditPrice, [priceCurrency, step]) => {
      const { price } = priceRecharge({ ...DEFAULT_SETTINGS, creditPrice, priceCurrency }, amount);
      const excess = price * ONE - amount * creditPrice;
      expect([price % step, excess >= 0n && excess < step * ONE]).toEqual([0n, true]);
    },
  );
});

test('refunds in any parts take back the whole grant, and none gives anything', () => {
  check(someAmount, fc.array(someAmount, { minLength: 1, maxLength: 6 }), (granted, parts) => {
    const price = parts.reduce((total, part) => total + part);
    let [refunded, taken] = [0n, 0n];
    for (const part of parts) {
      const share = refundedShare(granted, price, refunded, refunded + part);
      expect(share).toBeGreaterThanOrEqual(0n);
      [refunded, taken] = [refunded + part, taken + share];
    }
    expect(taken).toBe(granted);
  });
});

test('an entitlement gives all that it can of a refund, and overdraws neither part', () => {
  const parts = fc.record({ bonus: fc.bigInt(0n, 9n), paid: fc.bigInt(0n, 9n) });
  check(parts, parts, (remaining, wanted) => {
    const { bonus, paid } = takeFrom(remaining, wanted);
    expect(Number(bonus + paid)).toBe(
      Math.min(Number(remaining.bonus + remaining.paid), Number(wanted.bonus + wanted.paid)),
    );
    expect([bonus >= 0n && bonus <= remaining.bonus, paid >= 0n && paid <= remaining.paid]).toEqual([
      true,
      true,
    ]);
  });
});

test('stacked memberships last for the sum of their times, and spend for the sum of those that may', () => {
  check(
    fc.array(fc.record({ seconds: fc.integer({ min: 1, max: 99 }), canSpend: fc.boolean() }), {
      minLength: 1,
    }),
    (grants) => {
      const now = new Date(0);
      const terms = grants.reduce(
        (running, { seconds, canSpend }) => withTime(running, seconds, canSpend, now),
        undefined,
      );
      const total = (some) => some.reduce((sum, { seconds }) => sum + seconds * 1000, 0);
      const spendingMs = total(grants.filter(({ canSpend }) => canSpend));
      expect(terms.expiresAt.getTime()).toBe(total(grants));
      expect(spendsAt(terms, now) ? (terms.spendsUntil ?? terms.expiresAt).getTime() : 0).toBe(spendingMs);
    },
  );
});
