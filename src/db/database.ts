import type { PrismaClient } from './generated/prisma/client.js';
import type { Sql } from './sql.js';

/** For statements that probe indexes by key, and must do so even if they were planned on an empty table. */
export const PROBE_SETTINGS = `
  SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL jit = off;
  SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off;
  SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;`;

/** For slices of a long read, which must follow an index in its order however stale the statistics are. */
export const SCAN_SETTINGS = [
  'enable_seqscan = off',
  'enable_bitmapscan = off',
  'enable_sort = off',
  'max_parallel_workers_per_gather = 0',
  `work_mem = '32MB'`,
  'jit = off',
];

/** How a server lists the connections on which Tollbook writes. */
export const WRITER_NAME = 'tollbook writer';

export interface Queryable {
  query<Row>(statement: Sql): Promise<Row[]>;
  /** For statements of a few fixed shapes that only probe indexes. They never wait behind a slow `query`. */
  prepared<Row>(statement: Sql): Promise<Row[]>;
}

/** Statements run in the order of the calls, and need not wait for each other's answers. */
export interface Transaction extends Queryable {
  /** Runs statements that have no parameters. */
  script(text: string): Promise<void>;
  /** Sends a prepared statement along with the commit. If it fails, so does the transaction. */
  send(statement: Sql): void;
}

export interface Listener {
  onMessage(payload: string): void;
  /** Messages may have been missed before this. */
  onReconnect(): void;
}

/** Carries messages between the processes that share a database. */
export interface Channel {
  notify(payload: string): Promise<void>;
  listen(listener: Listener): Promise<void>;
}

export interface Database extends Queryable {
  /** `settings` is a script of `SET LOCAL` statements. Resolves only once the commit is durable. */
  transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    settings?: string,
  ): Promise<Result>;
  /** For one slice of an audit, a report or an export. Nothing else waits behind these on a server. */
  scan<Row>(statement: Sql): Promise<Row[]>;
  /** How many rows a slice may have, so that it takes some tens of milliseconds. */
  readonly sliceRows: number;
  /** For reads only: its own transactions are not safe on the embedded database. */
  readonly prisma: PrismaClient;
  /** How many transactions can run at once. */
  readonly lanes: number;
  /** Absent where only one process can use the database. */
  readonly channel?: Channel;
  /** Upkeep that the database doesn't do by itself. */
  maintain?(): Promise<void>;
  close(): Promise<void>;
}
