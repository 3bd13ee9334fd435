import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { raw } from '../../src/db/sql.js';
import { Clock } from '../../src/ledger/clock.js';
import { App } from '../../src/server/app.js';
import { readConfig } from '../../src/server/config.js';
import { createLogger } from '../../src/server/log.js';
import { AUDIT } from './audit.js';
import { Client } from './client.js';
import { ADMIN_KEY, freshDatabase } from './databases.js';

export const HOUR = 3600;
export const DAY = 24 * HOUR;

/**
 * Serves Tollbook on a real port for one test file. Each test gets `admin`, the admin of a new tenant,
 * and must leave books that add up and no error in the log.
 */
export function useTollbook({ jobs = true, policies = [], env = () => ({}) } = {}) {
  let aheadMs = 0;
  let database;
  const tollbook = {
    app: undefined,
    env: undefined,
    root: undefined,
    admin: undefined,
    logs: [],
    /** Moves the server's clock forward. */
    pass(seconds) {
      aheadMs += seconds * 1000;
    },
    /** A moment on the server's clock. */
    in: (seconds) => new Date(Date.now() + aheadMs + seconds * 1000).toISOString(),
    sql: (text) => tollbook.app.database.query(raw(text)),
    /** Takes the errors that a test expects out of the log. */
    takeErrors: () => tollbook.logs.splice(0).filter((line) => line.level >= 50),
  };

  /** The text of every row of every table. */
  tollbook.dump = async () => {
    const tables = await tollbook.sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
    return JSON.stringify(
      await Promise.all(tables.map(({ tablename }) => tollbook.sql(`SELECT t::text FROM ${tablename} t`))),
    );
  };

  beforeAll(async () => {
    database = await freshDatabase();
    tollbook.env = database.env;
    tollbook.app = await App.open({
      config: readConfig({ ...database.env, ...env() }),
      log: createLogger({ write: (line) => tollbook.logs.push(JSON.parse(line)) }),
      clock: new Clock((time) => new Date(time.getTime() + aheadMs)),
      policies,
    });
    await tollbook.app.issueFirstAdminKey(ADMIN_KEY);
    tollbook.root = new Client(await tollbook.app.listen('127.0.0.1', 0), ADMIN_KEY);
    if (jobs) tollbook.app.startJobs();
  });
  beforeEach(async () => {
    tollbook.admin = await tollbook.root.newTenant();
  });
  afterEach(async () => {
    expect(tollbook.takeErrors()).toEqual([]);
    expect(await tollbook.sql(AUDIT)).toEqual([]);
  });
  afterAll(async () => {
    await tollbook.app?.close();
    await database?.drop();
  });
  return tollbook;
}
