import { LIMITS } from '../../core/limits.js';
import { builder } from '../builder.js';
import { describedEnum } from '../enums.js';
import { EntitlementSourceEnum } from './entitlement.js';
import { periodFields } from './shared-inputs.js';

const ReportInterval = describedEnum(
  'ReportInterval',
  `The length of a report's periods, on the clocks of its time zone.`,
  {
    HOUR: 'An hour.',
    DAY: 'From midnight to midnight.',
    MONTH: 'A calendar month.',
  },
);

const ReportDimension = describedEnum('ReportDimension', `What a report's rows can be grouped by.`, {
  USER: `The task's user.`,
  GROUP: 'The groups that the user is in now. A user in several counts in each.',
  ORGANIZATION: `The task's paying organization.`,
  API_KEY: `The task's \`apiKeyId\`.`,
  MODEL: `The task's \`requestedModel\`.`,
  RESOURCE_TYPE: 'The resource type of each line.',
  CAMPAIGN: 'The campaign behind the entitlement that paid. It needs an access key.',
  GRANT_SOURCE: 'Where the entitlement that paid came from. A reissue counts for its original.',
  TENANT: `Every tenant's totals, for admins of the first. It goes with no other dimension or filter.`,
});

export const ReportInputType = builder.inputType('ReportInput', {
  description: 'What to sum, and by what. Rows are always split by currency, and every given filter applies.',
  fields: (t) => ({
    ...periodFields(t),
    interval: t.field({
      type: ReportInterval,
      description: `Splits it by time, into at most ${LIMITS.reportPeriods} periods.`,
    }),
    timeZone: t.string({ description: `A name such as \`Asia/Shanghai\`. By default the tenant's.` }),
    groupBy: t.field({ type: [ReportDimension], description: 'A row for each combination of these.' }),
    top: t.int({
      description: 'Keeps only this many rows for each period and currency: those with the largest `amount`.',
    }),
    currency: t.string({ description: 'Only tasks in this currency.' }),
    userId: t.id({ description: 'Only tasks of this user.' }),
    group: t.string({ description: 'Only tasks of users who are in this group now.' }),
    organizationId: t.id({ description: 'Only tasks with this paying organization.' }),
    apiKeyId: t.string({ description: 'Only tasks made with this API key.' }),
    model: t.string({ description: 'Only tasks with this requested model.' }),
    resourceType: t.string({ description: 'Only lines of this resource type.' }),
    campaign: t.string({ description: `Only what this campaign's entitlements paid.` }),
    source: t.field({
      type: EntitlementSourceEnum,
      description: 'Only what entitlements from this source paid.',
    }),
  }),
});
