import type { AccountId } from '../core/account-id.js';
import type { Table } from '../db/table.js';
import * as tables from '../db/tables.js';
import type { Changes } from './books.js';

/** Stands for every account of a tenant. */
export const EVERY_ACCOUNT = '*';

export type Changed = AccountId | typeof EVERY_ACCOUNT;

/** Adds the accounts whose quota these changes may have changed. */
export function addChangedAccounts(
  accounts: Set<Changed>,
  tenantId: number,
  changes: readonly Changes[],
): void {
  const collect = <Row extends object>(table: Table<Row>, accountOf: (row: Row) => Changed | null): void => {
    const found = changes.find((candidate) => candidate.table.name === table.name);
    for (const row of found ? [...found.added, ...found.changed, ...found.removed] : []) {
      const account = accountOf(row as Row);
      if (account) accounts.add(account);
    }
  };
  collect(tables.tenants, (tenant) => (tenant.id === tenantId ? EVERY_ACCOUNT : null));
  collect(tables.accounts, (account) => account.id);
  collect(tables.memberships, (membership) => membership.userId);
  collect(tables.sources, (source) => source.accountId);
  // A hold on an organization's funds changes its user's `reserved` too.
  collect(tables.tasks, (task) => (task.reservedAt ? task.userId : null));
}
