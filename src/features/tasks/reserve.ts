import type { z } from 'zod';
import { checkLines, costOf, type Line, readLine, sameLines, storeLine } from '../../core/lines.js';
import { addSeconds } from '../../core/time.js';
import type { TaskRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import { openUser, refuseIfDisabled } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { taskSubject } from '../../ledger/guess.js';
import { placeHold, releaseHold } from '../../ledger/holds.js';
import { taskByKey } from '../../ledger/lookups.js';
import { namesPayer, type PayerChoice, payingOrganization } from '../../ledger/payers.js';
import { keyConflict } from '../../ledger/receipts.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { admitWork } from './admit.js';
import { refuseIfAttemptEnded } from './attempts.js';
import { attempt, holdSeconds, lines, taskFacts } from './inputs.js';
import { postTakes, simulate } from './payments.js';
import {
  checkCost,
  checkSameModel,
  checkSamePayer,
  checkSameTask,
  newTask,
  spenderOf,
  type TaskResult,
  withFacts,
} from './task.js';

const DEFAULT_HOLD_SECONDS = 3600;

const schema = taskFacts
  .extend({ taskId: input.id, lines: lines.nullish(), ttlSeconds: holdSeconds.nullish(), attempt })
  // Usage is only kept, never priced, and must not pass for a cost.
  .refine((given) => given.lines || given.usage == null, { path: ['lines'], error: 'is needed with usage' });

type Given = z.output<typeof schema>;

export const reserve = useCase(schema, (given) => ({
  guess(guess) {
    guess.payers(given.userId, given);
    guess.task(given.taskId);
  },
  decide(books): TaskResult {
    const work = checkLines(books.settings, given.lines ?? []);
    const existing = books.findOne(taskByKey, given.taskId);
    if (existing) {
      const follows = given.attempt > 1;
      checkSameTask(books, existing, given, follows);
      if (existing.status === 'SETTLED' || given.attempt <= existing.attempt) {
        refuseIfAttemptEnded(existing, given.attempt, books.now);
        checkSamePayer(books, existing, given, follows);
        checkSameModel(existing, given, follows);
        if (!sameLines(existing.lines.map(readLine), work)) throw keyConflict('lines');
        return { task: existing, replayed: true };
      }
    }
    return { task: startAttempt(books, existing, given, work), replayed: false };
  },
}));

function startAttempt(books: Books, existing: TaskRow | undefined, given: Given, work: Line[]): TaskRow {
  const task = withFacts(existing ?? newTask(books, given.taskId, given), given);
  const cost = costOf(work);
  checkCost(books.settings, cost, 'lines');
  refuseIfDisabled(openUser(books, given.userId));
  const choice = payerChoice(existing, given);
  task.organizationId = payingOrganization(books, given.userId, choice);
  task.payerNamed = namesPayer(choice);

  if (existing) releaseHold(books, existing);
  const { takes } = admitWork(books, spenderOf(task), task.requestedModel, work);
  if (task.simulated) task.simulatedPayments = simulate(books, books.mark(), postTakes(books, task, takes));
  else placeHold(books, task, given.attempt, takes);

  const held = takes.map(({ fund }) => fund.source.accountId);
  const accounts = new Set([task.userId, task.organizationId ?? task.userId, ...held]);
  books.hint(taskSubject(task.key), [...accounts]);
  return books.put(tables.tasks, {
    ...task,
    status: 'RESERVED',
    organizationPaid: held.some((account) => account !== task.userId),
    attempt: given.attempt,
    lines: work.map(storeLine),
    reservedAmount: cost,
    reservedAt: books.now,
    reservedUntil: addSeconds(books.now, given.ttlSeconds ?? DEFAULT_HOLD_SECONDS),
    releasedAt: null,
    releaseReason: null,
  });
}

/** A new attempt that names no payer keeps the one that the last attempt named. */
function payerChoice(existing: TaskRow | undefined, given: Given): PayerChoice {
  if (namesPayer(given) || !existing?.payerNamed) return given;
  return { organizationId: existing.organizationId, personal: existing.organizationId === null };
}
