// The one definition of what reports count. Roll-ups store its results, and the audit runs it again.
import { arrayOf, time } from '../../db/columns.js';
import { columnName } from '../../db/shape.js';
import { allOf, type Condition, empty, join, raw, type Sql, sql } from '../../db/sql.js';
import { type KeyField, mentions, type Question } from './request.js';
import { MEASURE_FIELDS, type Measure } from './sums.js';

const keysOf = ({ groupBy }: Question): string =>
  ['period', 'currency', ...groupBy.map(columnName)].join(', ');

/** Sums the rows of `select`, which has the columns that the question groups by. Quantities are summed by `unit`. */
export function summed(
  question: Question,
  select: Sql,
  sums: Partial<Record<Measure | 'unit' | 'quantity', string>>,
): Sql {
  const measures = [...MEASURE_FIELDS, 'quantity' as const].map(
    (field) => `coalesce(${sums[field] ?? 'NULL'}, 0) AS ${columnName(field)}`,
  );
  return sql`
    SELECT ${raw(`${keysOf(question)}, ${sums.unit ?? 'NULL::text'} AS unit, ${measures.join(', ')}`)}
    FROM (${select}) facts GROUP BY ${raw(sums.unit ? `${keysOf(question)}, ${sums.unit}` : keysOf(question))}`;
}

/** Puts the results of `summed` together, as one `Sum` for each group. */
export function merged(question: Question, parts: Sql[]): Sql {
  const measures = MEASURE_FIELDS.map(columnName).map((name) => `sum(${name}) AS ${name}`);
  return sql`
    SELECT ${raw(`${keysOf(question)}, ${measures.join(', ')}`)},
      coalesce(array_agg(ARRAY[unit, quantity::text]) FILTER (WHERE unit IS NOT NULL), '{}') AS usage
    FROM (${join(parts, ' UNION ALL ')}) parts GROUP BY ${raw(keysOf(question))}`;
}

/** The filter's conditions on the given columns. */
export const filtering = (
  { filter }: Question,
  columns: Partial<Record<KeyField | 'currency', string>>,
): Condition[] =>
  Object.entries(columns).map(([field, column]) => {
    const value = filter[field as KeyField];
    return value !== undefined && sql`${raw(column)} = ${value}`;
  });

/** Whose it is, for a task or a refund aliased `t`. Each of these has an index. */
export const ownerConditions = (question: Question): Condition[] =>
  filtering(question, { userId: 't.user_id', organizationId: 't.organization_id', apiKeyId: 't.api_key_id' });

/** The rest of the filter, for a task aliased `t`. */
export const taskConditions = (question: Question): Condition[] => [
  raw('NOT t.simulated'),
  ...filtering(question, { model: 't.requested_model', currency: 't.currency' }),
];

/** A user in several groups counts in each, and one in none counts under null. */
const USER_GROUPS = raw(`LEFT JOIN LATERAL (
  SELECT unnest(groups) AS name FROM accounts WHERE tenant_id = t.tenant_id AND id = t.user_id) g ON true`);

function tasksOf(
  question: Question,
  starts: readonly Date[],
  at: string,
  from: Sql,
  where: Condition[],
): Sql {
  const byGroup = mentions(question, 'userGroup');
  return sql`
    SELECT width_bucket(${raw(at)}, ${arrayOf(time, starts)}::timestamptz[]) - 1 AS period,
      t.tenant_id, t.id, t.currency, t.user_id, t.organization_id, t.api_key_id,
      nullif(t.requested_model, '') AS model, ${raw(byGroup ? 'g.name' : 'NULL')} AS user_group,
      ${from} ${byGroup ? USER_GROUPS : empty}
    WHERE ${allOf([...where, ...filtering(question, { userGroup: 'g.name' })])}`;
}

/** What a refund reissued still counts for the grant that it came from. */
const GRANT_OF_ENTRY = raw(`LEFT JOIN LATERAL (
  SELECT s.unit AS pack_unit, o.origin::text AS source, CASE o.origin
    WHEN 'CAMPAIGN' THEN coalesce(o.origin_id, o.origin_name)
    WHEN 'REDEEM_CODE' THEN (
      SELECT b.campaign FROM redemptions r
      JOIN redeem_codes c ON c.tenant_id = r.tenant_id AND c.id = r.code_id
      JOIN code_batches b ON b.tenant_id = c.tenant_id AND b.id = c.batch_id
      WHERE r.tenant_id = o.tenant_id AND r.entitlement_id = o.id) END AS campaign
  FROM sources s
  JOIN sources o ON o.tenant_id = s.tenant_id AND o.id = CASE WHEN s.origin = 'REFUND' THEN s.origin_id::int8 ELSE s.id END
  WHERE e.kind = 'ENTITLEMENT' AND s.tenant_id = e.tenant_id AND s.id = e.source_id OFFSET 0) grant_of ON true`);

