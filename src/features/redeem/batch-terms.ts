import { z } from 'zod';
import { LIMITS } from '../../core/limits.js';
import { invalid, notFound } from '../../core/refusal.js';
import { knownPackUnit, knownResourceType } from '../../core/settings.js';
import type { CodeBatchRow, PackageRow } from '../../db/rows.js';
import { accounts } from '../../db/tables.js';
import type { Books } from '../../ledger/books.js';
import { lookupBy } from '../../ledger/lookup.js';
import * as input from '../inputs.js';
import { packageByKey } from '../packages/packages.js';
import { currencyOfPrice } from '../wallets/price-paid.js';

const MAX_INT = 2 ** 31 - 1;
const days = input.wholeNumber(1, LIMITS.validityDays);

/** A large batch takes seconds, for which no organization's settlements should wait. */
export const unlockedAccount = lookupBy(accounts, 'id');

export const givenTerms = z.object({
  campaign: input.id.nullish(),
  packageKey: input.id.nullish(),
  amount: input.positiveAmount.nullish(),
  unit: input.id.toLowerCase().nullish(),
  resourceType: input.id.toLowerCase().nullish(),
  validityDays: days.nullish(),
  neverExpires: input.flag.nullish(),
  pricePaid: input.amount.nullish(),
  priceCurrency: input.priceCurrency.nullish(),
  maxUses: input.wholeNumber(1, MAX_INT).nullish(),
  perUserLimit: input.wholeNumber(1, LIMITS.codeUsesAUser).nullish(),
  startsAt: input.time.nullish(),
  expiresAt: input.time,
  groups: input.idSet.nullish(),
  organizationIds: input.listOf(input.organizationId).nullish(),
  channels: input.idSet.nullish(),
  signedUpWithinDays: days.nullish(),
});

export type GivenTerms = z.output<typeof givenTerms>;

type BatchTerms = Omit<CodeBatchRow, 'tenantId' | 'id' | 'key' | 'meaning' | 'count' | 'seed'>;

export const isRedeemable = (template: PackageRow): boolean =>
  !template.archived && (template.purchaseEnabled || template.redeemEnabled);

export function batchTerms(books: Books, given: GivenTerms): BatchTerms {
  const { settings, now } = books;
  if (given.packageKey) checkPackage(books, given, given.packageKey);
  else checkAmount(given);
  const startsAt = given.startsAt ?? now;
  if (given.expiresAt <= startsAt)
    throw invalid('expiresAt', 'must be after startsAt, which is now by default');
  const organizationIds = [...new Set(given.organizationIds)];
  if (organizationIds.some((id) => !books.findOne(unlockedAccount, id)))
    throw notFound('organizationIds', 'organization');

  return {
    campaign: given.campaign ?? null,
    packageKey: given.packageKey ?? null,
    amount: given.amount ?? null,
    unit: given.packageKey ? null : knownPackUnit(settings, given.unit),
    resourceType: knownResourceType(settings, given.resourceType),
    validityDays: given.validityDays ?? null,
    pricePaid: given.pricePaid ?? null,
    priceCurrency: currencyOfPrice(settings, given.pricePaid, given.priceCurrency, 'pricePaid'),
    maxUses: given.maxUses ?? 1,
    perUserLimit: given.perUserLimit ?? 1,
    startsAt,
    expiresAt: given.expiresAt,
    groups: given.groups ?? [],
    organizationIds,
    channels: given.channels ?? [],
    signedUpWithinDays: given.signedUpWithinDays ?? null,
    disabled: false,
    deletedAt: null,
    createdAt: now,
  };
}

function checkPackage(books: Books, given: GivenTerms, key: string): void {
  const extra = (['amount', 'unit', 'resourceType', 'validityDays', 'neverExpires'] as const).find(
    (field) => given[field],
  );
  if (extra) throw invalid(extra, `can't be given with packageKey, since the package sets it`);
  const template = books.findOne(packageByKey, key);
  if (!template) throw notFound('packageKey', 'package');
  if (!isRedeemable(template))
    throw invalid('packageKey', 'names a package that is neither on sale nor redeemEnabled');
}

function checkAmount({ amount, validityDays, neverExpires }: GivenTerms): void {
  if (!amount) throw invalid('amount', 'or packageKey is needed');
  // Neither is a default: credit that lasts for ever by mistake is a liability for ever.
  if (Boolean(validityDays) === Boolean(neverExpires)) {
    throw invalid('validityDays', 'or neverExpires is needed with an amount, and not both');
  }
}
