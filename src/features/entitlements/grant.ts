import { z } from 'zod';
import { invalid, notFound } from '../../core/refusal.js';
import { addDays } from '../../core/time.js';
import type { EntryRow, PackageRow, SourceRow } from '../../db/rows.js';
import { openOwner } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { Receipt } from '../../ledger/receipts.js';
import { getSource } from '../../ledger/sources.js';
import * as input from '../inputs.js';
import { packageByKey } from '../packages/packages.js';
import { givenTerms, holdsNothing, packTerms } from '../packages/terms.js';
import { accountTarget, useCase } from '../use-case.js';
import { currencyOfPrice } from '../wallets/price-paid.js';
import { issueEntitlement } from './issue.js';

export interface EntitlementResult {
  entitlement: SourceRow;
  replayed: boolean;
}

const schema = givenTerms.extend({
  owner: input.owner,
  idempotencyKey: input.id,
  packageKey: input.id.nullish(),
  startsAt: input.time.nullish(),
  expiresAt: input.time.nullish(),
  note: input.text.nullish(),
  metadata: input.json,
  source: z
    .enum(['ORDER', 'REDEEM_CODE', 'ADMIN_GRANT', 'CAMPAIGN', 'MIGRATION'], 'is REFUND only for a refund')
    .nullish(),
  sourceId: input.label.nullish(),
  sourceName: input.label.nullish(),
  pricePaid: input.amount.nullish(),
  priceCurrency: input.priceCurrency.nullish(),
});

type Given = z.output<typeof schema>;

export const grantEntitlement = useCase(schema, (given) => {
  const receipt = new Receipt('grantEntitlement', given.idempotencyKey);
  return {
    logAs: { action: 'grantEntitlement', target: accountTarget(given.owner) },
    guess(guess) {
      receipt.guess(guess, given.owner);
      if (given.packageKey) guess.add(packageByKey, given.packageKey);
    },
    decide(books): EntitlementResult {
      const { entry, replayed } = receipt.once(books, termsOf(books, given), () => grant(books, given));
      return { entitlement: getSource(books, entry.sourceId), replayed };
    },
  };
});

/** With a package it is the overrides that count, so a retry still matches after the package has changed. */
function termsOf(books: Books, given: Given): unknown[] {
  const terms = given.packageKey ? given : packTerms(books.settings, given);
  return [
    given.owner,
    given.packageKey,
    terms.resourceType?.toLowerCase(),
    terms.unit?.toLowerCase(),
    terms.models?.toSorted(),
    terms.paidAmount,
    terms.bonusAmount,
    terms.priority,
    given.startsAt,
    given.expiresAt,
    given.pricePaid,
    given.priceCurrency,
  ];
}

function grant(books: Books, given: Given): EntryRow {
  const template = given.packageKey ? grantablePackage(books, given.packageKey) : undefined;
  const terms = packTerms(books.settings, given, template);
  if (holdsNothing(terms)) throw invalid('paidAmount', 'or bonusAmount must be more than zero');
  const startsAt = given.startsAt ?? books.now;
  const expiresAt =
    given.expiresAt ?? (template?.validityDays ? addDays(startsAt, template.validityDays) : null);
  if (expiresAt && expiresAt <= startsAt)
    throw invalid('expiresAt', 'must be after startsAt, which is now by default');
  const priceCurrency = currencyOfPrice(books.settings, given.pricePaid, given.priceCurrency, 'pricePaid');

  openOwner(books, given.owner);
  const { idempotencyKey, note, metadata, pricePaid } = given;
  return issueEntitlement(
    books,
    {
      ...terms,
      accountId: given.owner,
      startsAt,
      expiresAt,
      packageKey: template?.key ?? null,
      origin: given.source ?? 'ADMIN_GRANT',
      originId: given.sourceId ?? null,
      originName: given.sourceName ?? null,
      issuedToId: null,
    },
    { idempotencyKey, note, metadata, pricePaid, priceCurrency },
  );
}

function grantablePackage(books: Books, key: string): PackageRow {
  const template = books.findOne(packageByKey, key);
  if (!template) throw notFound('packageKey', 'package');
  if (template.archived) throw invalid('packageKey', 'names an archived package');
  return template;
}
