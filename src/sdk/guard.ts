import { type BilledStream, billedStream, type Ending, type Source } from './billed-stream.js';
import type { TaskResult } from './calls.js';
import { OutcomeUnknownError, RefusedError, UnsettledError } from './errors.js';
import type {
  ExtendReservationInput,
  LineInput,
  ReleaseInput,
  ReserveInput,
  SettleInput,
} from './generated.js';
import { newKey } from './keys.js';

export type GuardedTask = Omit<ReserveInput, 'taskId'> & {
  /** By default a random one. */
  taskId?: string;
  /** Such as that of the request. Aborting it stops a stream, and is passed on to the work. */
  signal?: AbortSignal;
  /** A stream that isn't read for this long counts as abandoned. By default 120. */
  idleSeconds?: number;
};

/** The real cost, with any facts that only the work knows. */
export type Cost = Omit<SettleInput, 'taskId' | 'userId' | 'allowDebt' | 'lines'> & { lines: LineInput[] };

export type Finished<Result> = Cost & { result: Result };

export interface Streaming<Chunk> {
  stream: Source<Chunk>;
  /** Asked once the stream has ended, in whatever way, for the cost of what it produced. */
  cost(): Cost | Promise<Cost>;
}

export interface WorkContext {
  taskId: string;
  /** Aborted when nobody waits for the work any more. */
  signal: AbortSignal;
}

export type Work<Outcome> = (context: WorkContext) => Outcome | Promise<Outcome>;

export type OnUnsettled = (error: UnsettledError) => unknown;

export interface Desk {
  reserve(input: ReserveInput): Promise<{ result: TaskResult; wasRetried: boolean }>;
  extendReservation(input: ExtendReservationInput): Promise<unknown>;
  release(input: ReleaseInput): Promise<unknown>;
  settle(input: SettleInput): Promise<unknown>;
  onUnsettled: OnUnsettled | undefined;
}

/** Short, since it is renewed: the funds of a process that has crashed are soon free again. */
const DEFAULT_HOLD_SECONDS = 120;
const DEFAULT_IDLE_SECONDS = 120;
const RENEWALS_A_HOLD = 3;

/** For where nobody may be left to catch an error. */
export const logUnsettled = ({ message, settlement }: UnsettledError): void =>
  console.error(
    `${message} Settle it with: ${JSON.stringify(settlement, (_, value) => (typeof value === 'bigint' ? String(value) : value))}`,
  );

/** Settles work that is done. If that fails, the error goes to `onUnsettled`, or is thrown where there is none to take it. */
export async function settleDone(
  desk: Pick<Desk, 'settle' | 'onUnsettled'>,
  { taskId, userId }: Pick<SettleInput, 'taskId' | 'userId'>,
  cost: Streaming<unknown>['cost'],
  result: unknown,
): Promise<void> {
  let settlement: SettleInput | null = null;
  try {
    settlement = { ...(await cost()), taskId, userId, allowDebt: true };
    await desk.settle(settlement);
  } catch (cause) {
    const error = new UnsettledError({ taskId, userId }, settlement, result, cause);
    if (!desk.onUnsettled) throw error;
    try {
      await desk.onUnsettled(error);
    } catch (failure) {
      console.error('onUnsettled failed:', failure);
      throw error;
    }
  }
}

/** Keeps a hold open until the returned function is called. */
function keepRenewing(desk: Desk, hold: ExtendReservationInput): () => void {
  const timer = setInterval(
    () =>
      desk.extendReservation(hold).catch((error) => {
        // The work goes on, since a hold that has timed out can still be settled.
        if (error instanceof RefusedError) clearInterval(timer);
      }),
    (1000 * hold.ttlSeconds) / RENEWALS_A_HOLD,
  );
  return () => clearInterval(timer);
}

/** Returns whether the hold is surely this call's own. */
async function reserve(desk: Desk, input: ReserveInput, isNewId: boolean): Promise<boolean> {
  const { result, wasRetried } = await desk.reserve(input).catch((error) => {
    // Nobody else knows the id, so nobody else could free the funds.
    if (isNewId && error instanceof OutcomeUnknownError)
      desk.release({ taskId: input.taskId, attempt: input.attempt }).catch(() => {});
    throw error;
  });
  if (!result.replayed || isNewId) return true;
  if (wasRetried) return false;
  // Running it again would do the work twice for one charge.
  const message = 'The task is running already. To start it afresh, give a higher attempt.';
  throw new RefusedError({ code: 'ALREADY_EXISTS', message, field: 'taskId' });
}

export async function guard<Result, Chunk>(
  desk: Desk,
  { signal, idleSeconds = DEFAULT_IDLE_SECONDS, ...task }: GuardedTask,
  work: Work<Finished<Result> | Streaming<Chunk>>,
): Promise<Result | BilledStream<Chunk>> {
  signal?.throwIfAborted();
  const taskId = task.taskId ?? newKey();
  const hold = { taskId, attempt: task.attempt, ttlSeconds: task.ttlSeconds ?? DEFAULT_HOLD_SECONDS };
  const isOwn = await reserve(desk, { ...task, ...hold }, taskId !== task.taskId);

  const stopRenewing = keepRenewing(desk, hold);
  const stopped = new AbortController();
  const passOnAbort = (): void => stopped.abort(signal?.reason);
  signal?.addEventListener('abort', passOnAbort);
  const finish = (): void => {
    stopRenewing();
    signal?.removeEventListener('abort', passOnAbort);
  };
  const settle = (cost: Streaming<Chunk>['cost'], result?: unknown): Promise<void> =>
    settleDone(desk, { taskId, userId: task.userId }, cost, result).finally(finish);
  const release = async (): Promise<void> => {
    finish();
    // The work's own error matters more, and the hold times out by itself.
    if (isOwn)
      await desk.release({ taskId, attempt: task.attempt, reason: 'The work failed.' }).catch(() => {});
  };
  const endStream = (outcome: Streaming<Chunk>, ending: Ending): Promise<void> =>
    ending === 'failed at once'
      ? release()
      : settle(() => outcome.cost()).catch((error) => {
          // The reader may have gone by now, or be a server that swallows the error.
          logUnsettled(error);
          throw error;
        });

  let outcome: Finished<Result> | Streaming<Chunk>;
  try {
    signal?.throwIfAborted();
    outcome = await work({ taskId, signal: stopped.signal });
  } catch (error) {
    await release();
    throw error;
  }

  if (isStreaming(outcome)) {
    const streaming = outcome;
    return billedStream(outcome.stream, {
      stopped,
      idleMs: 1000 * idleSeconds,
      onEnd: (ending) => endStream(streaming, ending),
    });
  }
  if (!outcome?.lines) {
    await settle(
      () =>
        Promise.reject(
          new TypeError('The work must return its result with its lines, or a stream with its cost.'),
        ),
      outcome,
    );
    return outcome as Result;
  }
  const { result, stream: _, ...cost } = outcome as Finished<Result> & { stream?: undefined };
  await settle(() => cost, result);
  return result;
}

const isStreaming = <Chunk>(outcome: Finished<unknown> | Streaming<Chunk>): outcome is Streaming<Chunk> =>
  Boolean((outcome as Streaming<Chunk> | undefined)?.stream);
