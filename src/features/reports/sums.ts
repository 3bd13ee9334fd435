import { type Amount, parseAmount } from '../../core/amount.js';
import { amount, int8, integer, json, text } from '../../db/columns.js';
import { Shape } from '../../db/shape.js';
import { DIMENSIONS, type KeyField } from './request.js';

export const KEY_FIELDS = Object.values(DIMENSIONS);

/** `bonus`, `debt` and `wallet` are net of refunds. */
export const MEASURES = {
  tasks: int8,
  firstLines: int8,
  charged: amount,
  refunded: amount,
  bonus: amount,
  debt: amount,
  wallet: amount,
};

export type Measure = keyof typeof MEASURES;
export type Measures = Record<Measure, Amount>;
export const MEASURE_FIELDS = Object.keys(MEASURES) as Measure[];

export interface Usage {
  unit: string;
  quantity: Amount;
}

/** One group's sums, or a part of them. What it isn't grouped by is absent. */
export interface Sum extends Partial<Record<KeyField, string | null>>, Measures {
  /** The position among the periods, from 0. */
  period: number;
  currency: string;
  usage: Usage[];
}

const usage = {
  ...json,
  decode: (pairs: [string, string][]): Usage[] =>
    pairs.map(([unit, quantity]) => ({ unit, quantity: parseAmount(quantity) })),
};

export const sumShape = (groupBy: readonly KeyField[]): Shape<Sum> =>
  new Shape<Sum>({
    ...(Object.fromEntries(groupBy.map((field) => [field, text])) as Record<KeyField, typeof text>),
    ...{ period: integer, currency: text, usage },
    ...MEASURES,
  });

export function addMeasures(total: Measures, more: Measures): void {
  for (const field of MEASURE_FIELDS) if (more[field] !== 0n) total[field] += more[field];
}
