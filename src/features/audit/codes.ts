import { ownerTypeOf } from '../../core/account-id.js';
import { raw, type Sql, sql } from '../../db/sql.js';
import { during } from '../history/period.js';
import { type Audit, type Check, runCheck, runCheckOnNamed } from './check.js';
import { lacksMembership, MEMBERSHIP_GRANTED } from './orders.js';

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
    MEMBERSHIP_GRANTED,
    {
      kind: 'ORPHAN_ROW',
      what: 'its user_id',
      expected: `'one of the accounts'`,
      actual: 'to_json(user_id)::text',
      when: 'NOT has_user',
      isText: true,
    },
  ],
};

const measureRedemptions =
  (tenantId: number) =>
  (slice: Sql): Sql =>
    sql`
  SELECT t.id, t.code_id, t.user_id, t.entitlement_id, t.membership_days, ${lacksMembership(tenantId)} AS lacks_membership,
    EXISTS (SELECT FROM accounts WHERE tenant_id = t.tenant_id AND id = t.user_id OFFSET 0) AS has_user, (
    SELECT count(*) FROM sources s
    JOIN entries e ON e.tenant_id = s.tenant_id AND e.source_id = s.id AND e.sequence = 1 AND e.type = 'GRANT'
    WHERE s.tenant_id = t.tenant_id AND s.id = t.entitlement_id AND s.origin = 'REDEEM_CODE' AND s.origin_id = t.code_id::text
  ) AS grants
  FROM redemptions t WHERE ${slice} AND t.status <> 'FAILED'`;

/** Returns how many codes and redemptions were checked. */
export async function checkCodes(audit: Audit): Promise<{ codes: number; redemptions: number }> {
  const { account, period } = audit;
  const byId = { by: 'id', type: 'int8' } as const;
  const isUser = account && ownerTypeOf(account) === 'USER';
  const owner = raw(
    '(SELECT account_id FROM sources WHERE tenant_id = t.tenant_id AND id = t.entitlement_id)',
  );
  const redemptions = {
    ...{ table: 'redemptions', ...byId, where: [isUser && sql`t.user_id = ${account}`] },
    filter: [account && !isUser && sql`${owner} = ${account}`, period && during('t.redeemed_at', period)],
  };
  return {
    codes: await (account || period
      ? runCheckOnNamed(audit, redemptions, raw('t.code_id'), CODES, measureCodes)
      : runCheck(audit, { table: 'redeem_codes', ...byId }, CODES, measureCodes)),
    redemptions: await runCheck(audit, redemptions, REDEMPTIONS, measureRedemptions(audit.tenantId)),
  };
}
