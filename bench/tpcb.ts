import { execFileSync } from 'node:child_process';
import { postgresProgram } from '../scripts/throwaway-postgres.js';

const CLIENT_COUNTS = [2, 4, 8, 16];

const pgbench = (url: string, ...args: (string | number)[]): string =>
  execFileSync(postgresProgram('pgbench'), [...args.map(String), url], { encoding: 'utf8', stdio: 'pipe' });

/** pgbench's built-in TPC-B, at the client count that suits it best. */
export function measureTpcb(url: string, scale: number, seconds: number): { rate: number; clients: number } {
  pgbench(url, '--initialize', '--scale', scale);
  const runs = CLIENT_COUNTS.map((clients) => {
    const report = pgbench(url, '-M', 'prepared', '--client', clients, '--jobs', 2, '--time', seconds);
    const rate = Number(/^tps = ([\d.]+)/m.exec(report)?.[1]);
    if (!(rate > 0)) throw new Error(`pgbench reported no rate:\n${report}`);
    return { rate, clients };
  });
  return runs.reduce((best, run) => (run.rate > best.rate ? run : best));
}
