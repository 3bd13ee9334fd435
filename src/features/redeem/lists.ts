import { z } from 'zod';
import type { Listing } from '../../db/keyset.js';
import type { CodeBatchRow, RedeemCodeRow, RedemptionRow } from '../../db/rows.js';
import { codeBatches, redeemCodes, redemptions } from '../../db/sales-tables.js';
import { moment, type Sql, sql } from '../../db/sql.js';
import * as input from '../inputs.js';

const LISTED_BY_DEFAULT = ['ACTIVE', 'PENDING', 'USED_UP', 'EXPIRED', 'DISABLED'];

export const batchFilter = z.object({ campaign: input.id.nullish() });

export const batchList = ({ campaign }: z.output<typeof batchFilter>): Listing<CodeBatchRow> => ({
  table: codeBatches,
  order: ['id'],
  where: [campaign != null && sql`t.campaign = ${campaign}`],
});

export const codeFilter = batchFilter.extend({
  batchId: input.rowId.nullish(),
  status: z.array(z.string()).nullish(),
});

/** `codeStatus` in SQL, for a code aliased `t` and its batch `b`. A test keeps the two in step. */
export const codeStatusAt = (now: Date): Sql => sql`CASE
  WHEN t.deleted_at IS NOT NULL OR b.deleted_at IS NOT NULL THEN 'DELETED'
  WHEN t.disabled OR b.disabled THEN 'DISABLED'
  WHEN t.current_uses >= b.max_uses THEN 'USED_UP'
  WHEN b.expires_at <= ${moment(now)} THEN 'EXPIRED'
  WHEN b.starts_at <= ${moment(now)} THEN 'ACTIVE'
  ELSE 'PENDING' END`;

export function codeList(filter: z.output<typeof codeFilter>, now: Date): Listing<RedeemCodeRow> {
  return {
    table: redeemCodes,
    order: ['id'],
    where: [
      filter.batchId != null && sql`t.batch_id = ${String(filter.batchId)}::int8`,
      ...(filter.campaign == null ? [] : inCampaign(filter.campaign)),
      sql`EXISTS (SELECT FROM code_batches b WHERE b.tenant_id = t.tenant_id AND b.id = t.batch_id 
        AND ${codeStatusAt(now)} = ANY(${[...new Set(filter.status ?? LISTED_BY_DEFAULT)]}::text[]))`,
    ],
  };
}

/** A batch's codes have the ids just after its own, so the bounds skip the codes of older and newer campaigns. */
export function inCampaign(campaign: string): Sql[] {
  const batches = sql`FROM code_batches WHERE campaign = ${campaign}`;
  return [
    sql`t.batch_id IN (SELECT id ${batches})`,
    sql`t.id BETWEEN (SELECT min(id) ${batches}) AND (SELECT max(id + count) ${batches})`,
  ];
}

export const redemptionFilter = z.object({
  userId: input.userId.nullish(),
  campaign: input.id.nullish(),
  status: z.array(z.string()).nullish(),
});

export const triedInCampaign = (campaign: string): Sql => sql`EXISTS (
  SELECT FROM redeem_codes c JOIN code_batches b ON b.tenant_id = c.tenant_id AND b.id = c.batch_id
  WHERE c.tenant_id = t.tenant_id AND c.id = t.code_id AND b.campaign = ${campaign})`;

export const redemptionList = (
  filter: z.output<typeof redemptionFilter>,
  parent?: Listing<RedemptionRow>['parent'],
): Listing<RedemptionRow> => ({
  table: redemptions,
  order: ['id'],
  parent,
  where: [
    filter.userId != null && sql`t.user_id = ${filter.userId}`,
    filter.status != null && sql`t.status::text = ANY(${[...new Set(filter.status)]}::text[])`,
    filter.campaign != null && triedInCampaign(filter.campaign),
  ],
});
