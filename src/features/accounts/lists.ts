import { z } from 'zod';
import { type AccountId, ownerTypeOf } from '../../core/account-id.js';
import type { Listing } from '../../db/keyset.js';
import type { AccountRow, MembershipRow } from '../../db/rows.js';
import { moment, raw, type Sql, sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import * as input from '../inputs.js';

export const userFilter = z.object({
  search: input.label.nullish(),
  group: input.id.nullish(),
  disabled: input.flag.nullish(),
  organizationId: input.organizationId.nullish(),
});

export const organizationFilter = z.object({
  search: input.label.nullish(),
  parentId: input.organizationId.nullish(),
});

/** `strpos` has no wildcards, so the caller's text stays text. */
const matching = (search: string): Sql => sql`
  strpos(lower(substr(t.id, 3) COLLATE "default"), lower(${search})) > 0
  OR strpos(lower(t.name), lower(${search})) > 0`;

export const userList = (filter: z.output<typeof userFilter>, now: Date): Listing<AccountRow> => ({
  table: tables.accounts,
  order: ['createdAt', 'id'],
  where: [
    sql`t.type = 'USER'`,
    filter.search != null && matching(filter.search),
    filter.group != null && sql`${filter.group} = ANY(t.groups)`,
    filter.disabled != null && sql`t.disabled = ${filter.disabled}`,
    filter.organizationId != null &&
      sql`EXISTS (
        SELECT FROM memberships m
        WHERE m.tenant_id = t.tenant_id AND m.user_id = t.id AND m.organization_id = ${filter.organizationId}
          AND (m.expires_at IS NULL OR m.expires_at > ${moment(now)}))`,
  ],
});

export const organizationList = (filter: z.output<typeof organizationFilter>): Listing<AccountRow> => ({
  table: tables.accounts,
  order: ['createdAt', 'id'],
  where: [
    sql`t.type = 'ORGANIZATION'`,
    filter.search != null && matching(filter.search),
    filter.parentId != null && sql`t.parent_id = ${filter.parentId}`,
  ],
});

/** With `currentAt` null, expired memberships are listed too. */
export const memberList = (organizationId: AccountId, currentAt: Date | null): Listing<MembershipRow> => ({
  table: tables.memberships,
  order: ['id'],
  parent: { field: 'organizationId', value: organizationId },
  where: [currentAt && sql`t.expires_at IS NULL OR t.expires_at > ${moment(currentAt)}`],
});

/** For a row aliased `t` that names both a user and an organization. */
export const isOfAccount = (account: AccountId, organizationColumn = 't.organization_id'): Sql =>
  sql`${raw(ownerTypeOf(account) === 'USER' ? 't.user_id' : organizationColumn)} = ${account}`;
