import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { mutationText } from '../support/client.js';
import { embeddedFolder, freshDatabase, SERVER_URL, scratchFolder } from '../support/databases.js';
import { runTollbook, serve } from '../support/processes.js';
import { openEvents, openSocket } from '../support/sockets.js';

async function environment() {
  const { env, drop } = await freshDatabase();
  onTestFinished(drop);
  return env;
}

const shell = (script, env) =>
  execFileSync('bash', ['-ec', script], {
    env: { PATH: process.env.PATH, ...env },
    encoding: 'utf8',
    stdio: 'pipe',
  });

test.each([
  [[]],
  [['serve']],
  [['migrate']],
  [['keys', 'create']],
  [['codes', 'import']],
  [['codes', 'generate']],
])('%j has --help', async (command) => {
  expect(await runTollbook([...command, '--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Usage: tollbook[\s\S]*DATABASE_URL/),
  });
});

test.each([
  [{ PORT: 'http' }, /PORT must be a number/],
  [{ TOLLBOOK_SECRET: 'short' }, /TOLLBOOK_SECRET must have at least 32/],
  [{ TOLLBOOK_ADMIN_KEY: 'short' }, /TOLLBOOK_ADMIN_KEY must have 24/],
  [{ TOLLBOOK_TRUSTED_PROXIES: 'all' }, /TOLLBOOK_TRUSTED_PROXIES must be addresses/],
  [{ DATABASE_URL: 'mysql://somewhere' }, /DATABASE_URL must start with/],
])('the settings %j stop the start with a plain message', async (env, message) => {
  const { code, stderr } = await runTollbook(['serve'], env);
  expect([code, stderr.trim()]).toEqual([1, expect.stringMatching(message)]);
  expect(stderr).not.toContain('    at ');
});

describe.skipIf(SERVER_URL)('with no settings', () => {
  test(`the first start prints a key and a curl, the README's calls work, and a restart keeps everything`, async () => {
    const env = { TOLLBOOK_DATA_DIR: join(scratchFolder(), 'new', 'data') };
    const first = await serve(env);
    expect(
      JSON.parse(shell(first.stdout.slice(first.stdout.indexOf('curl')), {})).data.precheck.allowed,
    ).toBe(false);
    expect(statSync(join(env.TOLLBOOK_DATA_DIR, 'secret')).mode & 0o077).toBe(0);

    const [, calls, promised] = /```sh\n(gql\(\)[\s\S]*?)# (\{.*)\n```/.exec(
      readFileSync('README.md', 'utf8'),
    );
    const printed = shell(calls.replaceAll('http://127.0.0.1:4000', first.url), {
      TOLLBOOK_ADMIN_KEY: first.admin.secret,
    });
    expect(printed.trim().split('\n').at(-1)).toBe(promised);

    const second = await runTollbook(['serve'], { ...env, PORT: '0' });
    expect([second.code, second.stderr]).toEqual([
      1,
      expect.stringMatching(/Another Tollbook process is using/),
    ]);

    await first.stop('SIGKILL');
    const again = await serve(env);
    expect(again.stdout).not.toContain('tbk_');
    expect(await first.admin.at(again.url).balance('ada')).toBe('85.72');
    expect(first.stderr + again.stderr).not.toContain(first.admin.secret);
  });

  test('a port that is taken still shows the key, and says what to do', async () => {
    const running = await serve({ TOLLBOOK_DATA_DIR: embeddedFolder() });
    const failed = await runTollbook(['serve'], {
      TOLLBOOK_DATA_DIR: embeddedFolder(),
      PORT: new URL(running.url).port,
    });
    expect(failed).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('tbk_'),
      stderr: expect.stringMatching(/EADDRINUSE.*Set PORT/),
    });
  });
});

