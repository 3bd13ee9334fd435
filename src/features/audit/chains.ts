import type { Amount } from '../../core/amount.js';
import { amount, arrayOf, boolean, int8, json, text } from '../../db/columns.js';
import { columnName, Shape } from '../../db/shape.js';
import { raw, type Sql, sql } from '../../db/sql.js';
import { type Audit, type Check, failsAny, findingsIn } from './check.js';
import type { Finding } from './findings.js';

const CHANGE = 'bonus_change + paid_change';

const sumOver = (change: string, ...types: string[]): string =>
  `sum(${change}) FILTER (WHERE type IN ('${types.join(`', '`)}'))`;

/** What a source's entries add up to. */
const TOTALS = {
  bonus: 'sum(bonus_change)',
  paid: 'sum(paid_change)',
  frozen: `-${sumOver(CHANGE, 'RESERVE', 'RELEASE')}`,
  frozenBonus: `-${sumOver('bonus_change', 'RESERVE', 'RELEASE')}`,
  bonusWrittenOff: `-${sumOver('bonus_change', 'EXPIRE', 'RESTORE')}`,
  paidWrittenOff: `-${sumOver('paid_change', 'EXPIRE', 'RESTORE')}`,
  totalCredited: sumOver(CHANGE, 'RECHARGE', 'GRANT', 'REVERSAL'),
  totalAdjusted: sumOver(CHANGE, 'ADMIN_ADJUST'),
  totalSpent: `-${sumOver(CHANGE, 'TASK_BILLING', 'REFUND')}`,
  bonusAmount: sumOver('bonus_change', 'GRANT'),
  paidAmount: sumOver('paid_change', 'GRANT'),
};

export type Totals = Record<keyof typeof TOTALS, Amount>;

const TOTAL_FIELDS = Object.keys(TOTALS) as (keyof Totals)[];

/** One source's entries, as far as they have been read. */
export interface Chain {
  sourceId: bigint;
  accountId: string;
  subject: string;
  /** Whether its unit is a currency, so that an entry's value is the amount that it moved. */
  isMoney: boolean;
  /** The last entry in the snapshot that the source was read in. Later ones are left for the next audit. */
  last: bigint;
  read: bigint;
  totals: Totals;
}

export const noTotals = (): Totals => Object.fromEntries(TOTAL_FIELDS.map((field) => [field, 0n])) as Totals;

const LINKS: Check = {
  subject: `'entry ' || sequence`,
  links: { sourceId: 'source_id', sequence: 'sequence' },
  comparisons: [
    { kind: 'SEQUENCE_GAP', what: 'its sequence number', expected: 'last_sequence + 1', actual: 'sequence' },
    ...[
      ['the bonus before it', 'last_bonus', 'bonus_before'],
      ['the paid part before it', 'last_paid', 'paid_before'],
      [
        'the frozen bonus after it',
        'last_frozen_bonus - CASE WHEN is_hold THEN bonus_change ELSE 0 END',
        'frozen_bonus',
      ],
      [
        'the frozen paid part after it',
        'last_frozen_paid - CASE WHEN is_hold THEN paid_change ELSE 0 END',
        'frozen_paid',
      ],
    ].map(([what = '', expected = '', actual = '']) => ({
      ...{ kind: 'BROKEN_CHAIN' as const, what, expected, actual },
      // After a gap these say nothing new.
      when: `${expected} <> ${actual} AND sequence = last_sequence + 1`,
    })),
    {
      kind: 'PAYMENTS_MISMATCH',
      what: 'the amount that it moved for its task',
      expected: '-coalesce(value, 0)',
      actual: CHANGE,
      when: `is_money AND type IN ('TASK_BILLING', 'REFUND') AND coalesce(value, 0) + ${CHANGE} <> 0`,
    },
    {
      kind: 'PAYMENTS_MISMATCH',
      what: 'the part of its value that counts as bonus',
      expected: '-bonus_change',
      actual: 'coalesce(bonus_value, 0)',
      when: `is_money AND type = 'TASK_BILLING' AND NOT has_debt AND coalesce(bonus_value, 0) + bonus_change <> 0`,
    },
    {
      kind: 'ORPHAN_ROW',
      what: 'its owner',
      expected: `'that of its wallet or entitlement'`,
      actual: 'to_json(other_owner)::text',
      when: 'other_owner IS NOT NULL',
      isText: true,
    },
    {
      kind: 'OUT_OF_ORDER',
      what: 'the number of seconds by which it is dated before the entry that it follows',
      expected: '0',
      actual: 'extract(epoch FROM last_at - at)',
      when: 'at < last_at',
    },
  ],
};

interface Stretch extends Totals {
  sourceId: bigint;
  read: bigint;
}

