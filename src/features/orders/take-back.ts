import { type Amount, formatAmount, parseAmount, shareOf, sumOf } from '../../core/amount.js';
import { refundedShare, takeFrom } from '../../core/orders.js';
import { bonusFirst, type Parts, totalOf } from '../../core/source.js';
import { SECONDS_A_DAY } from '../../core/time.js';
import { amount, int8, text } from '../../db/columns.js';
import type { OrderRow, SourceRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import { Table } from '../../db/table.js';
import type { Books } from '../../ledger/books.js';
import type { Lookup } from '../../ledger/lookup.js';
import { debit, post, restoreWriteOff, writeOffIfExpired } from '../../ledger/postings.js';
import { getSource, openWallet } from '../../ledger/sources.js';
import { addMembershipTime } from '../accounts/memberships.js';

type Taken = OrderRow['takenBack'];

interface UnitsUsed {
  sourceId: bigint;
  currency: string;
  units: Amount;
  value: Amount;
}

/** The units that an entitlement has spent or has on hold, and the value that they pay. */
const unitsUsedOfSource: Lookup<UnitsUsed> = {
  table: new Table<UnitsUsed>({
    name: 'units_used',
    columns: { sourceId: int8, currency: text, units: amount, value: amount },
    primaryKey: ['sourceId', 'currency'],
    identify: (row) => `${row.sourceId} ${row.currency}`,
  }),
  select: (tenantId) => sql`
    WITH own AS (SELECT * FROM entries WHERE tenant_id = ${tenantId} AND source_id = wanted.key::int8)
    SELECT wanted.key::int8 AS source_id, currency, sum(units) AS units, sum(value) AS value
    FROM (
      SELECT k.currency, e.bonus_before + e.paid_before - e.bonus_after - e.paid_after AS units, e.value
      FROM own e JOIN tasks k ON k.tenant_id = e.tenant_id AND k.id = e.task_id
      WHERE e.type = 'TASK_BILLING'
      UNION ALL
      SELECT k.currency, r.bonus + r.paid, r.value
      FROM (SELECT DISTINCT tenant_id, task_id FROM own WHERE type = 'RESERVE') e
      JOIN tasks k ON k.tenant_id = e.tenant_id AND k.id = e.task_id
      JOIN reservations r ON r.tenant_id = k.tenant_id AND r.task_key = k.key
      WHERE r.status = 'RESERVED' AND r.source_id = wanted.key::int8
    ) used
    GROUP BY currency`,
  keyOf: (row) => String(row.sourceId),
};

function membershipSeconds(order: OrderRow, before: Amount, after: Amount): number {
  return Number(
    refundedShare(BigInt((order.membershipDays ?? 0) * SECONDS_A_DAY), order.price, before, after),
  );
}

/** Takes the same share of the grant as `refunded` is of the price. Returns all that has then been taken. */
export function takeBack(books: Books, order: OrderRow, refunded: Amount): Taken {
  addMembershipTime(books, order, -membershipSeconds(order, order.refundedAmount, refunded));
  const share = (granted: Amount): Amount =>
    refundedShare(granted, order.price, order.refundedAmount, refunded);
  const wanted = { bonus: share(order.bonusAmount), paid: share(order.paidAmount) };
  if (order.sourceId === null || totalOf(wanted) === 0n) return order.takenBack;

  const taken = [...order.takenBack];
  const take = (sourceId: bigint, parts: Parts): void => {
    if (totalOf(parts) === 0n) return;
    post(books, sourceId, { type: 'REVERSAL', ...debit(parts), orderId: order.id });
    taken.push({
      sourceId: String(sourceId),
      bonus: formatAmount(parts.bonus),
      paid: formatAmount(parts.paid),
    });
  };
  const source = getSource(books, order.sourceId);
  if (source.kind === 'WALLET') {
    const { bonus, paid } = bonusFirst(wanted.bonus, source.bonus);
    take(source.id, { bonus, paid: paid + wanted.paid });
    return taken;
  }

  // What expired was never spent, so it is taken back before anything becomes debt.
  writeOffIfExpired(books, source.id);
  restoreWriteOff(books, source.id, 'For a refund of its order');
  const found = takeFrom(getSource(books, source.id), wanted);
  take(source.id, found);
  writeOffIfExpired(books, source.id, books.now);
  for (const { currency, value } of worthOf(books, source, totalOf(wanted) - totalOf(found))) {
    take(openWallet(books, order.ownerId, currency).id, { bonus: 0n, paid: value });
  }
  return taken;
}

/** Spent money is owed as it is. Spent units are owed at the average value that the pack's units paid. */
function worthOf(books: Books, entitlement: SourceRow, spent: Amount): { currency: string; value: Amount }[] {
  if (spent === 0n) return [];
  if (books.settings.currencies.includes(entitlement.unit))
    return [{ currency: entitlement.unit, value: spent }];
  const used = books.find(unitsUsedOfSource, String(entitlement.id));
  const units = sumOf(used, (row) => row.units);
  return used.map(({ currency, value }) => ({ currency, value: shareOf(value, spent, units) }));
}

/** Undoes all of the order's refunds. Returns the order as if it had had none. */
export function giveBackAll(books: Books, order: OrderRow): OrderRow {
  addMembershipTime(books, order, membershipSeconds(order, 0n, order.refundedAmount));
  for (const { sourceId, bonus, paid } of order.takenBack) {
    const id = BigInt(sourceId);
    writeOffIfExpired(books, id);
    post(books, id, {
      type: 'REVERSAL',
      bonus: parseAmount(bonus),
      paid: parseAmount(paid),
      orderId: order.id,
    });
    writeOffIfExpired(books, id, books.now);
  }
  return { ...order, refundedAmount: 0n, takenBack: [] };
}