test('migrate, then keys create with no server and with one', async () => {
  const env = await environment();
  expect(await runTollbook(['migrate'], env)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('up to date'),
  });
  const before = await runTollbook(['keys', 'create'], env);
  const { admin } = await serve(env);
  await admin.as(before.stdout.trim(), '/admin/graphql').credit('ada', '5');

  const other = admin.as((await admin.do('createTenant', { key: 'other' })).secret, '/admin/graphql');
  const during = await runTollbook(
    ['keys', 'create', '--role', 'gateway', '--name', 'edge', '--tenant', 'other'],
    env,
  );
  await admin.as(during.stdout.trim()).charge('ada', '1');
  expect([await admin.balance('ada'), await other.balance('ada')]).toEqual(['5', '-1']);
  expect((await other.query('{ adminLog { nodes { input accessKey { id } } } }')).adminLog.nodes).toEqual([
    { input: { name: 'edge', role: 'GATEWAY' }, accessKey: null },
  ]);
  expect(await runTollbook(['keys', 'create', '--tenant', 'typo'], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no tenant "typo"'),
  });
});

test('codes generate and codes import work beside a running server, and an import can be run again', async () => {
  const env = await environment();
  const { admin } = await serve(env);
  const terms = [
    '--expires-at',
    '2999-01-01T00:00:00Z',
    '--amount',
    '5',
    '--never-expires',
    '--campaign',
    'spring',
  ];
  const generated = await runTollbook(['codes', 'generate', '--count', '2', ...terms], env);
  const [heading, ...codes] = generated.stdout.trim().split('\n');
  expect([heading, codes.length]).toEqual(['code', 2]);

  const file = join(scratchFolder(), 'codes.csv');
  const importing = (content) => {
    writeFileSync(file, content);
    return runTollbook(['codes', 'import', file, ...terms], env);
  };
  expect(await importing(`code\nPRIVATE-1\n\n${codes[1]}`)).toEqual({
    code: 1,
    stdout: '',
    stderr: 'The code on line 4 exists already. Nothing was imported.\n',
  });
  expect((await importing(Buffer.from('\ufeffcode\nPRIVATE-1', 'utf16le'))).stderr).toMatch(/not UTF-8/);
  expect((await importing('\ufeffcode\r\nPRIVATE-1\r\n')).stdout).toBe('Imported 1 codes.\n');
  expect((await importing('code\nPRIVATE-1')).stdout).toMatch(
    /Imported 0 codes. An earlier run had imported 1/,
  );
  for (const code of [codes[0], 'private 1']) await admin.redeem(code, 'ada');
  expect((await admin.quota('ada')).available).toBe('10');
});

test('another secret, or none, stops the start', async () => {
  const env = await environment();
  await (await serve(env)).stop();
  for (const TOLLBOOK_SECRET of ['another secret, which is long enough too', '']) {
    expect(await runTollbook(['serve'], { ...env, TOLLBOOK_SECRET })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Set TOLLBOOK_SECRET'),
    });
  }
});

test('SIGTERM under load answers what it took, tells subscribers, and logs only JSON without secrets', async () => {
  const env = await environment();
  const server = await serve(env);
  const { admin } = server;
  const watch = 'subscription { balanceChanged(userId: "ada") { quota { debt } } }';
  const socket = openSocket(admin);
  const feeds = [socket.subscribe(watch), openEvents(admin, watch)];
  await admin.raw('{ PRIVATE }');
  await admin.post('{"PRIVATE');

  let acknowledged = 0;
  const clients = Array.from({ length: 16 }, async (_, client) => {
    for (let n = 0; ; n++) {
      const input = { userId: 'ada', amount: 1, idempotencyKey: `PRIVATE ${client} ${n}` };
      const answer = await admin.raw(mutationText('charge', 'replayed'), { input }).catch(() => ({}));
      if (!answer.data) return answer.errors?.[0].extensions.code ?? 'OVERLOADED';
      acknowledged++;
    }
  });
  await expect.poll(() => acknowledged > 100 && feeds.every((feed) => feed.results.length > 0)).toBe(true);
  expect(await server.stop()).toBe(0);
  expect(new Set(await Promise.all(clients))).toEqual(new Set(['OVERLOADED']));
  expect(await socket.closed).toBe(1001);
  await feeds[1].ended;
  expect(feeds[1].last().errors[0].extensions.code).toBe('OVERLOADED');

  expect(
    server.stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg)
      .slice(-3),
  ).toEqual(['Listening', 'Draining', 'Stopped']);
  for (const secret of ['PRIVATE', env.TOLLBOOK_ADMIN_KEY, env.TOLLBOOK_SECRET])
    expect(server.stderr + server.stdout).not.toContain(secret);
  expect(await (await serve(env)).admin.balance('ada')).toBe(`-${acknowledged}`);
});
