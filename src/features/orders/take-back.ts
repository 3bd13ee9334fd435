import { type Amount, formatAmount, min, parseAmount, shareOf } from '../../core/amount.js';
import { refundedShare, takeFrom } from '../../core/orders.js';
import { bonusFirst, debit, type Parts, totalOf, writtenOff } from '../../core/source.js';
import { addSeconds, SECONDS_A_DAY } from '../../core/time.js';
import type { OrderRow, SourceRow } from '../../db/rows.js';
import { orders } from '../../db/sales-tables.js';
import * as tables from '../../db/tables.js';
import type { Books } from '../../ledger/books.js';
import type { Policy } from '../../ledger/command.js';
import { post, restoreWriteOff, writeOffIfExpired } from '../../ledger/postings.js';
import { getSource, openWallet, originalOf, withReissues } from '../../ledger/sources.js';
import { addMembershipTime, takeMembershipTime, wasNotRemoved } from '../accounts/memberships.js';
import { existingOrder } from './order.js';
import { worthOf } from './worth.js';

/** Posts an order's reversals, and keeps their sum for each source. */
class Reversals {
  readonly taken: Map<bigint, Parts>;

  constructor(
    private readonly books: Books,
    private readonly order: OrderRow,
  ) {
    const stored = order.takenBack.map(
      ({ sourceId, bonus, paid }) =>
        [BigInt(sourceId), { bonus: parseAmount(bonus), paid: parseAmount(paid) }] as const,
    );
    this.taken = new Map(stored);
  }

  /** Negative parts are given back. */
  take(sourceId: bigint, parts: Parts): void {
    if (totalOf(parts) === 0n) return;
    post(this.books, sourceId, { type: 'REVERSAL', ...debit(parts), orderId: this.order.id });
    const before = this.taken.get(sourceId) ?? { bonus: 0n, paid: 0n };
    this.taken.set(sourceId, { bonus: before.bonus + parts.bonus, paid: before.paid + parts.paid });
  }

  /** Takes from an entitlement and its reissues, and returns what they lacked. */
  takeFromPack(entitlementId: bigint, wanted: Parts): Amount {
    let rest = wanted;
    for (const { id } of withReissues(this.books, entitlementId)) {
      if (totalOf(rest) === 0n) break;
      // What expired was never spent, so it is taken back before anything becomes debt.
      writeOffIfExpired(this.books, id);
      restoreWriteOff(this.books, id, 'For a refund of its order');
      const found = takeFrom(getSource(this.books, id), rest);
      this.take(id, found);
      writeOffIfExpired(this.books, id, this.books.now);
      rest = bonusFirst(totalOf(rest) - totalOf(found), rest.bonus - min(rest.bonus, found.bonus));
    }
    return totalOf(rest);
  }

  stored(): OrderRow['takenBack'] {
    return [...this.taken].map(([id, { bonus, paid }]) => ({
      sourceId: String(id),
      bonus: formatAmount(bonus),
      paid: formatAmount(paid),
    }));
  }
}

function setOwed(books: Books, entitlementId: bigint, owed: Amount): void {
  const entitlement = getSource(books, entitlementId);
  if (entitlement.owed !== owed) books.put(tables.sources, { ...entitlement, owed });
}

/** Takes the same share of the grant as `refundedAmount` is of the price. Returns the order after that. */
export function takeBack(books: Books, order: OrderRow, refundedAmount: Amount): OrderRow {
  const share = (granted: Amount): Amount =>
    refundedShare(granted, order.price, order.refundedAmount, refundedAmount);
  const seconds = takeMembershipTime(
    books,
    order,
    Number(share(BigInt((order.membershipDays ?? 0) * SECONDS_A_DAY))),
  );
  const wanted = { bonus: share(order.bonusAmount), paid: share(order.paidAmount) };
  const reversals = new Reversals(books, order);
  const source = order.sourceId === null ? null : getSource(books, order.sourceId);

  if (source?.kind === 'WALLET') {
    const { bonus, paid } = bonusFirst(wanted.bonus, source.bonus);
    reversals.take(source.id, { bonus, paid: paid + wanted.paid });
  } else if (source) {
    const lacking = reversals.takeFromPack(source.id, wanted);
    setOwed(books, source.id, source.owed + lacking);
    for (const { currency, value } of worthOf(books, source, lacking)) {
      reversals.take(openWallet(books, order.ownerId, currency).id, { bonus: 0n, paid: value });
    }
  }
  return {
    ...order,
    refundedAmount,
    takenBack: reversals.stored(),
    membershipEndsAt: order.membershipEndsAt && addSeconds(order.membershipEndsAt, -seconds),
    membershipSecondsTaken: order.membershipSecondsTaken + BigInt(seconds),
  };
}

/** Undoes all of the order's refunds. Returns the order as if it had had none. */
export function giveBackAll(books: Books, order: OrderRow): OrderRow {
  const reversals = new Reversals(books, order);
  for (const [id, parts] of [...reversals.taken]) {
    writeOffIfExpired(books, id);
    reversals.take(id, debit(parts));
    writeOffIfExpired(books, id, books.now);
  }
  if (order.sourceId !== null) setOwed(books, order.sourceId, 0n);
  const seconds = Number(order.membershipSecondsTaken);
  const membershipEndsAt =
    seconds > 0 && wasNotRemoved(books, order)
      ? addMembershipTime(books, order, seconds)
      : order.membershipEndsAt;
  return { ...order, refundedAmount: 0n, takenBack: [], membershipEndsAt, membershipSecondsTaken: 0n };
}

/**
 * A released hold or a refunded task can return value that an order's refund has counted as spent.
 * It is then taken back after all, and the wallet that stood in for it is repaid.
 */
export const reclaimReturns: Policy = {
  record(books, _command, mark) {
    for (const source of books.writtenSince(mark, tables.sources)) {
      if (source.owed === 0n && source.origin !== 'REFUND') continue;
      if (totalOf(source) + writtenOff(source) === 0n) continue;
      const original = getSource(books, originalOf(source));
      if (original.owed > 0n) reclaim(books, original);
    }
  },
};

function reclaim(books: Books, { id, owed, originId }: SourceRow): void {
  const order = existingOrder(books, BigInt(originId as string));
  const reversals = new Reversals(books, order);
  const lacking = reversals.takeFromPack(id, { bonus: 0n, paid: owed });
  if (lacking === owed) return;
  for (const [sourceId, { paid }] of [...reversals.taken]) {
    if (getSource(books, sourceId).kind === 'WALLET')
      reversals.take(sourceId, { bonus: 0n, paid: -shareOf(paid, owed - lacking, owed) });
  }
  setOwed(books, id, lacking);
  books.put(orders, { ...order, takenBack: reversals.stored() });
}
