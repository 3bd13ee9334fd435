import { randomUUID } from 'node:crypto';
import type { Database } from './database.js';
import { readMigrations } from './migration-files.js';
import { SetupError } from './setup-error.js';
import { sql } from './sql.js';

/** The advisory lock that Prisma's own `migrate deploy` takes, so that the two exclude each other. */
const MIGRATION_LOCK = 72_707_369;

const HISTORY_TABLE = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Applies the missing migrations, all or none, and records them as Prisma does. Returns their names. */
export function migrate(database: Database): Promise<string[]> {
  const migrations = readMigrations();
  return database.transaction(async (transaction) => {
    await transaction.script(`SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
    await transaction.script(HISTORY_TABLE);
    const applied = await transaction.query<{ name: string; checksum: string }>(
      sql`SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL`,
    );
    const unknown = applied.find(({ name }) => !migrations.some((migration) => migration.name === name));
    if (unknown) {
      throw new SetupError(
        `The database has the migration ${unknown.name}, which this version of Tollbook doesn't know. ` +
          'Upgrade Tollbook, or give it a database of its own.',
      );
    }

    const changed = migrations.find(({ name, checksum }) =>
      applied.some((one) => one.name === name && one.checksum !== checksum),
    );
    if (changed) {
      throw new SetupError(
        `The database was made by an unreleased build, whose migration ${changed.name} differs from this version's. ` +
          'Use that build, or give Tollbook a new database.',
      );
    }

    const missing = migrations.filter((migration) => !applied.some(({ name }) => name === migration.name));
    for (const { name, script, checksum } of missing) {
      await transaction.script(script);
      await transaction.query(sql`
        INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
        VALUES (${randomUUID()}, ${checksum}, ${name}, clock_timestamp(), 1)`);
    }
    return missing.map(({ name }) => name);
  });
}
