import type { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import { LIMITS } from '../../core/limits.js';
import { invalid, notFound, Refusal } from '../../core/refusal.js';
import type { Listing } from '../../db/keyset.js';
import type { PackageRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import { existingAccount } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { lookupBy } from '../../ledger/lookup.js';
import type { Standing } from '../access/standing.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { currencyOfPrice } from '../wallets/price-paid.js';
import { givenTerms, holdsNothing, packTerms } from './terms.js';

export const packageByKey = lookupBy(tables.packages, 'key');
const lockedPackage = lookupBy(tables.packages, 'key', { locks: true });

const days = input.wholeNumber(1, LIMITS.validityDays);

const schema = givenTerms.extend({
  key: input.id,
  name: input.id.nullish(),
  description: input.text.nullish(),
  price: input.amount.nullish(),
  priceCurrency: input.priceCurrency.nullish(),
  validityDays: days.nullish(),
  membershipValidityDays: days.nullish(),
  membersCanSpend: input.flag.nullish(),
  ownerScope: input.ownerType.nullish(),
  organizationId: input.organizationId.nullish(),
  purchaseEnabled: input.flag.nullish(),
  redeemEnabled: input.flag.nullish(),
  stackable: input.flag.nullish(),
  archived: input.flag.nullish(),
  metadata: input.json,
  reason: input.text.nullish(),
});

type Given = z.output<typeof schema>;

export const createPackage = useCase(schema, (given) => ({
  logAs: { action: 'createPackage', target: `package:${given.key}` },
  guess: (guess) => guess.add(packageByKey, given.key),
  decide(books): PackageRow {
    if (books.findOne(packageByKey, given.key)) {
      throw new Refusal('ALREADY_EXISTS', `A package with the key "${given.key}" exists already.`, 'key');
    }
    return save(books, given, {
      tenantId: books.tenantId,
      key: given.key,
      id: books.newId(),
      name: given.key,
      description: null,
      ...packTerms(books.settings, {}),
      price: null,
      priceCurrency: null,
      validityDays: null,
      membershipValidityDays: null,
      membersCanSpend: false,
      ownerScope: 'USER',
      organizationId: null,
      purchaseEnabled: true,
      redeemEnabled: false,
      stackable: true,
      archived: false,
      metadata: null,
      createdAt: books.now,
    });
  },
}));

const changePackage = (action: string) =>
  useCase(schema, (given) => ({
    logAs: { action, target: `package:${given.key}` },
    guess: (guess) => guess.add(lockedPackage, given.key),
    decide(books): PackageRow {
      const existing = books.findOne(lockedPackage, given.key);
      if (!existing) throw notFound('key', 'package');
      return save(books, given, existing);
    },
  }));

export const updatePackage = changePackage('updatePackage');
export const archivePackage = changePackage('archivePackage');

/** Fields left out keep the value in `base`. Null clears those that may be empty. */
function save(books: Books, given: Given, base: PackageRow): PackageRow {
  const { description, resourceType, price, validityDays, membershipValidityDays, organizationId, metadata } =
    given;
  const clearable = {
    description,
    resourceType,
    price,
    validityDays,
    membershipValidityDays,
    organizationId,
    metadata,
  };
  const merged = { ...base, ...input.givenFields(clearable) };
  const priceCurrency = given.priceCurrency ?? (merged.price === null ? null : base.priceCurrency);
  const row: PackageRow = {
    ...merged,
    ...packTerms(books.settings, given, merged),
    name: given.name ?? base.name,
    priceCurrency: currencyOfPrice(books.settings, merged.price, priceCurrency, 'price'),
    membersCanSpend: given.membersCanSpend ?? base.membersCanSpend,
    ownerScope: given.ownerScope ?? base.ownerScope,
    purchaseEnabled: given.purchaseEnabled ?? base.purchaseEnabled,
    redeemEnabled: given.redeemEnabled ?? base.redeemEnabled,
    stackable: given.stackable ?? base.stackable,
    archived: given.archived ?? base.archived,
  };
  if (holdsNothing(row) && !(row.membershipValidityDays && row.organizationId)) {
    throw invalid(
      'paidAmount',
      'or bonusAmount must be more than zero, unless membershipValidityDays and organizationId make it a membership',
    );
  }
  if (organizationId) existingAccount(books, organizationId, 'organizationId');
  return books.put(tables.packages, row);
}

/** A package that only fills one organization's funds is that organization's own business. */
const isOpenTo = (row: PackageRow, accounts: ReadonlySet<AccountId>): boolean =>
  row.ownerScope === 'USER' ||
  row.organizationId === null ||
  row.membershipValidityDays !== null ||
  accounts.has(row.organizationId);

export const isOnSale = (row: PackageRow): boolean => row.purchaseEnabled && !row.archived;

export const isOfferedTo = (row: PackageRow, { readable }: Standing): boolean =>
  isOnSale(row) && isOpenTo(row, readable);

/** With a user's standing, the packages that `isOfferedTo` them. */
export const packageList = (standing: Standing | null, includeArchived: boolean): Listing<PackageRow> => ({
  table: tables.packages,
  order: ['id'],
  where: [
    (standing !== null || !includeArchived) && sql`NOT t.archived`,
    standing && sql`t.purchase_enabled`,
    standing &&
      sql`t.owner_scope = 'USER' OR t.organization_id IS NULL OR t.membership_validity_days IS NOT NULL
        OR t.organization_id = ANY(${[...standing.readable]}::text[])`,
  ],
});
