import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { raw } from '../../src/db/sql.js';
import { isFault } from '../../src/features/audit/findings.js';
import { reconcile } from '../../src/features/audit/reconcile.js';
import { Clock } from '../../src/ledger/clock.js';
import { App } from '../../src/server/app.js';
import { readConfig } from '../../src/server/config.js';
import { createLogger } from '../../src/server/log.js';
import { Client } from './client.js';
import { ADMIN_KEY, freshDatabase } from './databases.js';

export const HOUR = 3600;
export const DAY = 24 * HOUR;

/**
 * Serves Tollbook on a real port for one test file. Each test gets `admin`, the admin of a new tenant,
 * and must leave a clean audit and no error in the log.
 */
export function useTollbook({ jobs = true, policies = [], env = () => ({}), sliceRows = undefined } = {}) {
  let aheadMs = 0;
  let database;
  const tollbook = {
    app: undefined,
    env: undefined,
    root: undefined,
    admin: undefined,
    tenantId: undefined,
    logs: [],
    /** Moves the server's clock forward. */
    pass(seconds) {
      aheadMs += seconds * 1000;
    },
    /** Moves the server's clock forward to a moment. */
    goTo(moment) {
      const ahead = Date.parse(moment) - Date.now();
      expect(ahead).toBeGreaterThan(aheadMs);
      aheadMs = ahead;
    },
    /** A moment on the server's clock. */
    in: (seconds) => new Date(Date.now() + aheadMs + seconds * 1000).toISOString(),
    sql: (text) => tollbook.app.database.query(raw(text)),
    runJob: (name) =>
      tollbook.app
        .jobs()
        .find((job) => job.name === name)
        .run(async () => true),
    /** Brings the roll-ups up to now, which moves the clock a few seconds on. */
    async rollUp() {
      tollbook.pass(4);
      await tollbook.runJob('roll up');
    },
    /** Runs statements with no trigger or foreign key in their way, as a careless repair might. */
    damage: (text) =>
      tollbook.app.database.transaction((transaction) =>
        transaction.script(`SET LOCAL session_replication_role = replica; ${text}`),
      ),
    /** Set by a test that leaves its tenant's books wrong on purpose. They are then erased, or jobs would trip over them. */
    damaged: false,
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
      sliceRows,
    });
    await tollbook.app.issueFirstAdminKey(ADMIN_KEY);
    tollbook.root = new Client(await tollbook.app.listen('127.0.0.1', 0), ADMIN_KEY);
    if (jobs) tollbook.app.startJobs();
  });
  beforeEach(async () => {
    tollbook.admin = await tollbook.root.newTenant();
    [{ id: tollbook.tenantId }] = await tollbook.sql('SELECT max(id) AS id FROM tenants');
    tollbook.damaged = false;
  });
  afterEach(async () => {
    expect(tollbook.takeErrors()).toEqual([]);
    if (tollbook.damaged) {
      const tables = await tollbook.sql(
        `SELECT table_name FROM information_schema.columns WHERE column_name = 'tenant_id'`,
      );
      await tollbook.damage(
        tables
          .map(({ table_name }) => `DELETE FROM ${table_name} WHERE tenant_id = ${tollbook.tenantId};`)
          .join(''),
      );
    }
    // The clock may have jumped past deadlines.
    await tollbook.runJob('time out holds');
    await tollbook.rollUp();
    for (const { id } of await tollbook.sql(
      `SELECT id FROM tenants WHERE id = 1 OR id >= ${tollbook.tenantId}`,
    )) {
      const { findings } = await reconcile(tollbook.app.services.history, {
        tenantId: id,
        account: null,
        period: null,
      });
      expect(findings.filter(({ kind }) => isFault(kind))).toEqual([]);
    }
  });
  afterAll(async () => {
    await tollbook.app?.close();
    await database?.drop();
  });
  return tollbook;
}
