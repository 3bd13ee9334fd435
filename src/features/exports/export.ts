import { z } from 'zod';
import { type AccountId, ownerTypeOf } from '../../core/account-id.js';
import { parseMoment } from '../../core/calendar.js';
import { invalid, notFound, Refusal } from '../../core/refusal.js';
import { earliest } from '../../core/time.js';
import type { TenantRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import { accounts } from '../../db/tables.js';
import { awaitHorizon, type HistoryTools } from '../history/horizon.js';
import { periodInput, periodOf } from '../history/period.js';
import * as input from '../inputs.js';
import { Report } from '../reports/report.js';
import { type ReportInput, reportInput } from '../reports/request.js';
import { type Dataset, sheetOf } from './dataset.js';
import { entitlements, tasks, usageRecords, walletTransactions } from './ledger-datasets.js';
import type { ExportName } from './names.js';
import { reportSheet } from './report-sheet.js';
import { codes, orders, redemptions } from './sales-datasets.js';
import type { Sheet } from './sheet.js';

const DATASETS: Record<Exclude<ExportName, 'report'>, Dataset> = {
  'wallet-transactions': walletTransactions,
  'usage-records': usageRecords,
  ...{ tasks, entitlements, orders, codes, redemptions },
};

const selectionInput = periodInput
  .safeExtend({
    userId: input.userId.optional(),
    organizationId: input.organizationId.optional(),
    campaign: input.id.optional(),
    by: z.enum(['CREATED', 'SETTLED'], 'must be created or settled').optional(),
  })
  .refine((given) => !given.userId || !given.organizationId, {
    path: ['userId'],
    error: `can't be given with organizationId`,
  });

function checked<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const result = input.check(schema, given);
  if (result instanceof Refusal) throw result;
  return result;
}

const asEnum = (text: string): string =>
  text
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toUpperCase()
    .replace(/[- ]/g, '_');

/** A URL's parameters, in the types that the API has for them. An unknown one would silently export too much. */
function typed(parameters: URLSearchParams, known: string[], tenant: TenantRow): Record<string, unknown> {
  const { timeZone } = checked(z.object({ timeZone: input.timeZone.nullish() }), {
    timeZone: parameters.get('timeZone'),
  });
  const read = (name: string, text: string): unknown => {
    if (!known.includes(name))
      throw invalid(name.slice(0, 50), `is not an option of this export. It has ${known.join(', ')}`);
    if (name === 'groupBy') return parameters.getAll(name).flatMap((list) => list.split(',').map(asEnum));
    if (parameters.getAll(name).length > 1) throw invalid(name, 'is given twice');
    if (name === 'top') return Number(text);
    if (['interval', 'source', 'by'].includes(name)) return asEnum(text);
    if (name !== 'from' && name !== 'to') return text;
    const time = parseMoment(text, timeZone ?? tenant.timeZone);
    if (!time)
      throw invalid(
        name,
        'must be a date like 2030-01-31, or a moment like 2030-01-31T12:00:00Z. In a URL, write + as %2B',
      );
    return time;
  };
  return Object.fromEntries(
    [...new Set(parameters.keys())].map((name) => [name, read(name, parameters.get(name) as string)]),
  );
}

/** Throws a refusal for bad parameters, and lets `admitReport` throw for a report that the caller may not have. */
export async function openExport(
  tools: HistoryTools,
  tenant: TenantRow,
  name: ExportName,
  parameters: URLSearchParams,
  admitReport: (given: ReportInput) => void,
): Promise<Sheet> {
  if (name === 'report') {
    const given = checked(reportInput, typed(parameters, Object.keys(reportInput.shape), tenant));
    admitReport(given);
    return reportSheet(new Report(tools, tenant, given), given);
  }
  const dataset = DATASETS[name];
  const given = checked(
    selectionInput,
    typed(parameters, ['from', 'to', 'timeZone', ...dataset.options], tenant),
  );
  const account = given.userId ?? given.organizationId ?? null;
  // A typo must not pass for an account that did nothing. A failed redemption opens none, though.
  if (account && name !== 'redemptions') await refuseIfUnknown(tools, tenant.id, account);
  const { from, to } = periodOf(given);
  // Ending at this moment lets the export end under any traffic.
  const { now } = await awaitHorizon(tools, to);
  return sheetOf(tools.scanner, dataset, {
    tenantId: tenant.id,
    period: { from, to: earliest(to, now) },
    account,
    campaign: given.campaign ?? null,
    bySettlement: given.by === 'SETTLED',
    now,
  });
}

async function refuseIfUnknown({ scanner }: HistoryTools, tenantId: number, id: AccountId): Promise<void> {
  const found = await scanner.rows(
    accounts,
    sql`SELECT * FROM accounts WHERE tenant_id = ${tenantId} AND id = ${id}`,
  );
  const type = ownerTypeOf(id).toLowerCase();
  if (found.length === 0) throw notFound(`${type}Id`, type);
}
