import type { z } from 'zod';
import { checkLines, costOf, readLine, sameLines, storeLine } from '../../core/lines.js';
import { invalid } from '../../core/refusal.js';
import { knownResourceType } from '../../core/settings.js';
import * as tables from '../../db/tables.js';
import { openUser, refuseIfDisabled } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import type { Guess } from '../../ledger/guess.js';
import { taskByKey } from '../../ledger/lookups.js';
import { namesPayer, payingOrganization } from '../../ledger/payers.js';
import { keyConflict } from '../../ledger/receipts.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { collect } from './collect.js';
import { lines, taskFacts } from './inputs.js';
import { simulate } from './payments.js';
import {
  checkCost,
  checkSameModel,
  checkSamePayer,
  checkSameTask,
  newTask,
  type TaskResult,
  taskClosed,
  withFacts,
} from './task.js';

const settlementFacts = taskFacts.extend({
  resolvedModel: input.label.nullish(),
  provider: input.label.nullish(),
  metrics: input.json,
  responseStartedAt: input.time.nullish(),
  responseFinishedAt: input.time.nullish(),
  note: input.text.nullish(),
  reference: input.label.nullish(),
});

const settleInput = settlementFacts.extend({ taskId: input.id, lines, allowDebt: input.flag });

const chargeInput = settlementFacts.extend({
  idempotencyKey: input.id,
  amount: input.amount,
  resourceType: input.id.nullish(),
});

type Given = z.output<typeof settleInput>;

export const settle = useCase(settleInput, (given) => ({
  guess: (guess) => guessSettlement(guess, given),
  decide: (books) => settleTask(books, given, 'lines'),
}));

export const charge = useCase(chargeInput, ({ idempotencyKey, amount, resourceType, ...facts }) => {
  const given: Given = {
    ...facts,
    taskId: idempotencyKey,
    lines: [{ resourceType, amount }],
    allowDebt: true,
  };
  return {
    guess: (guess) => guessSettlement(guess, given),
    decide(books): TaskResult {
      // Checked here first, so that a refusal names this call's own field.
      knownResourceType(books.settings, resourceType);
      return settleTask(books, given, 'amount');
    },
  };
});

function guessSettlement(guess: Guess, given: Given): void {
  guess.payers(given.userId, given);
  guess.task(given.taskId);
}

function settleTask(books: Books, given: Given, costField: string): TaskResult {
  const work = checkLines(books.settings, given.lines);
  const existing = books.findOne(taskByKey, given.taskId);
  if (existing) {
    const follows = existing.reservedAt !== null;
    checkSameTask(books, existing, given, follows);
    if (existing.releasedAt)
      throw taskClosed('The task was released. Reserve a higher attempt to reopen it.');
    checkSamePayer(books, existing, given, follows);
    if (existing.status === 'SETTLED') {
      checkSameModel(existing, given, follows);
      if (!sameLines(existing.lines.map(readLine), work)) throw keyConflict(costField);
      return { task: existing, replayed: true };
    }
  }

  const { responseStartedAt, responseFinishedAt } = given;
  if (responseStartedAt && responseFinishedAt && responseFinishedAt < responseStartedAt) {
    throw invalid('responseFinishedAt', 'must not be before responseStartedAt');
  }
  const task = withFacts(existing ?? newTask(books, given.taskId, given), given);
  checkCost(books.settings, costOf(work), costField, task.reservedAmount);
  const user = openUser(books, given.userId);
  // Work that is done, or was admitted, is recorded whatever has become of the user.
  if (!given.allowDebt && existing?.status !== 'RESERVED') refuseIfDisabled(user);
  if (!existing) {
    task.organizationId = payingOrganization(books, given.userId, given);
    task.payerNamed = namesPayer(given);
  }

  const mark = books.mark();
  const collected = collect(books, task, work, given.allowDebt);
  if (task.simulated) task.simulatedPayments = simulate(books, mark, collected.entries);

  task.status = 'SETTLED';
  task.settledAt = books.now;
  task.reservedUntil = null;
  task.lines = work.map(storeLine);
  task.entitlementAmount = collected.entitlementAmount;
  task.walletAmount = collected.walletAmount;
  task.debt = collected.debt;
  task.organizationPaid ||= collected.entries.some((entry) => entry.accountId !== task.userId);
  task.resolvedModel = given.resolvedModel ?? null;
  task.provider = given.provider ?? null;
  task.metrics = given.metrics ?? null;
  task.responseStartedAt = responseStartedAt ?? null;
  task.responseFinishedAt = responseFinishedAt ?? null;
  task.note = given.note ?? null;
  task.reference = given.reference ?? null;
  return { task: books.put(tables.tasks, task), replayed: false };
}
