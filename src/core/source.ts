import type { AccountId } from './account-id.js';
import { type Amount, max, min } from './amount.js';
import { hasPassed } from './time.js';

export type SourceKind = 'WALLET' | 'ENTITLEMENT';

export interface Parts {
  bonus: Amount;
  paid: Amount;
}

/** A wallet or an entitlement, as far as the money rules need it. Its parts exclude what is frozen. */
export interface Source extends Parts {
  id: bigint;
  accountId: AccountId;
  kind: SourceKind;
  unit: string;
  frozen: Amount;
  disabled: boolean;
  resourceType: string | null;
  models: string[];
  priority: number;
  startsAt: Date | null;
  expiresAt: Date | null;
  bonusWrittenOff: Amount;
  paidWrittenOff: Amount;
}

export type EntitlementStatus = 'PENDING' | 'ACTIVE' | 'USED_UP' | 'EXPIRED' | 'DISABLED';

export const totalOf = (parts: Parts): Amount => parts.bonus + parts.paid;

export const NO_PARTS: Parts = { bonus: 0n, paid: 0n };
export const plus = (a: Parts, b: Parts): Parts => ({ bonus: a.bonus + b.bonus, paid: a.paid + b.paid });
export const minus = (a: Parts, b: Parts): Parts => ({ bonus: a.bonus - b.bonus, paid: a.paid - b.paid });

export const debit = ({ bonus, paid }: Parts): Parts => ({ bonus: -bonus, paid: -paid });

export const writtenOff = (source: Source): Amount => source.bonusWrittenOff + source.paidWrittenOff;

const isPending = (source: Source, now: Date): boolean =>
  source.startsAt !== null && !hasPassed(source.startsAt, now);

export const isUsable = (source: Source, now: Date): boolean =>
  !source.disabled && !isPending(source, now) && !hasPassed(source.expiresAt, now);

export function statusOf(entitlement: Source, now: Date): EntitlementStatus {
  if (entitlement.disabled) return 'DISABLED';
  if (isPending(entitlement, now)) return 'PENDING';
  if (totalOf(entitlement) + entitlement.frozen + writtenOff(entitlement) === 0n) return 'USED_UP';
  return hasPassed(entitlement.expiresAt, now) ? 'EXPIRED' : 'ACTIVE';
}

export const coversType = (source: Source, resourceType: string | null): boolean =>
  source.resourceType === null || source.resourceType === resourceType;

export const coversModel = (source: Source, model: string | null): boolean =>
  source.models.length === 0 || (model !== null && source.models.includes(model));

/** How spending divides. What the bonus can't cover is paid, and in a wallet may become debt. */
export function bonusFirst(amount: Amount, bonusAvailable: Amount): Parts {
  const bonus = min(amount, bonusAvailable);
  return { bonus, paid: amount - bonus };
}

/** How a correction divides. It touches the bonus only once the paid part is gone. */
export function paidFirst(amount: Amount, from: Parts): Parts {
  return bonusFirst(amount, min(from.bonus, max(0n, amount - max(0n, from.paid))));
}

/** How much of a debit the balance doesn't cover. */
export const overdraft = (from: Parts, amount: Amount): Amount => max(0n, amount - max(0n, totalOf(from)));
