import type { AccountId } from '../core/account-id.js';
import type { Cap } from '../core/funding.js';
import type { Source } from '../core/source.js';
import type { Books } from './books.js';
import type { Guess } from './guess.js';

/** An admin's action, as the admin log keeps it. */
export interface Action {
  action: string;
  accessKeyId: bigint | null;
  target: string | null;
  reason: string | null;
  input: unknown;
}

/** One operation. The ledger locks and loads what it guesses, lets it decide, and writes its rows. */
export interface Command<Result> {
  /** A wrong guess costs time, never correctness: the group starts again with what was missing. */
  guess(guess: Guess): void;
  /** Does no I/O and may run more than once. Throws a `Refusal` to say no. */
  decide(books: Books): Result;
  action?: Action | undefined;
  /** Gives it a group of its own: for a huge command, or one that reads sums which others of a group would change. */
  alone?: boolean;
}

/** Who wants to spend, as a policy sees it. */
export interface Spender {
  userId: AccountId;
  organizationId: AccountId | null;
  apiKeyId: string | null;
  currency: string;
}

/** A rule that cuts across commands. It reads and writes through the books, as they do. */
export interface Policy {
  guess?(guess: Guess, command: Command<unknown>): void;
  /** Limits what sources may pay, in quota, precheck, reserve and settle alike. */
  caps?(books: Books, spender: Spender): (source: Source) => Cap | undefined;
  /** Follows each command that changed something. Its changes are those since `mark`. */
  record?(books: Books, command: Command<unknown>, mark: number): void;
}
