import { createHash } from 'node:crypto';
import type { AccountId } from '../core/account-id.js';
import { Refusal } from '../core/refusal.js';
import type { EntryRow } from '../db/rows.js';
import { sql } from '../db/sql.js';
import * as tables from '../db/tables.js';
import type { Books } from './books.js';
import type { Guess } from './guess.js';
import { type Lookup, lookupBy } from './lookup.js';

const receiptByKey = lookupBy(tables.receipts, 'key');

const entryAt: Lookup<EntryRow> = {
  table: tables.entries,
  select: (tenantId) => sql`
    SELECT * FROM entries
    WHERE tenant_id = ${tenantId} AND source_id = split_part(wanted.key, ':', 1)::int8
      AND sequence = split_part(wanted.key, ':', 2)::int8`,
  keyOf: (entry) => `${entry.sourceId}:${entry.sequence}`,
};

export interface Keyed {
  entry: EntryRow;
  replayed: boolean;
}

/** A digest of all that a retry must repeat. */
export function meaningOf(parts: unknown[]): string {
  const text = JSON.stringify(parts, (_, value) => (typeof value === 'bigint' ? String(value) : value));
  return createHash('sha256').update(text).digest('base64url');
}

/** An idempotency key of one kind of call. */
export class Receipt {
  readonly #key: string;

  constructor(kind: string, idempotencyKey: string) {
    this.#key = `${kind}:${idempotencyKey}`;
  }

  guess(guess: Guess, owner: AccountId): void {
    guess.holder(owner);
    guess.add(receiptByKey, this.#key);
  }

  /** Makes the entry, unless the key has made it already. */
  once(books: Books, meaning: unknown[], makeEntry: () => EntryRow): Keyed {
    const digest = meaningOf(meaning);
    const earlier = books.findOne(receiptByKey, this.#key);
    if (earlier) {
      if (earlier.meaning !== digest) throw keyConflict('idempotencyKey');
      const { sourceId, sequence } = earlier;
      const known = books.all(tables.entries).find((e) => e.sourceId === sourceId && e.sequence === sequence);
      return { entry: known ?? books.get(entryAt, `${sourceId}:${sequence}`), replayed: true };
    }
    const entry = makeEntry();
    const { tenantId, sourceId, sequence } = entry;
    books.put(tables.receipts, { tenantId, key: this.#key, meaning: digest, sourceId, sequence });
    return { entry, replayed: false };
  }
}

export const keyConflict = (field: string): Refusal =>
  new Refusal(
    'IDEMPOTENCY_CONFLICT',
    field === 'idempotencyKey'
      ? 'An earlier call used this key for something else.'
      : `An earlier call with this id or key differs in ${field}.`,
    field,
  );