const isOfTask = (field: KeyField): boolean => !['resourceType', 'campaign', 'source'].includes(field);

const isByGrant = (question: Question): boolean => mentions(question, 'campaign', 'source');

/** The entries of the tasks in `billed`. */
function paymentsOf(question: Question, which: string): Sql {
  const byGrant = isByGrant(question);
  const { paidBy } = question;
  const conditions = [
    paidBy &&
      (paidBy === 'organizations' ? raw(`starts_with(e.account_id, 'o:')`) : sql`e.account_id = ${paidBy}`),
    ...filtering(question, { resourceType: 'e.resource_type', campaign: 'campaign', source: 'source' }),
  ];
  return sql`
    SELECT k.*, e.resource_type, e.kind, e.value, e.bonus_value, e.debt_value
      ${raw(byGrant ? ', grant_of.*, e.bonus_before + e.paid_before - e.bonus_after - e.paid_after AS units' : '')}
    FROM billed k CROSS JOIN LATERAL (
      SELECT * FROM entries WHERE tenant_id = k.tenant_id AND task_id = k.id AND ${raw(which)} OFFSET 0) e
    ${byGrant ? GRANT_OF_ENTRY : empty}
    WHERE ${allOf(conditions)}`;
}

const SPLIT = {
  bonus: 'sum(bonus_value)',
  debt: 'sum(debt_value)',
  wallet: `sum(value) FILTER (WHERE kind = 'WALLET')`,
};

/** A hashed list, which a join might not be. */
const IS_PAID = raw(
  `((k.id, coalesce(l.resource_type, '')) IN (SELECT id, coalesce(resource_type, '') FROM payments)) IS TRUE`,
);

/** Each task once in each group that it touches. */
function counted(question: Question, from: string, isFirst: string): Sql {
  const keys = raw(`id, ${keysOf(question)}`);
  return summed(
    question,
    sql`SELECT ${keys}, bool_or(${raw(isFirst)}) AS first FROM ${raw(from)} GROUP BY ${keys}`,
    {
      tasks: 'count(*)',
      firstLines: 'count(*) FILTER (WHERE first)',
    },
  );
}

/** Sums a slice of tasks by the period in which they were settled. `starts` are those of the periods. */
export function settlementSums(question: Question, starts: readonly Date[], slice: Sql): Sql {
  const billed = tasksOf(question, starts, 't.settled_at', raw('t.lines FROM tasks t'), [slice]);
  const money = summed(question, raw('TABLE payments'), { charged: 'sum(value)', ...SPLIT });
  const quantities = (select: string, unit: string, quantity: string): Sql =>
    summed(question, raw(select), { unit, quantity: `sum(${quantity})` });
  // A line belongs to no one grant, so there the tasks and units are those that each paid for.
  const usage = isByGrant(question)
    ? [
        counted(question, 'payments', 'false'),
        quantities('SELECT * FROM payments WHERE pack_unit <> currency', 'pack_unit', 'units'),
      ]
    : [
        counted(question, 'lines', 'position = 1'),
        quantities('SELECT * FROM lines WHERE line_unit IS NOT NULL', 'line_unit', 'line_quantity'),
      ];
  return sql`
    WITH billed AS MATERIALIZED (${billed}),
      payments AS (${paymentsOf(question, `type = 'TASK_BILLING'`)}),
      lines AS (
        SELECT id, ${raw(keysOf({ ...question, groupBy: question.groupBy.filter(isOfTask) }))}, l.*
        FROM billed k, ROWS FROM (json_to_recordset(k.lines) AS ("resourceType" text, unit text, quantity numeric))
          WITH ORDINALITY l(resource_type, line_unit, line_quantity, position)
        WHERE ${allOf([question.paidBy && IS_PAID, ...filtering(question, { resourceType: 'l.resource_type' })])})
    ${merged(question, [money, ...usage])}`;
}

/** Sums a slice of refunds by the period in which they were made. */
export function refundSums(question: Question, starts: readonly Date[], slice: Sql): Sql {
  const from = sql`r.key AS refund_key
    FROM (SELECT * FROM refunds t WHERE ${slice} OFFSET 0) r
    CROSS JOIN LATERAL (SELECT * FROM tasks WHERE tenant_id = r.tenant_id AND key = r.task_key OFFSET 0) t`;
  const payments = paymentsOf(question, `type = 'REFUND' AND idempotency_key = k.refund_key`);
  return sql`
    WITH billed AS (${tasksOf(question, starts, 'r.created_at', from, taskConditions(question))})
    ${merged(question, [summed(question, payments, { refunded: '-sum(value)', ...SPLIT })])}`;
}
