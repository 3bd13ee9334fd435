// The one place where the parts are put together.

import type { Database } from '../db/database.js';
import { Authenticator } from '../features/access/authenticator.js';
import { issueFirstAdminKey, setUpInstallation } from '../features/access/installation.js';
import { Secrets } from '../features/access/secrets.js';
import { adminLog } from '../features/admin-log/policy.js';
import { auditJob } from '../features/audit/daily-job.js';
import { expiryJob } from '../features/entitlements/expiry-job.js';
import { Scanner } from '../features/history/scanner.js';
import { type Job, JobRunner } from '../features/jobs/runner.js';
import { Live } from '../features/live/live.js';
import { reclaimReturns } from '../features/orders/take-back.js';
import { tidyCodesJob } from '../features/redeem/tidy-job.js';
import { rollupJob } from '../features/reports/rollup-job.js';
import { pendingCheckoutsJob } from '../features/stripe/sync.js';
import { timeOutJob } from '../features/tasks/attempts.js';
import type { Services } from '../graphql/context.js';
import { createLoaders, type Loaders } from '../graphql/loaders.js';
import { Streams } from '../graphql/streams.js';
import { Clock } from '../ledger/clock.js';
import type { Policy } from '../ledger/command.js';
import { Overloaded } from '../ledger/errors.js';
import { Ledger } from '../ledger/ledger.js';
import type { Config } from './config.js';
import { type Listener, listen } from './listener.js';
import type { Logger } from './log.js';
import { openStorage, type Storage, secretOf } from './storage.js';

const MAINTAIN_EVERY_MS = 10_000;

export interface AppOptions {
  config: Config;
  log: Logger;
  clock?: Clock;
  /** Beyond the built-in ones. */
  policies?: Policy[];
  /** In place of the database's own size for the slices of long reads. */
  sliceRows?: number;
}

export class App {
  readonly database: Database;
  readonly services: Services;
  readonly config: Config;
  readonly log: Logger;
  readonly #live: Live;
  #listener: Listener | undefined;
  #jobs: JobRunner | undefined;
  #closing = false;

  static async open(options: AppOptions): Promise<App> {
    const storage = await openStorage(options.config, options.log);
    try {
      const app = new App(options, storage, new Secrets(await secretOf(options.config, storage)));
      await setUpInstallation(app.database, app.services.ledger, app.services.secrets);
      await app.#live.listen();
      if (storage.migrated.length > 0)
        app.log.info({ migrations: storage.migrated }, 'Migrated the database');
      return app;
    } catch (error) {
      await storage.close();
      throw error;
    }
  }

  private constructor(
    { config, log, clock = new Clock(), policies = [], sliceRows }: AppOptions,
    private readonly storage: Storage,
    secrets: Secrets,
  ) {
    const { database } = storage;
    const ledger = new Ledger({
      database,
      clock,
      policies: [reclaimReturns, adminLog, ...policies],
      announce: (tenantId, accounts) => this.#live.announce(tenantId, accounts),
    });
    this.#live = new Live(ledger, database.channel, (err) => log.warn({ err }, 'A live update failed'));
    const authenticator = new Authenticator(database, secrets, clock);
    const loaders = new Map<number, Loaders>();
    const loadersOf = (tenantId: number): Loaders => {
      if (!loaders.has(tenantId)) loaders.set(tenantId, createLoaders(database, tenantId));
      return loaders.get(tenantId) as Loaders;
    };
    this.database = database;
    this.config = config;
    this.log = log;
    this.services = {
      ledger,
      clock,
      secrets,
      authenticator,
      loadersOf,
      stripeTools: { database, ledger, clock, secrets, stripeUrl: config.stripeUrl },
      history: { database, clock, scanner: new Scanner(database, sliceRows) },
      streams: new Streams(this.#live, authenticator),
    };
  }

  /** Returns false where the installation has had its first admin key already. */
  issueFirstAdminKey(secret: string): Promise<boolean> {
    return issueFirstAdminKey(this.services.ledger, this.services.secrets, secret);
  }

  /** Returns the address, which the command line also finds in the data folder. */
  async listen(host: string, port: number): Promise<string> {
    this.#listener = await listen(this, host, port);
    this.storage.folder?.writeAddress(this.#listener.url);
    return this.#listener.url;
  }

  /** The background work. Each is safe to run at any time. */
  jobs(): Job[] {
    const { database, log } = this;
    const { ledger, clock, history, stripeTools } = this.services;
    const tools = { database, ledger, clock };
    return [
      timeOutJob(tools),
      expiryJob(tools),
      tidyCodesJob(tools),
      pendingCheckoutsJob(stripeTools),
      rollupJob(history),
      auditJob(history, (tenant, { counts }) =>
        log.error({ tenant, counts }, 'The daily audit found faults. Read them with `tollbook audit --last`'),
      ),
      ...(database.maintain ? [{ name: 'vacuum', everyMs: MAINTAIN_EVERY_MS, run: database.maintain }] : []),
    ];
  }

  startJobs(): void {
    this.#jobs = new JobRunner(this.database, this.jobs(), (err, job) => {
      // A shutdown cuts long reads short, and the next start takes them up again.
      if (!(this.#closing && err instanceof Overloaded))
        this.log.error({ err, job: job.name }, 'A job failed');
    });
  }

  /** Answers what has been accepted, and then lets go of everything. */
  async close(): Promise<void> {
    this.#closing = true;
    this.services.history.scanner.close();
    await Promise.all([this.#listener?.drain(), this.#jobs?.close()]);
    await this.services.ledger.drain();
    await this.#live.close();
    this.services.authenticator.close();
    await this.storage.close();
  }
}
