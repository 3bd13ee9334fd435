import { compare } from '../core/compare.js';
import { join, raw, type Sql, sql } from '../db/sql.js';
import type { Books } from './books.js';
import type { RowSet } from './row-set.js';

/**
 * One statement for all that a group changed, or null. Foreign keys are checked at its end, so the
 * order of its parts is free; it is fixed only so that two groups meet on new keys in the same order.
 */
export function writeStatement(books: Books): Sql | null {
  const parts = [...books.rowSets.values()]
    .sort((a, b) => compare(a.table.name, b.table.name))
    .flatMap(partsOf);
  if (parts.length === 0) return null;
  return sql`WITH ${join(parts.map((part, index) => sql`${raw(`part${index}`)} AS (${part})`))} SELECT 1`;
}

function partsOf({ table, slots }: RowSet<object>): Sql[] {
  const added: object[] = [];
  const changed: object[] = [];
  const removed: object[] = [];
  for (const { stored, current } of slots.values()) {
    if (current === stored) continue;
    if (current) (stored ? changed : added).push(current);
    else if (stored) removed.push(stored);
  }
  // Two groups that insert the same keys in opposite orders would deadlock.
  added.sort((a, b) => compare(table.identify(a), table.identify(b)));
  return [
    ...(added.length > 0 ? [table.insert(added)] : []),
    ...(changed.length > 0 ? [table.update(changed)] : []),
    ...(removed.length > 0 ? [table.delete(removed)] : []),
  ];
}
