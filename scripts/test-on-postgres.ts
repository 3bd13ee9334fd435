// Runs `npm test` against a PostgreSQL server that exists only for this run.
import { spawnSync } from 'node:child_process';
import { startPostgres } from './throwaway-postgres.js';

const cluster = await startPostgres();
// Ctrl-C stops the tests; this process stays to remove the cluster.
process.on('SIGINT', () => {});
const env = { ...process.env, TEST_DATABASE_URL: cluster.url('postgres') };
const { status } = spawnSync('npm', ['test', '--', ...process.argv.slice(2)], { env, stdio: 'inherit' });
cluster.stop();
process.exitCode = status ?? 1;
