import { z } from 'zod';
import { formatAmount, parseAmount, sumOf } from '../../core/amount.js';
import { LIMITS } from '../../core/limits.js';
import { planRefund, type Share } from '../../core/refund.js';
import { invalid, Refusal } from '../../core/refusal.js';
import { knownResourceType } from '../../core/settings.js';
import type { Parts } from '../../core/source.js';
import { addDays, hasPassed } from '../../core/time.js';
import type { RefundRow, SourceRow, TaskRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import type { Books } from '../../ledger/books.js';
import { lookupBy, prefetch } from '../../ledger/lookup.js';
import { taskByKey } from '../../ledger/lookups.js';
import { post, writeOffIfExpired } from '../../ledger/postings.js';
import { keyConflict } from '../../ledger/receipts.js';
import { expectSources, getSource, openEntitlement, originalOf } from '../../ledger/sources.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { type Payment, paymentsOf } from './payments.js';
import { existingTask, type TaskResult } from './task.js';

const REISSUE_DAYS = 30;

const refundsOfTask = lookupBy(tables.refunds, 'taskKey');

const entriesOfTask = prefetch(
  tables.entries,
  (tenantId) => sql`
    SELECT * FROM entries
    WHERE tenant_id = ${tenantId} AND task_id = (SELECT id FROM tasks WHERE tenant_id = ${tenantId} AND key = wanted.key)`,
);

export interface RefundResult extends TaskResult {
  refund: RefundRow;
}

const schema = z.object({
  taskId: input.id,
  idempotencyKey: input.id,
  reason: input.reason,
  amount: input.positiveAmount.nullish(),
  resourceType: input.id.nullish(),
});

export const refund = useCase(schema, ({ taskId, idempotencyKey, reason, ...given }) => ({
  logAs: { action: 'refund', target: `task:${taskId}` },
  guess(guess) {
    guess.task(taskId);
    guess.add(refundsOfTask, taskId);
    guess.add(entriesOfTask, taskId);
  },
  decide(books): RefundResult {
    const request = {
      amount: given.amount ?? null,
      resourceType: knownResourceType(books.settings, given.resourceType),
    };
    const id = books.findOne(taskByKey, taskId)?.id;
    const entries = books.all(tables.entries).filter((entry) => entry.taskId === id);
    expectSources(books, entries);
    const task = existingTask(books, taskId);
    const earlier = books.find(refundsOfTask, taskId);
    const repeated = earlier.find((row) => row.key === idempotencyKey);
    if (repeated) {
      if (repeated.resourceType !== request.resourceType) throw keyConflict('resourceType');
      if (request.amount === null ? !repeated.whole : request.amount !== repeated.amount)
        throw keyConflict('amount');
      return { task, refund: repeated, replayed: true };
    }
    if (task.status !== 'SETTLED')
      throw new Refusal('NOT_SETTLED', 'Only a settled task can be refunded.', 'taskId');
    if (earlier.length >= LIMITS.refundsPerTask) {
      throw invalid('taskId', `already has ${LIMITS.refundsPerTask} refunds, which is the limit`);
    }

    const payments = paymentsOf(task, entries);
    const shares = planRefund(payments, earlier.flatMap(sharesOf), request);
    const amount = sumOf(shares, (share) => share.value);
    const row = books.put(tables.refunds, {
      tenantId: books.tenantId,
      taskKey: taskId,
      key: idempotencyKey,
      id: books.newId(),
      amount,
      userId: task.userId,
      organizationId: task.organizationId,
      apiKeyId: task.apiKeyId,
      whole: request.amount === null,
      resourceType: request.resourceType,
      reason,
      shares: shares.map(({ payment, value }) => ({ payment, value: formatAmount(value) })),
      createdAt: books.now,
    });
    if (!task.simulated) {
      giveBack(
        books,
        task,
        row,
        shares.map((share) => ({ ...(payments[share.payment] as Payment), ...share })),
      );
    }
    const refunded = books.put(tables.tasks, { ...task, refundedAmount: task.refundedAmount + amount });
    return { task: refunded, refund: row, replayed: false };
  },
}));

const sharesOf = (row: RefundRow): Share[] =>
  row.shares.map(({ payment, value }) => ({ payment, value: parseAmount(value) }));

function giveBack(books: Books, task: TaskRow, { key, reason }: RefundRow, returns: Payment[]): void {
  for (const sourceId of new Set(returns.map((part) => part.sourceId as bigint))) {
    // So that a source's entries stay in the order in which they count.
    writeOffIfExpired(books, sourceId);
    const source = getSource(books, sourceId);
    const parts = returns.filter((part) => part.sourceId === sourceId);
    const total = { bonus: sumOf(parts, (part) => part.bonus), paid: sumOf(parts, (part) => part.paid) };
    const needsReissue = hasPassed(source.expiresAt, books.now) && total.bonus + total.paid > 0n;
    const target = needsReissue ? reissue(books, source, total) : source;
    for (const { bonus, paid, value, bonusValue, debtValue, resourceType } of parts) {
      const values = { value: -value, bonusValue: -bonusValue, debtValue: -debtValue };
      const details = { task, resourceType, idempotencyKey: key, note: reason };
      post(books, target.id, { type: 'REFUND', bonus, paid, ...values, ...details });
    }
  }
}

/** A pack never turns into wallet money, so what returns to an expired one gets a new one. */
function reissue(books: Books, expired: SourceRow, parts: Parts): SourceRow {
  const { accountId, unit, resourceType, models, priority, packageKey, issuedToId, originName, disabled } =
    expired;
  return openEntitlement(books, {
    ...{ accountId, unit, resourceType, models, priority, packageKey, issuedToId, originName, disabled },
    startsAt: books.now,
    expiresAt: addDays(books.now, REISSUE_DAYS),
    bonusAmount: parts.bonus,
    paidAmount: parts.paid,
    origin: 'REFUND',
    originId: String(originalOf(expired)),
  });
}
