import { after } from './timer.js';

export type Source<Chunk> = ReadableStream<Chunk> | AsyncIterable<Chunk>;

export type Ending = 'finished' | 'abandoned' | 'failed' | 'failed at once';

interface Pump<Chunk> {
  next(): Promise<{ done?: boolean; value?: Chunk }>;
  stop(): Promise<unknown>;
}

/** It opens the source at first use, so that one which can't be read fails as the stream, and leaves no hold behind. */
function pumpOf<Chunk>(source: Source<Chunk>): Pump<Chunk> {
  let opened: Pump<Chunk> | undefined;
  const open = (): Pump<Chunk> => {
    if ('getReader' in source) {
      const reader = source.getReader();
      return { next: () => reader.read(), stop: () => reader.cancel() };
    }
    const iterator = source[Symbol.asyncIterator]();
    return { next: () => iterator.next(), stop: async () => iterator.return?.() };
  };
  const pump = (): Pump<Chunk> => {
    opened ??= open();
    return opened;
  };
  return { next: async () => pump().next(), stop: async () => pump().stop() };
}

/** It can be looped over with `for await`, or be the body of a `Response`. */
export type BilledStream<Chunk> = ReadableStream<Chunk> & AsyncIterable<Chunk>;

export interface StreamWatch {
  /** Aborted when the reader has gone. Aborting it ends the stream too. */
  stopped: AbortController;
  idleMs: number;
  /** Called once, however the stream ends. The reader sees the end only after it. */
  onEnd(ending: Ending): Promise<void>;
}

/** Passes a source on as fast as it is read, and notices every way in which that can end. */
export function billedStream<Chunk>(
  source: Source<Chunk>,
  { stopped, idleMs, onEnd }: StreamWatch,
): BilledStream<Chunk> {
  const pump = pumpOf(source);
  let ended: Promise<void> | undefined;
  let hasProduced = false;
  let idle: ReturnType<typeof setTimeout> | undefined;

  const end = (ending: Ending): Promise<void> => {
    clearTimeout(idle);
    ended ??= Promise.resolve().then(() => onEnd(ending));
    return ended;
  };
  const abandon = (): Promise<void> => {
    const done = end('abandoned');
    stopped.abort();
    // Not awaited: a generator that is waiting for its provider stops only after that.
    pump.stop().catch(() => {});
    return done;
  };
  // A reader that just drops the stream tells nobody.
  const awaitReader = (): void => {
    idle = after(idleMs, () => stopped.abort(new Error('The stream was not read in time.')));
  };

  const stream = new ReadableStream<Chunk>(
    {
      start(controller) {
        const onStopped = (): void => {
          if (ended) return;
          const fail = (): void => controller.error(stopped.signal.reason);
          abandon().then(fail, fail);
        };
        awaitReader();
        if (stopped.signal.aborted) onStopped();
        else stopped.signal.addEventListener('abort', onStopped);
      },
      async pull(controller) {
        clearTimeout(idle);
        const step = await pump.next().catch(async (error) => {
          if (ended) return { done: true, value: undefined };
          await end(hasProduced ? 'failed' : 'failed at once').catch(() => {});
          throw error;
        });
        if (ended) return;
        if (step.done) return end('finished').then(() => controller.close());
        hasProduced = true;
        awaitReader();
        controller.enqueue(step.value as Chunk);
      },
      cancel: abandon,
    },
    // Nothing is read ahead, so nothing is paid for that wasn't asked for.
    { highWaterMark: 0 },
  );
  return stream as BilledStream<Chunk>;
}
