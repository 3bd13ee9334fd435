import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import type { Listing } from '../../db/keyset.js';
import type { TaskRow } from '../../db/rows.js';
import { moment, type Sql, sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import * as input from '../inputs.js';

export const taskFilter = z.object({
  userId: input.userId.nullish(),
  organizationId: input.organizationId.nullish(),
  apiKeyId: input.label.nullish(),
  requestId: input.label.nullish(),
  model: input.label.nullish(),
  status: z.array(z.string()).nullish(),
  simulated: input.flag.nullish(),
  from: input.time.nullish(),
  to: input.time.nullish(),
});

export interface Sight {
  /** Limits the list to this user's own tasks and, for a manager, those that the organization gave something for. */
  user: { id: AccountId; manages: boolean } | null;
  /** Without it, not even a search may tell which model a task really ran on. */
  routing: boolean;
}

type Filter = z.output<typeof taskFilter>;

export const taskList = (filter: Filter, { user, routing }: Sight): Listing<TaskRow> => ({
  table: tables.tasks,
  order: ['createdAt', 'id'],
  where: [
    user && (user.manages ? sql`t.user_id = ${user.id} OR t.organization_paid` : sql`t.user_id = ${user.id}`),
    filter.userId != null && sql`t.user_id = ${filter.userId}`,
    filter.organizationId != null && sql`t.organization_id = ${filter.organizationId}`,
    filter.apiKeyId != null && sql`t.api_key_id = ${filter.apiKeyId}`,
    filter.requestId != null && sql`t.request_id = ${filter.requestId}`,
    filter.simulated != null && sql`t.simulated = ${filter.simulated}`,
    filter.from != null && sql`t.created_at >= ${moment(filter.from)}`,
    filter.to != null && sql`t.created_at < ${moment(filter.to)}`,
  ],
  anyOf: byModel(filter, routing).flatMap((model) =>
    byStatus(filter).map((status) => sql`${model} AND ${status}`),
  ),
});

function byModel({ model }: Filter, routing: boolean): Sql[] {
  if (model == null) return [sql`true`];
  return [sql`t.requested_model = ${model}`, ...(routing ? [sql`t.resolved_model = ${model}`] : [])];
}

function byStatus({ status }: Filter): Sql[] {
  if (status == null) return [sql`true`];
  return status.length === 0
    ? [sql`false`]
    : [...new Set(status)].map((one) => sql`t.status = ${one}::task_status`);
}
