import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { type Database, PROBE_SETTINGS } from './database.js';
import { PrismaClient } from './generated/prisma/client.js';
import { PostgresChannel } from './postgres-channel.js';
import { Transactions } from './postgres-transaction.js';

const LANES = 4;
const READ_CONNECTIONS = 8;
const CONNECT_TIMEOUT_MS = 10_000;

export function openPostgres(url: string, onError: (error: Error) => void): Database {
  const connection: pg.ClientConfig = {
    connectionString: url,
    application_name: 'tollbook',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    pipeline: true,
  };
  // Two pools, so that slow reads can't take the connections that settlements need.
  const readers = new pg.Pool({
    ...connection,
    max: READ_CONNECTIONS,
    // Prisma's adapter shifts times in any other zone, and compiling a plan costs more than it saves.
    onConnect: (client) => client.query(`SET TIME ZONE 'UTC'; SET jit = off`),
  });
  const writers = new pg.Pool({ ...connection, max: LANES + 1 });
  readers.on('error', onError);
  writers.on('error', onError);

  const prisma = new PrismaClient({ adapter: new PrismaPg(readers) });
  const channel = new PostgresChannel(connection, readers, onError);
  const reads = new Transactions(readers);
  const writes = new Transactions(writers);

  return {
    prisma,
    channel,
    lanes: LANES,
    query: async ({ text, values }) => (await readers.query(text, values)).rows,
    prepared: (statement) => reads.runOne(PROBE_SETTINGS, statement),
    transaction: (work, settings = '') => writes.run(settings, work),
    async close() {
      await channel.close();
      await prisma.$disconnect();
      await Promise.all([readers.end(), writers.end()]);
    },
  };
}
