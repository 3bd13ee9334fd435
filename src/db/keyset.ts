import { allOf, type Condition, empty, join, raw, type Sql, sql } from './sql.js';
import type { Table } from './table.js';

/** A list of one table's rows, newest first. In `where`, the table is aliased `t`. */
export interface Listing<Row extends object> {
  table: Table<Row>;
  /** Unique together, and the end of an index that starts with the parent and the tenant. */
  order: (keyof Row & string)[];
  /** The row that the list hangs from. Lists that differ only in its `value` are read together. */
  parent?: { field: keyof Row & string; value: string | bigint; unindexed?: boolean };
  where?: Condition[];
  /** Conditions of which a row must meet one. Each gets its own index scan, which `OR` would prevent. */
  anyOf?: Sql[];
}

export interface PageRequest<Row extends object> extends Listing<Row> {
  /** The values of `order` in the last row of the page before. */
  after: unknown[] | null;
  limit: number;
}

/**
 * One statement for a page under each of many parents, with a row for each. A limit inside
 * the subquery reads just the rows of each page, where Prisma would read all and cut afterwards.
 */
export function pageStatement<Row extends object>(
  tenantId: number,
  request: PageRequest<Row>,
  parents: readonly (string | bigint)[],
): Sql {
  const { table, after, limit } = request;
  const order = request.order.map((field) => table.column(field));
  const orderColumns = raw(order.map(({ name }) => `t.${name}`).join(', '));
  const newestFirst = raw(order.map(({ name }) => `t.${name} DESC`).join(', '));
  const parent = request.parent && table.column(request.parent.field);

  const conditions = [
    sql`t.tenant_id = ${tenantId}`,
    parent && raw(`t.${parent.name} ${request.parent?.unindexed ? 'IS NOT DISTINCT FROM' : '='} parent.key`),
    ...(request.where ?? []),
    after &&
      sql`(${orderColumns}) < (${join(
        order.map(({ type }, index) => sql`${type.encode(after[index] as never)}::${raw(type.sentAs)}`),
      )})`,
  ];

  const scans = (request.anyOf ?? [raw('true')]).map(
    (branch) => sql`(
      SELECT * FROM ${raw(table.name)} t WHERE ${allOf([...conditions, branch])}
      ORDER BY ${newestFirst} LIMIT ${limit})`,
  );

  return sql`
    SELECT (
      SELECT json_agg(${table.asJson} ORDER BY ${newestFirst})
      FROM (
        SELECT DISTINCT ON (${orderColumns}) * FROM (${join(scans, ' UNION ALL ')}) t
        ORDER BY ${newestFirst} LIMIT ${limit}
      ) t
    ) AS rows
    ${
      parent
        ? sql`FROM unnest(${parents.map(String)}::${raw(parent.type.sentAs)}[]) WITH ORDINALITY parent(key, position)
              ORDER BY parent.position`
        : empty
    }`;
}
