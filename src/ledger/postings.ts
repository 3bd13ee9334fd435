import { ownerTypeOf } from '../core/account-id.js';
import { AMOUNT_LIMIT, type Amount } from '../core/amount.js';
import { invalid } from '../core/refusal.js';
import { debit, type Parts, totalOf, writtenOff } from '../core/source.js';
import { hasPassed } from '../core/time.js';
import type { EntryRow, SourceRow, TaskRow } from '../db/rows.js';
import * as tables from '../db/tables.js';
import type { Books } from './books.js';
import { accountById } from './lookups.js';
import { getSource } from './sources.js';

export type Details = Pick<
  EntryRow,
  | 'orderId'
  | 'value'
  | 'bonusValue'
  | 'debtValue'
  | 'resourceType'
  | 'lapsedAt'
  | 'pricePaid'
  | 'priceCurrency'
  | 'idempotencyKey'
  | 'reference'
  | 'note'
  | 'metadata'
>;

export type TaskLink = Pick<TaskRow, 'id' | 'key' | 'userId'>;

/** A change to a source's parts, negative for a debit. */
export interface Movement extends Parts, Partial<Details> {
  type: EntryRow['type'];
  task?: TaskLink;
}

/** The only way in which a balance changes: an entry, and the source that follows from it. */
export function post(books: Books, sourceId: bigint, movement: Movement): EntryRow {
  const before = getSource(books, sourceId);
  const after = books.put(tables.sources, moved(before, movement));
  if (isGift(movement)) {
    const owner = books.get(accountById, before.accountId);
    if (!owner.funded) books.put(tables.accounts, { ...owner, funded: true });
  }
  return books.put(tables.entries, {
    tenantId: books.tenantId,
    type: movement.type,
    sourceId,
    sequence: after.sequence,
    id: books.newId(),
    taskId: movement.task?.id ?? null,
    orderId: movement.orderId ?? null,
    createdAt: books.now,
    lapsedAt: movement.lapsedAt ?? null,
    kind: before.kind,
    accountId: before.accountId,
    userId: movement.task?.userId ?? (ownerTypeOf(before.accountId) === 'USER' ? before.accountId : null),
    bonusBefore: before.bonus,
    paidBefore: before.paid,
    bonusAfter: after.bonus,
    paidAfter: after.paid,
    frozenBonus: after.frozenBonus || null,
    frozenPaid: after.frozen - after.frozenBonus || null,
    value: movement.value ?? null,
    bonusValue: movement.bonusValue || null,
    debtValue: movement.debtValue || null,
    resourceType: movement.resourceType ?? null,
    pricePaid: movement.pricePaid ?? null,
    priceCurrency: movement.priceCurrency ?? null,
    idempotencyKey: movement.idempotencyKey ?? null,
    reference: movement.reference ?? null,
    note: movement.note ?? null,
    metadata: movement.metadata ?? null,
  });
}

const isGift = (movement: Movement): boolean =>
  movement.type === 'GRANT' ||
  movement.type === 'RECHARGE' ||
  (movement.type === 'ADMIN_ADJUST' && totalOf(movement) > 0n);

function moved(source: SourceRow, { type, bonus, paid }: Movement): SourceRow {
  const amount = bonus + paid;
  const next = { ...source };
  next.bonus += bonus;
  next.paid += paid;
  next.sequence += 1n;
  if (type === 'RESERVE' || type === 'RELEASE') {
    next.frozen -= amount;
    next.frozenBonus -= bonus;
  } else if (type === 'EXPIRE' || type === 'RESTORE') {
    next.bonusWrittenOff -= bonus;
    next.paidWrittenOff -= paid;
  } else if (source.kind === 'WALLET') {
    if (type === 'ADMIN_ADJUST') next.totalAdjusted += amount;
    else if (type === 'TASK_BILLING' || type === 'REFUND') next.totalSpent -= amount;
    else next.totalCredited += amount;
  }
  if (source.kind === 'WALLET') checkRange(next);
  else next.live = totalOf(next) + next.frozen > 0n;
  return next;
}

const fits = (amount: Amount): boolean => amount < AMOUNT_LIMIT && amount > -AMOUNT_LIMIT;

/** Counts what is frozen or spent as well, so that a release or a refund always has room to return. */
function checkRange(wallet: SourceRow): void {
  const { paid, totalCredited, totalAdjusted, totalSpent } = wallet;
  if (![paid, totalCredited, totalAdjusted, totalSpent, totalCredited + totalAdjusted].every(fits)) {
    throw invalid('amount', `would take the wallet's totals to 10^18 or beyond`);
  }
}

/** Writes off what an expired entitlement still holds. It lapsed at `lapsedAt`, by default its expiry. */
export function writeOffIfExpired(books: Books, sourceId: bigint, lapsedAt?: Date): void {
  const source = getSource(books, sourceId);
  if (!hasPassed(source.expiresAt, books.now) || totalOf(source) === 0n) return;
  post(books, sourceId, { type: 'EXPIRE', ...debit(source), lapsedAt: lapsedAt ?? source.expiresAt });
}

/** Gives back what was written off. */
export function restoreWriteOff(books: Books, sourceId: bigint, note: string): void {
  const source = getSource(books, sourceId);
  if (writtenOff(source) === 0n) return;
  post(books, sourceId, {
    type: 'RESTORE',
    bonus: source.bonusWrittenOff,
    paid: source.paidWrittenOff,
    note,
  });
}

/** What an entry changed. */
export const changeOf = (entry: EntryRow): Parts => ({
  bonus: entry.bonusAfter - entry.bonusBefore,
  paid: entry.paidAfter - entry.paidBefore,
});
