import { z } from 'zod';
import { notFound } from '../../core/refusal.js';
import type { Listing } from '../../db/keyset.js';
import type { AccessKeyRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import type { Books } from '../../ledger/books.js';
import { lookupBy } from '../../ledger/lookup.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { newAccessKeySecret, type Secrets } from './secrets.js';

export const accessKeyById = lookupBy(tables.accessKeys, 'id', { locks: true });

export interface IssuedKey {
  accessKey: AccessKeyRow;
  /** Only in the answer that creates the key. */
  secret: string | null;
}

type KeyTerms = Pick<AccessKeyRow, 'tenantId' | 'id' | 'name' | 'role'>;

export function issueKey(books: Books, secrets: Secrets, terms: KeyTerms, secret: string): IssuedKey {
  const secretHash = secrets.hashAccessKey(secret);
  const accessKey = books.put(tables.accessKeys, {
    ...terms,
    secretHash,
    createdAt: books.now,
    revokedAt: null,
  });
  return { accessKey, secret };
}

export const createAccessKey = useCase(
  z.object({ name: input.id, role: z.enum(['ADMIN', 'AUDITOR', 'GATEWAY']), reason: input.text.nullish() }),
  ({ name, role }, { secrets }) => {
    const secret = newAccessKeySecret();
    return {
      logAs: { action: 'createAccessKey', target: null },
      guess() {},
      decide: (books) =>
        issueKey(books, secrets, { tenantId: books.tenantId, id: books.newId(), name, role }, secret),
    };
  },
);

export const revokeAccessKey = useCase(
  z.object({ id: input.rowId, reason: input.text.nullish() }),
  ({ id }) => ({
    logAs: { action: 'revokeAccessKey', target: `accessKey:${id}` },
    guess: (guess) => guess.add(accessKeyById, String(id)),
    decide(books): IssuedKey {
      const key = books.findOne(accessKeyById, String(id));
      if (!key) throw notFound('id', 'access key');
      const accessKey = key.revokedAt ? key : books.put(tables.accessKeys, { ...key, revokedAt: books.now });
      return { accessKey, secret: null };
    },
  }),
);

export const accessKeyList: Listing<AccessKeyRow> = { table: tables.accessKeys, order: ['id'] };
