import type { InputFieldMap } from '@pothos/core';
import { z } from 'zod';
import type { PackageRow } from '../../db/rows.js';
import * as input from '../../features/inputs.js';
import {
  archivePackage,
  createPackage,
  isOfferedTo,
  packageList,
  updatePackage,
} from '../../features/packages/packages.js';
import { builder, type Inputs } from '../builder.js';
import { pageArgs, readPage } from '../connections.js';
import { mutation, payloadType, reasonInput } from '../mutations.js';
import { adminWrite, anyCaller, hiddenFromUsers } from '../rules.js';
import { Organization, Package, PackageConnection } from './refs.js';
import { metadataInput, OwnerTypeEnum, packTermsInput } from './shared-inputs.js';

const ABOUT = {
  key: 'Your own unique name for it.',
  name: 'A name to show.',
  description: 'A text to show.',
  paidAmount: 'The paid part of each entitlement.',
  price: 'What it costs to buy.',
  validityDays: 'For how many days each entitlement lasts. Null for ever.',
  membershipValidityDays: 'The days of membership in its organization that buying or redeeming it gives.',
  membersCanSpend: `Whether that membership may spend the organization's funds.`,
  ownerScope: 'The kind of account that it is sold or redeemed for.',
  organization: 'The organization that its membership is in, and that owns it if `ownerScope` says so.',
  purchaseEnabled: 'Whether it is on sale.',
  redeemEnabled: 'Whether codes may grant it while it is not on sale.',
  stackable: 'Whether it can be bought or redeemed while the owner has a live one.',
  archived: 'An archived package is not listed and grants nothing more.',
};

builder.prismaObjectFields(Package, (t) => ({
  key: t.exposeString('key', { description: ABOUT.key }),
  name: t.exposeString('name', { description: ABOUT.name }),
  description: t.exposeString('description', { nullable: true, description: ABOUT.description }),
  resourceType: t.exposeString('resourceType', {
    nullable: true,
    description: 'What it pays for. Null for anything.',
  }),
  unit: t.exposeString('unit', { description: 'The currency or unit that it is counted in.' }),
  models: t.exposeStringList('models', {
    description: 'The requested models that it pays for. Empty for all.',
  }),
  paidAmount: t.expose('paidAmount', { type: 'Decimal', description: ABOUT.paidAmount }),
  bonusAmount: t.expose('bonusAmount', {
    type: 'Decimal',
    description: 'The bonus part of each entitlement.',
  }),
  price: t.expose('price', { type: 'Decimal', nullable: true, description: ABOUT.price }),
  priceCurrency: t.exposeString('priceCurrency', { nullable: true, description: 'The currency of `price`.' }),
  priority: t.exposeInt('priority', { description: 'The priority of each entitlement.' }),
  validityDays: t.exposeInt('validityDays', { nullable: true, description: ABOUT.validityDays }),
  membershipValidityDays: t.exposeInt('membershipValidityDays', {
    nullable: true,
    description: ABOUT.membershipValidityDays,
  }),
  membersCanSpend: t.exposeBoolean('membersCanSpend', { description: ABOUT.membersCanSpend }),
  ownerScope: t.expose('ownerScope', { type: OwnerTypeEnum, description: ABOUT.ownerScope }),
  organization: t.relation('organization', {
    type: Organization,
    nullable: true,
    description: ABOUT.organization,
    resolve: (_, row, __, { load }) => load.account.find(row.organizationId),
  }),
  purchaseEnabled: t.exposeBoolean('purchaseEnabled', { description: ABOUT.purchaseEnabled }),
  redeemEnabled: t.exposeBoolean('redeemEnabled', { description: ABOUT.redeemEnabled }),
  stackable: t.exposeBoolean('stackable', { description: ABOUT.stackable }),
  archived: t.exposeBoolean('archived', { description: ABOUT.archived }),
  metadata: t.field({
    type: 'JSON',
    nullable: true,
    description: 'Your own data. Null for a user token.',
    allow: hiddenFromUsers,
    resolve: (row) => row.metadata,
  }),
  createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
}));

const packageArgs = z.object({ key: input.id });

builder.queryFields((t) => ({
  package: t.prismaField({
    type: Package,
    nullable: true,
    description: 'One package. A user token sees only those on sale.',
    allow: anyCaller,
    args: { key: t.arg.string({ required: true, description: `The package's key.` }) },
    async resolve(query, _, args, context) {
      const found = await context.load.db.package.findFirst({
        ...query,
        where: context.parse(packageArgs, args),
      });
      return found && (!context.standing || isOfferedTo(found, context.standing)) ? found : null;
    },
  }),
  packages: t.field({
    type: PackageConnection,
    description: 'The packages. A user token sees only those on sale.',
    allow: anyCaller,
    args: { includeArchived: t.arg.boolean({ description: 'Also list archived ones.' }), ...pageArgs(t.arg) },
    resolve: (_, args, context) =>
      readPage(context, packageList(context.standing, args.includeArchived ?? false), args),
  }),
}));

const PackagePayload = payloadType<PackageRow>('PackagePayload', (t) => ({
  package: t.expose('result', { type: Package, nullable: true, description: 'The package as saved.' }),
}));

const keyInput = (t: Inputs): InputFieldMap => ({
  key: t.string({ required: true, description: ABOUT.key }),
  ...reasonInput(t),
});

/** An update has no defaults, so that what it leaves out stays. */
function packageInput(t: Inputs, isNew: boolean): InputFieldMap {
  const flag = (name: keyof typeof ABOUT, initial: boolean): InputFieldMap => ({
    [name]: t.boolean({ description: ABOUT[name], defaultValue: isNew ? initial : undefined }),
  });
  return {
    ...keyInput(t),
    ...packTermsInput(t),
    ...metadataInput(t),
    name: t.string({ required: isNew, description: ABOUT.name }),
    description: t.string({ description: ABOUT.description }),
    paidAmount: t.field({ type: 'Decimal', required: isNew, description: ABOUT.paidAmount }),
    price: t.field({ type: 'Decimal', description: ABOUT.price }),
    priceCurrency: t.string({
      description: `The currency of \`price\`, by default the tenant's \`priceCurrency\`.`,
    }),
    validityDays: t.int({ description: ABOUT.validityDays }),
    membershipValidityDays: t.int({ description: ABOUT.membershipValidityDays }),
    ownerScope: t.field({
      type: OwnerTypeEnum,
      defaultValue: isNew ? 'USER' : undefined,
      description: ABOUT.ownerScope,
    }),
    organizationId: t.id({ description: ABOUT.organization }),
    ...flag('membersCanSpend', false),
    ...flag('purchaseEnabled', true),
    ...flag('redeemEnabled', false),
    ...flag('stackable', true),
  };
}

mutation('createPackage', {
  ...adminWrite,
  description: 'Creates a package.',
  useCase: createPackage,
  input: (t) => packageInput(t, true),
  payload: PackagePayload,
});

mutation('updatePackage', {
  ...adminWrite,
  description:
    'Changes a package for later grants. Fields left out stay as they are; null clears an optional one.',
  useCase: updatePackage,
  input: (t) => packageInput(t, false),
  payload: PackagePayload,
});

mutation('archivePackage', {
  ...adminWrite,
  description: 'Retires a package, or brings it back. What was granted from it goes on.',
  useCase: archivePackage,
  input: (t) => ({
    ...keyInput(t),
    archived: t.boolean({ required: true, defaultValue: true, description: ABOUT.archived }),
  }),
  payload: PackagePayload,
});
