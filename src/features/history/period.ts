import { z } from 'zod';
import { ALL_TIME, addSeconds, type Period } from '../../core/time.js';
import { type Condition, moment, raw, type Sql, sql } from '../../db/sql.js';
import * as input from '../inputs.js';
import type { Walk } from './scanner.js';

export const periodInput = z
  .object({ from: input.time.nullish(), to: input.time.nullish() })
  .refine(({ from, to }) => !from || !to || from < to, {
    path: ['to'],
    error: 'must be after from, since the period ends just before it',
  });

export type GivenPeriod = z.output<typeof periodInput>;

export const periodOf = ({ from, to }: GivenPeriod): Period => ({
  from: from ?? ALL_TIME.from,
  to: to ?? ALL_TIME.to,
});

export const during = (column: string, { from, to }: Period): Sql =>
  sql`${raw(column)} >= ${moment(from)} AND ${raw(column)} < ${moment(to)}`;

/** The index `tasks_settled_late` has the same bound. */
const LATE_SECONDS = 3600;
const SETTLED_LATE = raw(`t.settled_at - t.created_at > interval '1 hour'`);

/**
 * Walks that together reach every task created or settled in a period, and some just before it.
 * The indexes of a user, an organization or an API key go by creation, and nearly all tasks settle
 * within the hour; the others have a small index of their own.
 */
export function taskWalks(period: Period, where: Condition[], filter: Condition[]): Walk[] {
  const from = addSeconds(period.from, -LATE_SECONDS);
  const tasks = { table: 'tasks', type: 'timestamptz' as const, filter };
  return [
    { ...tasks, by: 'created_at', where: [...where, during('t.created_at', { ...period, from })] },
    {
      ...tasks,
      by: 'settled_at',
      where: [...where, SETTLED_LATE, during('t.settled_at', period), sql`t.created_at < ${moment(from)}`],
    },
  ];
}

export const settlementWalk = (period: Period, filter: Condition[] = []): Walk => ({
  table: 'tasks',
  by: 'settled_at',
  type: 'timestamptz',
  where: [during('t.settled_at', period)],
  filter,
});

export const refundWalk = (period: Period, where: Condition[]): Walk => ({
  table: 'refunds',
  by: 'created_at',
  type: 'timestamptz',
  where: [...where, during('t.created_at', period)],
});
