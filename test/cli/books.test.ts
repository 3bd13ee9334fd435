import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { scratchFolder } from '../support/databases.js';
import { runTollbook } from '../support/processes.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

// On a server, each command reads the real clock in a process of its own.
beforeEach(() => tollbook.pass((Date.now() - Date.parse(tollbook.in(0))) / 1000));

async function run(...args) {
  const [{ key }] = await tollbook.sql(`SELECT key FROM tenants WHERE id = ${tollbook.tenantId}`);
  return runTollbook([...args, '--tenant', key], tollbook.env);
}

test('audit says whether the books add up, by its exit code too', async () => {
  const { admin } = tollbook;
  await admin.charge('ada', '4');
  await admin.credit('bob', '5');
  expect(await run('audit', '--last')).toMatchObject({ code: 2, stderr: 'No full audit has run yet.\n' });
  const sound = await run('audit');
  expect([sound.code, sound.stdout]).toEqual([
    0,
    expect.stringMatching(/^notice DEBT: .*"ada".*-4\.\nChecked 2 sources.*The books add up\.\n$/s),
  ]);

  tollbook.damaged = true;
  await tollbook.damage(
    `UPDATE sources SET paid = 6 WHERE tenant_id = ${tollbook.tenantId} AND account_id = 'u:bob'`,
  );
  const damaged = await run('audit');
  expect(damaged.code).toBe(1);
  expect(damaged.stdout).toContain(
    'fault BALANCE_MISMATCH: The credit wallet of user "bob": its paid balance is 6, and should be 5.',
  );
  const last = await run('audit', '--last', '--json');
  expect([last.code, JSON.parse(last.stdout).findings[0]]).toMatchObject([1, { expected: '5', actual: '6' }]);
  expect((await run('audit', '--user', 'ada')).code).toBe(0);
  expect((await run('audit', '--to', '2020-01-01')).code).toBe(0);
  expect((await run('audit', '--from', 'yesterday')).stderr).toContain('--from must be a date');
});

test('compare prints the differences from a log that is larger than one request', async () => {
  const { admin } = tollbook;
  for (const id of ['same', 'other', '=extra', 'refunded'])
    await admin.charge('ada', '1.5', { idempotencyKey: id });
  await admin.refund('refunded');
  await admin.charge('ada', '1', { simulated: true });
  const file = join(scratchFolder(), 'log.csv');
  const free = Array.from({ length: 12_000 }, (_, n) => `${'x'.repeat(100)}${n};0`);
  writeFileSync(file, ['Task ID;Amount', 'same;1,50', ...free, 'other;2', 'lost;3'].join('\r\n'));
  expect(await run('compare', file, '--net-of-refunds')).toEqual({
    code: 1,
    stdout: [
      '\uFEFFdifference,taskId,logged,billed,currency,status,line',
      'missing,lost,3,,,,12004',
      'different,other,2,1.5,credit,SETTLED,12003',
      `extra,'=extra,,1.5,credit,SETTLED,\r\n`,
    ].join('\r\n'),
    stderr:
      'Reading the columns "Task ID", "Amount".\nTasks in the log: 12003. Missing here: 1. Different: 1. Extra here: 1.\n',
  });
  writeFileSync(file, 'id,amount\nsame,1.5');
  expect((await run('compare', file, '--to', '2020-01-01')).code).toBe(0);
  writeFileSync(file, 'id,amount,currency\nsame,1.5,yen');
  expect((await run('compare', file)).stderr).toContain('Line 2: currency "yen" is unknown');
});

test('export prints or saves what the download has, and leaves no file when it fails', async () => {
  const { admin } = tollbook;
  await admin.charge('艾达', '4', { requestedModel: 'big' });
  const folder = scratchFolder();
  const file = join(folder, 'tasks.jsonl');
  expect((await run('export', 'tasks', '--user', '艾达', '-o', file)).code).toBe(0);
  expect([JSON.parse(readFileSync(file, 'utf8'))]).toEqual(await admin.exported('tasks'));
  expect((await run('export', 'report', '--group-by', 'user,model')).stdout).toMatch(
    /^\uFEFFuserId,model,currency,.*\r\n艾达,big,credit,1,4,/,
  );

  const refused = await run('export', 'codes', '--user', 'ada', '-o', join(folder, 'codes.csv'));
  expect([refused.code, refused.stderr]).toEqual([
    1,
    expect.stringContaining('--user is not an option of this export'),
  ]);
  expect(refused.stderr).toContain('It has --from, --to, --time-zone, --campaign.');
  expect((await run('export', 'tasks', '-o', join(folder, 'tasks.xlsx'))).code).toBe(1);
  expect(readdirSync(folder)).toEqual(['tasks.jsonl']);
});

test('audit fails where there is no database, and makes none that would pass', async () => {
  const folder = scratchFolder();
  const { code, stderr } = await runTollbook(['audit'], { TOLLBOOK_DATA_DIR: join(folder, 'typo') });
  expect([code, stderr, readdirSync(folder)]).toEqual([
    2,
    expect.stringContaining('There is no database'),
    [],
  ]);
});
