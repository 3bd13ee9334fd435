import { adminLogFilter, adminLogList } from '../../features/admin-log/lists.js';
import { builder } from '../builder.js';
import { pageArgs, readPage } from '../connections.js';
import { adminRead } from '../rules.js';
import { AdminAction, AdminActionConnection } from './refs.js';

builder.prismaObjectFields(AdminAction, (t) => ({
  id: t.id({ description: 'Its id.', resolve: ({ id }) => String(id) }),
  action: t.exposeString('action', { description: 'The mutation, such as `creditWallet`.' }),
  target: t.exposeString('target', {
    nullable: true,
    description: 'What it was done to, such as `user:ada` or `package:pro`.',
  }),
  reason: t.exposeString('reason', { nullable: true, description: 'The reason or note that was given.' }),
  input: t.field({ type: 'JSON', description: `The mutation's input.`, resolve: (action) => action.input }),
  accessKey: t.relation('accessKey', {
    nullable: true,
    description: 'The key that was used. Null for the command line.',
    resolve: (_, action, __, { load }) => load.accessKey.find(action.accessKeyId),
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was done.' }),
}));

const AdminLogFilter = builder.inputType('AdminLogFilter', {
  description: 'An action must meet every given condition.',
  fields: (t) => ({
    action: t.string({ description: 'Of this mutation.' }),
    target: t.string({ description: 'With this target.' }),
    accessKeyId: t.id({ description: 'Done with this key.' }),
  }),
});

builder.queryField('adminLog', (t) =>
  t.field({
    ...adminRead,
    type: AdminActionConnection,
    description: 'What admins have done.',
    args: { filter: t.arg({ type: AdminLogFilter, description: 'Which of it.' }), ...pageArgs(t.arg) },
    resolve: (_, args, context) =>
      readPage(context, adminLogList(context.parse(adminLogFilter, args.filter ?? {})), args),
  }),
);
