import { OutcomeUnknownError, RefusedError, UnavailableError } from './errors.js';

/** One attempt failed in a way that another may not. */
export class AttemptFailed extends Error {
  constructor(
    message: string,
    readonly details: { mayHaveRun: boolean; retryAfterMs?: number; isFinal?: boolean; cause?: unknown },
  ) {
    super(message, { cause: details.cause });
  }
}

/** What an attempt can know of the call that it is part of. */
export interface Attempt {
  /** When the call gives up, on the clock of `performance.now()`. */
  deadline: number;
  /** Whether an earlier attempt may have run. */
  unsure: boolean;
}

/** `keyed` is a write that is safe to repeat. */
export type Effect = 'read' | 'keyed' | 'unkeyed';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;

/** Grows with each failure, and is random so that clients don't all return at once. */
export const pauseAfter = (failures: number): number =>
  Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (failures - 1)) * (0.5 + Math.random() / 2);

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Tries until there is an answer or no time is left, and never says that nothing changed unless that is sure. */
export async function retrying<Result>(
  { effect, deadlineMs, input }: { effect: Effect; deadlineMs: number; input: unknown },
  send: (attempt: Attempt) => Promise<Result>,
): Promise<Result> {
  const attempt = { deadline: performance.now() + deadlineMs, unsure: false };
  for (let failures = 1; ; failures++) {
    try {
      return await send(attempt);
    } catch (error) {
      // A credential that is turned down now says nothing of an earlier attempt.
      if (error instanceof RefusedError && attempt.unsure) throw new OutcomeUnknownError(input, error);
      if (!(error instanceof AttemptFailed)) throw error;
      const { mayHaveRun, retryAfterMs = 0, isFinal } = error.details;
      attempt.unsure ||= mayHaveRun && effect !== 'read';
      const pause = retryAfterMs + pauseAfter(failures);
      if (
        isFinal ||
        performance.now() + pause >= attempt.deadline ||
        (attempt.unsure && effect === 'unkeyed')
      ) {
        throw attempt.unsure
          ? new OutcomeUnknownError(input, error)
          : new UnavailableError(error.message, { cause: error });
      }
      await sleep(pause);
    }
  }
}
