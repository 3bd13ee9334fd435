import { sqlStateOf } from '../db/sql.js';
import { NotLoaded } from './books.js';
import type { Changed } from './changes.js';
import { asError, Overloaded } from './errors.js';
import { commitGroup, type Engine, type Outcome } from './group.js';
import { lockedElsewhere } from './load.js';
import type { Ticket } from './queue.js';

export type Announce = (tenantId: number, changed: Set<Changed>) => void;

const MAX_RERUNS = 8;
const LOCK_WAIT_MS = 2000;
/** Once a group has waited in vain, its parts only find out which of them is blocked. */
const SEARCH_WAIT_MS = 100;
const LOCK_TIMEOUT = '55P03';
/** A unique violation, a deadlock or a serialization failure: another process got there first. */
const LOST_RACE = /^(23505|40P01|40001)$/;
/** The classes of error that one command's values can cause. */
const BAD_DATA = /^(22|23|54|P0)/;

interface Try {
  reruns: number;
  lockWaitMs: number;
}

const FIRST_TRY: Try = { reruns: 0, lockWaitMs: LOCK_WAIT_MS };

/** Commits groups and answers their tickets, whatever goes wrong. */
export class GroupRunner {
  /** By tenant, the accounts that someone else kept locked past the time-out. */
  readonly #stuck = new Map<number, Set<string>>();

  constructor(
    private readonly engine: Engine,
    private readonly announce: Announce,
  ) {}

  async run(tenantId: number, tickets: Ticket[]): Promise<void> {
    try {
      await this.#commit(tenantId, await this.#withoutStuck(tenantId, tickets), FIRST_TRY);
    } catch (error) {
      // After the answers of any part that did commit, which then ignore this.
      setImmediate(() => {
        for (const ticket of tickets) ticket.reject(error);
      });
    }
  }

  async #commit(tenantId: number, tickets: Ticket[], attempt: Try): Promise<void> {
    if (tickets.length === 0) return;
    try {
      const { outcomes, changed } = await commitGroup(this.engine, tenantId, tickets, attempt.lockWaitMs);
      if (changed.size > 0) this.announce(tenantId, changed);
      // The lane's next group goes to the database first, which then works while these answers are written.
      setImmediate(answer, tickets, outcomes);
    } catch (error) {
      await this.#recover(tenantId, tickets, attempt, error);
    }
  }

  async #recover(tenantId: number, tickets: Ticket[], attempt: Try, error: unknown): Promise<void> {
    const state = sqlStateOf(error) ?? '';
    if (LOST_RACE.test(state) && attempt.reruns < MAX_RERUNS) {
      return this.#commit(tenantId, tickets, { ...attempt, reruns: attempt.reruns + 1 });
    }

    const blocked = state === LOCK_TIMEOUT;
    if (blocked) {
      const suspects = tickets.flatMap(({ guess }) => guess.accounts);
      this.#stuck.set(tenantId, new Set([...(this.#stuck.get(tenantId) ?? []), ...suspects]));
      const others = await this.#withoutStuck(tenantId, tickets);
      if (others.length < tickets.length) return this.#commit(tenantId, others, attempt);
    }

    if (tickets.length > 1 && (blocked || BAD_DATA.test(state) || error instanceof NotLoaded)) {
      const half = Math.ceil(tickets.length / 2);
      const again = { reruns: 0, lockWaitMs: blocked ? SEARCH_WAIT_MS : attempt.lockWaitMs };
      await this.#commit(tenantId, tickets.slice(0, half), again);
      return this.#commit(tenantId, tickets.slice(half), again);
    }
    // After a lost connection the outcome is unknown, so only the caller can retry, with the same key.
    for (const ticket of tickets) ticket.reject(blocked ? lockedError() : asError(error));
  }

  /** Refuses the commands for accounts that are still stuck, so that the lane doesn't wait again. */
  async #withoutStuck(tenantId: number, tickets: Ticket[]): Promise<Ticket[]> {
    const suspects = this.#stuck.get(tenantId);
    if (!suspects) return tickets;
    const needs = (ticket: Ticket, accounts: Set<string>): boolean =>
      ticket.guess.accounts.some((account) => accounts.has(account));
    if (!tickets.some((ticket) => needs(ticket, suspects))) return tickets;

    const stuck = await lockedElsewhere(this.engine.database, tenantId, [...suspects]);
    if (stuck.size > 0) this.#stuck.set(tenantId, stuck);
    else this.#stuck.delete(tenantId);
    for (const ticket of tickets) if (needs(ticket, stuck)) ticket.reject(lockedError());
    return tickets.filter((ticket) => !needs(ticket, stuck));
  }
}

function answer(tickets: Ticket[], outcomes: Outcome[]): void {
  outcomes.forEach((outcome, index) => {
    if (outcome.status === 'fulfilled') tickets[index]?.resolve(outcome.value);
    else tickets[index]?.reject(outcome.reason);
  });
}

const lockedError = (): Overloaded => new Overloaded('Another transaction keeps a needed row locked.');
