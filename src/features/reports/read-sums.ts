import type { Period } from '../../core/time.js';
import { during, refundWalk, settlementWalk, taskWalks } from '../history/period.js';
import type { Scanner } from '../history/scanner.js';
import type { Question } from './request.js';
import { refundSums, settlementSums, taskConditions } from './sum-statements.js';
import { SUM, type Sum } from './sums.js';

/** Sums a period from the tasks and entries themselves. A group can come in many parts. */
export async function readSums(
  scanner: Scanner,
  question: Question,
  period: Period,
  starts: readonly Date[],
  add: (sum: Sum) => void,
): Promise<void> {
  const { tenantId, filter } = question;
  const conditions = taskConditions(question);
  const hasOwnIndex = 'userId' in filter || 'organizationId' in filter || 'apiKeyId' in filter;
  // Hidden from the index on settlement times, which would lead through everyone's tasks.
  const settledThen = during(`t.settled_at + interval '0'`, period);
  const walks = hasOwnIndex
    ? taskWalks(period, [...conditions, settledThen])
    : [settlementWalk(period, conditions)];
  for (const walk of walks) {
    await scanner.each(tenantId, walk, async (slice) => {
      for (const sum of await scanner.rows(SUM, settlementSums(question, starts, slice))) add(sum);
    });
  }
  await scanner.each(tenantId, refundWalk(period), async (slice) => {
    for (const sum of await scanner.rows(SUM, refundSums(question, starts, slice))) add(sum);
  });
}
