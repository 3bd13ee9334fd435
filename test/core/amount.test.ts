import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AMOUNT_LIMIT, amountFromNumber, formatAmount, parseAmount, shareOf } from '../../src/core/amount.js';
import { SEEDED } from '../support/arbitraries.js';

test('an amount survives printing and parsing, with no exponent or trailing zero', () => {
  fc.assert(
    fc.property(fc.bigInt(1n - AMOUNT_LIMIT, AMOUNT_LIMIT - 1n), fc.bigInt(0n, 12n), (digits, zeros) => {
      const amount = digits - (digits % 10n ** zeros);
      expect(formatAmount(amount)).toMatch(/^-?(0|[1-9]\d*)(\.\d*[1-9])?$/);
      expect(parseAmount(formatAmount(amount))).toBe(amount);
    }),
    SEEDED,
  );
});

test('a number of up to 15 digits means what it would as text', () => {
  fc.assert(
    fc.property(fc.bigInt(1n - 10n ** 15n, 10n ** 15n - 1n), fc.bigInt(0n, 9n), (digits, shift) => {
      const amount = digits * 10n ** shift;
      expect(amountFromNumber(Number(formatAmount(amount)))).toBe(amount);
    }),
    SEEDED,
  );
});

test.each([
  [1n, 1n, 2n, 0n],
  [3n, 1n, 2n, 2n],
  [5n, 1n, 2n, 2n],
  [7n, 1n, 2n, 4n],
  [10n, 1n, 3n, 3n],
  [10n, 2n, 3n, 7n],
])('%d times %d / %d rounds to %d', (whole, part, total, share) => {
  expect(shareOf(whole, part, total)).toBe(share);
});
