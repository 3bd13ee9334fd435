import { type EntitlementResult, grantEntitlement } from '../../features/entitlements/grant.js';
import { updateEntitlement } from '../../features/entitlements/update.js';
import {
  idempotencyKeyInput,
  mutation,
  payloadType,
  replayedField,
  requiredReasonInput,
} from '../mutations.js';
import { adminWrite } from '../rules.js';
import { EntitlementSourceEnum } from './entitlement.js';
import { Entitlement } from './refs.js';
import { metadataInput, ownerInput, packTermsInput, pricePaidInput } from './shared-inputs.js';

const EntitlementPayload = payloadType<EntitlementResult>('EntitlementPayload', (t) => ({
  entitlement: t.field({
    type: Entitlement,
    nullable: true,
    description: 'The entitlement, as it stands now.',
    resolve: ({ result }) => result?.entitlement,
  }),
  ...replayedField(t),
}));

mutation('grantEntitlement', {
  ...adminWrite,
  description:
    'Gives an account a pack: from a package, whose terms the other fields override, or from those alone.',
  useCase: grantEntitlement,
  batch: 'grantEntitlements',
  input: (t) => ({
    ...ownerInput(t),
    ...idempotencyKeyInput(t),
    ...packTermsInput(t),
    ...pricePaidInput(t),
    ...metadataInput(t),
    packageKey: t.string({ description: 'The package to make it from.' }),
    paidAmount: t.field({ type: 'Decimal', description: 'The paid part.' }),
    startsAt: t.field({ type: 'DateTime', description: 'By default now.' }),
    expiresAt: t.field({
      type: 'DateTime',
      description: `By default the package's \`validityDays\` after \`startsAt\`, or never.`,
    }),
    note: t.string({ description: 'Why, for the admin log. Users never see it.' }),
    source: t.field({
      type: EntitlementSourceEnum,
      defaultValue: 'ADMIN_GRANT',
      description: 'Where it comes from.',
    }),
    sourceId: t.string({ description: 'The id of what it comes from.' }),
    sourceName: t.string({ description: 'The name of what it comes from, which users see.' }),
  }),
  payload: EntitlementPayload,
});

mutation('updateEntitlement', {
  ...adminWrite,
  description:
    'Disables, enables, extends or ends an entitlement. Extending an expired one restores what was written off.',
  useCase: updateEntitlement,
  input: (t) => ({
    id: t.id({ required: true, description: `The entitlement's id.` }),
    ...requiredReasonInput(t),
    disabled: t.boolean({ description: 'A disabled entitlement keeps its value, but pays for no new work.' }),
    expiresAt: t.field({
      type: 'DateTime',
      description: 'The new end. Null is never, and a past moment is now.',
    }),
  }),
  payload: EntitlementPayload,
});
