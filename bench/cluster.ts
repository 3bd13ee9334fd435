import { cpus } from 'node:os';
import pg from 'pg';
import { type Cluster, startPostgres } from '../scripts/throwaway-postgres.js';

export async function ask(url: string, query: string): Promise<string> {
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client.query({ text: query, rowMode: 'array' }).finally(() => client.end());
  return String(rows[0]?.[0]);
}

export async function newDatabase(cluster: Cluster, name: string): Promise<string> {
  await ask(cluster.url('postgres'), `CREATE DATABASE ${name}`);
  return cluster.url(name);
}

/** Runs a benchmark on a throwaway PostgreSQL with fsync on, and says on what machine. */
export async function withCluster(work: (cluster: Cluster) => Promise<void>): Promise<void> {
  const cluster = await startPostgres(['fsync=on', 'synchronous_commit=on']);
  process.once('SIGINT', () => {
    cluster.stop();
    process.exit(130);
  });
  try {
    const version = await ask(cluster.url('postgres'), 'SHOW server_version');
    console.log(
      `${cpus().length} x ${cpus()[0]?.model}, Node.js ${process.versions.node}, PostgreSQL ${version}`,
    );
    await work(cluster);
  } finally {
    cluster.stop();
  }
}
