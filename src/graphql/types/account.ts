import { publicId } from '../../core/account-id.js';
import { ownEntitlementList } from '../../features/entitlements/lists.js';
import { readWallet } from '../../features/wallets/wallets.js';
import { builder } from '../builder.js';
import { pageArgs, readPage } from '../connections.js';
import { anyCaller } from '../rules.js';
import { EntitlementStatusEnum } from './entitlement.js';
import { Account, accountReaders, EntitlementConnection, Wallet } from './refs.js';

builder.prismaInterfaceFields(Account, (t) => ({
  id: t.id({
    description: `The caller's own id for it.`,
    allow: anyCaller,
    resolve: ({ id }) => publicId(id),
  }),
  name: t.exposeString('name', { nullable: true, description: 'A name to show.', allow: anyCaller }),
  createdAt: t.expose('createdAt', {
    type: 'DateTime',
    description: 'When it was opened.',
    allow: accountReaders,
  }),
  wallet: t.field({
    type: Wallet,
    description: 'An account that never held this currency has an empty wallet.',
    allow: accountReaders,
    args: { currency: t.arg.string({ description: `By default the tenant's default currency.` }) },
    resolve: ({ type, id }, { currency }, context) =>
      context.read(readWallet, { owner: { type, id: publicId(id) }, currency }),
  }),
  entitlements: t.field({
    type: EntitlementConnection,
    description: 'Its own entitlements.',
    allow: accountReaders,
    args: {
      status: t.arg({ type: [EntitlementStatusEnum], description: 'Only those in one of these states.' }),
      ...pageArgs(t.arg),
    },
    resolve: ({ id }, args, context) =>
      readPage(context, ownEntitlementList(id, args.status, context.now()), args),
  }),
}));
