import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import { formatAmount } from '../../core/amount.js';
import { knownCurrency, type Settings } from '../../core/settings.js';
import type { Listing } from '../../db/keyset.js';
import type { EntryRow, SourceRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import * as input from '../inputs.js';

export const walletFilter = z.object({
  owner: input.owner.nullish(),
  ownerType: input.ownerType.nullish(),
  currency: input.id.nullish(),
  disabled: input.flag.nullish(),
  inDebt: input.flag.nullish(),
  minBalance: input.signedAmount.nullish(),
  maxBalance: input.signedAmount.nullish(),
});

export const walletList = (
  filter: z.output<typeof walletFilter>,
  settings: Settings,
): Listing<SourceRow> => ({
  table: tables.sources,
  order: ['id'],
  where: [
    sql`t.kind = 'WALLET'`,
    filter.owner != null && sql`t.account_id = ${filter.owner}`,
    filter.ownerType != null && sql`starts_with(t.account_id, 'u:') = ${filter.ownerType === 'USER'}`,
    filter.currency != null && sql`t.unit = ${knownCurrency(settings, filter.currency)}`,
    filter.disabled != null && sql`t.disabled = ${filter.disabled}`,
    filter.inDebt != null && sql`(t.bonus + t.paid < 0) = ${filter.inDebt}`,
    filter.minBalance != null && sql`t.bonus + t.paid >= ${formatAmount(filter.minBalance)}::numeric`,
    filter.maxBalance != null && sql`t.bonus + t.paid <= ${formatAmount(filter.maxBalance)}::numeric`,
  ],
});

/** A source's entries. With `onlyOf`, just those of one member's tasks on an organization's source. */
export function entryList(source: SourceRow, onlyOf: AccountId | null): Listing<EntryRow> {
  if (onlyOf === null) {
    return { table: tables.entries, order: ['sequence'], parent: { field: 'sourceId', value: source.id } };
  }
  return {
    table: tables.entries,
    order: ['id'],
    // Hidden from the index on sources, which would lead through every colleague's entries.
    parent: { field: 'sourceId', value: source.id, unindexed: true },
    where: [
      sql`t.user_id = ${onlyOf}`,
      sql`t.kind = ${source.kind}::source_kind`,
      sql`t.account_id <> t.user_id`,
    ],
  };
}
