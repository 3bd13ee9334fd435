import { sumOf } from '../core/amount.js';
import { compare } from '../core/compare.js';
import type { Take } from '../core/plan.js';
import { bonusFirst, debit } from '../core/source.js';
import type { ReservationRow } from '../db/rows.js';
import * as tables from '../db/tables.js';
import type { Books } from './books.js';
import { openReservationsOfTask } from './lookups.js';
import { post, type TaskLink, writeOffIfExpired } from './postings.js';
import { expectSources, getSource } from './sources.js';

/** Freezes a plan's amounts on the sources that would pay. */
export function placeHold(books: Books, task: TaskLink, attempt: number, takes: readonly Take[]): void {
  for (const sourceId of new Set(takes.map(({ fund }) => fund.source.id))) {
    const own = takes.filter(({ fund }) => fund.source.id === sourceId);
    const { kind, accountId, unit, bonus } = getSource(books, sourceId);
    const parts = bonusFirst(
      sumOf(own, (take) => take.amount),
      bonus,
    );
    post(books, sourceId, { type: 'RESERVE', ...debit(parts), task });
    books.put(tables.reservations, {
      tenantId: books.tenantId,
      status: 'RESERVED',
      id: books.newId(),
      sourceId,
      createdAt: books.now,
      attempt,
      kind,
      taskKey: task.key,
      accountId,
      unit,
      ...parts,
      value: sumOf(own, (take) => take.value),
    });
  }
}

/**
 * Returns a task's hold to its sources, and gives it back in the order in which it was taken.
 * Expired sources can still pay this task, so the caller ends with `writeOffReturned`.
 */
export function liftHold(books: Books, task: TaskLink, status: 'SETTLED' | 'RELEASED'): ReservationRow[] {
  const hold = books
    .find(openReservationsOfTask, task.key)
    .filter((reservation) => reservation.status === 'RESERVED')
    .sort((a, b) => compare(a.id, b.id));
  expectSources(books, hold);
  for (const reservation of hold) {
    const { sourceId, bonus, paid } = reservation;
    // What wasn't held lapsed earlier, and the books say so whether or not the expiry job has run.
    writeOffIfExpired(books, sourceId);
    post(books, sourceId, { type: 'RELEASE', bonus, paid, task });
    books.put(tables.reservations, { ...reservation, status });
  }
  return hold;
}

export function writeOffReturned(books: Books, hold: readonly ReservationRow[]): void {
  for (const { sourceId } of hold) writeOffIfExpired(books, sourceId, books.now);
}

export function releaseHold(books: Books, task: TaskLink): void {
  writeOffReturned(books, liftHold(books, task, 'RELEASED'));
}
