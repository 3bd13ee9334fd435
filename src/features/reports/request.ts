import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import { LIMITS } from '../../core/limits.js';
import { periodInput } from '../history/period.js';
import * as input from '../inputs.js';

/** What a report can be grouped by, and the field of a row that tells each. */
export const DIMENSIONS = {
  USER: 'userId',
  GROUP: 'userGroup',
  ORGANIZATION: 'organizationId',
  API_KEY: 'apiKeyId',
  MODEL: 'model',
  RESOURCE_TYPE: 'resourceType',
  CAMPAIGN: 'campaign',
  GRANT_SOURCE: 'source',
} as const;

export type Dimension = keyof typeof DIMENSIONS;
export type KeyField = (typeof DIMENSIONS)[Dimension];

const oneOf = <const Values extends string[]>(...values: Values) =>
  z.enum(values, `must be one of ${values.join(', ')}`);

export const reportInput = periodInput.safeExtend({
  interval: oneOf('HOUR', 'DAY', 'MONTH').nullish(),
  timeZone: input.timeZone.nullish(),
  groupBy: input.listOf(oneOf(...(Object.keys(DIMENSIONS) as Dimension[]), 'TENANT')).nullish(),
  top: input.wholeNumber(1, LIMITS.reportRows).int('must be a whole number').nullish(),
  currency: input.id.nullish(),
  userId: input.userId.nullish(),
  group: input.id.nullish(),
  organizationId: input.organizationId.nullish(),
  apiKeyId: input.label.nullish(),
  model: input.id.nullish(),
  resourceType: input.id.nullish(),
  campaign: input.id.nullish(),
  source: oneOf('ORDER', 'REDEEM_CODE', 'ADMIN_GRANT', 'CAMPAIGN', 'MIGRATION').nullish(),
});

export type ReportInput = z.output<typeof reportInput>;

/** Which tasks and payments to sum, and by what. */
export interface Question {
  tenantId: number;
  groupBy: KeyField[];
  /** Only what has these values. */
  filter: Partial<Record<KeyField | 'currency', string>>;
  /** Only what this organization's funds paid, or any organization's. */
  paidBy?: AccountId | 'organizations';
}

export const mentions = ({ groupBy, filter }: Question, ...fields: KeyField[]): boolean =>
  fields.some((field) => groupBy.includes(field) || field in filter);
