// Installs Tollbook as its users do, outside the checkout, and uses it there. The git URL gives the last commit.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const PROGRAM = `
import { type Quota, RefusedError, Tollbook } from 'tollbook/sdk';

declare const process: { env: Record<string, string> };
const tollbook = new Tollbook({ url: process.env.URL, token: process.env.KEY });

await tollbook.wallet.add('ada', '100');
const reply: string = await tollbook.guard({ userId: 'ada', lines: [{ amount: '20' }] }, async () => ({
  result: 'done',
  lines: [{ amount: '14.28' }],
}));
const quota: Quota | null = await tollbook.quota({ userId: 'ada' });
// @ts-expect-error The types are real: a settlement must say whether it may run into debt.
const refusal = await tollbook.settle({ taskId: 't', userId: 'ada' }).catch((error) => error);
console.log(reply, quota?.available, refusal instanceof RefusedError);
`;

const TSC = resolve('node_modules/.bin/tsc');

/** Without what `npm run` adds, which would lead npm back to the checkout. */
const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|DATABASE_URL|TOLLBOOK_)/.test(name),
  ),
);

const run = (cwd: string, command: string, args: string[], env = {}): string =>
  execFileSync(command, args, {
    cwd,
    env: { ...ENVIRONMENT, ...env },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });

async function tryInstalled(project: string, source: string): Promise<void> {
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(project, 'program.ts'), PROGRAM);
  run(project, 'npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', source]);
  run(project, TSC, ['--strict', '--module', 'nodenext', '--target', 'es2022', '--types', '', 'program.ts']);

  const key = randomBytes(24).toString('hex');
  const env = { ...ENVIRONMENT, PORT: '0', TOLLBOOK_ADMIN_KEY: key };
  // In a group of its own, since npx passes no signal on.
  const server = spawn('npx', ['--no', 'tollbook', 'serve'], {
    cwd: project,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  try {
    const [greeting] = await Promise.race([once(createInterface(server.stdout), 'line'), closed]);
    const url = /http:\S+/.exec(String(greeting))?.[0];
    assert.ok(url, 'The server did not start.');
    assert.equal(run(project, process.execPath, ['program.js'], { URL: url, KEY: key }), 'done 85.72 true\n');
    assert.match(run(project, 'npx', ['--no', 'tollbook', 'audit']), /The books add up/);
    assert.equal((await fetch(`${url}/graphql`, { headers: { accept: 'text/html' } })).status, 200);
  } finally {
    if (server.exitCode === null) process.kill(-(server.pid as number), 'SIGTERM');
    await closed;
  }
  console.log(`Installed from ${source}: it serves and settles, and the SDK type-checks.`);
}

const scratch = mkdtempSync(join(tmpdir(), 'tollbook-package-'));
try {
  const tarball = run('.', 'npm', ['pack', '--loglevel=error', '--pack-destination', scratch])
    .trim()
    .split('\n')
    .at(-1);
  await tryInstalled(join(scratch, 'from-pack'), join(scratch, String(tarball)));
  const commit = run('.', 'git', ['rev-parse', 'HEAD']).trim();
  await tryInstalled(join(scratch, 'from-git'), `git+${pathToFileURL(resolve('.'))}#${commit}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
