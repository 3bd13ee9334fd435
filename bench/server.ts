import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export interface Server {
  url: string;
  env: NodeJS.ProcessEnv;
  pid: number;
  /** For scratch files and an embedded database. `stop` deletes it. */
  folder: string;
  /** Calls the admin endpoint, and throws on any error or refusal. */
  admin<Data>(query: string, variables?: object): Promise<Data>;
  stop(): Promise<void>;
}

/** An answer is clean if it has no errors and every refusal in it is null. */
export const isClean = (answer: string): boolean =>
  answer.startsWith('{"data":{') && !answer.includes('"errors"') && !answer.includes('"refusal":{');

export const adminOf =
  (url: string, adminKey: string): Server['admin'] =>
  async (query, variables) => {
    const response = await fetch(`${url}/admin/graphql`, {
      method: 'POST',
      headers: { authorization: `Bearer ${adminKey}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query, variables }),
    });
    const answer = await response.text();
    if (!isClean(answer)) throw new Error(`A request failed: ${answer.slice(0, 500)}`);
    return JSON.parse(answer).data;
  };

/** Sends inputs through a batch mutation, as many a request as it takes. */
export async function inBatches(
  admin: Server['admin'],
  mutation: string,
  inputType: string,
  inputs: object[],
): Promise<void> {
  const query = `mutation ($inputs: [${inputType}!]!) { ${mutation}(inputs: $inputs) { refusal { code } } }`;
  for (let start = 0; start < inputs.length; start += 500)
    await admin(query, { inputs: inputs.slice(start, start + 500) });
}

/** The environment of a new installation, embedded if there is no URL. */
export const newEnvironment = (databaseUrl: string | undefined) => ({
  DATABASE_URL: databaseUrl,
  TOLLBOOK_DATA_DIR: mkdtempSync(join(tmpdir(), 'tollbook-bench-')),
  PORT: '0',
  TOLLBOOK_ADMIN_KEY: randomBytes(24).toString('hex'),
  TOLLBOOK_SECRET: randomBytes(24).toString('hex'),
});

export type Environment = ReturnType<typeof newEnvironment>;

/** Starts the built server as users do. `nodeOptions` can turn a profiler on. */
export async function startServer(env: Environment, nodeOptions: string[] = []): Promise<Server> {
  const { TOLLBOOK_ADMIN_KEY: adminKey, TOLLBOOK_DATA_DIR: folder } = env;
  const child = spawn(process.execPath, [...nodeOptions, 'dist/cli/main.js', 'serve'], { env });
  const exited = once(child, 'exit');
  createInterface(child.stderr).on('line', (line) => line.startsWith('{"level":30') || console.error(line));
  const [greeting] = await Promise.race([once(child.stdout, 'data'), exited]);
  const url = /http:\S+/.exec(String(greeting))?.[0];
  if (!url) throw new Error('The server did not start.');

  return {
    url,
    env,
    folder,
    pid: child.pid as number,
    admin: adminOf(url, adminKey),
    async stop() {
      child.kill('SIGTERM');
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
