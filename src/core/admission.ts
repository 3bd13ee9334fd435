import { type Amount, formatAmount } from './amount.js';
import type { Fund } from './funding.js';
import { costOf } from './lines.js';
import { type Plan, planPayment, type Work } from './plan.js';
import { Refusal } from './refusal.js';
import { coversModel, coversType } from './source.js';

export const insufficientFunds = (shortfall: Amount, currency: string): Refusal =>
  new Refusal(
    'INSUFFICIENT_FUNDS',
    `Funds fall short by ${formatAmount(shortfall)} ${currency}.`,
    null,
    shortfall,
  );

/** Whether work may start. Returns the plan that a hold for it would freeze. */
export function admit(funds: readonly Fund[], debt: Amount, work: Work): Plan {
  const plan = planPayment(funds, work);
  if (plan.shortfall > 0n) throw insufficientFunds(plan.shortfall, work.currency);
  if (debt > 0n && costOf(work.lines) === 0n && !somethingCouldPay(funds, work)) {
    const message = `The account is ${formatAmount(debt)} ${work.currency} in debt.`;
    throw new Refusal('INSUFFICIENT_FUNDS', message, null, debt);
  }
  return plan;
}

function somethingCouldPay(funds: readonly Fund[], work: Work): boolean {
  const kinds = work.lines.length > 0 ? work.lines : [{ resourceType: null, unit: null }];
  return kinds.every(({ resourceType, unit }) =>
    funds.some(({ source, cap }) => {
      if (cap && cap.value <= 0n) return false;
      if (!coversType(source, resourceType) || !coversModel(source, work.model)) return false;
      if (source.unit === work.currency) return true;
      // Work of no stated kind might be anything, so only money is sure to pay for it.
      return unit === null ? resourceType !== null : source.unit === unit;
    }),
  );
}
