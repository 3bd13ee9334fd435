import { precheck } from '../../features/tasks/admit.js';
import { builder } from '../builder.js';
import { payloadOf, payloadType } from '../mutations.js';
import { anyCaller, ownUserId } from '../rules.js';
import { LineInput, spendingInput } from './task-inputs.js';

const PrecheckInput = builder.inputType('PrecheckInput', {
  description: 'The work to check. With no cost, or a cost of zero, only debt refuses it.',
  fields: (t) => ({
    ...spendingInput(t),
    resourceType: t.string({ description: 'The kind of work, where there are no `lines`.' }),
    amount: t.field({ type: 'Decimal', description: 'The cost, as one line of `resourceType`.' }),
    lines: t.field({ type: [LineInput], description: 'The cost, in place of `amount`.' }),
  }),
});

const Precheck = payloadType<true>('Precheck', (t) => ({
  allowed: t.boolean({
    description: 'Whether `reserve` would admit the work now.',
    resolve: ({ result }) => result === true,
  }),
}));

builder.queryField('precheck', (t) =>
  t.field({
    type: Precheck,
    description: 'Asks whether work could start, and holds nothing. An unknown user counts as newly opened.',
    allow: anyCaller,
    args: { input: t.arg({ type: PrecheckInput, required: true, description: 'What to check.' }) },
    async resolve(_, { input }, context) {
      const userId = ownUserId(context, (input as { userId?: string }).userId);
      return payloadOf(await context.ask(precheck, { ...input, userId }));
    },
  }),
);
