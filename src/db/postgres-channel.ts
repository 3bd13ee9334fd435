import pg from 'pg';
import type { Channel, Listener } from './database.js';

const CHANNEL = 'tollbook';
const CHECK_EVERY_MS = 2000;
const ANSWER_TIMEOUT_MS = 5000;

/** `LISTEN` and `NOTIFY`, on a connection that is checked and replaced when it dies. */
export class PostgresChannel implements Channel {
  #client: pg.Client | undefined;
  #timer: NodeJS.Timeout | undefined;
  #checking: Promise<void> = Promise.resolve();
  #closed = false;

  constructor(
    private readonly connection: pg.ClientConfig,
    private readonly pool: pg.Pool,
    private readonly onError: (error: Error) => void,
  ) {}

  async notify(payload: string): Promise<void> {
    await this.pool.query('SELECT pg_notify($1, $2)', [CHANNEL, payload]);
  }

  async listen(listener: Listener): Promise<void> {
    await this.#connect(listener);
    this.#checkLater(listener);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#checking;
    await this.#client?.end();
  }

  async #connect(listener: Listener): Promise<void> {
    const client = new pg.Client({ ...this.connection, query_timeout: ANSWER_TIMEOUT_MS });
    this.#client = client;
    client.on('error', this.onError);
    client.on('notification', ({ payload }) => listener.onMessage(payload ?? ''));
    await client.connect();
    await client.query(`LISTEN ${CHANNEL}`);
  }

  #checkLater(listener: Listener): void {
    if (this.#closed) return;
    this.#timer = setTimeout(() => {
      this.#checking = this.#check(listener)
        .catch(this.onError)
        .finally(() => this.#checkLater(listener));
    }, CHECK_EVERY_MS);
  }

  /** A connection can die without a word, so only an answer proves it. */
  async #check(listener: Listener): Promise<void> {
    try {
      await this.#client?.query(`LISTEN ${CHANNEL}`);
    } catch {
      void this.#client?.end();
      await this.#connect(listener);
      listener.onReconnect();
    }
  }
}
