import type { Table } from '../db/table.js';
import type { Lookup } from './lookup.js';

/** A row as the database has it and as the group has it now. Null is no row. */
export interface Slot<Row> {
  stored: Row | null;
  current: Row | null;
}

/** One table's rows in a group: each row once, however many lookups found it. */
export class RowSet<Row extends object> {
  readonly slots = new Map<string | bigint | number, Slot<Row>>();
  readonly #indexes = new Map<Lookup<Row>, Map<string, Slot<Row>[]>>();

  constructor(readonly table: Table<Row>) {}

  /** Every lookup must be added before any row. */
  indexBy(lookup: Lookup<Row>): void {
    this.#indexes.set(lookup, new Map());
  }

  addStored(row: Row): void {
    const slot = this.slotOf(row);
    if (slot.stored) return;
    slot.stored = row;
    this.set(slot, row);
  }

  slotOf(row: Row): Slot<Row> {
    const identity = this.table.identify(row);
    let slot = this.slots.get(identity);
    if (!slot) {
      slot = { stored: null, current: null };
      this.slots.set(identity, slot);
    }
    return slot;
  }

  set(slot: Slot<Row>, row: Row | null): void {
    for (const [lookup, index] of this.#indexes) {
      const [from, to] = [slot.current && lookup.keyOf(slot.current), row && lookup.keyOf(row)];
      if (from === to) continue;
      if (from !== null) index.set(from, index.get(from)?.filter((other) => other !== slot) ?? []);
      if (to === null) continue;
      const slots = index.get(to);
      if (slots) slots.push(slot);
      else index.set(to, [slot]);
    }
    slot.current = row;
  }

  find(lookup: Lookup<Row>, key: string): Row[] {
    const slots = this.#indexes.get(lookup)?.get(key) ?? [];
    return slots.map((slot) => slot.current as Row);
  }
}
