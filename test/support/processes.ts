import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { Client } from './client.js';

/** Runs the built command line, with no other environment than `env`. */
export function spawnTollbook(args, env) {
  const child = spawn(process.execPath, ['dist/cli/main.js', ...args], { env });
  const run = { child, stdout: '', stderr: '', exited: once(child, 'close').then(([code]) => code) };
  child.stdout.on('data', (text) => (run.stdout += text));
  child.stderr.on('data', (text) => (run.stderr += text));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await run.exited;
  });
  return run;
}

export async function runTollbook(args, env = {}) {
  const run = spawnTollbook(args, env);
  const code = await run.exited;
  return { code, stdout: run.stdout, stderr: run.stderr };
}

export async function serve(env) {
  const run = spawnTollbook(['serve'], { PORT: '0', ...env });
  await expect
    .poll(() => run.stdout.includes('Try it') || run.child.exitCode !== null, { timeout: 40_000 })
    .toBe(true);
  const url = /listening on (\S+)/.exec(run.stdout)?.[1];
  expect(url, run.stderr).toBeDefined();
  const key = env.TOLLBOOK_ADMIN_KEY ?? /TOLLBOOK_ADMIN_KEY=(\S+)/.exec(run.stdout)?.[1];
  const stop = (signal = 'SIGTERM') => {
    run.child.kill(signal);
    return run.exited;
  };
  return Object.assign(run, { url, admin: new Client(url, key), stop });
}
