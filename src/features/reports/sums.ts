import type { Amount } from '../../core/amount.js';
import { amount, int8, integer, text } from '../../db/columns.js';
import { Shape } from '../../db/shape.js';
import { DIMENSIONS, type KeyField } from './request.js';

export const KEY_FIELDS = Object.values(DIMENSIONS);

/** `bonus`, `debt` and `wallet` are net of refunds. */
export const MEASURES = {
  quantity: amount,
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

export interface Key extends Record<KeyField, string | null> {
  /** The position among the periods, from 0. */
  period: number;
  currency: string;
}

/** A part of one group's sums. One with a unit has only a quantity, so that no two units are ever added. */
export interface Sum extends Key, Measures {
  unit: string | null;
}

export const SUM = new Shape<Sum>({
  period: integer,
  currency: text,
  ...(Object.fromEntries(KEY_FIELDS.map((field) => [field, text])) as Record<KeyField, typeof text>),
  unit: text,
  ...MEASURES,
});

export function addMeasures(total: Measures, more: Measures): void {
  for (const field of MEASURE_FIELDS) total[field] += more[field];
}
