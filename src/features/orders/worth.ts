import { type Amount, shareOf, sumOf } from '../../core/amount.js';
import { amount, int8, text } from '../../db/columns.js';
import type { SourceRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import { Table } from '../../db/table.js';
import type { Books } from '../../ledger/books.js';
import type { Lookup } from '../../ledger/lookup.js';

interface UnitsUsed {
  sourceId: bigint;
  currency: string;
  units: Amount;
  value: Amount;
}

/** The units that an entitlement has spent or has on hold, and the value that they pay. */
const unitsUsedOfSource: Lookup<UnitsUsed> = {
  table: new Table<UnitsUsed>({
    name: 'units_used',
    columns: { sourceId: int8, currency: text, units: amount, value: amount },
    primaryKey: ['sourceId', 'currency'],
    identify: (row) => `${row.sourceId} ${row.currency}`,
  }),
  select: (tenantId) => sql`
    WITH own AS (SELECT * FROM entries WHERE tenant_id = ${tenantId} AND source_id = wanted.key::int8)
    SELECT wanted.key::int8 AS source_id, currency, sum(units) AS units, sum(value) AS value
    FROM (
      SELECT k.currency, e.bonus_before + e.paid_before - e.bonus_after - e.paid_after AS units, e.value
      FROM own e JOIN tasks k ON k.tenant_id = e.tenant_id AND k.id = e.task_id
      WHERE e.type = 'TASK_BILLING'
      UNION ALL
      SELECT k.currency, r.bonus + r.paid, r.value
      FROM (SELECT DISTINCT tenant_id, task_id FROM own WHERE type = 'RESERVE') e
      JOIN tasks k ON k.tenant_id = e.tenant_id AND k.id = e.task_id
      JOIN reservations r ON r.tenant_id = k.tenant_id AND r.task_key = k.key
      WHERE r.status = 'RESERVED' AND r.source_id = wanted.key::int8
    ) used
    GROUP BY currency`,
  keyOf: (row) => String(row.sourceId),
};

/** Spent money is owed as it is. Spent units are owed at the average value that the pack's units paid. */
export function worthOf(
  books: Books,
  entitlement: SourceRow,
  spent: Amount,
): { currency: string; value: Amount }[] {
  if (spent === 0n) return [];
  if (books.settings.currencies.includes(entitlement.unit))
    return [{ currency: entitlement.unit, value: spent }];
  const used = books.find(unitsUsedOfSource, String(entitlement.id));
  const units = sumOf(used, (row) => row.units);
  return used.map(({ currency, value }) => ({ currency, value: shareOf(value, spent, units) }));
}
