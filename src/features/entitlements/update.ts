import { z } from 'zod';
import { invalid, notFound } from '../../core/refusal.js';
import { hasPassed } from '../../core/time.js';
import type { SourceRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import { sourceById } from '../../ledger/lookups.js';
import { restoreWriteOff, writeOffIfExpired } from '../../ledger/postings.js';
import { findSource, getSource } from '../../ledger/sources.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import type { EntitlementResult } from './grant.js';

const schema = z.object({
  id: input.rowId,
  reason: input.reason,
  disabled: input.flag.nullish(),
  expiresAt: input.time.nullish(),
});

export const updateEntitlement = useCase(schema, ({ id, reason, disabled, expiresAt }) => ({
  logAs: { action: 'updateEntitlement', target: `entitlement:${id}` },
  guess: (guess) => guess.add(sourceById, String(id)),
  decide(books): EntitlementResult {
    if (findSource(books, id)?.kind !== 'ENTITLEMENT') throw notFound('id', 'entitlement');
    // The entries are then the same whether or not the expiry job came first.
    writeOffIfExpired(books, id);
    const before = getSource(books, id);
    books.put(tables.sources, {
      ...before,
      disabled: disabled ?? before.disabled,
      expiresAt: expiresAt === undefined ? before.expiresAt : newExpiry(before, expiresAt, books.now),
    });
    if (!hasPassed(getSource(books, id).expiresAt, books.now)) restoreWriteOff(books, id, reason);
    writeOffIfExpired(books, id);
    return { entitlement: getSource(books, id), replayed: false };
  },
}));

function newExpiry(entitlement: SourceRow, wanted: Date | null, now: Date): Date | null {
  if (wanted === null) return null;
  // It was usable until now, and the past can't be changed.
  const endsAtOnce = hasPassed(entitlement.expiresAt, now) ? (entitlement.expiresAt ?? now) : now;
  const expiresAt = wanted > now ? wanted : endsAtOnce;
  if (entitlement.startsAt && expiresAt < entitlement.startsAt)
    throw invalid('expiresAt', 'must be after startsAt');
  return expiresAt;
}
