import { maskCode, normalizeCode } from '../../core/redeem.js';
import { codeBatches, redeemCodes } from '../../db/sales-tables.js';
import { lookupBy } from '../../ledger/lookup.js';
import * as input from '../inputs.js';
import type { Actor } from '../use-case.js';

const SHORTEST = 4;
const LONGEST = 64;

export const codeByHash = lookupBy(redeemCodes, 'hash', { locks: true });
export const codeById = lookupBy(redeemCodes, 'id', { locks: true });
export const batchById = lookupBy(codeBatches, 'id');

/** All that is ever kept of a code. */
export interface Hidden {
  hash: string;
  mask: string;
}

export function hide({ secrets, caller }: Actor, code: string): Hidden {
  const normalized = normalizeCode(code);
  return { hash: secrets.digest('code', caller.tenantId, normalized), mask: maskCode(normalized) };
}

/** A code that an admin has chosen. */
export const ownCode = input.label
  .refine((code) => {
    const { length } = [...normalizeCode(code)];
    return length >= SHORTEST && length <= LONGEST;
  }, `must have ${SHORTEST} to ${LONGEST} characters, apart from spaces and hyphens`)
  // A star is the sign of a masked code, pasted by mistake.
  .refine((code) => !/[\p{Cc}*]/u.test(normalizeCode(code)), 'must have no star or control character');
