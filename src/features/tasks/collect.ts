import { insufficientFunds } from '../../core/admission.js';
import { type Amount, max, min, sumOf } from '../../core/amount.js';
import { debtorOf, type Payers, stepOf } from '../../core/funding.js';
import { type Held, planWithHold } from '../../core/held-plan.js';
import type { Line } from '../../core/lines.js';
import { addTake, type Plan } from '../../core/plan.js';
import { type SourceKind, totalOf } from '../../core/source.js';
import type { EntryRow, TaskRow } from '../../db/rows.js';
import type { Books } from '../../ledger/books.js';
import { liftHold, writeOffReturned } from '../../ledger/holds.js';
import { cappedFunds, maySpendFrom, payersOf } from '../../ledger/payers.js';
import { getSource, openWallet } from '../../ledger/sources.js';
import { postTakes } from './payments.js';
import { spenderOf } from './task.js';

export interface Collected {
  entries: EntryRow[];
  entitlementAmount: Amount;
  walletAmount: Amount;
  debt: Amount;
}

/** Lifts the task's hold and takes the cost of its lines. */
export function collect(books: Books, task: TaskRow, lines: readonly Line[], allowDebt: boolean): Collected {
  const { userId, organizationId, currency } = task;
  const reservations = liftHold(books, task, 'SETTLED');
  // An organization that the user has left pays no more than what was held there.
  const stillPays = organizationId !== null && maySpendFrom(books, userId, organizationId);
  const payers = payersOf(books, userId, stillPays ? organizationId : null);
  const hold = reservations.map(({ sourceId, bonus, paid }): Held => {
    const source = getSource(books, sourceId);
    return { source, bonus, paid, step: stepOf(payers, source, books.now) };
  });

  const funds = cappedFunds(books, payers, spenderOf(task));
  const plan = planWithHold(funds, hold, { currency, model: task.requestedModel, lines });
  if (plan.shortfall > 0n && !allowDebt) throw insufficientFunds(plan.shortfall, currency);
  const debts = plan.shortfall > 0n ? addDebt(books, plan, payers, task) : [];

  const entries = postTakes(books, task, plan.takes, debts);
  writeOffReturned(books, reservations);
  const valueFrom = (kind: SourceKind): Amount =>
    sumOf(plan.takes, (take) => (take.fund.source.kind === kind ? take.value : 0n));
  return {
    entries,
    entitlementAmount: valueFrom('ENTITLEMENT'),
    walletAmount: valueFrom('WALLET'),
    debt: sumOf(debts, (debt) => debt),
  };
}

/** Adds the unpaid lines to the plan's takes, and returns the part of each take that is debt. */
function addDebt(books: Books, plan: Plan, payers: Payers, task: TaskRow): Amount[] {
  const wallet = openWallet(books, debtorOf(payers, task.currency) ?? task.userId, task.currency);
  const fund = { source: wallet, step: payers.order.length, available: 0n };
  for (const { resourceType, amount } of plan.unpaid)
    addTake(plan.takes, { fund, resourceType, amount, value: amount });
  const taken = plan.takes.map((take) => (take.fund.source.id === wallet.id ? take.amount : 0n));
  // A wallet outside the funding order may have money, which then covers part of the shortfall.
  let rest = min(plan.shortfall, max(0n, sumOf(taken, (amount) => amount) - totalOf(wallet)));
  return taken
    .reverse()
    .map((amount) => {
      const debt = min(rest, amount);
      rest -= debt;
      return debt;
    })
    .reverse();
}
