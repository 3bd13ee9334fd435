import { raw, type Sql, sql } from '../db/sql.js';
import type { Table } from '../db/table.js';

/** One way to find a table's rows by a key. */
export interface Lookup<Row extends object> {
  table: Table<Row>;
  /** A query for the rows of one key, which it reads as the text `wanted.key`. */
  select(tenantId: number): Sql;
  /** The key under which a row is found, so that later commands of a group see earlier ones' rows. */
  keyOf(row: Row): string | null;
  /** Whether the ledger locks these rows. Several rows of one key must come in a fixed order. */
  locks?: boolean;
}

/** A lookup whose row type doesn't matter. */
export type SomeLookup = Lookup<object>;

interface Options {
  /** A further condition. Callers must still expect rows that fail it, if the group has them anyway. */
  where?: string;
  locks?: boolean;
}

export function lookupBy<Row extends { tenantId: number }>(
  table: Table<Row>,
  field: keyof Row & string,
  { where = 'true', locks }: Options = {},
): Lookup<Row> {
  const { name, type } = table.column(field);
  const matching = raw(`SELECT * FROM ${table.name} WHERE ${name} = wanted.key::${type.sentAs} AND ${where}`);
  return {
    table,
    locks,
    select: (tenantId) => sql`${matching} AND tenant_id = ${tenantId}`,
    keyOf: (row) => (row[field] === null ? null : String(row[field])),
  };
}

/** Loads rows through a join, to save a restart. A decision then reads them with `peek` or `all`. */
export const prefetch = <Row extends object>(
  table: Table<Row>,
  select: Lookup<Row>['select'],
): Lookup<Row> => ({
  table,
  select,
  keyOf: () => null,
});

/** The keys that a group will load, by lookup. */
export class Wants {
  readonly keys = new Map<SomeLookup, Set<string>>();

  keysOf<Row extends object>(lookup: Lookup<Row>): Set<string> | undefined {
    return this.keys.get(lookup as unknown as SomeLookup);
  }

  add<Row extends object>(lookup: Lookup<Row>, key: string): void {
    const keys = this.keysOf(lookup);
    if (keys) keys.add(key);
    else this.keys.set(lookup as unknown as SomeLookup, new Set<string>().add(key));
  }
}
