import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import type { Listing } from '../../db/keyset.js';
import type { TaskRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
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

interface Sight {
  /** The one user whose tasks the caller may see here. */
  onlyOf: AccountId | null;
  /** Without it, not even a search may tell which model a task really ran on. */
  routing: boolean;
}

export const taskList = (filter: z.output<typeof taskFilter>, sight: Sight): Listing<TaskRow> => ({
  table: tables.tasks,
  order: ['createdAt', 'id'],
  where: [
    sight.onlyOf !== null && sql`t.user_id = ${sight.onlyOf}`,
    filter.userId != null && sql`t.user_id = ${filter.userId}`,
    filter.organizationId != null && sql`t.organization_id = ${filter.organizationId}`,
    filter.apiKeyId != null && sql`t.api_key_id = ${filter.apiKeyId}`,
    filter.requestId != null && sql`t.request_id = ${filter.requestId}`,
    filter.model != null &&
      (sight.routing
        ? sql`t.requested_model = ${filter.model} OR t.resolved_model = ${filter.model}`
        : sql`t.requested_model = ${filter.model}`),
    filter.status != null && sql`t.status = ANY(${[...new Set(filter.status)]}::text[]::task_status[])`,
    filter.simulated != null && sql`t.simulated = ${filter.simulated}`,
    filter.from != null && sql`t.created_at >= ${filter.from.toISOString()}::timestamptz`,
    filter.to != null && sql`t.created_at < ${filter.to.toISOString()}::timestamptz`,
  ],
});
