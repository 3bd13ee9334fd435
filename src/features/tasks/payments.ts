import type { AccountId } from '../../core/account-id.js';
import { type Amount, formatAmount, parseAmount } from '../../core/amount.js';
import { compare } from '../../core/compare.js';
import type { Take } from '../../core/plan.js';
import type { Taken } from '../../core/refund.js';
import { bonusFirst, debit, type SourceKind } from '../../core/source.js';
import { valuePartsOf } from '../../core/value-parts.js';
import type { EntryRow, SimulatedPayment, TaskRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import type { Books } from '../../ledger/books.js';
import { changeOf, post, type TaskLink } from '../../ledger/postings.js';
import { getSource } from '../../ledger/sources.js';

/** What one source paid, or would pay, for one resource type of a task. */
export interface Payment extends Taken {
  sourceId: bigint | null;
  accountId: AccountId;
  kind: SourceKind;
}

/** `debts` has the part of each take that is debt, where there is any. */
export function postTakes(
  books: Books,
  task: TaskLink,
  takes: readonly Take[],
  debts: readonly Amount[] = [],
): EntryRow[] {
  return takes.map(({ fund, resourceType, amount, value }, index) => {
    const { id } = fund.source;
    const bonusLeft = getSource(books, id).bonus;
    const parts = bonusFirst(
      amount,
      fund.only ? heldBonusLeft(fund.only.bonus, fund.source.bonus, bonusLeft) : bonusLeft,
    );
    const { bonusValue, debtValue } = valuePartsOf(parts, value, debts[index] ?? 0n);
    return post(books, id, {
      type: 'TASK_BILLING',
      bonus: -parts.bonus,
      paid: -parts.paid,
      task,
      resourceType,
      value,
      bonusValue,
      debtValue,
    });
  });
}

/** The held bonus, less what this settlement has taken from the source already. */
const heldBonusLeft = (held: bigint, atPlanning: bigint, now: bigint): bigint => held - (atPlanning - now);

/** Undoes the entries made since `mark`, and keeps only what they would have been. */
export function simulate(books: Books, mark: number, entries: readonly EntryRow[]): SimulatedPayment[] {
  books.undo(mark);
  return entries.map(paymentOf).map(({ sourceId, accountId, kind, resourceType, bonus, paid, value }) => ({
    sourceId: sourceId !== null && books.peek(tables.sources, sourceId) ? String(sourceId) : null,
    accountId,
    kind,
    resourceType,
    bonus: formatAmount(bonus),
    paid: formatAmount(paid),
    value: formatAmount(value),
  }));
}

function paymentOf(entry: EntryRow): Payment {
  const { sourceId, accountId, kind, resourceType, value, bonusValue, debtValue } = entry;
  const values = { value: value ?? 0n, bonusValue: bonusValue ?? 0n, debtValue: debtValue ?? 0n };
  return { sourceId, accountId, kind, resourceType, ...debit(changeOf(entry)), ...values };
}

/** In the order in which they were taken. `entries` are the task's own. */
export function paymentsOf(task: TaskRow, entries: readonly EntryRow[]): Payment[] {
  if (task.simulatedPayments) {
    return task.simulatedPayments.map((payment) => ({
      ...payment,
      sourceId: payment.sourceId === null ? null : BigInt(payment.sourceId),
      bonus: parseAmount(payment.bonus),
      paid: parseAmount(payment.paid),
      value: parseAmount(payment.value),
      // Only reports read these, and a simulated task stays out of them.
      bonusValue: 0n,
      debtValue: 0n,
    }));
  }
  return entries
    .filter((entry) => entry.type === 'TASK_BILLING')
    .sort((a, b) => compare(a.id, b.id))
    .map(paymentOf);
}
