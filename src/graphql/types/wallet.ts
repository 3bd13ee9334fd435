import { totalOf } from '../../core/source.js';
import { entryList, walletFilter, walletList } from '../../features/wallets/lists.js';
import { builder } from '../builder.js';
import { pageArgs, readPage } from '../connections.js';
import { adminRead, anyCaller, limitedTo } from '../rules.js';
import './entries.js';
import { Account, Wallet, WalletConnection, WalletTransactionConnection } from './refs.js';
import { OwnerInput, OwnerTypeEnum } from './shared-inputs.js';

builder.prismaObjectFields(Wallet, (t) => ({
  owner: t.relation('owner', {
    type: Account,
    description: 'Whose it is.',
    allow: anyCaller,
    resolve: (_, wallet, __, { load }) => load.account.get(wallet.accountId),
  }),
  currency: t.exposeString('unit', { description: 'What it holds.', allow: anyCaller }),
  balance: t.field({
    type: 'Decimal',
    description: 'What can be spent. Negative in debt.',
    resolve: totalOf,
  }),
  bonusBalance: t.expose('bonus', {
    type: 'Decimal',
    description: 'The part of `balance` that was granted, and is spent first.',
  }),
  paidBalance: t.expose('paid', {
    type: 'Decimal',
    description: 'The rest of `balance`. Debt makes it negative.',
  }),
  frozen: t.expose('frozen', {
    type: 'Decimal',
    description: 'Held for open tasks, and not part of `balance`.',
  }),
  totalCredited: t.expose('totalCredited', {
    type: 'Decimal',
    description: 'All recharges and grants, less what refunds of orders took back.',
  }),
  totalAdjusted: t.expose('totalAdjusted', {
    type: 'Decimal',
    description: `The sum of admins' adjustments, up and down.`,
  }),
  totalSpent: t.expose('totalSpent', { type: 'Decimal', description: 'All that tasks took, less refunds.' }),
  disabled: t.exposeBoolean('disabled', { description: 'A disabled wallet is skipped when paying.' }),
  transactions: t.field({
    type: WalletTransactionConnection,
    description: `Its history. A plain member of an organization sees only their own tasks' part.`,
    args: pageArgs(t.arg),
    resolve: (wallet, args, context) =>
      readPage(context, entryList(wallet, limitedTo(context, wallet.accountId)), args),
  }),
}));

const WalletFilter = builder.inputType('WalletFilter', {
  description: 'A wallet must meet every given condition.',
  fields: (t) => ({
    owner: t.field({ type: OwnerInput, description: 'Of this account.' }),
    ownerType: t.field({ type: OwnerTypeEnum, description: 'Of this kind of account.' }),
    currency: t.string({ description: 'In this currency.' }),
    disabled: t.boolean({ description: 'Disabled, or not.' }),
    inDebt: t.boolean({ description: 'With a negative balance, or not.' }),
    minBalance: t.field({ type: 'Decimal', description: 'With at least this balance.' }),
    maxBalance: t.field({ type: 'Decimal', description: 'With at most this balance.' }),
  }),
});

builder.queryField('wallets', (t) =>
  t.field({
    ...adminRead,
    type: WalletConnection,
    description: 'The wallets that have been opened.',
    args: { filter: t.arg({ type: WalletFilter, description: 'Which of them.' }), ...pageArgs(t.arg) },
    resolve: async (_, args, context) =>
      readPage(
        context,
        walletList(context.parse(walletFilter, args.filter ?? {}), await context.settings()),
        args,
      ),
  }),
);
