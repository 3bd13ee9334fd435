import type { AccountId } from '../../core/account-id.js';
import { moment, raw, type Sql, sql } from '../../db/sql.js';
import type { Walk } from './scanner.js';

/** The condition of the index `entries_besides_spending`, for an entry aliased `e`. */
export const BESIDES_SPENDING = raw(`e.type NOT IN ('TASK_BILLING', 'RESERVE', 'RELEASE')`);

/** The ids of an account's sources. Each kind has its own index. */
export const sourceIdsOf = (tenantId: number, account: AccountId): Sql => sql`ARRAY(
  SELECT id FROM sources WHERE tenant_id = ${tenantId} AND account_id = ${account} AND kind = 'WALLET'
  UNION ALL
  SELECT id FROM sources WHERE tenant_id = ${tenantId} AND account_id = ${account} AND kind = 'ENTITLEMENT')`;

export const sourceWalk = (tenantId: number, account: AccountId | null): Walk => ({
  table: 'sources',
  by: 'id',
  type: 'int8',
  where: [account && sql`t.id = ANY(${sourceIdsOf(tenantId, account)})`],
});

/**
 * The sequence number of the last entry that counts before a moment, or 0, of the source aliased `t`.
 * A source's entries are in the order of their times, so this halves the range, and needs no index
 * on time. It tries the last entry first, since most sources have been idle.
 */
export const sequenceBefore = (time: Date): Sql => sql`(
  WITH RECURSIVE search(low, high) AS (
    SELECT 0::int8, CASE WHEN t.created_at < ${moment(time)} THEN t.sequence ELSE 0 END
    UNION ALL
    SELECT CASE WHEN earlier THEN middle ELSE low END, CASE WHEN earlier THEN high ELSE middle - 1 END
    FROM search,
      LATERAL (SELECT CASE WHEN high = t.sequence THEN high ELSE low + (high - low + 1) / 2 END AS middle) guess,
      LATERAL (SELECT (
        SELECT coalesce(lapsed_at, created_at) < ${moment(time)} FROM entries
        WHERE tenant_id = t.tenant_id AND source_id = t.id AND sequence = middle) AS earlier OFFSET 0) probe
    WHERE low < high)
  SELECT max(low) FROM search)`;
