import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { type Database, PROBE_SETTINGS, SCAN_SETTINGS, WRITER_NAME } from './database.js';
import { PrismaClient } from './generated/prisma/client.js';
import { PostgresChannel } from './postgres-channel.js';
import { Transactions } from './postgres-transaction.js';

const LANES = 4;
const READ_CONNECTIONS = 6;
const PROBE_CONNECTIONS = 4;
const SCAN_CONNECTIONS = 3;
const SLICE_ROWS = 5000;
const READ_TIMEOUT_MS = 30_000;
const CONNECT_TIMEOUT_MS = 10_000;

export function openPostgres(url: string, onError: (error: Error) => void): Database {
  const connection: pg.ClientConfig = {
    connectionString: url,
    application_name: 'tollbook',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    pipeline: true,
  };
  const readingPool = (max: number, settings: string[]): pg.Pool => {
    // Prisma's adapter shifts times in any other zone.
    const all = [`timezone = 'UTC'`, `statement_timeout = ${READ_TIMEOUT_MS}`, ...settings];
    const script = all.map((setting) => `SET ${setting};`).join('');
    return new pg.Pool({ ...connection, max, onConnect: (client) => client.query(script) });
  };
  // Slow lists can't take the connections that writes need, or those of keys, quota, jobs and pushes.
  // Compiling a plan costs more than it saves.
  const readers = readingPool(READ_CONNECTIONS, ['jit = off']);
  const scanners = readingPool(SCAN_CONNECTIONS, SCAN_SETTINGS);
  const probers = new pg.Pool({ ...connection, max: PROBE_CONNECTIONS });
  const writers = new pg.Pool({
    ...connection,
    max: LANES,
    onConnect: (client) => client.query(`SET application_name = '${WRITER_NAME}'`),
  });
  const pools = [readers, scanners, probers, writers];
  for (const pool of pools) pool.on('error', onError);

  const prisma = new PrismaClient({ adapter: new PrismaPg(readers) });
  const channel = new PostgresChannel(connection, probers, onError);
  const probes = new Transactions(probers);
  const writes = new Transactions(writers);

  return {
    prisma,
    channel,
    lanes: LANES,
    query: async ({ text, values }) => (await readers.query(text, values)).rows,
    scan: async ({ text, values }) => (await scanners.query(text, values)).rows,
    sliceRows: SLICE_ROWS,
    prepared: (statement) => probes.runOne(PROBE_SETTINGS, statement),
    transaction: (work, settings = '') => writes.run(settings, work),
    async close() {
      await channel.close();
      await prisma.$disconnect();
      await Promise.all(pools.map((pool) => pool.end()));
    },
  };
}
