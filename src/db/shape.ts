import type { ColumnType } from './columns.js';
import { raw, type Sql } from './sql.js';

export type Field<Row> = keyof Row & string;

export interface Column<Row> {
  field: Field<Row>;
  name: string;
  type: ColumnType;
}

export const columnName = (field: string): string => field.replace(/[A-Z]/g, (c) => `_${c.toLowerCase()}`);

/** The columns of a table or of a query's result, and how they are read exactly. */
export class Shape<Row extends object> {
  readonly columns: Column<Row>[];
  /** The row aliased `t`, as a JSON array that `decode` reads. */
  readonly asJson: Sql;
  readonly #blank: Record<string, unknown>;

  constructor(private readonly types: Record<Field<Row>, ColumnType>) {
    this.columns = (Object.keys(types) as Field<Row>[]).map((field) => this.column(field));
    this.#blank = Object.fromEntries(this.columns.map(({ field }) => [field, null]));
    this.asJson = raw(`json_build_array(${this.columns.map((c) => c.type.read(`t.${c.name}`)).join(', ')})`);
  }

  column(field: Field<Row>): Column<Row> {
    return { field, name: columnName(field), type: this.types[field] };
  }

  decode(values: unknown[]): Row {
    const row = { ...this.#blank };
    this.columns.forEach(({ field, type }, index) => {
      const value = values[index];
      if (value !== null) row[field] = type.decode(value as never);
    });
    return row as Row;
  }
}
