import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep, setImmediate as yieldToEvents } from 'node:timers/promises';
import { type Transaction as Handle, PGlite } from '@electric-sql/pglite';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { type Database, type Queryable, SCAN_SETTINGS, type Transaction } from './database.js';
import { DurableFs, syncPath } from './durable-fs.js';
import { PrismaClient } from './generated/prisma/client.js';
import type { Sql } from './sql.js';

const START_PARAMS = [
  // -F turns fsync off. The default method, fdatasync, does nothing in PGlite.
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...['fsync=on', 'wal_sync_method=fsync', 'timezone=UTC'].flatMap((setting) => ['-c', setting]),
];

const SLICE_ROWS = 500;
const SCAN_SCRIPT = SCAN_SETTINGS.map((setting) => `SET LOCAL ${setting};`).join('');

/** Opens PostgreSQL inside this process. The caller must hold the lock on the data folder. */
export async function openEmbedded(folder: string): Promise<Database> {
  if (!existsSync(folder)) await createCluster(folder);
  const pglite = await PGlite.create({ fs: new DurableFs(folder), startParams: START_PARAMS });
  const prisma = new PrismaClient({ adapter: new PrismaPGlite(pglite) });

  return {
    ...queryable(pglite),
    prisma,
    lanes: 1,
    transaction: (work, settings) => pglite.transaction((handle) => transact(handle, settings, work)),
    sliceRows: SLICE_ROWS,
    async scan<Row>(statement: Sql) {
      // Each slice blocks the process, so requests get their turns between them.
      await sleep(1);
      return pglite.transaction((handle) =>
        transact(handle, SCAN_SCRIPT, ({ query }) => query<Row>(statement)),
      );
    },
    maintain: () => maintain(pglite),
    async close() {
      await prisma.$disconnect();
      await pglite.close();
    },
  };
}

/** Builds it aside and then renames it, so that a crash can't leave half a cluster that never opens. */
async function createCluster(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  for (const name of readdirSync(draft, { recursive: true, encoding: 'utf8' })) syncPath(join(draft, name));
  syncPath(draft);
  renameSync(draft, folder);
  syncPath(dirname(folder));
}

function queryable(handle: Pick<Handle, 'query'>): Queryable {
  const query = async <Row>({ text, values }: Sql): Promise<Row[]> =>
    (await handle.query<Row>(text, values)).rows;
  return { query, prepared: query };
}

async function transact<Result>(
  handle: Handle,
  settings: string | undefined,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  if (settings) await handle.exec(settings);
  const statements = queryable(handle);
  const last: Sql[] = [];
  const result = await work({
    ...statements,
    script: async (text) => void (await handle.exec(text)),
    send: (statement) => last.push(statement),
  });
  for (const statement of last) await statements.query(statement);
  return result;
}

/** PGlite has no autovacuum and no checkpointer. These are autovacuum's own default thresholds. */
async function maintain(pglite: PGlite): Promise<void> {
  await pglite.exec('SELECT pg_stat_force_next_flush()');
  const { rows } = await pglite.query<{ name: string; bloated: boolean }>(`
    SELECT relid::regclass::text AS name, n_dead_tup > 50 + 0.2 * n_live_tup AS bloated
    FROM pg_stat_user_tables
    WHERE n_dead_tup > 50 + 0.2 * n_live_tup OR n_mod_since_analyze > 50 + 0.1 * n_live_tup`);
  for (const { name, bloated } of rows) {
    await pglite.exec(bloated ? `VACUUM (ANALYZE) ${name}` : `ANALYZE ${name}`);
    // Each statement blocks the process, so requests get a turn between them.
    await yieldToEvents();
  }
  await pglite.exec('CHECKPOINT');
}
