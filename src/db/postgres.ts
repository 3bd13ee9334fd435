import { createHash } from 'node:crypto';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import type { Database, Transaction } from './database.js';
import { PrismaClient } from './generated/prisma/client.js';
import { PostgresChannel } from './postgres-channel.js';
import type { Sql } from './sql.js';

const LANES = 4;
const READ_CONNECTIONS = 8;
const CONNECT_TIMEOUT_MS = 10_000;

export function openPostgres(url: string, onError: (error: Error) => void): Database {
  const connection: pg.ClientConfig = {
    connectionString: url,
    application_name: 'tollbook',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  };
  // Two pools, so that slow reads can't take the connections that settlements need.
  const readers = new pg.Pool({
    ...connection,
    max: READ_CONNECTIONS,
    // Prisma's adapter shifts times in any other zone, and compiling a plan costs more than it saves.
    onConnect: (client) => client.query(`SET TIME ZONE 'UTC'; SET jit = off`),
  });
  const writers = new pg.Pool({ ...connection, max: LANES + 1, pipeline: true });
  readers.on('error', onError);
  writers.on('error', onError);

  const prisma = new PrismaClient({ adapter: new PrismaPg(readers) });
  const channel = new PostgresChannel(connection, readers, onError);
  const named = statementNamer();

  return {
    prisma,
    channel,
    lanes: LANES,
    query: async ({ text, values }) => (await readers.query(text, values)).rows,
    prepared: async (statement) => (await readers.query(named(statement))).rows,
    transaction: async (work, settings = '') => transact(await writers.connect(), named, settings, work),
    async close() {
      await channel.close();
      await prisma.$disconnect();
      await Promise.all([readers.end(), writers.end()]);
    },
  };
}

type Namer = (statement: Sql) => pg.QueryConfig;

function statementNamer(): Namer {
  const names = new Map<string, string>();
  return ({ text, values }) => {
    const name = names.get(text) ?? createHash('sha256').update(text).digest('base64url');
    names.set(text, name);
    return { name, text, values };
  };
}

/** The client is pipelined, so `BEGIN` travels with the first statements and `COMMIT` with the last. */
async function transact<Result>(
  client: pg.PoolClient,
  named: Namer,
  settings: string,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const sent: Promise<unknown>[] = [];
  const run = async (query: pg.QueryConfig): Promise<pg.QueryResult> => {
    const answer = client.query(query);
    sent.push(answer);
    // Waiting for all that went before reports the first failure, not a later one that it caused.
    await Promise.all(sent);
    return answer;
  };
  const runUnawaited = (query: pg.QueryConfig): void => void run(query).catch(ignore);

  // A lost connection fails the statements too, but an event that nobody hears would end the process.
  client.on('error', ignore);
  let broken = false;
  try {
    runUnawaited({ text: `BEGIN ISOLATION LEVEL READ COMMITTED; ${settings}` });
    const result = await work({
      query: async ({ text, values }) => (await run({ text, values })).rows,
      prepared: async (statement) => (await run(named(statement))).rows,
      script: async (text) => void (await run({ text })),
      send: (statement) => runUnawaited(named(statement)),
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
    client.release(broken);
    if (!broken) client.off('error', ignore);
  }
}

function ignore(): void {}
