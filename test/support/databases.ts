import { randomUUID } from 'node:crypto';
import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { inject } from 'vitest';

export const SERVER_URL = process.env.TEST_DATABASE_URL;
export const SECRET = 'a secret for tests, of more than 32 characters';
export const ADMIN_KEY = 'the-first-admin-key-of-the-tests';

export const scratchFolder = () => mkdtempSync(join(inject('scratch'), 'folder-'));

export function embeddedFolder() {
  const folder = scratchFolder();
  cpSync(join(inject('scratch'), 'template'), join(folder, 'database'), { recursive: true });
  return folder;
}

export async function withClient(url, work) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}

/** The environment for a database of its own, of the kind that this run tests. */
export async function freshDatabase() {
  const common = { TOLLBOOK_SECRET: SECRET, TOLLBOOK_ADMIN_KEY: ADMIN_KEY, PORT: '0' };
  if (!SERVER_URL) return { env: { ...common, TOLLBOOK_DATA_DIR: embeddedFolder() }, drop: async () => {} };

  const name = `tollbook_test_${randomUUID().replaceAll('-', '')}`;
  await withClient(SERVER_URL, async (client) => {
    await client.query(`CREATE DATABASE ${name}`);
    // Not UTC, so that a shifted time can't pass unnoticed.
    await client.query(`ALTER DATABASE ${name} SET timezone = 'Asia/Shanghai'`);
  });
  const url = Object.assign(new URL(SERVER_URL), { pathname: `/${name}` }).href;
  return {
    env: { ...common, DATABASE_URL: url },
    drop: () => withClient(SERVER_URL, (client) => client.query(`DROP DATABASE ${name} WITH (FORCE)`)),
  };
}
