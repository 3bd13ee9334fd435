import type { EntryRow } from '../../db/rows.js';
import type { Books } from '../../ledger/books.js';
import { type Details, post, writeOffIfExpired } from '../../ledger/postings.js';
import { type EntitlementTerms, openEntitlement } from '../../ledger/sources.js';

/** Opens an entitlement and fills it. Returns the entry that did. */
export function issueEntitlement(
  books: Books,
  terms: Omit<EntitlementTerms, 'disabled'>,
  details: Partial<Details>,
): EntryRow {
  const { id } = openEntitlement(books, { ...terms, disabled: false });
  const entry = post(books, id, {
    type: 'GRANT',
    bonus: terms.bonusAmount,
    paid: terms.paidAmount,
    ...details,
  });
  writeOffIfExpired(books, id, books.now);
  return entry;
}
