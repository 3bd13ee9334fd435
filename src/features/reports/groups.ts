import type { Amount } from '../../core/amount.js';
import { compare } from '../../core/compare.js';
import { LIMITS } from '../../core/limits.js';
import { invalid } from '../../core/refusal.js';
import type { KeyField } from './request.js';
import { addMeasures, type Measures, type Sum } from './sums.js';

export const amountOf = (group: Measures): Amount => group.charged - group.refunded;
export const paidOf = (group: Measures): Amount => amountOf(group) - group.bonus - group.debt;
export const entitlementOf = (group: Measures): Amount => amountOf(group) - group.wallet;

/** Puts the parts of each group together. */
export class Groups {
  readonly #groups = new Map<string, Sum>();

  constructor(private readonly groupBy: readonly KeyField[]) {}

  readonly add = (sum: Sum): void => {
    const identity = JSON.stringify([sum.period, sum.currency, ...this.groupBy.map((field) => sum[field])]);
    const group = this.#groups.get(identity);
    if (!group) {
      if (this.#groups.set(identity, sum).size <= LIMITS.reportGroups) return;
      throw invalid('groupBy', `makes more than ${LIMITS.reportGroups} groups. Ask for a shorter period`);
    }
    addMeasures(group, sum);
    for (const used of sum.usage) {
      const known = group.usage.find(({ unit }) => unit === used.unit);
      if (known) known.quantity += used.quantity;
      else group.usage.push(used);
    }
  };

  /** By period and currency, and then the largest amount first, of which `top` keeps that many. */
  sorted(top: number | null | undefined): Sum[] {
    const byHeading = (a: Sum, b: Sum): number => a.period - b.period || compare(a.currency, b.currency);
    const groups = [...this.#groups]
      .sort(
        ([aKey, a], [bKey, b]) => byHeading(a, b) || compare(amountOf(b), amountOf(a)) || compare(aKey, bKey),
      )
      .map(([, group]) => group);
    for (const { usage } of groups) usage.sort((a, b) => compare(a.unit, b.unit));
    if (!top) return groups;
    return groups.filter((group, index) => index < top || byHeading(groups[index - top] as Sum, group) !== 0);
  }
}
