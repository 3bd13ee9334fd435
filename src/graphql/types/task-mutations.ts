import type { InputFieldMap } from '@pothos/core';
import { extendReservation, release } from '../../features/tasks/attempts.js';
import { reserve } from '../../features/tasks/reserve.js';
import { charge, settle } from '../../features/tasks/settle.js';
import type { TaskResult } from '../../features/tasks/task.js';
import type { Inputs } from '../builder.js';
import { mutation, payloadType, replayedField } from '../mutations.js';
import { gateways } from '../rules.js';
import { Task } from './refs.js';
import { ABOUT_LINE } from './task.js';
import { LineInput, settlementFactsInput, taskFactsInput, taskIdInput } from './task-inputs.js';
import './task-money.js';

const TaskPayload = payloadType<TaskResult>('TaskPayload', (t) => ({
  task: t.field({
    type: Task,
    nullable: true,
    description: 'The task, as it stands now.',
    resolve: ({ result }) => result?.task,
  }),
  ...replayedField(t),
}));

const attemptInput = (t: Inputs): InputFieldMap => ({
  ...taskIdInput(t),
  attempt: t.int({ defaultValue: 1, description: 'Which try of the task this is.' }),
});

mutation('reserve', {
  description:
    'Admits work and freezes its estimated cost, or refuses it. A higher `attempt` reopens a task with a fresh hold.',
  allow: gateways,
  useCase: reserve,
  batch: 'reserveMany',
  input: (t) => ({
    ...attemptInput(t),
    ...taskFactsInput(t),
    lines: t.field({
      type: [LineInput],
      description: 'The estimated cost. Without it nothing is held, and only debt refuses.',
    }),
    ttlSeconds: t.int({ description: 'How long to hold: an hour by default, at most 7 days.' }),
  }),
  payload: TaskPayload,
});

mutation('extendReservation', {
  description: 'Gives an open hold a new deadline.',
  allow: gateways,
  useCase: extendReservation,
  input: (t) => ({
    ...attemptInput(t),
    ttlSeconds: t.int({ required: true, description: 'Counted from now; at most 7 days.' }),
  }),
  payload: TaskPayload,
});

mutation('release', {
  description: 'Gives a hold back and ends the attempt, with no charge.',
  allow: gateways,
  useCase: release,
  input: (t) => ({ ...attemptInput(t), reason: t.string({ description: 'Why the work was not done.' }) }),
  payload: TaskPayload,
});

mutation('settle', {
  description:
    'Charges a task its real cost, once, with or without a hold. Facts left out are those given to `reserve`.',
  allow: gateways,
  useCase: settle,
  batch: 'settleMany',
  input: (t) => ({
    ...taskIdInput(t),
    ...settlementFactsInput(t),
    lines: t.field({
      type: [LineInput],
      description: 'The real cost. Without it the call is refused, never free.',
    }),
    allowDebt: t.boolean({
      required: true,
      description:
        'True if the work is done: a shortfall becomes debt. False refuses it, and any hold stays.',
    }),
  }),
  payload: TaskPayload,
});

mutation('charge', {
  description: 'Charges one amount for finished work. It is `settle` with one line and `allowDebt: true`.',
  allow: gateways,
  useCase: charge,
  input: (t) => ({
    ...settlementFactsInput(t),
    idempotencyKey: t.string({
      required: true,
      description: `The key for retries. It becomes the task's id.`,
    }),
    amount: t.field({ type: 'Decimal', required: true, description: 'The cost.' }),
    resourceType: t.string({ description: ABOUT_LINE.resourceType }),
  }),
  payload: TaskPayload,
});
