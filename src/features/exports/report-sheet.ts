import { type AccountId, publicId } from '../../core/account-id.js';
import { type Amount, formatAmount } from '../../core/amount.js';
import { amountOf, entitlementOf, paidOf } from '../reports/groups.js';
import type { Report, ReportRow } from '../reports/report.js';
import type { ReportInput } from '../reports/request.js';
import type { Sheet } from './sheet.js';

type Column = [name: string, read: (row: ReportRow) => string | number | Amount | null | undefined];

const shownId = (account: string | null | undefined): string | null | undefined =>
  account && publicId(account as AccountId);

const KEYS: Record<NonNullable<ReportInput['groupBy']>[number], Column> = {
  TENANT: ['tenant', (row) => row.tenant],
  USER: ['userId', (row) => shownId(row.userId)],
  GROUP: ['group', (row) => row.userGroup],
  ORGANIZATION: ['organizationId', (row) => shownId(row.organizationId)],
  API_KEY: ['apiKeyId', (row) => row.apiKeyId],
  MODEL: ['model', (row) => row.model],
  RESOURCE_TYPE: ['resourceType', (row) => row.resourceType],
  CAMPAIGN: ['campaign', (row) => row.campaign],
  GRANT_SOURCE: ['source', (row) => row.source],
};

const AMOUNTS: Column[] = [
  ['amount', amountOf],
  ['charged', (row) => row.charged],
  ['refunded', (row) => row.refunded],
  ['paid', paidOf],
  ['bonus', (row) => row.bonus],
  ['debt', (row) => row.debt],
  ['entitlement', entitlementOf],
  ['wallet', (row) => row.wallet],
];

const ROWS_A_PART = 1000;

/** Each unit has a column of its own, so that a spreadsheet's sums never mix them. */
export async function reportSheet(report: Report, { interval, groupBy }: ReportInput): Promise<Sheet> {
  const keys: Column[] = [
    ...(interval ? [['period', (row) => row.time.label()] satisfies Column] : []),
    ...[...new Set(groupBy)].map((dimension) => KEYS[dimension]),
    ['currency', (row) => row.currency],
    ['tasks', (row) => Number(row.tasks)],
  ];
  const usage = (await report.units()).map(
    (unit): Column => [
      `usage.${unit}`,
      (row) => row.usage.find((used) => used.unit === unit)?.quantity ?? 0n,
    ],
  );
  const columns = [...keys, ...AMOUNTS, ...usage];
  const cellsOf = (row: ReportRow): unknown[] =>
    columns
      .map(([, read]) => read(row))
      .map((value) => (typeof value === 'bigint' ? formatAmount(value) : value));
  async function* parts(): AsyncGenerator<unknown[][]> {
    for await (const rows of report.parts()) {
      for (let start = 0; start < rows.length; start += ROWS_A_PART)
        yield rows.slice(start, start + ROWS_A_PART).map(cellsOf);
    }
  }
  return {
    headings: columns.map(([name], index) => ({ name, isAmount: index >= keys.length })),
    parts: parts(),
  };
}
