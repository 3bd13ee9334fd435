import { type RefundResult, refund } from '../../features/tasks/refund.js';
import { builder } from '../builder.js';
import { mutation, payloadType, replayedField } from '../mutations.js';
import { gateways } from '../rules.js';
import { Refund, Task } from './refs.js';

builder.prismaObjectFields(Refund, (t) => ({
  amount: t.expose('amount', { type: 'Decimal', description: `In the task's currency.` }),
  resourceType: t.exposeString('resourceType', {
    nullable: true,
    description: 'The resource type that it was limited to.',
  }),
  reason: t.exposeString('reason', { description: 'Why.' }),
  idempotencyKey: t.exposeString('key', { description: 'Its key within the task.' }),
  task: t.relation('task', {
    description: 'The task that it is for.',
    resolve: (_, row, __, { load }) => load.taskByKey.get(row.taskKey),
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
}));

mutation('refund', {
  description: 'Gives back all or part of a settled task, to the sources that paid, last first.',
  allow: gateways,
  useCase: refund,
  input: (t) => ({
    taskId: t.id({ required: true, description: `The task's id, or a charge's idempotency key.` }),
    idempotencyKey: t.string({ required: true, description: 'The key for retries, within this task.' }),
    reason: t.string({ required: true, description: 'Why. The user can read it.' }),
    amount: t.field({ type: 'Decimal', description: 'By default all that is not yet refunded.' }),
    resourceType: t.string({ description: 'Refund only what paid for this resource type.' }),
  }),
  payload: payloadType<RefundResult>('RefundPayload', (t) => ({
    task: t.field({
      type: Task,
      nullable: true,
      description: 'The task, as it stands now.',
      resolve: ({ result }) => result?.task,
    }),
    refund: t.field({
      type: Refund,
      nullable: true,
      description: 'The refund.',
      resolve: ({ result }) => result?.refund,
    }),
    ...replayedField(t),
  })),
});
