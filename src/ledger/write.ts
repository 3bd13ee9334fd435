import { compare } from '../core/compare.js';
import { join, raw, type Sql, sql } from '../db/sql.js';
import type { Changes } from './books.js';

/**
 * One statement for all tables. References are checked at its end, so the order of its parts is free;
 * it is fixed only so that two groups meet on new keys in the same order.
 */
export function writeStatement(changes: readonly Changes[]): Sql {
  const parts = changes.toSorted((a, b) => compare(a.table.name, b.table.name)).flatMap(partsOf);
  return sql`WITH ${join(parts.map((part, index) => sql`${raw(`part${index}`)} AS (${part})`))} SELECT 1`;
}

function partsOf({ table, added, changed, removed }: Changes): Sql[] {
  // Two groups that insert the same keys in opposite orders would deadlock.
  added.sort((a, b) => compare(table.identify(a), table.identify(b)));
  return [
    ...(added.length > 0 ? [table.insert(added)] : []),
    ...(changed.length > 0 ? [table.update(changed)] : []),
    ...(removed.length > 0 ? [table.delete(removed)] : []),
  ];
}
