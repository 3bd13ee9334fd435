import type { InputFieldMap } from '@pothos/core';
import type { AccountId } from '../../core/account-id.js';
import type { Listing } from '../../db/keyset.js';
import type { TaskRow } from '../../db/rows.js';
import { taskFilter, taskList } from '../../features/tasks/lists.js';
import { type Args, builder } from '../builder.js';
import { type Page, type PageArgs, pageArgs, readPage } from '../connections.js';
import type { Context } from '../context.js';
import { adminRead, oversees } from '../rules.js';
import { TaskConnection } from './refs.js';
import { TaskStatusEnum } from './task.js';

const TaskFilter = builder.inputType('TaskFilter', {
  description: 'A task must meet every given condition.',
  fields: (t) => ({
    userId: t.id({ description: 'Of this user.' }),
    organizationId: t.id({ description: 'With this paying organization.' }),
    apiKeyId: t.string({ description: 'Made with this API key.' }),
    requestId: t.string({ description: 'With this request id.' }),
    model: t.string({ description: 'With this requested model or, for an access key, this resolved model.' }),
    status: t.field({ type: [TaskStatusEnum], description: 'In one of these states.' }),
    simulated: t.boolean({ description: 'Simulated, or not.' }),
    from: t.field({ type: 'DateTime', description: 'Created at or after this moment.' }),
    to: t.field({ type: 'DateTime', description: 'Created before this moment.' }),
  }),
});

export const taskListArgs = (arg: Args): InputFieldMap => ({
  filter: arg({ type: TaskFilter, description: 'Which of them.' }),
  ...pageArgs(arg),
});

export function readTasks(
  context: Context,
  args: PageArgs & { filter?: unknown },
  parent?: Listing<TaskRow>['parent'],
): Promise<Page<TaskRow>> {
  const filter = context.parse(taskFilter, args.filter ?? {});
  const { userId } = context.caller;
  const isOrganizations = parent?.field === 'organizationId';
  const user =
    userId && isOrganizations ? { id: userId, manages: oversees(context, parent.value as AccountId) } : null;
  return readPage(context, { ...taskList(filter, { user, routing: userId === null }), parent }, args);
}

builder.queryField('tasks', (t) =>
  t.field({
    ...adminRead,
    type: TaskConnection,
    description: `Every user's tasks.`,
    args: taskListArgs(t.arg),
    resolve: (_, args, context) => readTasks(context, args),
  }),
);
