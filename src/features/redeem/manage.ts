// What admins do with codes that exist.
import { z } from 'zod';
import { invalid, notFound } from '../../core/refusal.js';
import { debit, totalOf } from '../../core/source.js';
import { SECONDS_A_DAY } from '../../core/time.js';
import type { CodeBatchRow, RedeemCodeRow } from '../../db/rows.js';
import { codeBatches, redeemCodes, redemptions } from '../../db/sales-tables.js';
import { sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import type { Books } from '../../ledger/books.js';
import { type Lookup, lookupBy } from '../../ledger/lookup.js';
import { accountById } from '../../ledger/lookups.js';
import { post, writeOffIfExpired } from '../../ledger/postings.js';
import { getSource, withReissues } from '../../ledger/sources.js';
import { takeMembershipTime } from '../accounts/memberships.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { codeByHash, codeById, hide } from './codes.js';
import type { RedeemResult } from './redeem.js';

const redemptionById = lookupBy(redemptions, 'id');

const batchesOfCampaign: Lookup<CodeBatchRow> = {
  table: codeBatches,
  locks: true,
  select: (tenantId) =>
    sql`SELECT * FROM code_batches WHERE tenant_id = ${tenantId} AND campaign = wanted.key ORDER BY id`,
  keyOf: (batch) => batch.campaign,
};

const switches = z.object({
  disabled: input.flag.nullish(),
  deleted: input.flag.nullish(),
  reason: input.text.nullish(),
});

type Switched = Pick<RedeemCodeRow, 'disabled' | 'deletedAt'>;

const switched = (row: Switched, { disabled, deleted }: z.output<typeof switches>, now: Date): Switched => ({
  disabled: disabled ?? row.disabled,
  deletedAt: (deleted ?? row.deletedAt !== null) ? (row.deletedAt ?? now) : null,
});

export const updateRedeemCode = useCase(switches.extend({ id: input.rowId }), (given) => ({
  logAs: { action: 'updateRedeemCode', target: `redeemCode:${given.id}` },
  guess: (guess) => guess.add(codeById, String(given.id)),
  decide(books): RedeemCodeRow {
    const code = books.findOne(codeById, String(given.id));
    if (!code) throw notFound('id', 'code');
    return books.put(redeemCodes, { ...code, ...switched(code, given, books.now) });
  },
}));

export const updateCampaign = useCase(
  switches.extend({ campaign: input.id, expiresAt: input.time.nullish() }),
  (given) => ({
    logAs: { action: 'updateCampaign', target: `campaign:${given.campaign}` },
    guess: (guess) => guess.add(batchesOfCampaign, given.campaign),
    decide(books): CodeBatchRow[] {
      const batches = books.find(batchesOfCampaign, given.campaign);
      if (batches.length === 0) throw notFound('campaign', 'campaign');
      return batches.map((batch) =>
        books.put(codeBatches, {
          ...batch,
          ...switched(batch, given, books.now),
          expiresAt: given.expiresAt ?? batch.expiresAt,
        }),
      );
    },
  }),
);

export const findRedeemCode = useCase(z.object({ code: input.id }), ({ code }, actor) => {
  const { hash } = hide(actor, code);
  return {
    guess: (guess) => guess.add(codeByHash, hash),
    decide: (books): RedeemCodeRow | null => books.findOne(codeByHash, hash) ?? null,
  };
});

export const reverseRedemption = useCase(
  z.object({ id: input.rowId, reason: input.reason }),
  ({ id, reason }) => ({
    logAs: { action: 'reverseRedemption', target: `redemption:${id}` },
    guess: (guess) => guess.add(redemptionById, String(id)),
    decide(books): RedeemResult {
      const redemption = books.findOne(redemptionById, String(id));
      if (!redemption) throw notFound('id', 'redemption');
      if (redemption.status === 'FAILED')
        throw invalid('id', 'names a failed attempt, which granted nothing');
      books.expect(codeById, String(redemption.codeId));
      books.get(accountById, redemption.userId);
      if (redemption.status === 'REVERSED') return { redemption, replayed: true };

      // The use stays counted, so that a leaked code doesn't come back to life.
      const code = books.get(codeById, String(redemption.codeId));
      books.put(redeemCodes, { ...code, reversedUses: code.reversedUses + 1 });
      takeMembershipTime(books, redemption, (redemption.membershipDays ?? 0) * SECONDS_A_DAY);
      const granted = redemption.entitlementId === null ? [] : withReissues(books, redemption.entitlementId);
      for (const entitlement of granted) takeBackUnspent(books, entitlement.id, reason);
      return {
        redemption: books.put(redemptions, { ...redemption, status: 'REVERSED', reversedAt: books.now }),
        replayed: false,
      };
    },
  }),
);

/** Disabling it also stops whatever a hold or a refund returns to it later. */
function takeBackUnspent(books: Books, entitlementId: bigint, note: string): void {
  writeOffIfExpired(books, entitlementId);
  const entitlement = getSource(books, entitlementId);
  if (totalOf(entitlement) > 0n)
    post(books, entitlementId, { type: 'REVERSAL', ...debit(entitlement), note });
  books.put(tables.sources, { ...getSource(books, entitlementId), disabled: true });
}
