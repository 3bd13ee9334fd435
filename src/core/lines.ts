import { type Amount, formatAmount, parseAmount, sumOf } from './amount.js';
import { compare } from './compare.js';
import { invalid } from './refusal.js';
import { knownName, knownResourceType, type Settings } from './settings.js';

export interface Line {
  resourceType: string | null;
  amount: Amount;
  /** Null together with `unit`, and never zero. */
  quantity: Amount | null;
  unit: string | null;
  label: string | null;
}

export type GivenLine = { amount: Amount } & { [Key in Exclude<keyof Line, 'amount'>]?: Line[Key] };

/** A line as JSON keeps it, with nothing stored for what is absent. */
export type StoredLine = { amount: string } & { [Key in Exclude<keyof Line, 'amount'>]?: string };

export function checkLines(settings: Settings, given: readonly GivenLine[]): Line[] {
  return given.map((line, index) => {
    const field = `lines.${index}`;
    const unit = line.unit == null ? null : knownName(settings.units, line.unit, `${field}.unit`);
    if (line.quantity && unit === null) throw invalid(`${field}.unit`, 'is needed with a quantity');
    if (line.quantity == null && unit !== null) throw invalid(`${field}.quantity`, 'is needed with a unit');
    return {
      resourceType: knownResourceType(settings, line.resourceType, `${field}.resourceType`),
      amount: line.amount,
      quantity: line.quantity || null,
      unit: line.quantity ? unit : null,
      label: line.label ?? null,
    };
  });
}

export const costOf = (lines: readonly Line[]): Amount => sumOf(lines, (line) => line.amount);

function byUnitPrice(a: Line, b: Line): number {
  if (a.quantity === null || b.quantity === null) {
    return Number(a.quantity === null) - Number(b.quantity === null);
  }
  return compare(b.amount * a.quantity, a.amount * b.quantity);
}

/** Dearest unit price first. The order is total, so that of the request never matters. */
export const byPayingOrder = (a: Line, b: Line): number =>
  byUnitPrice(a, b) ||
  compare(a.resourceType ?? '', b.resourceType ?? '') ||
  compare(a.unit ?? '', b.unit ?? '') ||
  compare(b.amount, a.amount);

/** Whether two sets of lines bill the same, whatever their order and labels. */
export function sameLines(a: readonly Line[], b: readonly Line[]): boolean {
  const meaning = (lines: readonly Line[]): string =>
    lines
      .map((line) => `${line.resourceType ?? ''} ${line.amount} ${line.quantity} ${line.unit ?? ''}`)
      .sort()
      .join('\n');
  return meaning(a) === meaning(b);
}

export const storeLine = (line: Line): StoredLine => ({
  resourceType: line.resourceType ?? undefined,
  amount: formatAmount(line.amount),
  quantity: line.quantity === null ? undefined : formatAmount(line.quantity),
  unit: line.unit ?? undefined,
  label: line.label ?? undefined,
});

export const readLine = (line: StoredLine): Line => ({
  resourceType: line.resourceType ?? null,
  amount: parseAmount(line.amount),
  quantity: line.quantity === undefined ? null : parseAmount(line.quantity),
  unit: line.unit ?? null,
  label: line.label ?? null,
});
