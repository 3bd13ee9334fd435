import type { AccountId } from '../core/account-id.js';
import type { Table } from '../db/table.js';
import * as tables from '../db/tables.js';
import type { Books } from './books.js';

/** Stands for every account of a tenant. */
export const EVERY_ACCOUNT = '*';

export type Changed = AccountId | typeof EVERY_ACCOUNT;

/** The accounts whose quota a group may have changed. */
export function changedAccounts(books: Books): Set<Changed> {
  const changed = new Set<Changed>();
  const collect = <Row extends object>(table: Table<Row>, accountOf: (row: Row) => Changed | null): void => {
    for (const { stored, current } of books.rowSets.get(table)?.slots.values() ?? []) {
      const account = current === stored ? null : accountOf((current ?? stored) as Row);
      if (account) changed.add(account);
    }
  };
  collect(tables.tenants, (tenant) => (tenant.id === books.tenantId ? EVERY_ACCOUNT : null));
  collect(tables.accounts, (account) => account.id);
  collect(tables.memberships, (membership) => membership.userId);
  collect(tables.sources, (source) => source.accountId);
  // A hold on an organization's funds changes its user's `reserved` too.
  collect(tables.tasks, (task) => (task.reservedAt ? task.userId : null));
  return changed;
}
