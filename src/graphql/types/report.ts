import { type AccountId, publicId } from '../../core/account-id.js';
import type { Amount } from '../../core/amount.js';
import { LIMITS } from '../../core/limits.js';
import type { AccountRow } from '../../db/rows.js';
import { amountOf, entitlementOf, paidOf } from '../../features/reports/groups.js';
import { rebuildReports } from '../../features/reports/rebuild.js';
import { Report, type ReportRow } from '../../features/reports/report.js';
import { type ReportInput, reportInput } from '../../features/reports/request.js';
import type { Usage } from '../../features/reports/sums.js';
import { builder } from '../builder.js';
import type { Context } from '../context.js';
import { badInput, forbidden } from '../errors.js';
import { mutation, payloadType, reasonInput } from '../mutations.js';
import { admitReport } from '../report-access.js';
import { adminRead, adminWrite, anyCaller, limitedTo, NOT_YOURS } from '../rules.js';
import { EntitlementSourceEnum } from './entitlement.js';
import { Account, accountReaders, Organization, User } from './refs.js';
import { ReportInputType } from './report-input.js';

const UsageType = builder.objectRef<Usage>('Usage').implement({
  description: 'How much of one unit was used.',
  allow: anyCaller,
  fields: (t) => ({
    unit: t.exposeString('unit', { description: 'Such as `token`.' }),
    quantity: t.expose('quantity', { type: 'Decimal', description: 'How many. A refund does not lower it.' }),
  }),
});

const ReportRowType = builder.objectRef<ReportRow>('ReportRow').implement({
  description:
    'The sums of one group, in one currency. What the report is not grouped by is null. ' +
    'A task counts when it is settled, and a refund when it is made.',
  allow: anyCaller,
  fields: (t) => {
    const key = (
      name: 'tenant' | 'userGroup' | 'apiKeyId' | 'model' | 'resourceType' | 'campaign',
      description: string,
    ) => t.exposeString(name, { nullable: true, description });
    const sum = (description: string, resolve: (row: ReportRow) => Amount) =>
      t.field({ type: 'Decimal', description, resolve });
    const idOf = (name: 'userId' | 'organizationId', description: string) =>
      t.id({ nullable: true, description, resolve: (row) => row[name] && publicId(row[name] as AccountId) });
    return {
      period: t.string({
        nullable: true,
        description: `With an interval, its name in the report's time zone: \`2030-01\`, \`2030-01-31\` or \`2030-01-31T09:00+08:00\`.`,
        resolve: ({ time }) => time.label(),
      }),
      from: t.field({
        type: 'DateTime',
        nullable: true,
        description: 'With an interval, the first moment that the row covers.',
        resolve: ({ time }) => (time.label() ? time.from : null),
      }),
      tenant: key('tenant', `The tenant's key.`),
      userId: idOf('userId', `The user's id.`),
      user: t.field({
        type: User,
        nullable: true,
        description: 'The user.',
        resolve: (row, _, { load }) => load.account.find(row.userId ?? null),
      }),
      group: key('userGroup', 'The group.'),
      organizationId: idOf('organizationId', `The paying organization's id.`),
      organization: t.field({
        type: Organization,
        nullable: true,
        description: 'The paying organization.',
        resolve: (row, _, { load }) => load.account.find(row.organizationId ?? null),
      }),
      apiKeyId: key('apiKeyId', 'The API key.'),
      model: key('model', 'The requested model.'),
      resourceType: key('resourceType', 'The resource type.'),
      campaign: key('campaign', 'The campaign.'),
      source: t.field({
        type: EntitlementSourceEnum,
        nullable: true,
        description: 'Where the entitlements that paid came from. Null for wallets.',
        resolve: ({ source }) => source as never,
      }),
      currency: t.exposeString('currency', { description: 'The currency of its amounts.' }),
      tasks: t.float({
        description: 'How many settled tasks have a part in it. A task can have parts in several rows.',
        resolve: ({ tasks }) => Number(tasks),
      }),
      usage: t.expose('usage', {
        type: [UsageType],
        description: `The quantities of the tasks' lines. By campaign or grant source, the units that packs gave.`,
      }),
      amount: sum(
        'What was spent: `charged` less `refunded`. It is `paid + bonus + debt`, and also `entitlement + wallet`.',
        amountOf,
      ),
      charged: sum('What was settled.', (row) => row.charged),
      refunded: sum('What was given back.', (row) => row.refunded),
      paid: sum('The part of `amount` that came from paid funds.', paidOf),
      bonus: sum('The part of `amount` that came from bonus.', (row) => row.bonus),
      debt: sum(
        'The part of `amount` that became debt, whether or not it has been repaid.',
        (row) => row.debt,
      ),
      entitlement: sum('The part of `amount` that entitlements paid.', entitlementOf),
      wallet: sum('The part of `amount` that wallets paid, debt included.', (row) => row.wallet),
    };
  },
});

