import { LIMITS } from '../core/limits.js';
import { Overloaded } from './errors.js';
import type { Member } from './group.js';

export interface Ticket extends Member {
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

/** Runs a group and answers each of its tickets. It never rejects. */
export type RunGroup = (tenantId: number, tickets: Ticket[]) => Promise<void>;

const MAX_GROUP = 500;
/** How far past blocked commands a lane looks for others. */
const MAX_SCAN = 4 * MAX_GROUP;
/** Enough to decide one group while another is written. More would only make groups smaller. */
const LANES_A_TENANT = 2;
/** A group has a fixed cost, so a second lane opens only for this many commands, or beside a slow group. */
const WORTH_A_LANE = 32;
const SLOW_GROUP_MS = 100;
/** One tenant can't fill the whole queue. */
const MAX_QUEUED_A_TENANT = LIMITS.queuedCommands / 2;

interface TenantLine {
  waiting: Ticket[];
  running: number;
  /** The running groups that will probably end soon. */
  brisk: number;
  /** Accounts that a running group locks. */
  busy: Set<string>;
  /** Commands that were not answered yet. */
  open: number;
}

/**
 * Forms groups from what arrived while the lanes were busy. Tenants take turns. Commands that share an
 * account keep their order and never run side by side, which saves lock waits; safety doesn't rest on it.
 */
export class Queue {
  /** In the order of their turns. */
  readonly #lines = new Map<number, TenantLine>();
  #open = 0;
  #running = 0;
  #scheduled = false;
  #closed = false;
  #onEmpty: (() => void) | undefined;

  constructor(
    private readonly lanes: number,
    private readonly runGroup: RunGroup,
  ) {}

  /** Takes all of the tickets or none. */
  add(tenantId: number, tickets: Ticket[]): void {
    if (this.#closed) throw new Overloaded('The server is shutting down.');
    const line = this.#lines.get(tenantId) ?? { waiting: [], running: 0, brisk: 0, busy: new Set(), open: 0 };
    const tenantFull = line.open + tickets.length > MAX_QUEUED_A_TENANT;
    if (tenantFull || this.#open + tickets.length > LIMITS.queuedCommands) {
      throw new Overloaded('Too many commands are waiting.');
    }
    if (tickets.length === 0) return;
    this.#lines.set(tenantId, line);
    line.waiting.push(...tickets);
    line.open += tickets.length;
    this.#open += tickets.length;
    this.#schedule();
  }

  /** Refuses new commands, and resolves once the others are answered. */
  async drain(): Promise<void> {
    this.#closed = true;
    if (this.#open > 0) await new Promise<void>((resolve) => (this.#onEmpty = resolve));
  }

  /** Waits only for the requests that have already arrived to be read. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.#fillLanes();
    });
  }

  #fillLanes(): void {
    for (const [tenantId, line] of [...this.#lines]) {
      if (this.#running === this.lanes) return;
      const group = line.running < LANES_A_TENANT ? takeGroup(line, line.brisk > 0 ? WORTH_A_LANE : 1) : [];
      if (group.length === 0) continue;
      this.#lines.delete(tenantId);
      this.#lines.set(tenantId, line);
      void this.#run(tenantId, line, group);
      if (line.waiting.length > 0) this.#schedule();
    }
  }

  async #run(tenantId: number, line: TenantLine, group: Ticket[]): Promise<void> {
    const accounts = group.flatMap(({ guess }) => guess.accounts);
    for (const account of accounts) line.busy.add(account);
    line.running++;
    this.#running++;
    line.brisk++;
    let slow = false;
    const timer = setTimeout(() => {
      slow = true;
      line.brisk--;
      this.#fillLanes();
    }, SLOW_GROUP_MS);
    await this.runGroup(tenantId, group);
    clearTimeout(timer);
    if (!slow) line.brisk--;
    this.#running--;
    line.running--;
    for (const account of accounts) line.busy.delete(account);
    line.open -= group.length;
    this.#open -= group.length;
    if (line.open === 0) this.#lines.delete(tenantId);
    if (this.#open === 0) this.#onEmpty?.();
    else this.#fillLanes();
  }
}

/** Takes the commands that can run now, if there are at least `least` of them. */
function takeGroup(line: TenantLine, least: number): Ticket[] {
  if (line.waiting.length < least) return [];
  const group: Ticket[] = [];
  const passed: Ticket[] = [];
  const passedAccounts = new Set<string>();
  for (const ticket of line.waiting) {
    if (group.length === MAX_GROUP || group.length + passed.length === MAX_SCAN) break;
    const { accounts } = ticket.guess;
    if (accounts.some((account) => line.busy.has(account) || passedAccounts.has(account))) {
      passed.push(ticket);
      for (const account of accounts) passedAccounts.add(account);
    } else if (ticket.command.alone) {
      if (group.length === 0) group.push(ticket);
      break;
    } else {
      group.push(ticket);
    }
  }
  if (group.length < least) return [];
  line.waiting.splice(0, group.length + passed.length, ...passed);
  return group;
}
