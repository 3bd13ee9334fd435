import fc from 'fast-check';
import { expect, test } from 'vitest';
import { min, sumOf } from '../../src/core/amount.js';
import { planRefund } from '../../src/core/refund.js';
import { bonusFirst, paidFirst } from '../../src/core/source.js';
import { valuePartsOf } from '../../src/core/value-parts.js';
import { SEEDED, someAmount } from '../support/arbitraries.js';

const orZero = fc.oneof(someAmount, fc.constant(0n));
const resourceType = fc.constantFrom('text', 'image');
const payment = fc
  .record({ bonus: orZero, paid: someAmount, value: orZero, debt: orZero, resourceType })
  .map((taken) => ({ ...taken, ...valuePartsOf(taken, taken.value, min(taken.debt, taken.value)) }));
const payments = fc.array(payment, {
  minLength: 1,
  maxLength: 4,
});
const requests = fc.array(fc.record({ amount: someAmount, resourceType: fc.option(resourceType) }), {
  maxLength: 6,
});

test('refunds in any parts return exactly what each source gave, and never more on the way', () => {
  fc.assert(
    fc.property(payments, requests, (taken, asked) => {
      const shares = [];
      const returned = (index, part) =>
        sumOf(shares, (share) => (share.payment === index ? share[part] : 0n));
      const left = (type) =>
        sumOf([...taken.entries()], ([index, payment]) =>
          !type || payment.resourceType === type ? payment.value - returned(index, 'value') : 0n,
        );
      fc.pre(left(null) > 0n);

      for (const request of asked) {
        if (request.amount > left(request.resourceType)) {
          expect(() => planRefund(taken, shares, request)).toThrow(
            expect.objectContaining({ code: 'REFUND_TOO_LARGE' }),
          );
        } else if (request.amount < left(null)) {
          const planned = planRefund(taken, shares, request);
          expect(sumOf(planned, (share) => share.value)).toBe(request.amount);
          shares.push(...planned);
        }
      }
      shares.push(...planRefund(taken, shares, { amount: null, resourceType: null }));

      expect(shares.filter(({ bonus, paid }) => bonus < 0n || paid < 0n)).toEqual([]);
      for (const [index, payment] of taken.entries()) {
        for (const part of ['bonus', 'paid', 'value', 'bonusValue', 'debtValue'])
          expect(returned(index, part)).toBe(payment[part]);
      }
    }),
    SEEDED,
  );
});

test('spending and correcting divide an amount without loss, and never overdraw the bonus', () => {
  fc.assert(
    fc.property(someAmount, orZero, fc.bigInt(-20n, 20n), (amount, bonus, paid) => {
      for (const parts of [bonusFirst(amount, bonus), paidFirst(amount, { bonus, paid })]) {
        expect(parts.bonus + parts.paid).toBe(amount);
        expect(parts.bonus).toBeLessThanOrEqual(bonus);
        expect(parts.paid).toBeGreaterThanOrEqual(0n);
      }
    }),
    SEEDED,
  );
});
