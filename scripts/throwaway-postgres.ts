import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const DEBIAN_ROOT = '/usr/lib/postgresql';

/** A PostgreSQL program: from PG_BIN, else Debian's newest server, which isn't on the PATH, else the PATH. */
export function postgresProgram(name: string): string {
  const versions = existsSync(DEBIAN_ROOT)
    ? readdirSync(DEBIAN_ROOT).sort((a, b) => Number(b) - Number(a))
    : [];
  const debian = versions
    .map((version) => join(DEBIAN_ROOT, version, 'bin'))
    .find((bin) => existsSync(join(bin, 'initdb')));
  return join(process.env.PG_BIN ?? debian ?? '', name);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL refuses to run as root. */
function serverUser(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export interface Cluster {
  /** The URL of one of its databases. */
  url(database: string): string;
  stop(): void;
}

/** Starts a new cluster on loopback, with default settings apart from `settings`. `stop` deletes it. */
export async function startPostgres(settings: string[] = []): Promise<Cluster> {
  const folder = mkdtempSync(join(tmpdir(), 'tollbook-postgres-'));
  const user = serverUser();
  if (user.uid && user.gid) chownSync(folder, user.uid, user.gid);
  const run = (name: string, ...args: string[]): void =>
    void execFileSync(postgresProgram(name), ['-D', 'data', ...args], {
      ...user,
      cwd: folder,
      stdio: ['ignore', 'ignore', 'inherit'],
    });

  const port = await freePort();
  const options = [`port=${port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', ...settings];
  run('initdb', '--auth=trust', '--username=postgres', '--encoding=UTF8', '--locale=C.UTF-8', '--no-sync');
  run('pg_ctl', 'start', '--wait', '--log=log', '-o', options.map((option) => `-c ${option}`).join(' '));
  return {
    url: (database) => `postgresql://postgres@127.0.0.1:${port}/${database}`,
    stop() {
      run('pg_ctl', 'stop', '--wait', '--mode=immediate');
      rmSync(folder, { recursive: true });
    },
  };
}
