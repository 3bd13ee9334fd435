import { createHash } from 'node:crypto';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { z } from 'zod';
import { compare } from '../../core/compare.js';
import { LIMITS } from '../../core/limits.js';
import { invalid, Refusal } from '../../core/refusal.js';
import { addSeconds, hasPassed } from '../../core/time.js';
import type { CodeBatchRow, RedeemCodeRow } from '../../db/rows.js';
import { codeBatches, redeemCodes } from '../../db/sales-tables.js';
import type { Books } from '../../ledger/books.js';
import { lookupBy } from '../../ledger/lookup.js';
import { keyConflict, meaningOf } from '../../ledger/receipts.js';
import { randomSecret } from '../access/secrets.js';
import * as input from '../inputs.js';
import { packageByKey } from '../packages/packages.js';
import { commandOf, type Desk, type Step } from '../use-case.js';
import { batchTerms, givenTerms, unlockedAccount } from './batch-terms.js';
import { type Hidden, hide, ownCode } from './codes.js';
import { codesFrom } from './generate.js';

/** For how long a retry gets generated codes again. */
export const SEED_SECONDS = 600;
const MAX_SEEDS = 3;
const CODES_A_TURN = 2000;

const batchByKey = lookupBy(codeBatches, 'key');
const codesOfBatch = lookupBy(redeemCodes, 'batchId');
/** Two calls that add the same code at once meet on its unique key, so no lock is needed. */
const takenCode = lookupBy(redeemCodes, 'hash');

export interface IssuedCode {
  code: string;
  redeemCode: RedeemCodeRow;
}

export interface CodesResult {
  batch: CodeBatchRow;
  /** Null for a retry that comes after the seed is gone. */
  codes: IssuedCode[] | null;
  replayed: boolean;
}

interface Stored {
  batch: CodeBatchRow;
  rows: RedeemCodeRow[];
  seed: string | null;
  replayed: boolean;
}

const schema = givenTerms
  .extend({
    idempotencyKey: input.id,
    count: input.wholeNumber(1, LIMITS.codesABatch).nullish(),
    codes: input
      .listOf(ownCode, LIMITS.codesABatch)
      .refine((codes) => codes.length > 0, 'must not be empty')
      .nullish(),
    reason: input.text.nullish(),
  })
  .refine(({ count, codes }) => !count || !codes, { path: ['count'], error: `can't be given with codes` });

type Given = z.output<typeof schema>;

export async function createRedeemCodes(raw: unknown, desk: Desk): Promise<CodesResult | Refusal> {
  const given = input.check(schema, raw);
  if (given instanceof Refusal) return given;
  const count = given.codes?.length ?? given.count ?? 1;

  for (let seeds = 1; ; seeds++) {
    const seed = given.codes ? null : randomSecret();
    const plain = seed === null ? (given.codes as string[]) : await generate(desk, seed, count);
    const codes = plain.values();
    const hidden = await inTurns(count, () => hide(desk, codes.next().value as string));
    const stored = await desk.submit(commandOf(store(desk, given, seed, hidden), raw, desk));
    if (stored instanceof Refusal) {
      const collided = seed !== null && stored.field?.startsWith('codes.');
      if (collided && seeds < MAX_SEEDS) continue;
      return stored;
    }
    const { batch, rows, replayed } = stored;
    const shown = seed === stored.seed ? plain : stored.seed && (await generate(desk, stored.seed, count));
    return {
      batch,
      replayed,
      codes: shown ? rows.map((redeemCode, at) => ({ code: shown[at] as string, redeemCode })) : null,
    };
  }
}

/** A large batch takes a second of arithmetic, which settlements shouldn't wait for. */
async function inTurns<Item>(count: number, make: () => Item): Promise<Item[]> {
  const items: Item[] = [];
  while (items.length < count) {
    if (items.push(make()) % CODES_A_TURN === 0) await yieldToEvents();
  }
  return items;
}

function generate({ secrets }: Desk, seed: string, count: number): Promise<string[]> {
  const codes = codesFrom(secrets, seed);
  return inTurns(count, () => codes.next().value);
}

function store(desk: Desk, given: Given, seed: string | null, hidden: Hidden[]): Step<Stored> {
  const { idempotencyKey, count: _count, codes, reason: _reason, ...terms } = given;
  const key = desk.secrets.digest('batch', idempotencyKey);
  const ownCodes =
    codes &&
    createHash('sha256')
      .update(hidden.map(({ hash }) => hash).join())
      .digest('hex');
  const meaning = meaningOf([
    Object.entries(terms).filter(([, value]) => value != null),
    hidden.length,
    ownCodes,
  ]);
  return {
    alone: true,
    logAs: {
      action: 'createRedeemCodes',
      target: given.campaign ? `campaign:${given.campaign}` : null,
      secret: ['codes', 'idempotencyKey'],
    },
    guess(guess) {
      guess.add(batchByKey, key);
      if (given.packageKey) guess.add(packageByKey, given.packageKey);
      for (const id of given.organizationIds ?? []) guess.add(unlockedAccount, id);
      for (const { hash } of hidden) guess.add(takenCode, hash);
    },
    decide(books): Stored {
      const earlier = books.findOne(batchByKey, key);
      if (earlier && earlier.meaning !== meaning) throw keyConflict('idempotencyKey');
      if (earlier) return replay(books, earlier, codes != null);
      const identity = {
        tenantId: books.tenantId,
        id: books.newId(),
        key,
        meaning,
        count: hidden.length,
        seed,
      };
      const batch = books.put(codeBatches, { ...identity, ...batchTerms(books, given) });
      return {
        batch,
        seed,
        rows: hidden.map((code, index) => addCode(books, batch, code, index)),
        replayed: false,
      };
    },
  };
}

function replay(books: Books, batch: CodeBatchRow, own: boolean): Stored {
  // Time decides, whether or not the job has erased the seed yet.
  const seed = hasPassed(addSeconds(batch.createdAt, SEED_SECONDS), books.now) ? null : batch.seed;
  const rows =
    own || seed ? books.find(codesOfBatch, String(batch.id)).sort((a, b) => compare(a.id, b.id)) : [];
  return { batch, rows, seed, replayed: true };
}

function addCode(books: Books, batch: CodeBatchRow, { hash, mask }: Hidden, index: number): RedeemCodeRow {
  const taken = books.findOne(takenCode, hash);
  if (taken?.batchId === batch.id) {
    throw invalid(
      `codes.${index}`,
      `repeats codes.${taken.id - batch.id - 1n}, apart from case, spaces and hyphens`,
    );
  }
  if (taken) throw new Refusal('ALREADY_EXISTS', `codes.${index} exists already.`, `codes.${index}`);
  return books.put(redeemCodes, {
    tenantId: books.tenantId,
    currentUses: 0,
    id: books.newId(),
    batchId: batch.id,
    failedUses: 0,
    reversedUses: 0,
    lastUsedAt: null,
    deletedAt: null,
    disabled: false,
    hash,
    mask,
  });
}
