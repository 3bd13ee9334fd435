import type { AccountId } from '../../core/account-id.js';
import type { Period } from '../../core/time.js';
import type { EntryRow } from '../../db/rows.js';
import { allOf, moment, raw, sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import type { Scanner } from '../history/scanner.js';
import { sequenceBefore, sourceIdsOf } from '../history/sources.js';

export const countsAt = (entry: EntryRow): Date => entry.lapsedAt ?? entry.createdAt;

const ORDER = raw('coalesce(e.lapsed_at, e.created_at) DESC, e.id DESC');

/**
 * An account's entries of a period, from all of its sources, newest first and after the one at `after`.
 * Holds are left out, since a statement's balances include what is frozen.
 */
export function readStatementEntries(
  scanner: Scanner,
  { tenantId, account, period }: { tenantId: number; account: AccountId; period: Period },
  after: [time: Date, id: bigint] | null,
  limit: number,
): Promise<EntryRow[]> {
  const end = after && after[0] < period.to ? new Date(after[0].getTime() + 1) : period.to;
  const shown = allOf([
    raw(`e.type NOT IN ('RESERVE', 'RELEASE')`),
    after &&
      sql`(coalesce(e.lapsed_at, e.created_at), e.id) < (${moment(after[0])}, ${String(after[1])}::int8)`,
  ]);
  return scanner.rows(
    tables.entries,
    sql`
      SELECT e.* FROM (
        SELECT t.id, ${sequenceBefore(period.from)} AS opened_at, ${sequenceBefore(end)} AS closed_at
        FROM sources t WHERE t.tenant_id = ${tenantId} AND t.id = ANY(${sourceIdsOf(tenantId, account)}) OFFSET 0
      ) s, LATERAL (
        SELECT * FROM entries e
        WHERE e.tenant_id = ${tenantId} AND e.source_id = s.id AND e.sequence > s.opened_at AND e.sequence <= s.closed_at AND ${shown}
        ORDER BY e.sequence DESC LIMIT ${limit}
      ) e
      ORDER BY ${ORDER} LIMIT ${limit}`,
  );
}
