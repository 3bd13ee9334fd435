import type { Period } from '../../core/time.js';
import { during, refundWalk, settlementWalk, taskWalks } from '../history/period.js';
import type { Scanner, Walk } from '../history/scanner.js';
import type { Question } from './request.js';
import { ownerConditions, refundSums, settlementSums, taskConditions } from './sum-statements.js';
import { type Sum, sumShape } from './sums.js';

/** The more tasks a slice has, the fewer times each group is sent. */
const TASKS_A_ROW = 4;

/** Sums a period from the tasks and entries themselves. A group can come in many parts. */
export async function readSums(
  scanner: Scanner,
  question: Question,
  period: Period,
  starts: readonly Date[],
  add: (sum: Sum) => void,
): Promise<void> {
  const { tenantId } = question;
  const own = ownerConditions(question);
  const conditions = taskConditions(question);
  // Hidden from the index on settlement times, which would lead through everyone's tasks.
  const settledThen = during(`t.settled_at + interval '0'`, period);
  const walks = own.some(Boolean)
    ? taskWalks(period, own, [...conditions, settledThen])
    : [settlementWalk(period, conditions)];
  const shape = sumShape(question.groupBy);
  const read = (walk: Walk, statementOf: typeof refundSums): Promise<void> =>
    scanner.each(
      tenantId,
      walk,
      async (slice) => (await scanner.rows(shape, statementOf(question, starts, slice))).forEach(add),
      scanner.sliceRows * TASKS_A_ROW,
    );
  for (const walk of walks) await read(walk, settlementSums);
  await read(refundWalk(period, own), refundSums);
}
