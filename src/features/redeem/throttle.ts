// Failed attempts are counted in rows that each redemption locks, so no packing of requests beats the limits.

import ipaddr from 'ipaddr.js';
import type { AccountId } from '../../core/account-id.js';
import { Refusal } from '../../core/refusal.js';
import { addDays, hasPassed } from '../../core/time.js';
import type { AccountRow, RedeemThrottleRow } from '../../db/rows.js';
import { redeemThrottles } from '../../db/sales-tables.js';
import type { Books } from '../../ledger/books.js';
import type { Guess } from '../../ledger/guess.js';
import { lookupBy } from '../../ledger/lookup.js';

export const WINDOW_SECONDS = 600;

/** Failures within the window. */
const ALLOWED = {
  user: { calm: 10, underAttack: 2 },
  address: { calm: 30, underAttack: 5 },
  /** The first only tightens the other limits. The second stops new accounts, of which a guesser may have any number. */
  tenant: { attack: 300, newcomers: 500 },
};
const NEWCOMER_DAYS = 1;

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

  refuseIfLimited(books: Books, user: AccountRow | undefined): void {
    const state = recent(books, TENANT).length >= ALLOWED.tenant.attack ? 'underAttack' : 'calm';
    const isNewcomer = !user || !hasPassed(addDays(user.createdAt, NEWCOMER_DAYS), books.now);
    const waitSeconds = (key: string | null, allowed: number): number => {
      const oldest = key && recent(books, key).at(-allowed);
      return oldest ? WINDOW_SECONDS - Math.floor((books.now.getTime() - oldest[0]) / 1000) : 0;
    };
    const seconds = Math.max(
      waitSeconds(this.userId, ALLOWED.user[state]),
      waitSeconds(this.#network, ALLOWED.address[state]),
      waitSeconds(isNewcomer ? TENANT : null, ALLOWED.tenant.newcomers),
    );
    if (seconds > 0)
      throw new Refusal('RATE_LIMITED', `Too many failed attempts. Try again in ${seconds} seconds.`);
  }

  /**
   * Beyond the user, each code counts once, so that a rush on a used-up one locks out nobody else.
   * Whether it exists plays no part, or the limits would tell.
   */
  countFailure(books: Books, codeHash: string): void {
    const code = codeHash.slice(0, 8);
    for (const key of [this.userId, this.#network, TENANT]) {
      if (!key) continue;
      const earlier = recent(books, key);
      if (key !== this.userId && earlier.some(([, known]) => known === code)) continue;
      const failures: Failure[] = [
        ...earlier.slice(1 - ALLOWED.tenant.newcomers),
        [books.now.getTime(), code],
      ];
      books.put(redeemThrottles, { tenantId: books.tenantId, key, failures, lastAt: books.now });
    }
  }
}

type Failure = RedeemThrottleRow['failures'][number];

const recent = (books: Books, key: string): Failure[] =>
  (books.findOne(throttleByKey, key)?.failures ?? []).filter(
    ([at]) => at > books.now.getTime() - WINDOW_SECONDS * 1000,
  );
