/** An access key or a user token; or a function that fetches a token, and is called again when that has lapsed. */
export type Token = string | (() => string | Promise<string>);

/** `fetch` would quote a bad one in its error. */
function checked(token: unknown): string {
  const trimmed = typeof token === 'string' ? token.trim() : '';
  if (/^[!-~]+$/.test(trimmed)) return trimmed;
  throw new TypeError(
    `Tollbook's token must be an access key or a user token, with no spaces or line breaks in it.`,
  );
}

/** Keeps one token for all calls, until the server turns it down. */
export class Credentials {
  #current: Promise<string> | undefined;

  constructor(private readonly token: Token) {
    if (typeof token !== 'function') checked(token);
  }

  get canRenew(): boolean {
    return typeof this.token === 'function';
  }

  current(): Promise<string> {
    if (this.#current) return this.#current;
    const fetched = (async () =>
      checked(typeof this.token === 'function' ? await this.token() : this.token))();
    fetched.catch(() => this.discard(fetched));
    this.#current = fetched;
    return fetched;
  }

  /** Calls that were turned down together share one renewal. */
  discard(used: Promise<string>): void {
    if (this.#current === used) this.#current = undefined;
  }
}
