// What reserve, settle and the rest share: finding a task, starting one, and telling a retry from a conflict.
import { type Amount, formatAmount, max } from '../../core/amount.js';
import { invalid, notFound, Refusal } from '../../core/refusal.js';
import { knownCurrency, type Settings } from '../../core/settings.js';
import type { TaskRow } from '../../db/rows.js';
import type { Books } from '../../ledger/books.js';
import type { Spender } from '../../ledger/command.js';
import { accountById, taskByKey } from '../../ledger/lookups.js';
import { payingOrganization } from '../../ledger/payers.js';
import { keyConflict } from '../../ledger/receipts.js';
import type { TaskFacts } from './inputs.js';

export interface TaskResult {
  task: TaskRow;
  replayed: boolean;
}

/** The task, with its user locked. */
export function existingTask(books: Books, key: string): TaskRow {
  const task = books.findOne(taskByKey, key);
  if (!task) throw notFound('taskId', 'task');
  books.get(accountById, task.userId);
  return task;
}

export const taskClosed = (message: string): Refusal => new Refusal('TASK_CLOSED', message, 'taskId');

export function newTask(books: Books, key: string, given: TaskFacts): TaskRow {
  return {
    tenantId: books.tenantId,
    status: 'RESERVED',
    id: books.newId(),
    createdAt: books.now,
    settledAt: null,
    reservedAt: null,
    reservedUntil: null,
    releasedAt: null,
    responseStartedAt: null,
    responseFinishedAt: null,
    attempt: 1,
    simulated: given.simulated ?? false,
    payerNamed: false,
    organizationPaid: false,
    key,
    userId: given.userId,
    organizationId: null,
    currency: knownCurrency(books.settings, given.currency),
    lines: [],
    entitlementAmount: 0n,
    walletAmount: 0n,
    debt: 0n,
    refundedAmount: 0n,
    reservedAmount: 0n,
    requestId: null,
    apiKeyId: null,
    apiKeyName: null,
    requestedModel: null,
    resolvedModel: null,
    provider: null,
    reference: null,
    note: null,
    releaseReason: null,
    usage: null,
    metrics: null,
    metadata: null,
    simulatedPayments: null,
  };
}

/** A copy to change, in which the given facts replace the earlier ones. */
export function withFacts(
  task: TaskRow,
  given: TaskFacts,
): { -readonly [Key in keyof TaskRow]: TaskRow[Key] } {
  return {
    ...task,
    requestId: given.requestId ?? task.requestId,
    apiKeyId: given.apiKeyId ?? task.apiKeyId,
    apiKeyName: given.apiKeyName ?? task.apiKeyName,
    requestedModel: given.requestedModel ?? task.requestedModel,
    usage: given.usage ?? task.usage,
    metadata: given.metadata ?? task.metadata,
  };
}

export const spenderOf = ({ userId, organizationId, apiKeyId, currency }: TaskRow): Spender => ({
  userId,
  organizationId,
  apiKeyId,
  currency,
});

/**
 * Refuses a call that would change what a task can never change. `follows` says that an earlier
 * call of another kind or attempt came first, so that what this one leaves out is taken from the task.
 */
export function checkSameTask(books: Books, task: TaskRow, given: TaskFacts, follows: boolean): void {
  if (task.userId !== given.userId) throw keyConflict('userId');
  const currency = given.currency ?? (follows ? task.currency : null);
  if (knownCurrency(books.settings, currency) !== task.currency) throw keyConflict('currency');
  const simulated = Boolean(given.simulated) || (follows && task.simulated);
  if (simulated !== task.simulated) throw keyConflict('simulated');
}

export function checkSamePayer(books: Books, task: TaskRow, given: TaskFacts, follows: boolean): void {
  if (given.personal) {
    if (task.organizationId !== null) throw keyConflict('personal');
  } else if (given.organizationId) {
    if (task.organizationId !== given.organizationId) throw keyConflict('organizationId');
  } else if (
    !follows &&
    task.payerNamed &&
    task.organizationId !== payingOrganization(books, task.userId, {})
  ) {
    throw keyConflict('organizationId');
  }
}

export function checkSameModel(task: TaskRow, given: TaskFacts, follows: boolean): void {
  const model = given.requestedModel ?? (follows ? task.requestedModel : null);
  if (model !== task.requestedModel) throw keyConflict('requestedModel');
}

/** A cost that was reserved stays acceptable if the limit has been lowered since. */
export function checkCost(settings: Settings, cost: Amount, field: string, reserved: Amount = 0n): void {
  if (cost <= max(settings.maxTaskAmount, reserved)) return;
  throw invalid(field, `would cost more than the maxTaskAmount of ${formatAmount(settings.maxTaskAmount)}`);
}
