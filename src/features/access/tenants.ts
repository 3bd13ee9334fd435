import { z } from 'zod';
import { Refusal } from '../../core/refusal.js';
import { DEFAULT_SETTINGS } from '../../core/settings.js';
import type { TenantRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import type { Books } from '../../ledger/books.js';
import type { Lookup } from '../../ledger/lookup.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { type IssuedKey, issueKey } from './keys.js';
import { newAccessKeySecret } from './secrets.js';

const tenantByKey: Lookup<TenantRow> = {
  table: tables.tenants,
  select: () => sql`SELECT * FROM tenants WHERE key = wanted.key`,
  keyOf: (tenant) => tenant.key,
};

const NEWEST = 'newest';

/** Two processes that pick the same next id collide on the primary key, and one runs again. */
const newestTenants: Lookup<TenantRow> = {
  table: tables.tenants,
  select: () => sql`SELECT * FROM tenants ORDER BY id DESC LIMIT 1`,
  keyOf: () => NEWEST,
};

export function addTenant(books: Books, tenant: Pick<TenantRow, 'id' | 'key' | 'name'>): void {
  books.put(tables.tenants, { ...DEFAULT_SETTINGS, ...tenant, createdAt: books.now });
}

export const createTenant = useCase(
  z.object({ key: input.id, name: input.label.nullish(), reason: input.text.nullish() }),
  ({ key, name }, { secrets }) => {
    const secret = newAccessKeySecret();
    return {
      logAs: { action: 'createTenant', target: `tenant:${key}` },
      guess(guess) {
        guess.add(tenantByKey, key);
        guess.add(newestTenants, NEWEST);
      },
      decide(books): IssuedKey {
        if (books.findOne(tenantByKey, key)) {
          throw new Refusal('ALREADY_EXISTS', `A tenant with the key "${key}" exists already.`, 'key');
        }
        const tenantId = Math.max(...books.find(newestTenants, NEWEST).map(({ id }) => id)) + 1;
        addTenant(books, { id: tenantId, key, name: name ?? null });
        return issueKey(
          books,
          secrets,
          { tenantId, id: books.newId(), name: 'admin', role: 'ADMIN' },
          secret,
        );
      },
    };
  },
);
