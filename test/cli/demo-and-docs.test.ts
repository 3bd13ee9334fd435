// The docs' programs run against the demo, as a reader would run them.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Client } from '../support/client.js';
import { scratchFolder } from '../support/databases.js';

let demo;
let env;
let admin;

/** Resolves with what a process has printed once that holds `text`. */
const printed = (child, text) =>
  new Promise((resolve, reject) => {
    let output = '';
    child.stdout.on('data', (more) => {
      output += more;
      if (output.includes(text)) resolve(output);
    });
    child.on('exit', () => reject(new Error(`It ended early: ${output}`)));
  });

beforeAll(async () => {
  // The demo must pass over a real database.
  demo = spawn(process.execPath, ['dist/cli/main.js', 'demo'], {
    env: { PORT: '0', DATABASE_URL: 'not even a URL' },
  });
  const exported = [...(await printed(demo, 'tollbook audit')).matchAll(/export (\w+)=(\S+)/g)];
  env = { PATH: process.env.PATH, ...Object.fromEntries(exported.map(([, name, value]) => [name, value])) };
  admin = new Client(env.TOLLBOOK_URL, env.TOLLBOOK_ADMIN_KEY);
}, 120_000);

afterAll(() => demo.kill('SIGKILL'));

const blocksOf = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`\`\`\`${language}\\n([\\s\\S]*?)\`\`\``, 'g'))].map(
    ([, code]) => code.replaceAll('http://127.0.0.1:4000', env.TOLLBOOK_URL),
  );

const run = async (command, args, more = {}, cwd = '.') =>
  (await promisify(execFile)(command, args, { env: { ...env, ...more }, cwd })).stdout;

const shell = (script, more?, cwd = scratchFolder()) =>
  run('bash', ['-ec', script.replaceAll('npx tollbook', `node ${resolve('dist/cli/main.js')}`)], more, cwd);

test('the demo has a month of history of every kind, sound books and live traffic', async () => {
  const days = await admin.rows({ interval: 'DAY' }, 'period');
  const sources = await admin.rows({ groupBy: ['GRANT_SOURCE'] }, 'source');
  const { revenue } = await admin.finance({}, 'revenue { earned }');
  expect([
    days.length >= 30,
    sources.length,
    Number(revenue[0].earned) > 0,
    (await admin.audit()).ok,
  ]).toEqual([true, 3, true, true]);
  const newest = async () => (await admin.query('{ tasks(first: 1) { nodes { id } } }')).tasks.nodes[0].id;
  await expect.poll(newest, { timeout: 30_000 }).not.toBe(await newest());
});

test.each(['README.md', 'docs/sdk.md'])('the JavaScript of %s prints what it says', async (page) => {
  const program = blocksOf(page, 'js').join('\n');
  const promised = [
    ...program.matchAll(/^(?:console\.log.*|\}?\);)\n\/\/ (.*)\n(?!\w*\(|const billed|new |export const)/gm),
  ].map(([, line]) => line);
  expect(promised.length).toBe(program.match(/console\.log/g).length);
  expect((await run(process.execPath, ['--input-type=module', '-e', program])).trim().split('\n')).toEqual(
    promised,
  );
});

test.each([
  ['sh', (code) => shell(code)],
  ['python', (code) => run('python3', ['-c', code], { HOME: process.env.HOME })],
])('the %s recipe prints what it says', async (language, runCode) => {
  const [code] = blocksOf('docs/recipes.md', language);
  expect(`# ${(await runCode(code)).trim().split('\n').at(-1)}`).toBe(code.trim().split('\n').at(-1));
});

test('the commands in the docs run, and leave their files', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'partner.csv'), 'code\nPARTNER-0001\n');
  writeFileSync(join(folder, 'gateway.csv'), 'id,amount\n');
  const [makeKey, watch] = blocksOf('docs/gateway.md', 'sh');
  const others = ['audit', 'codes', 'exports', 'reference'].flatMap((page) =>
    blocksOf(`docs/${page}.md`, 'sh'),
  );
  for (const script of [makeKey, ...others]) await shell(script, {}, folder);
  expect(readdirSync(folder).sort()).toEqual([
    '.env',
    'codes.csv',
    'differences.csv',
    'gateway.csv',
    'partner.csv',
    'report.csv',
    'tasks.csv',
    'tasks.jsonl',
  ]);
  const events = await shell(`${watch.trim()} --max-time 1 || true`, {
    TOKEN: (await admin.user('ada')).secret,
  });
  expect(events).toContain('"available"');
}, 120_000);

test('the example gateway answers as its README says', async () => {
  const gateway = spawn(process.execPath, ['--import', 'tsx', 'examples/gateway/main.ts'], {
    env: { ...env, GATEWAY_PORT: '0' },
  });
  onTestFinished(() => void gateway.kill());
  const url = /http:\S+/.exec(await printed(gateway, '/v1'))[0];
  const call = blocksOf('examples/gateway/README.md', 'sh')[0].replace('http://127.0.0.1:4100/v1', url);
  expect(await shell(call)).toMatch(/Hello .*there.*\[DONE\]/s);
  expect(await shell(call.replace('sk-ada', 'sk-new'))).toContain('INSUFFICIENT_FUNDS');
});

test('the demo deletes its data when it is stopped', async () => {
  demo.kill('SIGINT');
  expect([await once(demo, 'exit'), existsSync(env.TOLLBOOK_DATA_DIR)]).toEqual([[0, null], false]);
});
