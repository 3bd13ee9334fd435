import type { InputFieldMap } from '@pothos/core';
import { builder, type Inputs } from '../builder.js';
import { currencyInput, metadataInput } from './shared-inputs.js';
import { ABOUT_LINE, ABOUT_TASK } from './task.js';

export const LineInput = builder.inputType('LineInput', {
  description: 'One priced part of a task. `quantity` and `unit` come together.',
  fields: (t) => ({
    resourceType: t.string({ description: ABOUT_LINE.resourceType }),
    amount: t.field({ type: 'Decimal', required: true, description: ABOUT_LINE.amount }),
    quantity: t.field({ type: 'Decimal', description: ABOUT_LINE.quantity }),
    unit: t.string({ description: ABOUT_LINE.unit }),
    label: t.string({ description: ABOUT_LINE.label }),
  }),
});

export const taskIdInput = (t: Inputs): InputFieldMap => ({
  taskId: t.id({ required: true, description: 'Your own id for the task. It is also the key for retries.' }),
});

export const spendingInput = (t: Inputs): InputFieldMap => ({
  userId: t.id({ required: true, description: 'Whose work it is.' }),
  organizationId: t.id({
    description: `The paying organization. By default that of the user's earliest membership.`,
  }),
  personal: t.boolean({ description: `Use only the user's own funds.` }),
  ...currencyInput(t),
  requestedModel: t.string({ description: ABOUT_TASK.requestedModel }),
  apiKeyId: t.string({ description: ABOUT_TASK.apiKeyId }),
});

export const taskFactsInput = (t: Inputs): InputFieldMap => ({
  ...spendingInput(t),
  ...metadataInput(t),
  requestId: t.string({ description: ABOUT_TASK.requestId }),
  apiKeyName: t.string({ description: ABOUT_TASK.apiKeyName }),
  usage: t.field({ type: 'JSON', description: ABOUT_TASK.usage }),
  simulated: t.boolean({ description: ABOUT_TASK.simulated }),
});

export const settlementFactsInput = (t: Inputs): InputFieldMap => ({
  ...taskFactsInput(t),
  resolvedModel: t.string({ description: ABOUT_TASK.resolvedModel }),
  provider: t.string({ description: ABOUT_TASK.provider }),
  metrics: t.field({ type: 'JSON', description: ABOUT_TASK.metrics }),
  responseStartedAt: t.field({ type: 'DateTime', description: ABOUT_TASK.responseStartedAt }),
  responseFinishedAt: t.field({ type: 'DateTime', description: ABOUT_TASK.responseFinishedAt }),
  reference: t.string({ description: ABOUT_TASK.reference }),
  note: t.string({ description: ABOUT_TASK.note }),
});
