import { z } from 'zod';
import { type Line, readLine } from '../../core/lines.js';
import type { TaskRow } from '../../db/rows.js';
import * as input from '../../features/inputs.js';
import { builder } from '../builder.js';
import { describedEnum } from '../enums.js';
import { anyCaller, hiddenFromUsers, oversees } from '../rules.js';
import { Organization, Task, User } from './refs.js';

export const TaskStatusEnum = describedEnum<TaskRow['status']>('TaskStatus', 'Where a task stands.', {
  RESERVED: 'Funds are held for it.',
  SETTLED: 'It was charged.',
  RELEASED: 'Its hold was given back, and nothing is charged.',
  TIMED_OUT: 'Its hold ran out. A late settlement is still recorded, unless `release` came first.',
});

export const ABOUT_LINE = {
  resourceType: 'What kind of work it is, such as `text`. Only untyped packs pay for a line without one.',
  amount: `The line's whole price, in the task's currency.`,
  quantity: 'How many units it is. Packs in that unit can then pay for it.',
  unit: 'The unit of `quantity`, such as `token`.',
  label: 'A text to show.',
};

export const ABOUT_TASK = {
  requestId: `The gateway's id for the request.`,
  apiKeyId: `The id of the end user's API key at the gateway.`,
  apiKeyName: 'The name of that key.',
  requestedModel: 'The model that the user asked for. Packs limited to models go by it.',
  resolvedModel: 'The model that really ran. Users never see it.',
  provider: 'Who ran it. Users never see it.',
  usage: `The provider's usage report, kept as it came.`,
  metrics: 'Measurements of the run. Users never see them.',
  responseStartedAt: 'When the response began.',
  responseFinishedAt: 'When the response ended.',
  reference: 'Your own reference.',
  note: 'Your own note. Users never see it.',
  simulated: 'A simulated task is checked and stored, but moves nothing.',
};

const LineType = builder.objectRef<Line>('Line').implement({
  description: 'One priced part of a task.',
  allow: anyCaller,
  fields: (t) => ({
    resourceType: t.exposeString('resourceType', { nullable: true, description: ABOUT_LINE.resourceType }),
    amount: t.expose('amount', { type: 'Decimal', description: ABOUT_LINE.amount }),
    quantity: t.expose('quantity', { type: 'Decimal', nullable: true, description: ABOUT_LINE.quantity }),
    unit: t.exposeString('unit', { nullable: true, description: ABOUT_LINE.unit }),
    label: t.exposeString('label', { nullable: true, description: ABOUT_LINE.label }),
  }),
});

builder.prismaObjectFields(Task, (t) => {
  const fact = (name: 'requestId' | 'apiKeyId' | 'apiKeyName' | 'requestedModel' | 'reference') =>
    t.exposeString(name, { nullable: true, description: ABOUT_TASK[name] });
  const hiddenText = (name: 'resolvedModel' | 'provider' | 'note' | 'releaseReason', description: string) =>
    t.exposeString(name, { nullable: true, description, allow: hiddenFromUsers });
  const hiddenJson = (name: 'metrics' | 'metadata', description: string) =>
    t.field({
      type: 'JSON',
      nullable: true,
      description,
      allow: hiddenFromUsers,
      resolve: (task) => task[name],
    });
  const time = (
    name: 'settledAt' | 'reservedUntil' | 'responseStartedAt' | 'responseFinishedAt',
    description: string,
  ) => t.expose(name, { type: 'DateTime', nullable: true, description });

  return {
    id: t.exposeID('key', { description: `The caller's own id for it.` }),
    user: t.relation('user', {
      type: User,
      description: 'Whose work it is.',
      resolve: (_, task, __, { load }) => load.account.get(task.userId),
    }),
    organization: t.relation('organization', {
      type: Organization,
      nullable: true,
      description: 'The paying organization.',
      resolve: (_, task, __, { load }) => load.account.find(task.organizationId),
    }),
    status: t.expose('status', { type: TaskStatusEnum, description: 'Where it stands.' }),
    attempt: t.exposeInt('attempt', { description: 'The attempt that reserved last.' }),
    currency: t.exposeString('currency', { description: 'The currency of its amounts.' }),
    lines: t.field({
      type: [LineType],
      description: 'What was settled, or until then what was reserved.',
      resolve: (task, _, context) => context.listed(task.lines).map(readLine),
    }),
    amount: t.field({
      type: 'Decimal',
      description: 'What was settled; zero until then. It is `entitlementAmount` plus `walletAmount`.',
      resolve: (task) => task.entitlementAmount + task.walletAmount,
    }),
    entitlementAmount: t.expose('entitlementAmount', {
      type: 'Decimal',
      description: 'The value that entitlements paid.',
    }),
    walletAmount: t.expose('walletAmount', { type: 'Decimal', description: 'What wallets paid.' }),
    debt: t.expose('debt', { type: 'Decimal', description: 'The part of `walletAmount` that became debt.' }),
    refundedAmount: t.expose('refundedAmount', {
      type: 'Decimal',
      description: 'What has been given back of `amount`.',
    }),
    reservedAmount: t.expose('reservedAmount', {
      type: 'Decimal',
      description: 'The cost that its last attempt reserved.',
    }),
    reservedUntil: time('reservedUntil', 'The deadline of its hold, while that is open.'),
    releaseReason: hiddenText('releaseReason', 'The reason given to `release`. Users never see it.'),
    requestId: fact('requestId'),
    apiKeyId: fact('apiKeyId'),
    apiKeyName: fact('apiKeyName'),
    requestedModel: fact('requestedModel'),
    reference: fact('reference'),
    resolvedModel: hiddenText('resolvedModel', ABOUT_TASK.resolvedModel),
    provider: hiddenText('provider', ABOUT_TASK.provider),
    note: hiddenText('note', ABOUT_TASK.note),
    usage: t.field({
      type: 'JSON',
      nullable: true,
      description: ABOUT_TASK.usage,
      resolve: (task) => task.usage,
    }),
    metrics: hiddenJson('metrics', ABOUT_TASK.metrics),
    metadata: hiddenJson('metadata', 'Your own data. Users never see it.'),
    responseStartedAt: time('responseStartedAt', ABOUT_TASK.responseStartedAt),
    responseFinishedAt: time('responseFinishedAt', ABOUT_TASK.responseFinishedAt),
    responseDurationMs: t.float({
      nullable: true,
      description: 'The milliseconds between the two response times.',
      resolve: ({ responseStartedAt: start, responseFinishedAt: end }) =>
        start && end && end.getTime() - start.getTime(),
    }),
    simulated: t.exposeBoolean('simulated', { description: ABOUT_TASK.simulated }),
    createdAt: t.expose('createdAt', {
      type: 'DateTime',
      description: 'When it was first reserved or settled.',
    }),
    settledAt: time('settledAt', 'When it was settled.'),
  };
});

const taskArgs = z.object({ id: input.id });

builder.queryField('task', (t) =>
  t.prismaField({
    type: Task,
    nullable: true,
    description: 'One task. Null also where the caller may not read it.',
    allow: anyCaller,
    args: { id: t.arg.id({ required: true, description: `The task's id, or a charge's idempotency key.` }) },
    async resolve(query, _, args, context) {
      const task = await context.load.db.task.findFirst({
        ...query,
        where: { key: context.parse(taskArgs, args).id },
      });
      return task &&
        (oversees(context, task.userId) || (task.organizationPaid && oversees(context, task.organizationId)))
        ? task
        : null;
    },
  }),
);
