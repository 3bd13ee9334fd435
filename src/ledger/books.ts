import type { AccountId } from '../core/account-id.js';
import type { TenantRow } from '../db/rows.js';
import type { Table } from '../db/table.js';
import type { Policy } from './command.js';
import type { Hints } from './guess.js';
import { type Lookup, type SomeLookup, Wants } from './lookup.js';
import { ownTenant } from './lookups.js';
import { RowSet, type Slot } from './row-set.js';

const IDS_IN_A_BLOCK = 2n ** 20n;

/** Thrown when a decision asks for rows that the group didn't load. The group starts again with them. */
export class NotLoaded {}

export interface Snapshot {
  tenantId: number;
  now: Date;
  idBlock: bigint;
  loaded: Wants;
  rows: Map<SomeLookup, object[]>;
}

export interface Changes {
  table: Table<object>;
  added: object[];
  changed: object[];
  removed: object[];
}

interface Step {
  rows: RowSet<object>;
  slot: Slot<object>;
  before: object | null;
}

/** The part of one tenant's books that a group has loaded, with its commands' changes so far. */
export class Books {
  readonly tenantId: number;
  readonly now: Date;
  /** What decisions asked for in vain. */
  readonly missing = new Wants();
  /** Whether a decision was cut short for lack of rows, so that none of the group's decisions counts. */
  incomplete = false;
  readonly #rowSets = new Map<unknown, RowSet<object>>();
  readonly #loaded: Wants;
  readonly #journal: Step[] = [];
  readonly #firstId: bigint;
  #nextId: bigint;

  constructor(
    snapshot: Snapshot,
    readonly policies: readonly Policy[],
    private readonly hints: Hints,
  ) {
    this.tenantId = snapshot.tenantId;
    this.now = snapshot.now;
    this.#loaded = snapshot.loaded;
    this.#firstId = snapshot.idBlock * IDS_IN_A_BLOCK;
    this.#nextId = this.#firstId;
    for (const lookup of snapshot.rows.keys()) this.#rowsOf(lookup.table).indexBy(lookup);
    for (const [lookup, rows] of snapshot.rows) {
      const rowSet = this.#rowsOf(lookup.table);
      for (const row of rows) rowSet.addStored(row);
    }
  }

  get settings(): TenantRow {
    return this.get(ownTenant, String(this.tenantId));
  }

  /** Says that the decision is about to need these rows. Several calls before a `find` cost one restart. */
  expect<Row extends object>(lookup: Lookup<Row>, key: string): boolean {
    const loaded = this.#loaded.keysOf(lookup)?.has(key) ?? false;
    if (!loaded) this.missing.add(lookup, key);
    return loaded;
  }

  find<Row extends object>(lookup: Lookup<Row>, key: string): Row[] {
    if (this.expect(lookup, key)) return this.#rowsOf(lookup.table).find(lookup, key);
    this.incomplete = true;
    throw new NotLoaded();
  }

  findOne<Row extends object>(lookup: Lookup<Row>, key: string): Row | undefined {
    return this.find(lookup, key)[0];
  }

  /** For a row that another row names, and that therefore exists. */
  get<Row extends object>(lookup: Lookup<Row>, key: string): Row {
    const row = this.findOne(lookup, key);
    if (!row) throw new Error(`A row of ${lookup.table.name} is missing.`);
    return row;
  }

  /** A row as it stands now, if any lookup found it or any command wrote it. */
  peek<Row extends object>(table: Table<Row>, identity: string | bigint): Row | undefined {
    return this.#rowsOf(table).slots.get(identity)?.current ?? undefined;
  }

  /** Every row of a table that the group has loaded or written. */
  all<Row extends object>(table: Table<Row>): Row[] {
    return [...this.#rowsOf(table).slots.values()].flatMap(({ current }) => current ?? []);
  }

  isAdding<Row extends object>(table: Table<Row>): boolean {
    return this.#journal.some(({ rows, slot }) => rows.table.name === table.name && !slot.stored);
  }

  /** The changes since the last call, by table. They count as stored from now on, and can't be undone. */
  takeChanges(): Changes[] {
    const byTable = new Map<RowSet<object>, Changes>();
    for (const { rows, slot } of this.#journal.splice(0)) {
      const { stored, current } = slot;
      if (current === stored) continue;
      slot.stored = current;
      const changes = byTable.get(rows) ?? { table: rows.table, added: [], changed: [], removed: [] };
      byTable.set(rows, changes);
      if (current) (stored ? changes.changed : changes.added).push(current);
      else if (stored) changes.removed.push(stored);
    }
    return [...byTable.values()];
  }

  /** Adds a row, or replaces the one with the same identity. */
  put<Row extends object>(table: Table<Row>, row: NoInfer<Row>): Row {
    this.#write(table, row, row);
    return row;
  }

  remove<Row extends object>(table: Table<Row>, row: Row): void {
    this.#write(table, row, null);
  }

  newId(): bigint {
    if (this.#nextId - this.#firstId === IDS_IN_A_BLOCK) throw new Error('The group has used up its ids.');
    return this.#nextId++;
  }

  /** Helps later guesses about the subject, a user, an organization or a task. */
  hint(subject: string, accounts: AccountId[]): void {
    this.hints.set(this.tenantId, subject, accounts);
  }

  /** A point that `undo` can return to. It grows with each change. */
  mark(): number {
    return this.#journal.length;
  }

  /** A table's rows that were written since the mark, as they stand now. One may come several times. */
  writtenSince<Row extends object>(mark: number, table: Table<Row>): Row[] {
    const written: Row[] = [];
    for (let at = mark; at < this.#journal.length; at++) {
      const { rows, slot } = this.#journal[at] as Step;
      if (rows.table.name === table.name && slot.current) written.push(slot.current as Row);
    }
    return written;
  }

  undo(mark: number): void {
    for (const { rows, slot, before } of this.#journal.splice(mark).reverse()) rows.set(slot, before);
  }

  #write<Row extends object>(table: Table<Row>, like: Row, row: Row | null): void {
    const rows = this.#rowsOf(table);
    const slot = rows.slotOf(like);
    if (slot.stored && row) table.checkChange(slot.stored, row);
    this.#journal.push({ rows: rows as unknown as RowSet<object>, slot, before: slot.current });
    rows.set(slot, row);
  }

  #rowsOf<Row extends object>(table: Table<Row>): RowSet<Row> {
    let rows = this.#rowSets.get(table) as RowSet<Row> | undefined;
    if (!rows) {
      rows = new RowSet(table);
      this.#rowSets.set(table, rows as unknown as RowSet<object>);
    }
    return rows;
  }
}
