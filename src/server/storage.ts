import type { Database } from '../db/database.js';
import { migrate } from '../db/migrate.js';
import { SetupError } from '../db/setup-error.js';
import { sql } from '../db/sql.js';
import { isSetUp } from '../features/access/installation.js';
import type { Config } from './config.js';
import { DataFolder } from './data-folder.js';
import type { Logger } from './log.js';

const OLDEST_POSTGRES = 15;

export interface Storage {
  database: Database;
  /** Absent with a PostgreSQL server. */
  folder: DataFolder | undefined;
  /** The migrations that opening it applied. */
  migrated: string[];
  close(): Promise<void>;
}

/** Opens whichever database the settings name, and brings it up to date. */
export async function openStorage({ databaseUrl, dataDir }: Config, log: Logger): Promise<Storage> {
  const folder = databaseUrl ? undefined : new DataFolder(dataDir);
  folder?.lock();
  let database: Database | undefined;
  const close = async (): Promise<void> => {
    await database?.close();
    folder?.unlock();
  };
  try {
    // Each driver is loaded only where it is used.
    if (folder) {
      database = await (await import('../db/embedded.js')).openEmbedded(folder.clusterPath);
    } else {
      const { openPostgres } = await import('../db/postgres.js');
      database = openPostgres(databaseUrl as string, (err) =>
        log.warn({ err }, 'A database connection failed'),
      );
      await checkServer(database);
    }
    return { database, folder, migrated: await migrate(database), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function checkServer(database: Database): Promise<void> {
  const [server] = await database
    .query<{ major: number }>(sql`SELECT current_setting('server_version_num')::int / 10000 AS major`)
    .catch((error: NodeJS.ErrnoException) => {
      throw new SetupError(`The database at DATABASE_URL can't be used: ${error.message || error.code}`);
    });
  if (server && server.major < OLDEST_POSTGRES) {
    throw new SetupError(
      `DATABASE_URL names PostgreSQL ${server.major}. Tollbook needs ${OLDEST_POSTGRES} or later.`,
    );
  }
}

/** The configured secret, else the data folder's, which is made only for a new database. */
export async function secretOf({ secret }: Config, { database, folder }: Storage): Promise<string> {
  const known = secret ?? folder?.readSecret();
  if (known) return known;
  if (await isSetUp(database))
    throw new SetupError('Set TOLLBOOK_SECRET to the secret that this database was set up with.');
  if (folder) return folder.createSecret();
  throw new SetupError(
    'With DATABASE_URL, set TOLLBOOK_SECRET to 32 or more random characters, and keep it.',
  );
}
