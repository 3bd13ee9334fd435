import { addSeconds, hasPassed } from './time.js';

export interface MembershipTerms {
  /** Null for never. */
  expiresAt: Date | null;
  canSpend: boolean;
  /** Set where the right to spend ends before the membership does. */
  spendsUntil: Date | null;
}

export const spendsAt = ({ canSpend, spendsUntil }: MembershipTerms, now: Date): boolean =>
  canSpend && !hasPassed(spendsUntil, now);

/**
 * A running membership, or none, with time added or taken away. The right to spend has a clock of its
 * own, so that a package can neither prolong a right that it doesn't give nor make one endless.
 */
export function withTime(
  running: MembershipTerms | undefined,
  seconds: number,
  canSpend: boolean,
  now: Date,
): MembershipTerms {
  const moved = (end: Date | null): Date | null =>
    end && new Date(Math.max(now.getTime(), addSeconds(end, seconds).getTime()));
  const expiresAt = moved(running ? running.expiresAt : now);
  const spentUntil = running && spendsAt(running, now) ? (running.spendsUntil ?? running.expiresAt) : now;
  const spendingEnd = canSpend ? moved(spentUntil) : spentUntil;
  const endsEarlier = spendingEnd !== null && (expiresAt === null || spendingEnd < expiresAt);
  return { expiresAt, canSpend: !hasPassed(spendingEnd, now), spendsUntil: endsEarlier ? spendingEnd : null };
}
