// An account's lock guards its memberships, sources, tasks and orders.
import type { TenantRow } from '../db/rows.js';
import { sql } from '../db/sql.js';
import * as tables from '../db/tables.js';
import { type Lookup, lookupBy } from './lookup.js';

export const ownTenant: Lookup<TenantRow> = {
  table: tables.tenants,
  select: () => sql`SELECT * FROM tenants WHERE id = wanted.key::int`,
  keyOf: (tenant) => String(tenant.id),
};

export const accountById = lookupBy(tables.accounts, 'id', { locks: true });

export const membershipsOfUser = lookupBy(tables.memberships, 'userId');

/** Matches the index `sources_live`, so that dead entitlements cost nothing. */
export const liveSourcesOfAccount = lookupBy(tables.sources, 'accountId', {
  where: `live AND (NOT disabled OR kind = 'WALLET')`,
});

export const sourceById = lookupBy(tables.sources, 'id');

export const taskByKey = lookupBy(tables.tasks, 'key');

export const openReservationsOfTask = lookupBy(tables.reservations, 'taskKey', {
  where: `status = 'RESERVED'`,
});
