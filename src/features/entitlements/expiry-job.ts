import { sql } from '../../db/sql.js';
import { sourceById } from '../../ledger/lookups.js';
import { writeOffIfExpired } from '../../ledger/postings.js';
import type { Job } from '../jobs/runner.js';
import { type SweepTools, sweep } from '../jobs/sweep.js';

/** Time alone decides that an entitlement can't pay. This only brings the books into line. */
export const expiryJob = (tools: SweepTools): Job =>
  sweep(tools, {
    name: 'expire entitlements',
    candidates: sql`
      SELECT tenant_id, id, id::text AS key, account_id, expires_at AS due_at
      FROM sources WHERE live AND bonus + paid > 0`,
    commandFor: ({ key, accountId }) => ({
      guess(guess) {
        guess.account(accountId);
        guess.add(sourceById, key);
      },
      decide: (books) => writeOffIfExpired(books, BigInt(key)),
    }),
  });
