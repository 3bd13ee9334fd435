import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import { knownPackUnit, knownResourceType, type Settings } from '../../core/settings.js';
import type { EntitlementStatus } from '../../core/source.js';
import type { Listing } from '../../db/keyset.js';
import type { EntryRow, SourceRow } from '../../db/rows.js';
import { moment, type Sql, sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import * as input from '../inputs.js';

type Statuses = readonly EntitlementStatus[] | null | undefined;

export const entitlementFilter = z.object({
  owner: input.owner.nullish(),
  status: z.custom<EntitlementStatus[]>().nullish(),
  packageKey: input.id.nullish(),
  resourceType: input.id.nullish(),
  unit: input.id.nullish(),
  source: z.string().nullish(),
  sourceId: input.label.nullish(),
  expiresAfter: input.time.nullish(),
  expiresBefore: input.time.nullish(),
});

/** `statusOf` in SQL, for an entitlement aliased `t`. A test keeps the two in step. */
export const entitlementStatusAt = (now: Date): Sql => sql`CASE
  WHEN t.disabled THEN 'DISABLED'
  WHEN t.starts_at > ${moment(now)} THEN 'PENDING'
  WHEN NOT t.live AND t.bonus_written_off + t.paid_written_off = 0 THEN 'USED_UP'
  WHEN t.expires_at <= ${moment(now)} THEN 'EXPIRED'
  ELSE 'ACTIVE' END`;

function havingStatus(statuses: Statuses, now: Date): (Sql | false)[] {
  if (!statuses) return [];
  return [
    sql`${entitlementStatusAt(now)} = ANY(${[...new Set(statuses)]}::text[])`,
    // Implied by the above. It lets the index of live sources pass over the dead ones.
    statuses.every((status) => status === 'ACTIVE' || status === 'PENDING') && sql`t.live AND NOT t.disabled`,
  ];
}

export const ownEntitlementList = (
  accountId: AccountId,
  statuses: Statuses,
  now: Date,
): Listing<SourceRow> => ({
  table: tables.sources,
  order: ['id'],
  parent: { field: 'accountId', value: accountId },
  where: [sql`t.kind = 'ENTITLEMENT'`, ...havingStatus(statuses, now)],
});

export const entitlementList = (
  filter: z.output<typeof entitlementFilter>,
  settings: Settings,
  now: Date,
): Listing<SourceRow> => ({
  table: tables.sources,
  order: ['id'],
  where: [
    sql`t.kind = 'ENTITLEMENT'`,
    ...havingStatus(filter.status, now),
    filter.owner != null && sql`t.account_id = ${filter.owner}`,
    filter.packageKey != null && sql`t.package_key = ${filter.packageKey}`,
    filter.resourceType != null && sql`t.resource_type = ${knownResourceType(settings, filter.resourceType)}`,
    filter.unit != null && sql`t.unit = ${knownPackUnit(settings, filter.unit)}`,
    filter.source != null && sql`t.origin = ${filter.source}::entitlement_origin`,
    filter.sourceId != null && sql`t.origin_id = ${filter.sourceId}`,
    filter.expiresAfter != null && sql`t.expires_at >= ${moment(filter.expiresAfter)}`,
    filter.expiresBefore != null && sql`t.expires_at < ${moment(filter.expiresBefore)}`,
  ],
});

/** The records of a user's own entitlements, and those of their tasks on an organization's. */
export const usageRecordList = (userId: AccountId): Listing<EntryRow> => ({
  table: tables.entries,
  order: ['id'],
  parent: { field: 'userId', value: userId },
  where: [sql`t.kind = 'ENTITLEMENT'`],
});
