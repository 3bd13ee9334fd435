import type { RefusalCode, RefusalFragment, SettleInput } from './generated.js';

/** Every failure of a call is one of the classes below. */
export class TollbookError extends Error {}

/** The request itself is wrong, or its credential. */
export type RequestErrorCode = 'BAD_USER_INPUT' | 'UNAUTHENTICATED' | 'FORBIDDEN';

/** Tollbook said no, and nothing changed. */
export class RefusedError extends TollbookError {
  override readonly name = 'RefusedError';
  readonly code: RefusalCode | RequestErrorCode;
  /** The input at fault, such as `lines.0.unit`. */
  readonly field: string | null;
  /** How much is missing, for `INSUFFICIENT_FUNDS`. */
  readonly shortfall: string | null;

  constructor(
    refusal: Pick<RefusedError, 'code' | 'message'> & Partial<Pick<RefusalFragment, 'field' | 'shortfall'>>,
  ) {
    super(refusal.message);
    this.code = refusal.code;
    this.field = refusal.field ?? null;
    this.shortfall = refusal.shortfall ?? null;
  }
}

/** Tollbook couldn't be reached or was too busy, and nothing changed. */
export class UnavailableError extends TollbookError {
  override readonly name = 'UnavailableError';
}

/** A write may or may not have happened. Sending `input` again is safe, and tells which. */
export class OutcomeUnknownError<Input = unknown> extends TollbookError {
  override readonly name = 'OutcomeUnknownError';

  constructor(
    readonly input: Input,
    cause: Error,
  ) {
    super(`The call may or may not have taken effect: ${cause.message}`, { cause });
  }
}

/** The work was done, but isn't known to be paid for. Its hold was left as it is. */
export class UnsettledError<Result = unknown> extends TollbookError {
  override readonly name = 'UnsettledError';

  constructor(
    readonly task: Pick<SettleInput, 'taskId' | 'userId'>,
    /** What to pass to `settle`. Null only where your own function failed to tell the cost. */
    readonly settlement: SettleInput | null,
    /** What the work returned. A stream's has gone to its reader. */
    readonly result: Result,
    cause: unknown,
  ) {
    super(
      `Task ${task.taskId} of user ${task.userId} is done but not settled: ${cause instanceof Error ? cause.message : cause}`,
      {
        cause,
      },
    );
  }
}
