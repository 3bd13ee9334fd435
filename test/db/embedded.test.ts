import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openEmbedded } from '../../src/db/embedded.js';
import { migrate } from '../../src/db/migrate.js';
import { raw } from '../../src/db/sql.js';
import { embeddedFolder } from '../support/databases.js';

async function open() {
  const database = await openEmbedded(join(embeddedFolder(), 'database'));
  onTestFinished(() => database.close());
  const run = (text) => database.transaction((transaction) => transaction.script(text));
  const value = async (text) => Object.values((await database.query(raw(text)))[0])[0];
  return { database, run, value };
}

test('each commit is flushed to the disk before it is acknowledged', async () => {
  const { run } = await open();
  await run('CREATE TABLE probe (n int)');
  const fsync = vi.spyOn(fs, 'fsyncSync');
  onTestFinished(() => fsync.mockRestore());
  for (let commits = 1; commits <= 5; commits++) {
    await run('INSERT INTO probe VALUES (1)');
    expect(fsync).toHaveBeenCalledTimes(commits);
  }
});

test('upkeep reuses dead space and moves the checkpoint on', async () => {
  const { database, run, value } = await open();
  await run(
    'CREATE TABLE probe (id int PRIMARY KEY, n int); CREATE INDEX ON probe (n); INSERT INTO probe SELECT generate_series(1, 1000), 0',
  );
  const checkpoint = () => value('SELECT checkpoint_lsn::text FROM pg_control_checkpoint()');
  const before = await checkpoint();
  const sizes = [];
  for (let round = 0; round < 6; round++) {
    for (let update = 0; update < 10; update++) await run('UPDATE probe SET n = n + 1');
    await database.maintain();
    sizes.push(Number(await value(`SELECT pg_table_size('probe')`)));
  }
  expect(sizes.at(-1)).toBeLessThan(1.5 * sizes[0]);
  expect(await value(`SELECT vacuum_count::int FROM pg_stat_user_tables WHERE relname = 'probe'`)).toBe(6);
  expect(await checkpoint()).not.toBe(before);
});

test('migrations apply once, and a database from a newer version is refused', async () => {
  const { database, run } = await open();
  expect(await migrate(database)).toEqual([]);
  await run(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('x', 'x', '29990101000000_future', now())`,
  );
  await expect(migrate(database)).rejects.toThrow(/29990101000000_future.*Upgrade Tollbook/);
});

test('a database whose migration has changed since is refused', async () => {
  const { database, run } = await open();
  await run(`UPDATE _prisma_migrations SET checksum = 'another'`);
  await expect(migrate(database)).rejects.toThrow(/unreleased build/);
});
