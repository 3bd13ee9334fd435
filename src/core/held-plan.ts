import { max } from './amount.js';
import type { Fund } from './funding.js';
import { lessShort, type Plan, payInOrder, planPayment, type Work } from './plan.js';
import { type Parts, type Source, totalOf } from './source.js';

/** What a task held on one source. */
export interface Held extends Parts {
  source: Source;
  /** Its place in the funding order, or null where it can no longer pay for new work. */
  step: number | null;
}

/** Before every step of the funding order. */
const FIRST = -1;

/**
 * Plans a settlement just after its hold was released. `hold` is in the order in which it was taken.
 * The held amounts stay available to this task, whatever has become of their sources.
 */
export function planWithHold(funds: readonly Fund[], hold: readonly Held[], work: Work): Plan {
  if (hold.length === 0) return planPayment(funds, work);
  const heldOn = new Map(hold.map((held) => [held.source.id, totalOf(held)]));
  const listed = new Set(funds.map((fund) => fund.source.id));

  // A wallet that ran into debt meanwhile has less than was held on it, or nothing.
  const restored = funds.map((fund) => ({
    ...fund,
    available: max(fund.available, heldOn.get(fund.source.id) ?? 0n),
  }));
  const unlisted = hold.filter((held) => !listed.has(held.source.id)).map(heldFund);
  const inOrder = [...unlisted, ...restored].sort((a, b) => a.step - b.step);
  const fresh = planPayment(inOrder, work);
  if (fresh.shortfall === 0n) return fresh;

  // New sources can lead a fresh plan astray. The hold's own order is known to cover the reserved lines.
  const beyondHold = restored.map((fund) => ({
    ...fund,
    available: fund.available - (heldOn.get(fund.source.id) ?? 0n),
  }));
  return lessShort(fresh, payInOrder([...hold.map(heldFund), ...beyondHold], work));
}

const heldFund = (held: Held): Fund => ({
  source: held.source,
  step: held.step ?? FIRST,
  available: totalOf(held),
  only: held.step === null ? held : undefined,
});
