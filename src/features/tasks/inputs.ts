import { z } from 'zod';
import { LIMITS } from '../../core/limits.js';
import * as input from '../inputs.js';

const line = z.object({
  resourceType: input.id.nullish(),
  amount: input.amount,
  quantity: input.amount.nullish(),
  unit: input.id.nullish(),
  label: input.label.nullish(),
});

export const lines = input
  .listOf(line, LIMITS.taskLines)
  .refine((given) => given.length > 0, 'must have at least one line');

export const attempt = input
  .wholeNumber(1, LIMITS.attemptsPerTask)
  .nullish()
  .transform((given) => given ?? 1);

export const holdSeconds = input.wholeNumber(1, LIMITS.holdSeconds);

/** Whose work it is and who should pay. */
export const spending = z.object({
  userId: input.userId,
  organizationId: input.organizationId.nullish(),
  personal: input.flag.nullish(),
  currency: input.id.nullish(),
  requestedModel: input.label.nullish(),
  apiKeyId: input.label.nullish(),
});

/** What every call that can create a task may say about it. */
export const taskFacts = spending.extend({
  simulated: input.flag.nullish(),
  requestId: input.label.nullish(),
  apiKeyName: input.label.nullish(),
  usage: input.json,
  metadata: input.json,
});

export type TaskFacts = z.output<typeof taskFacts>;
