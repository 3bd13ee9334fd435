import type { KeyRole } from '../../features/access/caller.js';
import {
  accessKeyList,
  createAccessKey,
  type IssuedKey,
  revokeAccessKey,
} from '../../features/access/keys.js';
import { createTenant } from '../../features/access/tenants.js';
import { createUserToken, type UserToken } from '../../features/access/user-tokens.js';
import { builder } from '../builder.js';
import { pageArgs, readPage } from '../connections.js';
import { describedEnum } from '../enums.js';
import { mutation, payloadType, reasonInput } from '../mutations.js';
import { adminRead, adminWrite, firstTenantAdmins, gateways } from '../rules.js';
import { AccessKey, AccessKeyConnection } from './refs.js';

const Role = describedEnum<KeyRole>('Role', 'What an access key may do, within its tenant.', {
  ADMIN: 'Everything.',
  AUDITOR: 'Read everything.',
  GATEWAY: `Bill any user, and read their accounts. It can't create value.`,
});

builder.prismaObjectFields(AccessKey, (t) => ({
  id: t.id({ description: 'Its id, which is no secret.', resolve: ({ id }) => String(id) }),
  name: t.exposeString('name', { description: 'What it is for.' }),
  role: t.expose('role', { type: Role, description: 'What it may do.' }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
  revokedAt: t.expose('revokedAt', { type: 'DateTime', nullable: true, description: 'When it was revoked.' }),
}));

builder.queryField('accessKeys', (t) =>
  t.field({
    ...adminRead,
    type: AccessKeyConnection,
    description: `This tenant's access keys, revoked ones too.`,
    args: pageArgs(t.arg),
    resolve: (_, args, context) => readPage(context, accessKeyList, args),
  }),
);

const AccessKeyPayload = payloadType<IssuedKey>('AccessKeyPayload', (t) => ({
  accessKey: t.field({
    type: AccessKey,
    nullable: true,
    description: 'The key.',
    resolve: ({ result }) => result?.accessKey,
  }),
  secret: t.string({
    nullable: true,
    description: `A new key's secret. It is never shown again.`,
    resolve: ({ result }) => result?.secret,
  }),
}));

mutation('createAccessKey', {
  ...adminWrite,
  description: 'Makes an access key.',
  useCase: createAccessKey,
  input: (t) => ({
    name: t.string({ required: true, description: 'What it is for.' }),
    role: t.field({ type: Role, required: true, description: 'What it may do.' }),
    ...reasonInput(t),
  }),
  payload: AccessKeyPayload,
});

mutation('revokeAccessKey', {
  ...adminWrite,
  description: 'Stops a key, and the user tokens that it made, within 5 seconds in every process.',
  perform: (context, input) => context.run(revokeAccessKey, input).finally(() => context.forgetCredentials()),
  input: (t) => ({ id: t.id({ required: true, description: `The key's id.` }), ...reasonInput(t) }),
  payload: AccessKeyPayload,
});

mutation('createTenant', {
  ...adminWrite,
  allow: firstTenantAdmins,
  description: `Opens a separate set of books, and returns its admin key. Only the first tenant's admins may.`,
  useCase: createTenant,
  input: (t) => ({
    key: t.string({ required: true, description: 'A unique name for the tenant.' }),
    name: t.string({ description: 'A name to show.' }),
    ...reasonInput(t),
  }),
  payload: AccessKeyPayload,
});

mutation('createUserToken', {
  description: 'A short-lived token with which a browser can act as one user.',
  allow: gateways,
  useCase: createUserToken,
  input: (t) => ({
    userId: t.id({ required: true, description: 'The user.' }),
    ttlSeconds: t.int({ description: 'How long it works: an hour by default, at most a day.' }),
  }),
  payload: payloadType<UserToken>('UserTokenPayload', (t) => ({
    token: t.string({
      nullable: true,
      description: 'Send it as `Authorization: Bearer <token>`.',
      resolve: ({ result }) => result?.sign(),
    }),
    expiresAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'When it stops working.',
      resolve: ({ result }) => result?.expiresAt,
    }),
  })),
});
