import { z } from 'zod';
import type { Listing } from '../../db/keyset.js';
import type { AdminActionRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import * as input from '../inputs.js';

export const adminLogFilter = z.object({
  action: input.id.nullish(),
  target: input.text.nullish(),
  accessKeyId: input.rowId.nullish(),
});

export const adminLogList = (filter: z.output<typeof adminLogFilter>): Listing<AdminActionRow> => ({
  table: tables.adminActions,
  order: ['id'],
  where: [
    filter.action != null && sql`t.action = ${filter.action}`,
    filter.target != null && sql`t.target = ${filter.target}`,
    filter.accessKeyId != null && sql`t.access_key_id = ${String(filter.accessKeyId)}::int8`,
  ],
});
