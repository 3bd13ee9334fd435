import type { AccountId } from '../../core/account-id.js';
import { minus, totalOf } from '../../core/source.js';
import type { EntryRow } from '../../db/rows.js';
import { readMovements, type UnitMovement } from '../../features/finance/balances.js';
import { type FixedSpan, fixSpan } from '../../features/finance/span.js';
import { countsAt, readStatementEntries } from '../../features/finance/statement-entries.js';
import { periodInput } from '../../features/history/period.js';
import { changeOf } from '../../ledger/postings.js';
import { builder } from '../builder.js';
import { connectionOf, type Pager, pageArgs, readPageOf } from '../connections.js';
import { anyCaller, overseers } from '../rules.js';
import { ABOUT_KIND, SourceKindEnum, Split, spanFields } from './movement.js';
import { Account, UsageRecord, WalletTransaction } from './refs.js';
import { periodArgs } from './shared-inputs.js';

const StatementLine = builder.objectRef<EntryRow>('StatementLine').implement({
  description: `One change to what an account holds. Exactly one of \`transaction\` and \`usageRecord\` tells more.`,
  allow: anyCaller,
  fields: (t) => ({
    at: t.field({
      type: 'DateTime',
      description: 'When it counts. For an expiry, when the value lapsed.',
      resolve: countsAt,
    }),
    amount: t.field({
      type: 'Decimal',
      description: 'The change. Negative for a debit.',
      resolve: (entry) => totalOf(changeOf(entry)),
    }),
    unit: t.string({
      description: 'The currency or unit of `amount`.',
      resolve: async ({ sourceId }, _, { load }) => (await load.source.get(sourceId)).unit,
    }),
    transaction: t.field({
      type: WalletTransaction,
      nullable: true,
      description: 'Set if a wallet changed.',
      resolve: (entry) => (entry.kind === 'WALLET' ? entry : null),
    }),
    usageRecord: t.field({
      type: UsageRecord,
      nullable: true,
      description: 'Set if an entitlement changed.',
      resolve: (entry) => (entry.kind === 'ENTITLEMENT' ? entry : null),
    }),
  }),
});

const StatementLineConnection = connectionOf(StatementLine);

const Statement = builder.objectRef<FixedSpan>('Statement').implement({
  description: `An account's own wallets and entitlements over a period.`,
  allow: anyCaller,
  fields: (t) => ({
    ...spanFields(t),
    lines: t.field({
      type: StatementLineConnection,
      description:
        'The changes behind `balances`. Holds are not among them, since they change no holding. An expiry is listed once it is written off, within seconds.',
      args: pageArgs(t.arg),
      resolve(span, args, { history }) {
        const own = { ...span, account: span.account as AccountId };
        const pager: Pager<EntryRow> = {
          name: 'statement',
          types: ['timestamptz', 'int8'],
          placeOf: (entry) => [countsAt(entry), entry.id],
          read: (after, limit) =>
            readStatementEntries(history.scanner, own, after as [Date, bigint] | null, limit),
        };
        return readPageOf(pager, args);
      },
    }),
  }),
});

const Balance = builder.objectRef<UnitMovement>('Balance').implement({
  description:
    'What an account held of one currency or unit at one moment, in disabled and pending entitlements too.',
  allow: anyCaller,
  fields: (t) => ({
    unit: t.exposeString('unit', { description: 'The currency or unit.' }),
    balance: t.field({
      type: Split,
      description: 'What was not frozen.',
      resolve: ({ closing, frozen }) => minus(closing, frozen),
    }),
    frozen: t.expose('frozen', { type: Split, description: 'What was held for open tasks.' }),
    total: t.expose('closing', {
      type: Split,
      description: 'Both. A statement that ends at this moment closes with it.',
    }),
  }),
});

builder.prismaInterfaceFields(Account, (t) => ({
  statement: t.field({
    type: Statement,
    description:
      'How its own funds moved over a period. Among users, only the owner or a manager may read it.',
    allow: overseers,
    args: periodArgs(t.arg),
    resolve: ({ id }, args, context) =>
      fixSpan(context.history, context.caller.tenantId, id, context.parse(periodInput, args)),
  }),
  balanceAt: t.field({
    type: [Balance],
    description:
      'What it held just before a moment, with a row for each currency and unit of which it had any.',
    allow: overseers,
    args: {
      at: t.arg({ type: 'DateTime', description: 'By default, and at the latest, now.' }),
      kind: t.arg({ type: SourceKindEnum, description: ABOUT_KIND }),
    },
    async resolve({ id }, { at, kind }, { history, caller }) {
      const { period, ...span } = await fixSpan(history, caller.tenantId, id, { to: at });
      return readMovements(history.scanner, { ...span, period: { from: period.to, to: period.to } }, kind);
    },
  }),
}));
