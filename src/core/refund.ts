import { type Amount, formatAmount, min, shareOf, sumOf } from './amount.js';
import { Refusal } from './refusal.js';
import { type Parts, totalOf } from './source.js';
import { refundedValueParts, type ValueParts } from './value-parts.js';

/** What a source gave for a task, in its own unit, and the value that this paid. */
export interface Taken extends Parts, ValueParts {
  resourceType: string | null;
  value: Amount;
}

/** The value that a refund returns of one of the task's payments, which is named by its position. */
export interface Share {
  payment: number;
  value: Amount;
}

type Returned = Parts & ValueParts;

const NOTHING: Returned = { bonus: 0n, paid: 0n, bonusValue: 0n, debtValue: 0n };

export interface RefundRequest {
  /** Null for all that is left. */
  amount: Amount | null;
  resourceType: string | null;
}

/** Decides what goes back to each source, in the reverse of the order in which it was taken. */
export function planRefund(
  payments: readonly Taken[],
  earlier: readonly Share[],
  request: RefundRequest,
): (Share & Returned)[] {
  const refunded = new Map<number, Amount>();
  for (const share of earlier) refunded.set(share.payment, (refunded.get(share.payment) ?? 0n) + share.value);

  const open = payments
    .map((taken, payment) => ({ taken, payment, before: refunded.get(payment) }))
    .filter(({ taken, before }) => before !== taken.value)
    .filter(({ taken }) => request.resourceType === null || taken.resourceType === request.resourceType)
    .reverse();
  const refundable = sumOf(open, ({ taken, before }) => taken.value - (before ?? 0n));
  const amount = request.amount ?? refundable;
  const scope = request.resourceType === null ? '' : ` for ${request.resourceType}`;
  if (refundable === 0n) throw new Refusal('REFUND_TOO_LARGE', `Nothing is left to refund${scope}.`);
  if (amount > refundable) {
    throw new Refusal(
      'REFUND_TOO_LARGE',
      `Only ${formatAmount(refundable)} is left to refund${scope}.`,
      'amount',
    );
  }

  const shares: (Share & Returned)[] = [];
  let left = amount;
  for (const { taken, payment, before } of open) {
    // The last refund also returns units that paid too little to count as any value.
    if (left === 0n && amount < refundable) break;
    const value = min(left, taken.value - (before ?? 0n));
    const earlierParts = before === undefined ? NOTHING : returnedAt(taken, before);
    const parts = returnedAt(taken, (before ?? 0n) + value);
    shares.push({
      payment,
      value,
      bonus: parts.bonus - earlierParts.bonus,
      paid: parts.paid - earlierParts.paid,
      bonusValue: parts.bonusValue - earlierParts.bonusValue,
      debtValue: parts.debtValue - earlierParts.debtValue,
    });
    left -= value;
  }
  return shares;
}

/** All that has gone back once `value` is refunded. Rounding this total keeps the last refund exact. */
function returnedAt(taken: Taken, value: Amount): Returned {
  const units = value === taken.value ? totalOf(taken) : shareOf(totalOf(taken), value, taken.value);
  const paid = min(units, taken.paid);
  return { paid, bonus: units - paid, ...refundedValueParts(taken, value) };
}
