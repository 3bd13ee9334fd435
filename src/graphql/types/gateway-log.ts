import { LIMITS } from '../../core/limits.js';
import { compareLogged, type Difference, findExtra, gatewayLog } from '../../features/audit/gateway-log.js';
import { builder } from '../builder.js';
import { adminRead } from '../rules.js';
import { Task } from './refs.js';
import { periodFields } from './shared-inputs.js';

const LoggedTaskInput = builder.inputType('LoggedTaskInput', {
  description: `One task in a gateway's own log.`,
  subGraphs: ['admin'],
  fields: (t) => ({
    taskId: t.id({ required: true, description: `The task's id, or a charge's idempotency key.` }),
    amount: t.field({
      type: 'Decimal',
      required: true,
      description: 'What the gateway believes that it cost.',
    }),
    currency: t.string({ description: 'If given, the task must be in this currency.' }),
  }),
});

const CompareLogInput = builder.inputType('CompareLogInput', {
  description: `A gateway's log, and the period that it covers, in which \`extra\` is looked for.`,
  subGraphs: ['admin'],
  fields: (t) => ({
    tasks: t.field({
      type: [LoggedTaskInput],
      required: true,
      description: `At most ${LIMITS.loggedTasks}, each once.`,
    }),
    ...periodFields(t),
    netOfRefunds: t.boolean({
      description: 'Compares with what is left after refunds. By default, with what was settled.',
    }),
    tolerance: t.field({
      type: 'Decimal',
      description: 'Amounts that differ by no more than this agree. By default 0.',
    }),
  }),
});

const LogDifference = builder.objectRef<Difference>('LogDifference').implement({
  ...adminRead,
  description: 'A task about which the log and the books disagree.',
  fields: (t) => ({
    taskId: t.exposeID('taskId', { description: `The task's id.` }),
    logged: t.expose('logged', { type: 'Decimal', nullable: true, description: 'Its amount in the log.' }),
    billed: t.expose('billed', {
      type: 'Decimal',
      nullable: true,
      description: 'Its amount here. Null unless it was settled, and not simulated.',
    }),
    currency: t.exposeString('currency', {
      nullable: true,
      description: 'Its currency here, or else in the log.',
    }),
    task: t.field({
      type: Task,
      nullable: true,
      description: 'The task, in whatever state.',
      resolve: ({ id }, _, { load }) => load.task.find(id),
    }),
  }),
});

interface Comparison {
  missing: Difference[];
  different: Difference[];
  extra(): ReturnType<typeof findExtra>;
}

const LogComparison = builder.objectRef<Comparison>('LogComparison').implement({
  ...adminRead,
  description: `How a gateway's log differs from the books. A task that cost nothing need not be in both.`,
  fields: (t) => ({
    ok: t.boolean({
      description: 'Whether nothing is missing, extra or different.',
      resolve: async ({ missing, different, extra }) =>
        missing.length + different.length === 0 && (await extra()).count === 0,
    }),
    missing: t.field({
      type: [LogDifference],
      description: 'In the log, and not charged here.',
      resolve: ({ missing }, _, context) => context.listed(missing),
    }),
    different: t.field({
      type: [LogDifference],
      description: 'Charged here, with another amount or currency.',
      resolve: ({ different }, _, context) => context.listed(different),
    }),
    extra: t.field({
      type: [LogDifference],
      description: `Settled here within the period, and not in the log: the earliest ${LIMITS.loggedTasks}.`,
      resolve: async ({ extra }, _, context) => context.listed((await extra()).first),
    }),
    extraCount: t.float({
      description: 'How many are extra in all.',
      resolve: async ({ extra }) => (await extra()).count,
    }),
  }),
});

builder.queryField('compareLog', (t) =>
  t.field({
    ...adminRead,
    type: LogComparison,
    description: `Compares the books with a gateway's own log.`,
    args: { input: t.arg({ type: CompareLogInput, required: true, description: 'The log.' }) },
    async resolve(_, { input }, context) {
      const log = context.parse(gatewayLog, input);
      const { scanner } = context.history;
      let extra: ReturnType<typeof findExtra> | undefined;
      return {
        ...(await compareLogged(scanner, await context.settings(), log)),
        // It reads the whole period, so only when asked for, and then once.
        extra: () => (extra ??= findExtra(scanner, context.caller.tenantId, log)),
      };
    },
  }),
);
