// The ledger and foreign keys keep this from happening, but a restore or a repair by hand can have run without them.
import { raw, sql } from '../../db/sql.js';
import type { Walk } from '../history/scanner.js';
import { type Audit, named, runCheck } from './check.js';
import type { Links } from './findings.js';

/** A column, the table that it names a row of, and that table's column if it isn't `id`. */
type Reference = [column: string, table: string, key?: string];

interface Referrer extends Omit<Walk, 'where'> {
  /** How a finding names its rows, before the value of `name`, which is `by` unless given. */
  noun: string;
  name?: string;
  links: Links;
  references: Reference[];
}

const byId = { by: 'id', type: 'int8' } as const;
const byTaskKey = { by: 'task_key', type: 'text' } as const;

const REFERRERS: Referrer[] = [
  {
    table: 'entries',
    by: 'source_id',
    type: 'int8',
    noun: 'An entry of source',
    links: {},
    references: [['source_id', 'sources']],
  },
  {
    table: 'entries',
    by: 'task_id',
    type: 'int8',
    noun: 'An entry of task number',
    links: {},
    references: [['task_id', 'tasks']],
  },
  {
    table: 'entries',
    by: 'order_id',
    type: 'int8',
    noun: 'An entry of order',
    links: {},
    references: [['order_id', 'orders']],
  },
  {
    ...{ table: 'sources', ...byId, noun: 'Source', links: { sourceId: 'id' } },
    references: [
      ['account_id', 'accounts'],
      ['package_key', 'packages', 'key'],
    ],
  },
  {
    ...{
      table: 'tasks',
      by: 'created_at',
      type: 'timestamptz',
      noun: 'A task of',
      name: 'user_id',
      links: {},
    },
    references: [
      ['user_id', 'accounts'],
      ['organization_id', 'accounts'],
    ],
  },
  {
    ...{
      table: 'reservations',
      ...byTaskKey,
      noun: 'A reservation of task',
      links: { sourceId: 'source_id' },
    },
    references: [
      ['task_key', 'tasks', 'key'],
      ['source_id', 'sources'],
    ],
  },
  {
    table: 'refunds',
    ...byTaskKey,
    noun: 'A refund of task',
    links: {},
    references: [['task_key', 'tasks', 'key']],
  },
  {
    table: 'receipts',
    by: 'key',
    type: 'text',
    noun: 'The idempotency key',
    links: {},
    references: [['source_id', 'sources']],
  },
  {
    ...{
      table: 'memberships',
      by: 'user_id',
      type: 'text',
      noun: 'A membership of',
      links: { accountId: 'user_id' },
    },
    references: [
      ['user_id', 'accounts'],
      ['organization_id', 'accounts'],
    ],
  },
  {
    table: 'redeem_codes',
    ...byId,
    noun: 'A code of batch',
    name: 'batch_id',
    links: {},
    references: [['batch_id', 'code_batches']],
  },
  {
    ...{ table: 'redemptions', ...byId, noun: 'Redemption', links: { redemptionId: 'id' } },
    references: [
      ['code_id', 'redeem_codes'],
      ['entitlement_id', 'sources'],
    ],
  },
  {
    ...{ table: 'orders', ...byId, noun: 'Order', links: { orderId: 'id' } },
    references: [
      ['user_id', 'accounts'],
      ['owner_id', 'accounts'],
      ['source_id', 'sources'],
    ],
  },
  {
    table: 'accounts',
    by: 'id',
    type: 'text',
    noun: 'Account',
    links: { accountId: 'id' },
    references: [['parent_id', 'accounts']],
  },
  {
    table: 'code_batches',
    ...byId,
    noun: 'Code batch',
    links: {},
    references: [['package_key', 'packages', 'key']],
  },
  {
    table: 'checkouts',
    by: 'order_id',
    type: 'int8',
    noun: 'The checkout of order',
    links: {},
    references: [['order_id', 'orders']],
  },
  { table: 'order_payments', ...byId, noun: 'Payment', links: {}, references: [['order_id', 'orders']] },
  {
    table: 'order_refunds',
    by: 'order_id',
    type: 'int8',
    noun: 'A refund of order',
    links: {},
    references: [['order_id', 'orders']],
  },
];

/** A link is one probe, which all rows of a slice that have it share. */
const LINKS_A_ROW = 10;

export async function checkOrphans(audit: Audit): Promise<void> {
  for (const { noun, links, references, ...walk } of REFERRERS) {
    const name = walk.name ?? walk.by;
    const columns = [...new Set([name, ...references.map(([column]) => column)])].join(', ');
    const found = references.map(
      ([column, table, key = 'id'], index) =>
        `t.${column} IS NULL OR EXISTS (SELECT FROM ${table} WHERE tenant_id = t.tenant_id AND ${key} = t.${column} OFFSET 0) AS found${index}`,
    );
    const comparisons = references.map(([column, table], index) => ({
      kind: 'ORPHAN_ROW' as const,
      what: `its ${column}`,
      expected: `'one of the ${table}'`,
      actual: `to_json(${column})::text`,
      when: `NOT found${index}`,
      isText: true,
    }));
    await runCheck(
      audit,
      { ...walk, where: [raw(`t.${walk.by} IS NOT NULL`)] },
      { subject: named(noun, name), links, comparisons },
      (slice) => sql`
        SELECT t.*, ${raw(found.join(', '))}
        FROM (SELECT DISTINCT tenant_id, ${raw(columns)} FROM ${raw(walk.table)} t WHERE ${slice}) t`,
      audit.scanner.sliceRows * LINKS_A_ROW,
    );
  }
}
