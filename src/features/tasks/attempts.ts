// The ways in which an attempt goes on or ends without being settled.
import { z } from 'zod';
import { notFound } from '../../core/refusal.js';
import { addSeconds, hasPassed } from '../../core/time.js';
import type { TaskRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import { releaseHold } from '../../ledger/holds.js';
import * as input from '../inputs.js';
import type { Job } from '../jobs/runner.js';
import { type SweepTools, sweep } from '../jobs/sweep.js';
import { useCase } from '../use-case.js';
import { attempt, holdSeconds } from './inputs.js';
import { existingTask, type TaskResult, taskClosed } from './task.js';

const ALREADY_SETTLED = 'The task is already settled.';

/** The deadline decides, whether or not the job has released the hold yet. */
const isOverdue = (task: TaskRow, now: Date): boolean =>
  task.status === 'RESERVED' && hasPassed(task.reservedUntil, now);

export function refuseIfAttemptEnded(task: TaskRow, attempt: number, now: Date): void {
  if (task.status === 'SETTLED') throw taskClosed(ALREADY_SETTLED);
  if (attempt > task.attempt) throw notFound('attempt', 'attempt');
  if (attempt < task.attempt) throw taskClosed(`Attempt ${task.attempt} has replaced attempt ${attempt}.`);
  if (task.status !== 'RESERVED' || isOverdue(task, now)) {
    const how = task.status === 'RELEASED' ? 'was released' : 'has timed out';
    throw taskClosed(`Attempt ${attempt} ${how}. Reserve with a higher attempt to try again.`);
  }
}

export const extendReservation = useCase(
  z.object({ taskId: input.id, ttlSeconds: holdSeconds, attempt }),
  (given) => ({
    guess: (guess) => guess.task(given.taskId),
    decide(books): TaskResult {
      const task = existingTask(books, given.taskId);
      refuseIfAttemptEnded(task, given.attempt, books.now);
      const reservedUntil = addSeconds(books.now, given.ttlSeconds);
      return { task: books.put(tables.tasks, { ...task, reservedUntil }), replayed: false };
    },
  }),
);

export const release = useCase(
  z.object({ taskId: input.id, reason: input.text.nullish(), attempt }),
  (given) => ({
    guess: (guess) => guess.task(given.taskId),
    decide(books): TaskResult {
      const task = existingTask(books, given.taskId);
      if (task.status === 'SETTLED') throw taskClosed(ALREADY_SETTLED);
      if (given.attempt > task.attempt) throw notFound('attempt', 'attempt');
      if (given.attempt < task.attempt || task.releasedAt) return { task, replayed: true };

      releaseHold(books, task);
      // A hold that timed out stays so. The release still tells that no late settlement is coming.
      const timedOut = task.status === 'TIMED_OUT' || isOverdue(task, books.now);
      const released = books.put(tables.tasks, {
        ...task,
        status: timedOut ? 'TIMED_OUT' : 'RELEASED',
        reservedUntil: null,
        releasedAt: books.now,
        releaseReason: given.reason ?? null,
      });
      return { task: released, replayed: false };
    },
  }),
);

export const timeOutJob = (tools: SweepTools): Job =>
  sweep(tools, {
    name: 'time out holds',
    candidates: sql`
      SELECT tenant_id, id, key, user_id AS account_id, reserved_until AS due_at
      FROM tasks WHERE status = 'RESERVED'`,
    commandFor: ({ key, accountId }) => ({
      guess(guess) {
        guess.holder(accountId);
        guess.task(key);
      },
      decide(books): void {
        const task = existingTask(books, key);
        if (!isOverdue(task, books.now)) return;
        releaseHold(books, task);
        books.put(tables.tasks, { ...task, status: 'TIMED_OUT', reservedUntil: null });
      },
    }),
  });
