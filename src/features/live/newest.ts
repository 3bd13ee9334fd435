/** An async iterator that keeps only the newest value, so that a slow reader costs no memory. */
export class Newest<Value> implements AsyncIterableIterator<Value> {
  #unread: { value: Value } | undefined;
  #reader: ((result: IteratorResult<Value>) => void) | undefined;
  #ended = false;

  constructor(private readonly onEnd: () => void) {}

  push(value: Value): void {
    if (this.#ended) return;
    if (this.#reader) this.#answer({ done: false, value });
    else this.#unread = { value };
  }

  endWith(last: Value): void {
    this.push(last);
    this.#end();
  }

  #end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#answer({ done: true, value: undefined });
    this.onEnd();
  }

  async next(): Promise<IteratorResult<Value>> {
    const unread = this.#unread;
    this.#unread = undefined;
    if (unread) return { done: false, value: unread.value };
    if (this.#ended) return { done: true, value: undefined };
    return new Promise((resolve) => {
      this.#reader = resolve;
    });
  }

  /** Unlike a generator's, this takes effect while the reader is waiting. */
  async return(): Promise<IteratorResult<Value>> {
    this.#unread = undefined;
    this.#end();
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  #answer(result: IteratorResult<Value>): void {
    this.#reader?.(result);
    this.#reader = undefined;
  }
}
