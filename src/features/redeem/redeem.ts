import { z } from 'zod';
import { compare } from '../../core/compare.js';
import { codeStatus, type RedeemFailure, unmetCondition } from '../../core/redeem.js';
import { Refusal, type RefusalCode } from '../../core/refusal.js';
import type { CodeBatchRow, RedeemCodeRow, RedemptionRow } from '../../db/rows.js';
import { codeBatches, redeemCodes, redemptions } from '../../db/sales-tables.js';
import { type Sql, sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import { currentMemberships, openUser, refuseIfDisabled } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { lookupBy, prefetch } from '../../ledger/lookup.js';
import { accountById, membershipsOfUser } from '../../ledger/lookups.js';
import { keyConflict } from '../../ledger/receipts.js';
import * as input from '../inputs.js';
import { handOver, NO_MEMBERSHIP, type Offer, offerOf } from '../packages/offers.js';
import { packageByKey } from '../packages/packages.js';
import { packTerms } from '../packages/terms.js';
import { useCase } from '../use-case.js';
import { isRedeemable } from './batch-terms.js';
import { batchById, codeByHash, hide } from './codes.js';
import { Throttle } from './throttle.js';

export interface RedeemResult {
  redemption: RedemptionRow;
  replayed: boolean;
}

const byClaim = lookupBy(redemptions, 'claim');
const byKey = lookupBy(redemptions, 'key');

const batchOfHash = (tenantId: number): Sql => sql`
  SELECT * FROM code_batches WHERE tenant_id = ${tenantId}
    AND id = (SELECT batch_id FROM redeem_codes WHERE tenant_id = ${tenantId} AND hash = wanted.key)`;
const batchOfCode = prefetch(codeBatches, batchOfHash);
const packageOfCode = prefetch(
  tables.packages,
  (tenantId) => sql`
    SELECT * FROM packages WHERE tenant_id = ${tenantId} AND key = (SELECT package_key FROM (${batchOfHash(tenantId)}) batch)`,
);

const schema = z.object({
  code: input.id,
  userId: input.userId,
  organizationId: input.organizationId.nullish(),
  clientIp: z.union([z.ipv4(), z.ipv6()], 'must be an IP address').nullish(),
  channel: input.label.nullish(),
  idempotencyKey: input.id.nullish(),
});

type Given = z.output<typeof schema>;

export const redeem = useCase(schema, (given, actor) => {
  const { userId, idempotencyKey } = given;
  const { hash, mask } = hide(actor, given.code);
  const claim = actor.secrets.digest('claim', userId, hash);
  const key = idempotencyKey ? actor.secrets.digest('key', userId, idempotencyKey) : null;
  // An access key's own address is its gateway's, which all of its users share.
  const clientIp = actor.caller.role === 'USER' ? actor.address() : (given.clientIp ?? null);
  const throttle = new Throttle(userId, clientIp);

  return {
    guess(guess) {
      guess.holder(userId);
      guess.add(membershipsOfUser, userId);
      guess.add(codeByHash, hash);
      guess.add(batchOfCode, hash);
      guess.add(packageOfCode, hash);
      guess.add(byClaim, claim);
      if (key) guess.add(byKey, key);
      throttle.guess(guess);
    },
    decide(books): RedeemResult | Refusal {
      const code = books.findOne(codeByHash, hash);
      const batch =
        code && (books.peek(codeBatches, code.batchId) ?? books.get(batchById, String(code.batchId)));
      const keyed = key ? books.findOne(byKey, key) : undefined;
      if (keyed && keyed.claim !== claim) throw keyConflict('code');
      const earlier = books.find(byClaim, claim).sort((a, b) => compare(a.id, b.id));
      const wantsAnother = key !== null && (batch?.perUserLimit ?? 1) > 1;
      const repeated = keyed ?? (wantsAnother ? undefined : earlier[0]);
      if (repeated) return { redemption: repeated, replayed: true };

      const user = books.findOne(accountById, userId);
      if (user) refuseIfDisabled(user);
      throttle.refuseIfLimited(books, user);

      const attempt = {
        ...{ tenantId: books.tenantId, id: books.newId(), userId, codeId: code?.id ?? null, mask },
        ...{ channel: given.channel ?? null, clientIp, redeemedAt: books.now, reversedAt: null },
      };
      const mark = books.mark();
      const offer = code && batch ? offerFor(books, given, code, batch, earlier.length) : 'UNKNOWN_CODE';
      if (code && batch && typeof offer !== 'string') {
        const granted = { ...attempt, status: 'GRANTED', failure: null, claim, key } as const;
        return {
          redemption: books.put(redemptions, { ...granted, ...grant(books, offer, code, batch) }),
          replayed: false,
        };
      }

      // Returned, not thrown, so that the attempt is kept. The account that it opened is not.
      books.undo(mark);
      const failed = {
        status: 'FAILED',
        failure: offer as RedeemFailure,
        claim: null,
        key: null,
        entitlementId: null,
        membershipEndsAt: null,
      } as const;
      books.put(redemptions, { ...attempt, ...failed, ...NO_MEMBERSHIP });
      if (code) books.put(redeemCodes, { ...code, failedUses: code.failedUses + 1 });
      throttle.countFailure(books, hash);
      return new Refusal('CODE_NOT_REDEEMABLE', `The code is wrong, or can't be redeemed.`, 'code');
    },
  };
});

const FAILURE_BY_REFUSAL: Partial<Record<RefusalCode, RedeemFailure>> = {
  NOT_A_MEMBER: 'NO_ORGANIZATION',
  ALREADY_EXISTS: 'NOT_STACKABLE',
  INVALID_INPUT: 'TOO_MANY_MEMBERSHIPS',
};

/** What the user gets, or why nothing. No refusal may escape, as it would tell that the code exists. */
function offerFor(
  books: Books,
  given: Given,
  code: RedeemCodeRow,
  batch: CodeBatchRow,
  used: number,
): Offer | RedeemFailure {
  const { userId } = given;
  const status = codeStatus(code, batch, books.now);
  if (status !== 'ACTIVE') return status;
  if (used >= batch.perUserLimit) return 'USER_LIMIT';
  const { groups, signedUpAt } = openUser(books, userId);
  const organizationIds = currentMemberships(books, userId).map(({ organizationId }) => organizationId);
  const unmet = unmetCondition(
    batch,
    { groups, signedUpAt, organizationIds, channel: given.channel ?? null },
    books.now,
  );
  if (unmet) return unmet;
  if (batch.packageKey === null) return directOffer(books, given, batch);

  const template = books.peek(tables.packages, batch.packageKey) ?? books.get(packageByKey, batch.packageKey);
  if (!isRedeemable(template)) return 'PACKAGE_UNAVAILABLE';
  try {
    return offerOf(books, template, userId, given.organizationId ?? null);
  } catch (thrown) {
    if (thrown instanceof Refusal) return FAILURE_BY_REFUSAL[thrown.code] ?? 'PACKAGE_UNAVAILABLE';
    throw thrown;
  }
}

/** A gift is bonus. A code that was sold is paid. */
function directOffer(books: Books, { userId }: Given, batch: CodeBatchRow): Offer {
  const { unit, resourceType, amount, validityDays } = batch;
  const parts = batch.pricePaid ? { paidAmount: amount } : { bonusAmount: amount };
  const terms = packTerms(books.settings, { unit, resourceType, ...parts });
  return {
    ...terms,
    ...NO_MEMBERSHIP,
    userId,
    ownerId: userId,
    name: 'Redeem code',
    packageKey: null,
    validityDays,
  };
}

type Granted = Pick<RedemptionRow, 'entitlementId' | 'membershipEndsAt' | keyof typeof NO_MEMBERSHIP>;

function grant(
  books: Books,
  offer: Offer,
  code: RedeemCodeRow,
  { pricePaid, priceCurrency }: CodeBatchRow,
): Granted {
  books.put(redeemCodes, { ...code, currentUses: code.currentUses + 1, lastUsedAt: books.now });
  const { sourceId, membershipEndsAt } = handOver(
    books,
    offer,
    { origin: 'REDEEM_CODE', originId: String(code.id) },
    { pricePaid, priceCurrency },
  );
  const { membershipOrganizationId, membershipDays, membersCanSpend } = offer;
  return {
    entitlementId: sourceId,
    membershipEndsAt,
    membershipOrganizationId,
    membershipDays,
    membersCanSpend,
  };
}
