import type { AccountId } from './account-id.js';
import { addDays, hasPassed } from './time.js';

export type CodeStatus = 'ACTIVE' | 'PENDING' | 'USED_UP' | 'EXPIRED' | 'DISABLED' | 'DELETED';

export type RedeemFailure =
  | Exclude<CodeStatus, 'ACTIVE'>
  | 'UNKNOWN_CODE'
  | 'USER_LIMIT'
  | 'WRONG_GROUP'
  | 'WRONG_ORGANIZATION'
  | 'WRONG_CHANNEL'
  | 'SIGNED_UP_TOO_EARLY'
  | 'PACKAGE_UNAVAILABLE'
  | 'NOT_STACKABLE'
  | 'NO_ORGANIZATION'
  | 'TOO_MANY_MEMBERSHIPS';

/** Ignores letter case, full-width forms, spaces, every kind of hyphen, and invisible characters. */
export const normalizeCode = (code: string): string =>
  code
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\s\p{Pd}\p{Cf}\u2212\u30fc]/gu, '');

/** It has the same width for every code, and shows an end only where enough stays hidden. */
export function maskCode(normalized: string): string {
  const characters = [...normalized];
  const shown = characters.length >= 20 ? 4 : characters.length >= 16 ? 2 : 0;
  return '*'.repeat(8 - shown) + characters.slice(characters.length - shown).join('');
}

interface Switched {
  disabled: boolean;
  deletedAt: Date | null;
}

interface CodeTerms extends Switched {
  maxUses: number;
  startsAt: Date;
  expiresAt: Date;
}

export function codeStatus(
  code: Switched & { currentUses: number },
  batch: CodeTerms,
  now: Date,
): CodeStatus {
  if (code.deletedAt || batch.deletedAt) return 'DELETED';
  if (code.disabled || batch.disabled) return 'DISABLED';
  if (code.currentUses >= batch.maxUses) return 'USED_UP';
  if (hasPassed(batch.expiresAt, now)) return 'EXPIRED';
  return hasPassed(batch.startsAt, now) ? 'ACTIVE' : 'PENDING';
}

/** An empty list is no condition. Of one that isn't, any item will do. */
export interface Conditions {
  groups: string[];
  organizationIds: AccountId[];
  channels: string[];
  signedUpWithinDays: number | null;
}

export interface Redeemer {
  groups: string[];
  organizationIds: AccountId[];
  channel: string | null;
  signedUpAt: Date;
}

export function unmetCondition(conditions: Conditions, user: Redeemer, now: Date): RedeemFailure | null {
  const misses = <Item>(wanted: Item[], has: (Item | null)[]): boolean =>
    wanted.length > 0 && !wanted.some((item) => has.includes(item));
  if (misses(conditions.groups, user.groups)) return 'WRONG_GROUP';
  if (misses(conditions.organizationIds, user.organizationIds)) return 'WRONG_ORGANIZATION';
  if (misses(conditions.channels, [user.channel])) return 'WRONG_CHANNEL';
  const days = conditions.signedUpWithinDays;
  return days !== null && hasPassed(addDays(user.signedUpAt, days), now) ? 'SIGNED_UP_TOO_EARLY' : null;
}
