import { ownerTypeOf, publicId } from '../../core/account-id.js';
import { LIMITS } from '../../core/limits.js';
import { notFound } from '../../core/refusal.js';
import type { Finding, KindCount } from '../../features/audit/findings.js';
import {
  type Checked,
  faultsIn,
  lastReconciliation,
  type Reconciliation,
  reconcile,
} from '../../features/audit/reconcile.js';
import { periodInput, periodOf } from '../../features/history/period.js';
import * as input from '../../features/inputs.js';
import { builder } from '../builder.js';
import { connectionOf, type Pager, pageArgs, readPageOf } from '../connections.js';
import { adminRead } from '../rules.js';
import { FindingKindEnum, FindingType } from './finding.js';
import { OwnerInput, periodArgs } from './shared-inputs.js';

const FindingConnection = connectionOf(FindingType, 'faults before notices');

const FindingCount = builder.objectRef<KindCount>('FindingCount').implement({
  ...adminRead,
  description: 'How many findings there are of one kind.',
  fields: (t) => ({
    kind: t.expose('kind', { type: FindingKindEnum, description: 'The kind.' }),
    count: t.exposeFloat('count', { description: 'All of them, listed or not.' }),
  }),
});

const CheckedType = builder.objectRef<Checked>('CheckedRows').implement({
  ...adminRead,
  description: 'How many rows an audit checked.',
  fields: (t) => ({
    sources: t.exposeFloat('sources', { description: 'Wallets and entitlements.' }),
    entries: t.exposeFloat('entries', { description: 'Wallet transactions and usage records.' }),
    tasks: t.exposeFloat('tasks', { description: 'Tasks.' }),
    codes: t.exposeFloat('codes', { description: 'Redeem codes.' }),
    redemptions: t.exposeFloat('redemptions', { description: 'Redemptions that succeeded.' }),
    orders: t.exposeFloat('orders', { description: 'Orders.' }),
  }),
});

const ReconciliationType = builder.objectRef<Reconciliation>('Reconciliation').implement({
  ...adminRead,
  description: 'The result of an audit.',
  fields: (t) => ({
    ok: t.boolean({ description: 'Whether it found no fault.', resolve: (result) => faultsIn(result) === 0 }),
    startedAt: t.field({
      type: 'DateTime',
      description: 'When it began.',
      resolve: ({ startedAt }) => new Date(startedAt),
    }),
    finishedAt: t.field({
      type: 'DateTime',
      description: 'When it ended.',
      resolve: ({ finishedAt }) => new Date(finishedAt),
    }),
    checked: t.expose('checked', { type: CheckedType, description: 'What it looked at.' }),
    counts: t.expose('counts', { type: [FindingCount], description: 'The kinds that it found.' }),
    findings: t.field({
      type: FindingConnection,
      description: `What it found, up to ${LIMITS.findingsOfAKind} of each kind. For later pages of a full audit, ask \`lastReconciliation\`.`,
      args: {
        kind: t.arg({ type: FindingKindEnum, description: 'Only those of this kind.' }),
        ...pageArgs(t.arg),
      },
      resolve(result, args) {
        const findings = result.findings.filter(({ kind }) => kind === (args.kind ?? kind));
        const pager: Pager<Finding> = {
          name: 'findings',
          types: ['int8'],
          placeOf: (finding) => [findings.indexOf(finding) + 1],
          read: async (after, limit) => findings.slice(Number(after?.[0] ?? 0)).slice(0, limit),
        };
        return readPageOf(pager, args);
      },
    }),
  }),
});

const scopeInput = periodInput.safeExtend({ account: input.owner.nullish() });

builder.queryFields((t) => ({
  reconciliation: t.field({
    ...adminRead,
    type: ReconciliationType,
    description:
      'Audits the books now, recomputing them from the entries. The result of a full audit is kept.',
    args: {
      account: t.arg({ type: OwnerInput, description: 'Only the records of this account.' }),
      ...periodArgs(t.arg),
    },
    async resolve(_, args, context) {
      const { account = null, ...times } = context.parse(scopeInput, args);
      // A typo must not pass for clean books.
      if (account && !(await context.load.account.find(account)))
        throw notFound(
          'account.id',
          `${ownerTypeOf(account).toLowerCase()}: ${JSON.stringify(publicId(account))}`,
        );
      const period = times.from || times.to ? periodOf(times) : null;
      return reconcile(context.history, { tenantId: context.caller.tenantId, account, period });
    },
  }),
  lastReconciliation: t.field({
    ...adminRead,
    type: ReconciliationType,
    nullable: true,
    description: 'The last full audit, whether it was the daily one or asked for. Null before the first.',
    resolve: (_, __, { history, caller }) => lastReconciliation(history, caller.tenantId),
  }),
}));
