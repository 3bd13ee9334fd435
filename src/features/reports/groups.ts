import type { Amount } from '../../core/amount.js';
import { compare } from '../../core/compare.js';
import { LIMITS } from '../../core/limits.js';
import { invalid } from '../../core/refusal.js';
import { addMeasures, KEY_FIELDS, type Key, type Measures, type Sum } from './sums.js';

export interface Usage {
  unit: string;
  quantity: Amount;
}

export interface Group extends Key, Measures {
  usage: Usage[];
}

export const amountOf = (group: Measures): Amount => group.charged - group.refunded;
export const paidOf = (group: Measures): Amount => amountOf(group) - group.bonus - group.debt;
export const entitlementOf = (group: Measures): Amount => amountOf(group) - group.wallet;

/** Puts the parts of each group together. */
export class Groups {
  readonly #groups = new Map<string, Group>();

  readonly add = (sum: Sum): void => {
    const identity = JSON.stringify([sum.period, sum.currency, ...KEY_FIELDS.map((field) => sum[field])]);
    let group = this.#groups.get(identity);
    if (group) {
      addMeasures(group, sum);
    } else {
      if (this.#groups.size === LIMITS.reportGroups) {
        throw invalid('groupBy', `makes more than ${LIMITS.reportGroups} groups. Ask for a shorter period`);
      }
      group = Object.assign(sum, { usage: [] });
      this.#groups.set(identity, group);
    }
    if (sum.unit === null) return;
    const usage = group.usage.find(({ unit }) => unit === sum.unit);
    if (usage) usage.quantity += sum.quantity;
    else
      group.usage = [...group.usage, { unit: sum.unit, quantity: sum.quantity }].sort((a, b) =>
        compare(a.unit, b.unit),
      );
  };

  /** By period and currency, and then the largest amount first, of which `top` keeps that many. */
  sorted(top: number | null | undefined): Group[] {
    const byHeading = (a: Group, b: Group): number => a.period - b.period || compare(a.currency, b.currency);
    const groups = [...this.#groups]
      .sort(
        ([aKey, a], [bKey, b]) => byHeading(a, b) || compare(amountOf(b), amountOf(a)) || compare(aKey, bKey),
      )
      .map(([, group]) => group);
    if (!top) return groups;
    return groups.filter(
      (group, index) => index < top || byHeading(groups[index - top] as Group, group) !== 0,
    );
  }
}
