import { arrayOf, type ColumnType } from './columns.js';
import { type Column, type Field, Shape } from './shape.js';
import { join, raw, type Sql, sql } from './sql.js';

interface TableDefinition<Row> {
  name: string;
  columns: Record<Field<Row>, ColumnType>;
  primaryKey: Field<Row>[];
  /** The fields that an update writes. A table without any is only ever added to. */
  mutable?: Field<Row>[];
  /** What tells one row from the others of its tenant. */
  identify(row: Row): string | bigint | number;
}

/** Set-based SQL for one table. Each statement's text is the same for any number of rows. */
export class Table<Row extends object> extends Shape<Row> {
  readonly name: string;
  readonly identify: TableDefinition<Row>['identify'];
  readonly #key: Column<Row>[];
  readonly #mutable: Column<Row>[];
  readonly #fixed: Column<Row>[];

  constructor(definition: TableDefinition<Row>) {
    super(definition.columns);
    this.name = definition.name;
    this.identify = definition.identify;
    this.#key = definition.primaryKey.map((field) => this.column(field));
    this.#mutable = (definition.mutable ?? []).map((field) => this.column(field));
    this.#fixed = this.columns.filter(({ field }) => !definition.mutable?.includes(field));
  }

  insert(rows: readonly Row[]): Sql {
    const names = this.columns.map(({ name }) => name).join(', ');
    const values = this.columns.map(sentValue).join(', ');
    return sql`${raw(`INSERT INTO ${this.name} (${names}) SELECT ${values}`)} FROM ${unnest(this.columns, rows)}`;
  }

  /** Throws where `update` would silently leave out part of a change. */
  checkChange(before: Row, after: Row): void {
    for (const { field, name } of this.#fixed) {
      if (before[field] !== after[field]) throw new Error(`${this.name}.${name} never changes.`);
    }
  }

  update(rows: readonly Row[]): Sql {
    const changes = this.#mutable.map((column) => `${column.name} = ${sentValue(column)}`).join(', ');
    const sent = unnest([...this.#key, ...this.#mutable], rows);
    return sql`${raw(`UPDATE ${this.name} t SET ${changes}`)} FROM ${sent} WHERE ${this.#sameKey()}`;
  }

  delete(rows: readonly Row[]): Sql {
    return sql`DELETE FROM ${raw(this.name)} t USING ${unnest(this.#key, rows)} WHERE ${this.#sameKey()}`;
  }

  #sameKey(): Sql {
    return raw(this.#key.map((column) => `t.${column.name} = ${sentValue(column)}`).join(' AND '));
  }
}

const sentValue = <Row>({ name, type }: Column<Row>): string => type.write(`sent.${name}`);

function unnest<Row>(columns: Column<Row>[], rows: readonly Row[]): Sql {
  const arrays = columns.map((column) => sql`${encodeColumn(column, rows)}::${raw(column.type.sentAs)}[]`);
  return sql`unnest(${join(arrays)}) AS sent(${raw(columns.map(({ name }) => name).join(', '))})`;
}

/** A column of only nulls is sent as one null, which `unnest` pads out. */
function encodeColumn<Row>({ field, type }: Column<Row>, rows: readonly Row[]): string | null {
  if (rows.every((row) => row[field] === null)) return null;
  return arrayOf(
    type,
    rows.map((row) => row[field]),
  );
}
