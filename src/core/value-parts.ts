import { type Amount, max, min, shareOf } from './amount.js';
import { type Parts, totalOf } from './source.js';

/** How the value of a payment divides in reports. What these two leave is paid. */
export interface ValueParts {
  bonusValue: Amount;
  debtValue: Amount;
}

/** `taken` is in the source's own unit. Debt goes first, since a wallet in debt may still hold bonus. */
export function valuePartsOf(taken: Parts, value: Amount, debtValue: Amount): ValueParts {
  const bonusValue = taken.bonus === 0n ? 0n : shareOf(value, taken.bonus, totalOf(taken));
  return { bonusValue: min(bonusValue, value - debtValue), debtValue };
}

/** What has gone back once `refunded` of the payment's value has: debt first, and bonus last. */
export const refundedValueParts = (
  payment: ValueParts & { value: Amount },
  refunded: Amount,
): ValueParts => ({
  bonusValue: max(0n, refunded - (payment.value - payment.bonusValue)),
  debtValue: min(refunded, payment.debtValue),
});
