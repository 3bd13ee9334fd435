// Failed attempts are counted in rows that each redemption locks, so no packing of requests beats the limits.
import ipaddr from 'ipaddr.js';
import type { AccountId } from '../../core/account-id.js';
import { Refusal } from '../../core/refusal.js';
import { redeemThrottles } from '../../db/sales-tables.js';
import type { Books } from '../../ledger/books.js';
import type { Guess } from '../../ledger/guess.js';
import { lookupBy } from '../../ledger/lookup.js';

export const WINDOW_SECONDS = 600;

/** Failures within the window. The tenant's limit refuses no one; it tightens the other two. */
const ALLOWED = {
  user: { calm: 10, underAttack: 2 },
  address: { calm: 30, underAttack: 5 },
  tenant: 300,
};

const TENANT = 'tenant';

const throttleByKey = lookupBy(redeemThrottles, 'key', { locks: true });

/** One customer of an IPv6 network has a whole /64. */
function networkOf(address: string): string {
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6
    ? `${parsed.parts
        .slice(0, 4)
        .map((part) => part.toString(16))
        .join(':')}::/64`
    : parsed.toString();
}

export class Throttle {
  readonly #network: string | null;

  constructor(
    private readonly userId: AccountId,
    address: string | null,
  ) {
    this.#network = address && `a:${networkOf(address)}`;
  }

  guess(guess: Guess): void {
    for (const key of [this.userId, this.#network, TENANT]) if (key) guess.add(throttleByKey, key);
  }

  refuseIfLimited(books: Books): void {
    const state = recent(books, TENANT).length >= ALLOWED.tenant ? 'underAttack' : 'calm';
    const freeAt = (key: string | null, allowed: number): number =>
      (key ? (recent(books, key).at(-allowed) ?? Number.NEGATIVE_INFINITY) : Number.NEGATIVE_INFINITY) +
      WINDOW_SECONDS * 1000;
    const until = Math.max(
      freeAt(this.userId, ALLOWED.user[state]),
      freeAt(this.#network, ALLOWED.address[state]),
    );
    const seconds = Math.ceil((until - books.now.getTime()) / 1000);
    if (seconds > 0)
      throw new Refusal('RATE_LIMITED', `Too many failed attempts. Try again in ${seconds} seconds.`);
  }

  /** Only guesses count beyond the user, so that a rush on a used-up code locks out nobody else. */
  countFailure(books: Books, wasGuess: boolean): void {
    for (const key of wasGuess ? [this.userId, this.#network, TENANT] : [this.userId]) {
      if (!key) continue;
      const failures = [...recent(books, key), books.now.getTime()].slice(-ALLOWED.tenant);
      books.put(redeemThrottles, { tenantId: books.tenantId, key, failures, lastAt: books.now });
    }
  }
}

const recent = (books: Books, key: string): number[] =>
  (books.findOne(throttleByKey, key)?.failures ?? []).filter(
    (at) => at > books.now.getTime() - WINDOW_SECONDS * 1000,
  );
