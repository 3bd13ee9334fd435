import type { Refusal } from '../../core/refusal.js';
import { type BalanceChange, watchBalance, watchOrganization } from '../../features/live/watches.js';
import { builder } from '../builder.js';
import type { Context } from '../context.js';
import { anyCaller, ownUserId } from '../rules.js';
import { QuotaType, quotaArgs, userQuotaArgs } from './quota.js';
import { Organization, User } from './refs.js';

const BalanceChangeType = builder.objectRef<BalanceChange>('BalanceChange').implement({
  description: `A user's quota at one moment.`,
  allow: anyCaller,
  fields: (t) => ({
    user: t.expose('user', { type: User, description: 'Whose it is.' }),
    quota: t.expose('quota', { type: QuotaType, description: 'What the user can spend.' }),
  }),
});

/** Memberships are read again for each push, since the subscription may outlive them. */
async function push<Value>(event: Value | Refusal | Error, context: Context): Promise<Value> {
  if (event instanceof Error) throw event;
  await context.refresh();
  return context.accepted(event);
}

builder.subscriptionFields((t) => ({
  balanceChanged: t.field({
    type: BalanceChangeType,
    description:
      'The current quota at once, then again whenever it changes, through the user or a paying organization. ' +
      'A burst may be merged; an older state never follows a newer one, and the last one always arrives.',
    allow: anyCaller,
    args: {
      userId: t.arg.id({ description: 'The user. A user token needs none.' }),
      ...quotaArgs(t.arg),
      ...userQuotaArgs(t.arg),
    },
    subscribe: (_, args, context) =>
      context.watch(watchBalance, { ...args, userId: ownUserId(context, args.userId) }),
    resolve: (event, _, context) => push(event, context),
  }),
  organizationBalanceChanged: t.field({
    type: Organization,
    description:
      'The organization at once, then again whenever one of its own wallets or entitlements changes.',
    allow: anyCaller,
    args: { organizationId: t.arg.id({ required: true, description: 'The organization.' }) },
    subscribe: (_, args, context) => context.watch(watchOrganization, args),
    resolve: (event, _, context) => push(event, context),
  }),
}));
