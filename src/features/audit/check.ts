import type { AccountId } from '../../core/account-id.js';
import type { Period } from '../../core/time.js';
import { arrayOf, int8, integer, json } from '../../db/columns.js';
import { Shape } from '../../db/shape.js';
import { join, raw, type Sql, sql } from '../../db/sql.js';
import type { Scanner, Walk } from '../history/scanner.js';
import type { Finding, FindingKind, Links } from './findings.js';

export interface Scope {
  tenantId: number;
  account: AccountId | null;
  period: Period | null;
}

/** One run of the audit, as its checks see it. */
export interface Audit extends Scope {
  scanner: Scanner;
  now: Date;
  report(finding: Finding): void;
}

/** Two numbers that must be equal. All but `kind` and `what` are SQL over a check's rows. */
export interface Comparison {
  kind: FindingKind;
  what: string;
  expected: string;
  actual: string;
  /** When it is a finding, if not whenever the two differ. */
  when?: string;
  /** Whether the two are text to show as it is. */
  isText?: boolean;
}

export interface Check {
  /** SQL for a row's name and links. */
  subject: string;
  links: Links;
  comparisons: Comparison[];
}

/** SQL that names a row by a text of the caller's, which stays on one line in quotes. */
export const named = (noun: string, text: string): string => `'${noun} ' || to_json(${text})::text`;

const fails = ({ expected, actual, when }: Comparison): string => `(${when ?? `${expected} <> ${actual}`})`;

export const failsAny = ({ comparisons }: Check): Sql => raw(comparisons.map(fails).join(' OR '));

/** A JSON array of the findings in `rows`. Sound rows stream past `failsAny` alone; only a slice with a finding is read again for this. */
export function findingsIn(rows: string, check: Check): Sql {
  const { subject, links, comparisons } = check;
  const linked = Object.entries(links).map(([link, column]) => `, '${link}', ${column}::text`);
  const cases = comparisons.map((comparison) => {
    const shown = (value: string): string =>
      comparison.isText ? value : `trim_scale((${value})::numeric)::text`;
    const values = `${shown(comparison.expected)}, ${shown(comparison.actual)}, ${fails(comparison)}`;
    return sql`(${comparison.kind}::text, ${comparison.what}::text, ${raw(values)})`;
  });
  return sql`(
    SELECT json_agg(json_build_object(
      'kind', c.kind, 'what', c.what, 'expected', c.expected, 'actual', c.actual, 'subject', ${raw(subject + linked.join(''))}))
    FROM (SELECT * FROM ${raw(rows)} WHERE ${failsAny(check)} OFFSET 0) t,
      LATERAL (VALUES ${join(cases)}) c(kind, what, expected, actual, fails)
    WHERE c.fails)`;
}

const CHECKED = new Shape<{ count: number; findings: Finding[] | null }>({ count: integer, findings: json });

/** Checks some rows, in one snapshot with all that they are compared with. Returns how many there were. */
async function checkRows(audit: Audit, check: Check, measured: Sql): Promise<number> {
  const [result] = await audit.scanner.rows(
    CHECKED,
    sql`WITH measured AS NOT MATERIALIZED (${measured} OFFSET 0)
      SELECT count(*), CASE WHEN bool_or(${failsAny(check)}) THEN ${findingsIn('measured', check)} END AS findings
      FROM measured`,
  );
  result?.findings?.forEach(audit.report);
  return result?.count ?? 0;
}

/** Checks a walk's rows, a slice at a time, and returns how many there were. */
export async function runCheck(
  audit: Audit,
  walk: Walk,
  check: Check,
  measure: (slice: Sql) => Sql,
  sliceRows?: number,
): Promise<number> {
  const counts: number[] = [];
  await audit.scanner.each(
    audit.tenantId,
    walk,
    async (slice) => void counts.push(await checkRows(audit, check, measure(slice))),
    sliceRows,
  );
  return counts.reduce((total, count) => total + count, 0);
}

const NAMED = new Shape<{ id: bigint | null }>({ id: int8 });

/** Checks, once each, the rows whose ids `idOf` gives for a walk's rows. */
export async function runCheckOnNamed(
  audit: Audit,
  walk: Walk,
  idOf: Sql,
  check: Check,
  measure: (slice: Sql) => Sql,
): Promise<number> {
  const { scanner, tenantId } = audit;
  const seen = new Set<bigint | null>([null]);
  let checked = 0;
  for await (const slice of scanner.slices(tenantId, walk)) {
    const named = await scanner.rows(
      NAMED,
      sql`SELECT DISTINCT ${idOf} AS id FROM ${raw(walk.table)} t WHERE ${slice}`,
    );
    const ids = named.map(({ id }) => id).filter((id) => !seen.has(id) && seen.add(id));
    checked += await checkRows(
      audit,
      check,
      measure(sql`t.tenant_id = ${tenantId} AND t.id = ANY(${arrayOf(int8, ids)}::int8[])`),
    );
  }
  return checked;
}
