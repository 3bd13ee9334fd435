import { LRUCache } from 'lru-cache';
import type { AccountId } from '../core/account-id.js';
import type { Lookup, SomeLookup, Wants } from './lookup.js';
import {
  accountById,
  liveSourcesOfAccount,
  membershipsOfUser,
  openReservationsOfTask,
  taskByKey,
} from './lookups.js';

const MAX_HINTS = 200_000;

/** The accounts that were needed along with a user, organization or task last time. Only ever a guess. */
export class Hints {
  readonly #accounts = new LRUCache<string, AccountId[]>({ max: MAX_HINTS });

  get(tenantId: number, subject: string): AccountId[] {
    return this.#accounts.get(`${tenantId}${subject}`) ?? [];
  }

  set(tenantId: number, subject: string, accounts: AccountId[]): void {
    if (accounts.length > 0) this.#accounts.set(`${tenantId}${subject}`, accounts);
    else this.#accounts.delete(`${tenantId}${subject}`);
  }
}

export const taskSubject = (taskKey: string): string => `t:${taskKey}`;

/** What one command expects to need. */
export class Guess {
  /** The accounts that it will lock. */
  readonly accounts: string[] = [];
  readonly #lookups: SomeLookup[] = [];
  readonly #keys: string[] = [];

  constructor(
    readonly tenantId: number,
    private readonly hints: Hints,
  ) {}

  add<Row extends object>(lookup: Lookup<Row>, key: string): void {
    this.#lookups.push(lookup as unknown as SomeLookup);
    this.#keys.push(key);
    if ((lookup as unknown) === accountById) this.accounts.push(key);
  }

  addTo(wants: Wants): void {
    for (const [index, lookup] of this.#lookups.entries()) wants.add(lookup, this.#keys[index] as string);
  }

  account(id: AccountId): void {
    this.add(accountById, id);
  }

  /** An account with its sources. */
  holder(id: AccountId): void {
    this.account(id);
    this.add(liveSourcesOfAccount, id);
  }

  /** A user and whoever may pay for them. */
  payers(userId: AccountId, choice: { organizationId?: AccountId | null; personal?: boolean | null }): void {
    this.holder(userId);
    if (choice.personal) return;
    this.add(membershipsOfUser, userId);
    if (choice.organizationId) this.holder(choice.organizationId);
    this.#hinted(choice.organizationId ?? userId);
  }

  /** A task with its hold. */
  task(key: string): void {
    this.add(taskByKey, key);
    this.add(openReservationsOfTask, key);
    this.#hinted(taskSubject(key));
  }

  /** Takes over what a decision found missing. */
  learn(missing: Wants): void {
    for (const [lookup, keys] of missing.keys) for (const key of keys) this.add(lookup, key);
    missing.keys.clear();
  }

  companionsOf(subject: string): AccountId[] {
    return this.hints.get(this.tenantId, subject);
  }

  #hinted(subject: string): void {
    for (const id of this.companionsOf(subject)) this.holder(id);
  }
}
