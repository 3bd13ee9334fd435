/** An access key or a user token; or a function that fetches a token, and is called again when that has lapsed. */
export type Token = string | (() => string | Promise<string>);

/** Keeps one token for all calls, until the server turns it down. */
export class Credentials {
  #current: Promise<string> | undefined;

  constructor(private readonly token: Token) {}

  get canRenew(): boolean {
    return typeof this.token === 'function';
  }

  current(): Promise<string> {
    if (this.#current) return this.#current;
    const fetched = (async () => (typeof this.token === 'function' ? this.token() : this.token))();
    fetched.catch(() => this.discard(fetched));
    this.#current = fetched;
    return fetched;
  }

  /** Calls that were turned down together share one renewal. */
  discard(used: Promise<string>): void {
    if (this.#current === used) this.#current = undefined;
  }
}