const STRETCH = new Shape<Stretch>({
  sourceId: int8,
  read: int8,
  ...(Object.fromEntries(TOTAL_FIELDS.map((field) => [field, amount])) as Record<
    keyof Totals,
    typeof amount
  >),
});

const RESULT = new Shape<{ stretches: unknown[][] | null; findings: Finding[] | null }>({
  stretches: json,
  findings: json,
});

/** Reads on from each chain's last entry read, which comes again as the one before the first. */
function statementOf(tenantId: number, chains: readonly Chain[], limit: number): Sql {
  const column = (type: typeof int8, field: keyof Chain): Sql =>
    sql`${arrayOf(
      type,
      chains.map((chain) => chain[field]),
    )}::${raw(type.sentAs)}[]`;
  const totals = TOTAL_FIELDS.map((field) => `coalesce(${TOTALS[field]}, 0) AS ${columnName(field)}`);
  return sql`
    WITH links AS NOT MATERIALIZED (
      SELECT c.source_id, c.is_money, e.*
      FROM unnest(
        ${column(int8, 'sourceId')}, ${column(text, 'accountId')}, ${column(boolean, 'isMoney')}, ${column(int8, 'read')}, ${column(int8, 'last')}
      ) c(source_id, owner, is_money, read, last), LATERAL (
        SELECT sequence, type, type IN ('RESERVE', 'RELEASE') AS is_hold, value, bonus_before, paid_before,
          bonus_value, debt_value IS NOT NULL AS has_debt, nullif(account_id, c.owner) AS other_owner,
          coalesce(lapsed_at, created_at) AS at, lag(coalesce(lapsed_at, created_at)) OVER w AS last_at,
          bonus_after - bonus_before AS bonus_change, paid_after - paid_before AS paid_change,
          coalesce(frozen_bonus, 0) AS frozen_bonus, coalesce(frozen_paid, 0) AS frozen_paid,
          coalesce(lag(sequence) OVER w, 0) AS last_sequence,
          coalesce(lag(bonus_after) OVER w, 0) AS last_bonus, coalesce(lag(paid_after) OVER w, 0) AS last_paid,
          coalesce(lag(frozen_bonus) OVER w, 0) AS last_frozen_bonus, coalesce(lag(frozen_paid) OVER w, 0) AS last_frozen_paid
        FROM entries WHERE tenant_id = ${tenantId} AND source_id = c.source_id AND sequence BETWEEN c.read AND c.last
        WINDOW w AS (ORDER BY sequence ROWS 1 PRECEDING) ORDER BY sequence LIMIT ${limit + 1}
      ) e
      WHERE e.sequence > c.read)
    SELECT json_agg(${STRETCH.asJson}) AS stretches, CASE WHEN bool_or(fails) THEN ${findingsIn('links', LINKS)} END AS findings
    FROM (
      SELECT source_id, max(read) AS read, bool_or(fails) AS fails, ${raw(totals.join(', '))} FROM (
        SELECT source_id, type, max(sequence) AS read, bool_or(${failsAny(LINKS)}) AS fails,
          sum(bonus_change) AS bonus_change, sum(paid_change) AS paid_change
        FROM links GROUP BY source_id, type) by_type
      GROUP BY source_id) t`;
}

/** An entry is much less work than a task. */
const ENTRIES_A_ROW = 2;

/** Checks the links of these chains and sums them. Entries never change, so a long chain can span snapshots. */
export async function followChains(audit: Audit, chains: readonly Chain[]): Promise<void> {
  const limit = audit.scanner.sliceRows * ENTRIES_A_ROW;
  const unread = chains.filter((chain) => chain.last > 0n);
  while (unread.length > 0) {
    const batch: Chain[] = [];
    for (let entries = 0; entries < limit && unread.length > 0; ) {
      const chain = unread.pop() as Chain;
      batch.push(chain);
      entries += Number(chain.last - chain.read);
    }
    const byId = new Map(batch.map((chain) => [chain.sourceId, chain]));
    for (const { stretches, findings } of await audit.scanner.rows(
      RESULT,
      statementOf(audit.tenantId, batch, limit),
    )) {
      for (const finding of findings ?? []) {
        const { subject, accountId } = byId.get(BigInt(finding.sourceId as string)) as Chain;
        audit.report({ ...finding, accountId, subject: `${subject}, ${finding.subject}` });
      }
      for (const values of stretches ?? []) {
        const stretch = STRETCH.decode(values);
        const chain = byId.get(stretch.sourceId) as Chain;
        for (const field of TOTAL_FIELDS) chain.totals[field] += stretch[field];
        chain.read = stretch.read;
        if (chain.read < chain.last) unread.push(chain);
      }
    }
  }
}
