import { z } from 'zod';
import { AMOUNT_LIMIT } from '../../core/amount.js';
import { invalid } from '../../core/refusal.js';
import { knownPackUnit, knownResourceType, type Settings } from '../../core/settings.js';
import type { PackageRow } from '../../db/rows.js';
import * as input from '../inputs.js';

const DEFAULT_PRIORITY = 100;

/** What a package promises, and an entitlement keeps. */
export type PackTerms = Pick<
  PackageRow,
  'resourceType' | 'unit' | 'models' | 'paidAmount' | 'bonusAmount' | 'priority'
>;

export const givenTerms = z.object({
  resourceType: input.id.nullish(),
  unit: input.id.nullish(),
  models: input.idSet.nullish(),
  paidAmount: input.amount.nullish(),
  bonusAmount: input.amount.nullish(),
  priority: z.number().nullish(),
});

/** The given terms, with those of `base` or the defaults for the rest. */
export function packTerms(
  settings: Settings,
  given: z.output<typeof givenTerms>,
  base?: PackTerms,
): PackTerms {
  const terms: PackTerms = {
    resourceType: knownResourceType(settings, given.resourceType ?? base?.resourceType),
    unit: knownPackUnit(settings, given.unit ?? base?.unit),
    models: given.models ?? base?.models ?? [],
    paidAmount: given.paidAmount ?? base?.paidAmount ?? 0n,
    bonusAmount: given.bonusAmount ?? base?.bonusAmount ?? 0n,
    priority: given.priority ?? base?.priority ?? DEFAULT_PRIORITY,
  };
  if (terms.paidAmount + terms.bonusAmount >= AMOUNT_LIMIT) {
    throw invalid('paidAmount', 'and bonusAmount must together be smaller than 10^18');
  }
  return terms;
}

export const holdsNothing = (terms: PackTerms): boolean => terms.paidAmount + terms.bonusAmount === 0n;
