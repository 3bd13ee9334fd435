import { ownerTypeOf, publicId } from '../../core/account-id.js';
import { type Amount, formatAmount } from '../../core/amount.js';
import { totalOf } from '../../core/source.js';
import { amount, boolean, int8, json } from '../../db/columns.js';
import type { SourceRow } from '../../db/rows.js';
import { Shape } from '../../db/shape.js';
import { allOf, type Sql, sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import { sequenceBefore, sourceWalk } from '../history/sources.js';
import { type Chain, followChains, noTotals, type Totals } from './chains.js';
import type { Audit } from './check.js';
import type { FindingKind } from './findings.js';

interface Measured {
  source: unknown[];
  isMoney: boolean;
  last: bigint;
  held: Amount;
}

const MEASURED = new Shape<Measured>({ source: json, isMoney: boolean, last: int8, held: amount });

const LAST_ENTRY = sql`(SELECT coalesce(max(sequence), 0) FROM entries WHERE tenant_id = t.tenant_id AND source_id = t.id)`;

/** A source whose last entries are lost may have changed at any time. */
const measure = ({ period }: Audit, slice: Sql): Sql => sql`
  SELECT ${tables.sources.asJson} AS source,
    t.unit = ANY((SELECT currencies FROM tenants WHERE id = t.tenant_id)::text[]) IS TRUE AS is_money,
    ${LAST_ENTRY} AS last,
    (SELECT coalesce(sum(bonus + paid), 0) FROM reservations WHERE source_id = t.id AND status = 'RESERVED') AS held
  FROM sources t WHERE ${allOf([slice, period && sql`${sequenceBefore(period.from)} < ${sequenceBefore(period.to)} OR t.sequence <> ${LAST_ENTRY}`])}`;

/** The stored fields that entries explain, by the names that findings use. */
const EXPLAINED: Record<SourceRow['kind'] | 'ANY', Partial<Record<keyof Totals, string>>> = {
  ANY: {
    bonus: 'its bonus balance',
    paid: 'its paid balance',
    frozen: 'what is frozen',
    frozenBonus: 'the frozen bonus',
  },
  WALLET: {
    totalCredited: 'its totalCredited',
    totalAdjusted: 'its totalAdjusted',
    totalSpent: 'its totalSpent',
  },
  ENTITLEMENT: { bonusWrittenOff: 'the bonus written off', paidWrittenOff: 'the paid part written off' },
};

/** A reissue is filled by a refund, and has no grant. */
const GRANTED = { bonusAmount: 'its bonusAmount', paidAmount: 'its paidAmount' };

function subjectOf({ kind, id, unit, accountId }: SourceRow): string {
  const owner = `${ownerTypeOf(accountId).toLowerCase()} ${JSON.stringify(publicId(accountId))}`;
  return kind === 'WALLET' ? `The ${unit} wallet of ${owner}` : `Entitlement ${id} of ${owner}`;
}

function compareSource(
  audit: Audit,
  source: SourceRow,
  held: Amount,
  { subject, last, totals }: Chain,
): void {
  const report = (kind: FindingKind, what: string, expected: string, actual: string): void =>
    audit.report({
      kind,
      subject,
      what,
      expected,
      actual,
      sourceId: String(source.id),
      accountId: source.accountId,
    });
  const expect = (kind: FindingKind, what: string, expected: Amount, actual: Amount): void => {
    if (expected !== actual) report(kind, what, formatAmount(expected), formatAmount(actual));
  };

  const hasGrant = source.kind === 'ENTITLEMENT' && source.origin !== 'REFUND';
  const explained = { ...EXPLAINED.ANY, ...EXPLAINED[source.kind], ...(hasGrant && GRANTED) };
  for (const [field, what] of Object.entries(explained) as [keyof Totals, string][]) {
    expect('BALANCE_MISMATCH', what, totals[field], source[field]);
  }
  expect('FROZEN_MISMATCH', 'what is frozen', held, source.frozen);
  if (last !== source.sequence) {
    report('SEQUENCE_GAP', 'the sequence number of its last entry', String(source.sequence), String(last));
  }
  // Payments look only at live sources, so value in any other is out of reach.
  const isLive = source.kind === 'WALLET' || totalOf(source) + source.frozen > 0n;
  if (isLive !== source.live)
    report('BALANCE_MISMATCH', 'its mark as able to pay', String(isLive), String(source.live));
  if (totalOf(source) < 0n) report('DEBT', 'its balance', '0', formatAmount(totalOf(source)));
}

/** A source is a few probes, and a row to decode. */
const SOURCES_A_ROW = 1 / 5;

/** Recomputes each wallet and entitlement from its entries. Returns how many of both were checked. */
export async function checkSources(audit: Audit): Promise<{ sources: number; entries: number }> {
  const { scanner, tenantId } = audit;
  const checked = { sources: 0, entries: 0 };
  const checkSlice = async (slice: Sql): Promise<void> => {
    const measured = (await scanner.rows(MEASURED, measure(audit, slice))).map(
      ({ source: values, isMoney, last, held }) => {
        const source = tables.sources.decode(values);
        const names = { sourceId: source.id, accountId: source.accountId, subject: subjectOf(source) };
        return { source, held, chain: { ...names, isMoney, last, read: 0n, totals: noTotals() } };
      },
    );
    await followChains(
      audit,
      measured.map(({ chain }) => chain),
    );
    for (const { source, held, chain } of measured) {
      compareSource(audit, source, held, chain);
      checked.sources++;
      checked.entries += Number(chain.last);
    }
  };
  await scanner.each(
    tenantId,
    sourceWalk(tenantId, audit.account),
    checkSlice,
    Math.ceil(scanner.sliceRows * SOURCES_A_ROW),
  );
  return checked;
}
