import type { AccountId } from '../../core/account-id.js';
import { Refusal } from '../../core/refusal.js';
import { type Changed, EVERY_ACCOUNT } from '../../ledger/changes.js';
import type { Command } from '../../ledger/command.js';
import type { Ledger } from '../../ledger/ledger.js';
import { Newest } from './newest.js';
import { Throttle } from './throttle.js';

/** One reading of something that is watched. */
export interface Reading<Value> {
  value: Value;
  /** Equal for two readings that are not worth telling apart. */
  signature: string;
  /** The accounts whose changes can change it. */
  accounts: AccountId[];
  /** How long until time alone changes it. */
  changesInMs: number;
}

export interface Subscription<Value> {
  /** A refusal or an error is its last item. */
  stream: Newest<Value | Refusal | Error>;
  /** Sends the current value again shortly, for when the last one didn't get through. */
  resend(): void;
}

interface Watch {
  command: Command<Reading<unknown>>;
  stream: Newest<unknown>;
  accounts: AccountId[];
  signature: string | undefined;
  /** When to read again unasked, on the clock of `performance.now`. */
  dueAt: number;
  reading: boolean;
}

const TICK_MS = 250;
/** Covers a notification that was lost, as in a crash between a commit and its announcement. */
const REREAD_MS = 15_000;
const RETRY_MS = 1000;
const MIN_PAUSE_MS = 20;
const MAX_PAUSE_MS = 2000;
/** Pausing this many times as long as a round took leaves most of the process to settlement. */
const PAUSE_FACTOR = 4;

/** Keeps one tenant's watchers current. The tables hold the truth; a change only says what to read again. */
export class Hub {
  readonly #watches = new Set<Watch>();
  readonly #byAccount = new Map<Changed, Set<Watch>>();
  readonly #stale = new Set<Watch>();
  readonly #throttle = new Throttle(
    () => this.#readStale(),
    (tookMs) => Math.min(MAX_PAUSE_MS, Math.max(MIN_PAUSE_MS, PAUSE_FACTOR * tookMs)),
  );
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly tenantId: number,
    private readonly ledger: Ledger,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Streams the value now and after each change. */
  watch<Value>(command: Command<Reading<Value>>, onEnd: () => void): Subscription<Value> {
    const stream = new Newest<Value | Refusal | Error>(() => {
      this.#remove(watch);
      onEnd();
    });
    const watch: Watch = {
      command,
      stream: stream as Newest<unknown>,
      accounts: [],
      signature: undefined,
      dueAt: 0,
      reading: false,
    };
    this.#watches.add(watch);
    this.#timer ??= setInterval(() => this.#markDue(), TICK_MS);
    void this.#read(watch);
    const resend = (): void => {
      watch.signature = undefined;
      watch.dueAt = performance.now() + RETRY_MS;
    };
    return { stream, resend };
  }

  changed(accounts: Iterable<Changed>): void {
    if (this.#watches.size === 0) return;
    for (const account of accounts) {
      const watches = account === EVERY_ACCOUNT ? this.#watches : this.#byAccount.get(account);
      for (const watch of watches ?? []) this.#stale.add(watch);
    }
    if (this.#stale.size > 0) this.#throttle.request();
  }

  #markDue(): void {
    const now = performance.now();
    for (const watch of this.#watches) if (!watch.reading && watch.dueAt <= now) this.#stale.add(watch);
    if (this.#stale.size > 0) this.#throttle.request();
  }

  /** The reads share one statement, so an account is read once for all who depend on it. */
  async #readStale(): Promise<void> {
    // One read of a watch at a time, so that an older state never follows a newer one.
    const ready = [...this.#stale].filter((watch) => !watch.reading);
    for (const watch of ready) this.#stale.delete(watch);
    await Promise.all(ready.map((watch) => this.#read(watch)));
  }

  async #read(watch: Watch): Promise<void> {
    watch.reading = true;
    try {
      const reading = await this.ledger.read(this.tenantId, watch.command);
      if (this.#watches.has(watch)) this.#deliver(watch, reading);
    } catch (error) {
      watch.dueAt = performance.now() + RETRY_MS;
      this.onError(error);
    } finally {
      watch.reading = false;
      if (this.#stale.has(watch)) this.#throttle.request();
    }
  }

  #deliver(watch: Watch, reading: Reading<unknown> | Refusal): void {
    if (reading instanceof Refusal) {
      watch.stream.endWith(reading);
      return;
    }
    // A change to an account that wasn't watched yet may have come just after the read.
    if (reading.accounts.some((account) => !watch.accounts.includes(account))) this.#stale.add(watch);
    this.#dependOn(watch, reading.accounts);
    watch.dueAt = performance.now() + Math.min(REREAD_MS, reading.changesInMs);
    if (reading.signature === watch.signature) return;
    watch.signature = reading.signature;
    watch.stream.push(reading.value);
  }

  #dependOn(watch: Watch, accounts: AccountId[]): void {
    for (const account of watch.accounts) {
      if (accounts.includes(account)) continue;
      const watches = this.#byAccount.get(account);
      watches?.delete(watch);
      if (watches?.size === 0) this.#byAccount.delete(account);
    }
    for (const account of accounts)
      this.#byAccount.set(account, (this.#byAccount.get(account) ?? new Set()).add(watch));
    watch.accounts = accounts;
  }

  #remove(watch: Watch): void {
    this.#dependOn(watch, []);
    this.#watches.delete(watch);
    this.#stale.delete(watch);
    if (this.#watches.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
