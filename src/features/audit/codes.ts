import { allOf, type Condition, type Sql, sql } from '../../db/sql.js';
import { during } from '../history/period.js';
import { type Audit, type Check, runCheck } from './check.js';

const CODES: Check = {
  subject: `'Code ' || id || ' (' || mask || ')'`,
  links: { codeId: 'id' },
  comparisons: [
    { kind: 'CODE_COUNT_MISMATCH', what: 'its currentUses', expected: 'used', actual: 'current_uses' },
    { kind: 'CODE_COUNT_MISMATCH', what: 'its failedUses', expected: 'failed', actual: 'failed_uses' },
    { kind: 'CODE_COUNT_MISMATCH', what: 'its reversedUses', expected: 'reversed', actual: 'reversed_uses' },
    {
      kind: 'CODE_COUNT_MISMATCH',
      what: 'the number of its redemptions',
      expected: `'at most ' || max_uses`,
      actual: 'used::text',
      when: 'used > max_uses',
      isText: true,
    },
  ],
};

const measureCodes = (slice: Sql): Sql => sql`
  SELECT t.id, t.mask, t.current_uses, t.failed_uses, t.reversed_uses, r.*,
    CASE WHEN r.used > 0 THEN (SELECT max_uses FROM code_batches WHERE tenant_id = t.tenant_id AND id = t.batch_id) END AS max_uses
  FROM redeem_codes t, LATERAL (
    SELECT count(*) FILTER (WHERE status <> 'FAILED') AS used, count(*) FILTER (WHERE status = 'FAILED') AS failed,
      count(*) FILTER (WHERE status = 'REVERSED') AS reversed
    FROM redemptions WHERE tenant_id = t.tenant_id AND code_id = t.id) r
  WHERE ${slice}`;

const REDEMPTIONS: Check = {
  subject: `'Redemption ' || id`,
  links: { redemptionId: 'id', codeId: 'code_id', accountId: 'user_id', sourceId: 'entitlement_id' },
  comparisons: [
    {
      kind: 'MISSING_GRANT',
      what: 'the number of its grants',
      expected: '1',
      actual: 'grants',
      // Only a membership comes without an entitlement.
      when: 'grants = 0 AND (entitlement_id IS NOT NULL OR membership_days IS NULL)',
    },
  ],
};

const measureRedemptions = (slice: Sql): Sql => sql`
  SELECT t.id, t.code_id, t.user_id, t.entitlement_id, t.membership_days, (
    SELECT count(*) FROM sources s
    JOIN entries e ON e.tenant_id = s.tenant_id AND e.source_id = s.id AND e.sequence = 1 AND e.type = 'GRANT'
    WHERE s.tenant_id = t.tenant_id AND s.id = t.entitlement_id AND s.origin = 'REDEEM_CODE' AND s.origin_id = t.code_id::text
  ) AS grants
  FROM redemptions t WHERE ${slice} AND t.status <> 'FAILED'`;

/** Returns how many codes and redemptions were checked. */
export async function checkCodes(audit: Audit): Promise<{ codes: number; redemptions: number }> {
  const { tenantId, account, period } = audit;
  const inScope: Condition[] = [
    account &&
      sql`t.user_id = ${account} OR t.entitlement_id = ANY(ARRAY(
        SELECT id FROM sources WHERE tenant_id = ${tenantId} AND account_id = ${account} AND kind = 'ENTITLEMENT'))`,
    period && during('t.redeemed_at', period),
  ];
  const wasTried =
    (account || period) &&
    sql`t.id = ANY(ARRAY(SELECT code_id FROM redemptions t WHERE t.tenant_id = ${tenantId} AND ${allOf(inScope)}))`;
  const byId = { by: 'id', type: 'int8' } as const;
  return {
    codes: await runCheck(audit, { table: 'redeem_codes', ...byId, where: [wasTried] }, CODES, measureCodes),
    redemptions: await runCheck(
      audit,
      { table: 'redemptions', ...byId, where: inScope },
      REDEMPTIONS,
      measureRedemptions,
    ),
  };
}
