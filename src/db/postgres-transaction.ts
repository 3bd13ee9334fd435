import { createHash } from 'node:crypto';
import type pg from 'pg';
import type { Transaction } from './database.js';
import type { Sql } from './sql.js';

/**
 * A plan made on an empty table can pick the wrong index, in a foreign key's check too, and then slows
 * down as the table grows. Planning afresh after this much work ends that early, and costs about 1%.
 */
const REPLAN_AFTER_BUSY_MS = 500;

/**
 * Transactions on pipelined connections, where `BEGIN` travels with the first statements and `COMMIT`
 * with the last.
 */
export class Transactions {
  readonly #names = new Map<string, string>();
  readonly #busyMs = new WeakMap<pg.PoolClient, number>();

  constructor(private readonly pool: pg.Pool) {}

  async run<Result>(settings: string, work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    const sent: Promise<unknown>[] = [];
    const run = async (query: pg.QueryConfig): Promise<pg.QueryResult> => {
      const answer = client.query(query);
      sent.push(answer);
      // Waiting for all that went before reports the first failure, not a later one that it caused.
      await Promise.all(sent);
      return answer;
    };
    const runUnawaited = (query: pg.QueryConfig): void => void run(query).catch(ignore);

    const start = performance.now();
    const busyMs = this.#busyMs.get(client) ?? 0;
    const replan = busyMs > REPLAN_AFTER_BUSY_MS;
    // A lost connection fails the statements too, but an event that nobody hears would end the process.
    client.on('error', ignore);
    let broken = false;
    // Each write to the socket wakes the server, so what is sent before the first answer leaves together.
    const { stream } = client.connection;
    stream.cork();
    queueMicrotask(() => stream.uncork());
    try {
      runUnawaited({
        text: `BEGIN ISOLATION LEVEL READ COMMITTED; ${replan ? 'DISCARD PLANS;' : ''} ${settings}`,
      });
      const result = await work({
        query: async ({ text, values }) => (await run({ text, values })).rows,
        prepared: async (statement) => (await run(this.#named(statement))).rows,
        script: async (text) => void (await run({ text })),
        send: (statement) => runUnawaited(this.#named(statement)),
      });
      const commit = await run({ text: 'COMMIT' });
      if (commit.command !== 'COMMIT') throw new Error('The database rolled the transaction back.');
      return result;
    } catch (error) {
      await client.query('ROLLBACK').catch(() => {
        broken = true;
      });
      throw error;
    } finally {
      this.#busyMs.set(client, (replan ? 0 : busyMs) + performance.now() - start);
      client.release(broken);
      if (!broken) client.off('error', ignore);
    }
  }

  /** One statement with its settings, in one round trip. */
  async runOne<Row>(settings: string, statement: Sql): Promise<Row[]> {
    // Wrapped, so that the commit is sent without waiting for the rows.
    const [rows] = await this.run(settings, async (transaction) => {
      const answer = transaction.prepared<Row>(statement);
      answer.catch(ignore);
      return [answer] as const;
    });
    return rows;
  }

  #named({ text, values }: Sql): pg.QueryConfig {
    const name = this.#names.get(text) ?? createHash('sha256').update(text).digest('base64url');
    this.#names.set(text, name);
    return { name, text, values };
  }
}

function ignore(): void {}