const ReportType = builder.objectRef<Report>('Report').implement({
  description: 'Usage and spend over a period. Simulated tasks are left out.',
  allow: anyCaller,
  fields: (t) => ({
    timeZone: t.exposeString('timeZone', { description: 'The time zone of its periods.' }),
    rows: t.field({
      type: [ReportRowType],
      description: `By period and currency, then the largest amount first. A period with nothing in it has none. At most ${LIMITS.reportRows}.`,
      async resolve(report, _, context) {
        const rows = await report.rows();
        if (rows.length <= LIMITS.reportRows) return context.listed(rows);
        throw badInput(
          `The report has ${rows.length} rows, and the limit is ${LIMITS.reportRows}. Narrow it, give top, or export it.`,
        );
      },
    }),
    totals: t.field({
      type: [ReportRowType],
      description:
        'The whole of it, with one row for each currency, and for each tenant where it is by tenant.',
      resolve: async (report, _, context) => context.listed(await report.totals()),
    }),
  }),
});

const ABOUT_INPUT = 'What to sum. By default everything, with a row for each currency.';

builder.queryField('report', (t) =>
  t.field({
    ...adminRead,
    type: ReportType,
    description: `The tenant's usage and spend.`,
    args: { input: t.arg({ type: ReportInputType, description: ABOUT_INPUT }) },
    async resolve(_, { input }, context) {
      const given = context.parse(reportInput, input ?? {});
      admitReport(context.caller, given);
      return new Report(context.history, await context.settings(), given);
    },
  }),
);

/** The input, narrowed to what the caller may see of one account. */
function narrowed(context: Context, { id, type }: AccountRow, given: ReportInput): ReportInput {
  const field = type === 'USER' ? 'userId' : 'organizationId';
  if ((given[field] ?? id) !== id)
    throw badInput(`${field} must be that of the account, or be left out.`, field);
  const member = type === 'ORGANIZATION' ? limitedTo(context, id) : null;
  if (member && (given.userId ?? member) !== member) throw forbidden(NOT_YOURS);
  return { ...given, ...(member && { userId: member }), [field]: id };
}

builder.prismaInterfaceField(Account, 'report', (t) =>
  t.field({
    type: ReportType,
    description:
      `A user's usage and spend, whoever paid. For an organization, what organizations' funds paid for its tasks, ` +
      'and what its own paid for those of the organizations below it. A member who is no manager sees only their own.',
    allow: accountReaders,
    args: { input: t.arg({ type: ReportInputType, description: ABOUT_INPUT }) },
    async resolve(account, { input }, context) {
      const given = narrowed(context, account, context.parse(reportInput, input ?? {}));
      admitReport(context.caller, given, given.userId === context.caller.userId);
      return new Report(context.history, await context.settings(), given, account.type === 'ORGANIZATION');
    },
  }),
);

mutation('rebuildReports', {
  ...adminWrite,
  description:
    'Has the stored sums behind reports made again from the tasks. Reports are right at once, but slower until that is done.',
  useCase: rebuildReports,
  input: reasonInput,
  payload: payloadType<true>('RebuildReportsPayload', (t) => ({
    started: t.boolean({ description: 'Whether it has begun.', resolve: ({ result }) => result ?? false }),
  })),
});
