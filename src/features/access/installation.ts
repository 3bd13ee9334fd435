import type { Queryable } from '../../db/database.js';
import { SetupError } from '../../db/setup-error.js';
import { sql } from '../../db/sql.js';
import type { Ledger } from '../../ledger/ledger.js';
import { ownTenant } from '../../ledger/lookups.js';
import { FIRST_TENANT_ID } from './caller.js';
import { accessKeyById, issueKey } from './keys.js';
import type { Secrets } from './secrets.js';
import { addTenant } from './tenants.js';

/** Below every id that the ledger makes, and fixed, so that two starting processes can't both issue it. */
const FIRST_KEY_ID = 1n;

/** Ties a new database to the secret and gives it its first tenant. Refuses any other secret later. */
export async function setUpInstallation(
  database: Queryable,
  ledger: Ledger,
  secrets: Secrets,
): Promise<void> {
  await database.query(
    sql`INSERT INTO installation (id, secret_check) VALUES (1, ${secrets.check}) ON CONFLICT DO NOTHING`,
  );
  const matches = await database.query(sql`SELECT 1 FROM installation WHERE secret_check = ${secrets.check}`);
  if (matches.length === 0) {
    throw new SetupError(
      'The secret is not the one that this database was set up with, so none of its keys would work. ' +
        'Set TOLLBOOK_SECRET to the original.',
    );
  }
  await ledger.submit(FIRST_TENANT_ID, {
    guess() {},
    decide(books) {
      if (books.findOne(ownTenant, String(FIRST_TENANT_ID))) return;
      addTenant(books, { id: FIRST_TENANT_ID, key: 'default', name: null });
    },
  });
}

/** Makes `secret` the first admin key. Returns false where there has been one before. */
export async function issueFirstAdminKey(ledger: Ledger, secrets: Secrets, secret: string): Promise<boolean> {
  const issued = await ledger.submit(FIRST_TENANT_ID, {
    guess: (guess) => guess.add(accessKeyById, String(FIRST_KEY_ID)),
    decide(books) {
      if (books.findOne(accessKeyById, String(FIRST_KEY_ID))) return false;
      issueKey(
        books,
        secrets,
        { tenantId: FIRST_TENANT_ID, id: FIRST_KEY_ID, name: 'admin', role: 'ADMIN' },
        secret,
      );
      return true;
    },
  });
  return issued === true;
}

export const isSetUp = async (database: Queryable): Promise<boolean> =>
  (await database.query(sql`SELECT 1 FROM installation`)).length > 0;
