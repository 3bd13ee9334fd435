import type { AccountId } from '../../core/account-id.js';
import type { Queryable } from '../../db/database.js';
import { moment, type Sql, sql } from '../../db/sql.js';
import type { Clock } from '../../ledger/clock.js';
import type { Command } from '../../ledger/command.js';
import type { Ledger } from '../../ledger/ledger.js';
import type { Job } from './runner.js';

export interface SweepTools {
  database: Queryable;
  ledger: Ledger;
  clock: Clock;
}

interface Due {
  tenantId: number;
  key: string;
  accountId: AccountId;
}

interface Sweep {
  name: string;
  /** Selects `tenant_id`, `id`, `key`, `account_id` and `due_at`, across tenants. */
  candidates: Sql;
  /** Must check again under the lock, since the row may have changed since it was found. */
  commandFor(due: Due): Command<unknown>;
}

const PAGE_ROWS = 500;

/** A job that sends the ledger a command for each row whose time has come. */
export function sweep({ database, ledger, clock }: SweepTools, { name, candidates, commandFor }: Sweep): Job {
  const pageAfter = (dueAt: string, id: string): Promise<(Due & { dueAt: string; id: string })[]> =>
    database.prepared(sql`
      SELECT tenant_id AS "tenantId", key, account_id AS "accountId", due_at::text AS "dueAt", due.id::text
      FROM (${candidates}) due
      WHERE due_at <= ${moment(clock.now())}
        AND (due_at, due.id) > (${dueAt}::text::timestamptz, ${id}::int8)
      ORDER BY due_at, due.id LIMIT ${PAGE_ROWS}`);

  return {
    name,
    everyMs: 1000,
    async run(goOn) {
      let failure: PromiseRejectedResult | undefined;
      let last: { dueAt: string; id: string } | undefined = { dueAt: '-infinity', id: '0' };
      // Moving on past rows that failed keeps one stuck account from holding up the others.
      while (last) {
        const page = await pageAfter(last.dueAt, last.id);
        const outcomes = await Promise.allSettled(
          page.map((due) => ledger.submit(due.tenantId, commandFor(due))),
        );
        failure ??= outcomes.find((outcome) => outcome.status === 'rejected');
        last = page.length === PAGE_ROWS && (await goOn()) ? page.at(-1) : undefined;
      }
      if (failure) throw failure.reason;
    },
  };
}
