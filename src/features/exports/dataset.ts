import { pMapIterable } from 'p-map';
import type { AccountId } from '../../core/account-id.js';
import type { Period } from '../../core/time.js';
import { isoTime, json } from '../../db/columns.js';
import { columnName, Shape } from '../../db/shape.js';
import { empty, join, raw, type Sql, sql } from '../../db/sql.js';
import type { Scanner, Walk } from '../history/scanner.js';
import type { Sheet } from './sheet.js';

/** SQL for one cell, over a row aliased `t` and the dataset's joins. */
export interface Cell {
  sql: Sql;
  isAmount?: boolean;
}

type Cells = Record<string, Cell>;

export const plain = (expression: string | Sql): Cell => ({
  sql: typeof expression === 'string' ? raw(expression) : expression,
});
export const id = (expression: string): Cell => plain(`${expression}::text`);
export const money = (expression: string): Cell => ({
  ...plain(`trim_scale(${expression})::text`),
  isAmount: true,
});
export const instant = (expression: string): Cell => plain(isoTime(expression));
export const account = (expression: string): Cell => plain(`substr(${expression}, 3)`);

export const owner = (expression: string): Cells => ({
  ownerType: plain(`CASE WHEN starts_with(${expression}, 'u:') THEN 'USER' ELSE 'ORGANIZATION' END`),
  ownerId: account(expression),
});

/** Cells for the columns of `t` that have these names. */
export const own = (cell: (expression: string) => Cell, ...fields: string[]): Cells =>
  Object.fromEntries(fields.map((field) => [field, cell(`t.${columnName(field)}`)]));

export interface Selection {
  tenantId: number;
  period: Period;
  account: AccountId | null;
  campaign: string | null;
  bySettlement: boolean;
  now: Date;
}

export type Option = 'userId' | 'organizationId' | 'campaign' | 'by';

export interface Dataset {
  /** What it can be narrowed by, besides a period. */
  options: Option[];
  cells(now: Date): Cells;
  joins?: Sql;
  walks(selection: Selection, scanner: Scanner): Iterable<Walk> | AsyncIterable<Walk>;
}

/** A left join to one row of another table, which is probed by its key. */
export const lookedUp = (alias: string, table: string, key: string): Sql =>
  raw(
    `LEFT JOIN LATERAL (SELECT * FROM ${table} WHERE tenant_id = t.tenant_id AND id = ${key} OFFSET 0) ${alias} ON true`,
  );

const ROW = new Shape<{ cells: unknown[] }>({ cells: json });

/** A row can hold 50 KB of JSON, and this many must fit in memory a few times over. */
const MAX_ROWS_A_PART = 1000;

export function sheetOf(scanner: Scanner, dataset: Dataset, selection: Selection): Sheet {
  const cells = Object.entries(dataset.cells(selection.now));
  const select = sql`SELECT json_build_array(${join(cells.map(([, cell]) => cell.sql))}) AS cells`;
  const read = async (walk: Walk, slice: Sql): Promise<unknown[][]> => {
    const from = sql`FROM ${raw(walk.table)} t ${dataset.joins ?? empty}`;
    const rows = await scanner.rows(
      ROW,
      sql`${select} ${from} WHERE ${slice} ORDER BY ${raw(`t.${walk.by}`)}, t.id`,
    );
    return rows.map((row) => row.cells);
  };
  async function* parts(): AsyncGenerator<unknown[][]> {
    for await (const walk of dataset.walks(selection, scanner)) {
      const slices = scanner.slices(selection.tenantId, walk, Math.min(scanner.sliceRows, MAX_ROWS_A_PART));
      // The database reads one part while the one before is written.
      yield* pMapIterable(slices, (slice) => read(walk, slice), { concurrency: 2 });
    }
  }
  return { headings: cells.map(([name, { isAmount = false }]) => ({ name, isAmount })), parts: parts() };
}
