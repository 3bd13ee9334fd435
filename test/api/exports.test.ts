import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { parse } from 'csv-parse/sync';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { EXPORT_NAMES } from '../../src/features/exports/names.js';
import { org } from '../support/client.js';
import { SERVER_URL } from '../support/databases.js';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false, sliceRows: 3 });

const bytesOf = async (file) => Buffer.from(await (await tollbook.admin.download(file)).arrayBuffer());
const csvOf = async (file) => parse(await bytesOf(file), { bom: true, columns: true });
const column = async (name, field, query?) =>
  (await tollbook.admin.exported(name, query)).map((row) => row[field]);

async function business() {
  const { admin } = tollbook;
  await admin.do('updateSettings', { creditPrice: '0.1' });
  await admin.credit('ada', '9007199254740993.000000001', { note: 'Opening' });
  const pack = await admin.grant('ada', '100', { unit: 'token', pricePaid: '2', sourceName: 'Trial' });
  const lines = [{ resourceType: 'text', amount: '3', quantity: '150', unit: 'token' }];
  await admin.settle('t', 'ada', lines, { requestedModel: 'big', metadata: { trace: 1 } });
  const [{ code }] = await admin.codes({ campaign: 'spring', count: 4 });
  await admin.redeem(code, 'bob');
  await admin.redeem('WRONG-CODE-1234', 'cy');
  await admin.pay(await admin.order({ userId: 'dee', amount: '30' }));
  return { pack, code };
}

test('each export holds its records, with exact amounts', async () => {
  const { admin } = tollbook;
  const { pack } = await business();
  expect(await admin.exported('wallet-transactions')).toMatchObject([
    {
      ownerType: 'USER',
      ownerId: 'ada',
      type: 'RECHARGE',
      currency: 'credit',
      amount: '9007199254740993.000000001',
      note: 'Opening',
    },
    {
      type: 'TASK_BILLING',
      sequence: 2,
      amount: '-1',
      balanceAfter: '9007199254740992.000000001',
      taskId: 't',
      metadata: { trace: 1 },
    },
    { ownerId: 'dee', amount: '30', pricePaid: '3', priceCurrency: 'USD' },
  ]);
  expect(await admin.exported('usage-records')).toMatchObject([
    { entitlementId: pack, type: 'GRANT', unit: 'token', remainingAfter: '100' },
    { amount: '-100', value: '2', valueCurrency: 'credit', resourceType: 'text' },
    { ownerId: 'bob', bonus: '10' },
  ]);
  const { createdAt } = await admin.task('t', 'createdAt');
  expect(await admin.exported('tasks')).toMatchObject([
    {
      id: 't',
      createdAt,
      userId: 'ada',
      organizationId: null,
      amount: '3',
      simulated: false,
      lines: [{ quantity: '150' }],
    },
  ]);
  expect(await admin.exported('entitlements')).toMatchObject([
    { id: pack, status: 'USED_UP', pricePaid: '2', sourceName: 'Trial' },
    { status: 'ACTIVE', source: 'REDEEM_CODE', remaining: '10' },
  ]);
  expect(await admin.exported('orders')).toMatchObject([{ status: 'PAID', userId: 'dee', price: '3' }]);
  expect(await column('codes', 'status')).toEqual(['USED_UP', 'ACTIVE', 'ACTIVE', 'ACTIVE']);
  expect(await admin.exported('redemptions')).toMatchObject([
    { status: 'GRANTED', campaign: 'spring' },
    { status: 'FAILED', failure: 'UNKNOWN_CODE', campaign: null },
  ]);
  expect(await csvOf('report.csv?groupBy=user,resource-type&interval=month')).toMatchObject([
    {
      period: createdAt.slice(0, 7),
      userId: 'ada',
      resourceType: 'text',
      tasks: '1',
      amount: '3',
      wallet: '1',
      'usage.token': '150',
      'usage.image': '0',
    },
  ]);
});

test('CSV and JSON Lines agree, show no code, and hold nothing of another tenant', async () => {
  const { code } = await business();
  const other = await tollbook.root.newTenant();
  const asCell = (value) =>
    typeof value === 'object' ? ((value && JSON.stringify(value)) ?? '') : String(value);
  for (const name of EXPORT_NAMES) {
    const rows = await tollbook.admin.exported(name);
    expect((await csvOf(`${name}.csv`)).map(Object.entries)).toEqual(
      rows.map((row) => Object.entries(row).map(([key, value]) => [key, asCell(value)])),
    );
    expect(JSON.stringify(rows).replaceAll('-', '')).not.toContain(code.replaceAll('-', ''));
    expect(await other.exported(name)).toEqual([]);
    expect(await (await other.download(`${name}.csv`)).text()).toBe(`${Object.keys(rows[0]).join()}\r\n`);
  }
});

test('a CSV file tells Excel that it is UTF-8, and formulas stay text while amounts stay numbers', async () => {
  const texts = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1', '＝1', '-2+3+cmd|x'];
  const plain = ['充值：一百元', 'a,"b"\nc', 'a;=1+1'];
  for (const note of [...texts, ...plain]) await tollbook.admin.charge('=ada', '1.5', { note });
  const bytes = await bytesOf('wallet-transactions.csv');
  expect([...bytes.subarray(0, 5)]).toEqual([0xef, 0xbb, 0xbf, ...Buffer.from('id')]);
  expect(bytes.toString().match(/\uFEFF/g)).toHaveLength(1);
  expect(bytes.toString()).toContain(',"a;=1+1",');
  const rows = await csvOf('wallet-transactions.csv');
  expect(rows.map(({ note }) => note)).toEqual([...texts.map((text) => `'${text}`), ...plain]);
  expect(rows[0]).toMatchObject({ ownerId: `'=ada`, amount: '-1.5' });
  expect(await column('wallet-transactions', 'note')).toEqual([...texts, ...plain]);
  expect((await csvOf('report.csv?groupBy=USER'))[0].userId).toBe(`'=ada`);
});

test('rows come once each and in order, however many share a moment', async () => {
  const ids = Array.from({ length: 20 }, (_, n) => `t${n}`);
  for (const part of [ids.slice(0, 8), ids.slice(8, 9), ids.slice(9)]) {
    await tollbook.admin.many(
      'settleMany',
      part.map((taskId) => ({ taskId, userId: 'ada', lines: [{ amount: 1 }], allowDebt: true })),
    );
  }
  for (const query of ['', 'userId=ada']) {
    expect(await column('tasks', 'id', query)).toEqual(ids);
    expect(await column('wallet-transactions', 'taskId', query)).toEqual(ids);
  }
});

test(`narrows to an account, a campaign, or dates in the tenant's zone`, async () => {
  const { admin } = tollbook;
  await business();
  await admin.do('updateSettings', { timeZone: 'Asia/Shanghai' });
  await admin.organization('acme', ['eve']);
  await admin.credit(org('acme'), '50');
  tollbook.goTo('2100-01-01T15:00:00Z');
  await admin.reserve('slow', 'eve', '1', { ttlSeconds: DAY });
  tollbook.goTo('2100-01-01T17:00:00Z');
  await admin.settle('slow', 'eve', '1');
  await admin.codes({ campaign: 'winter' });

  expect(await column('tasks', 'id', 'from=2100-01-01&to=2100-01-02')).toEqual(['slow']);
  expect(await column('tasks', 'id', 'from=2100-01-02')).toEqual([]);
  expect(await column('tasks', 'id', 'from=2100-01-02&by=settled')).toEqual(['slow']);
  expect(await column('tasks', 'id', 'from=2100-01-02&by=settled&timeZone=UTC')).toEqual([]);
  expect(await column('tasks', 'id', 'organizationId=acme')).toEqual(['slow']);
  expect(
    await column('wallet-transactions', 'type', 'organizationId=acme&from=2100-01-01T16:00:00Z'),
  ).toEqual(['RELEASE', 'TASK_BILLING']);
  expect(await column('usage-records', 'ownerId', 'userId=bob')).toEqual(['bob']);
  expect(await column('entitlements', 'ownerId', 'userId=ada')).toEqual(['ada']);
  expect(await column('orders', 'id', 'userId=ada')).toEqual([]);
  expect(await column('codes', 'campaign', 'campaign=winter')).toEqual(['winter']);
  expect(await column('codes', 'campaign', 'from=2100-01-01')).toEqual(['winter']);
  expect(await column('redemptions', 'userId', 'campaign=spring')).toEqual(['bob']);
});

test.each([
  ['tasks.csv?form=2030-01-01', 400, 'form is not an option'],
  ['codes.csv?userId=ada', 400, 'userId is not an option'],
  ['tasks.csv?from=01/02/2030', 400, 'from must be a date'],
  ['tasks.csv?from=2030-01-01&from=2031-01-01', 400, 'from is given twice'],
  ['tasks.csv?from=2031-01-01&to=2030-01-01', 400, 'to must be after from'],
  ['tasks.csv?userId=nobody', 400, 'userId names no known user'],
  ['tasks.csv?userId=%00', 400, 'NUL'],
  ['tasks.csv?userId=a&organizationId=b', 400, `userId can't be given with`],
  ['report.csv?groupBy=colour', 400, 'must be one of USER'],
  ['report.csv?top=many', 400, 'top must be'],
  ['report.csv?groupBy=tenant', 403, 'first tenant'],
  ['tasks.xlsx', 404, 'no such export'],
  ['constructor.csv', 404, 'no such export'],
])('%s is refused', async (file, status, message) => {
  const response = await tollbook.admin.download(file);
  expect([response.status, (await response.json()).errors[0].message]).toEqual([
    status,
    expect.stringContaining(message),
  ]);
});

test('JSON Lines has no character at which a reader of lines would split a row', async () => {
  await tollbook.admin.charge('ada', '1', { note: 'a\u2028b\u2029c' });
  expect((await bytesOf('tasks.jsonl')).toString()).toContain('a\\u2028b\\u2029c');
});

test('a report over many empty periods takes few statements', async () => {
  await tollbook.admin.charge('ada', '1');
  tollbook.pass(300 * DAY);
  const scan = vi.spyOn(tollbook.app.database, 'scan');
  expect(await column('report', 'amount', 'interval=hour&groupBy=user')).toEqual(['1']);
  expect(scan.mock.calls.length).toBeLessThan(100);
  scan.mockRestore();
});

test('needs an admin or an auditor, and GET', async () => {
  const { admin } = tollbook;
  const clients = [
    await admin.key('AUDITOR'),
    await admin.key('GATEWAY'),
    await admin.user('ada'),
    admin.as('wrong'),
  ];
  expect(
    await Promise.all(clients.map(async (client) => (await client.download('tasks.csv')).status)),
  ).toEqual([200, 403, 403, 401]);
  expect((await admin.download('tasks.csv', { method: 'POST' })).status).toBe(405);
});

describe('while a client is not reading', () => {
  /** More than the sockets' buffers hold. */
  async function manyTasks() {
    const text = { text: 'x'.repeat(16_000) };
    const task = (n) => ({
      taskId: `t${n}`,
      userId: 'ada',
      lines: [{ amount: 0 }],
      allowDebt: true,
      metadata: text,
      usage: text,
      metrics: text,
    });
    for (let start = 0; start < 400; start += 20)
      await tollbook.admin.many(
        'settleMany',
        Array.from({ length: 20 }, (_, n) => task(start + n)),
      );
  }

  test('a cut download is an error over HTTP/1.0 too, which has no other way to tell', async () => {
    const { admin } = tollbook;
    await manyTasks();
    const { secret, accessKey } = await admin.do('createAccessKey', { name: 'k', role: 'AUDITOR' });
    const curl = spawn('curl', [
      '-sf',
      '--http1.0',
      '--limit-rate',
      '1M',
      '-o',
      '/dev/null',
      '-H',
      `authorization: Bearer ${secret}`,
      `${admin.base}/admin/export/tasks.csv`,
    ]);
    await new Promise((resolve) => setTimeout(resolve, 500));
    await admin.do('revokeAccessKey', { id: accessKey.id });
    expect((await once(curl, 'exit'))[0]).toBe(56);
  });

  async function stalled(client) {
    const request = get(`${client.base}/admin/export/tasks.jsonl`, {
      headers: { authorization: `Bearer ${client.secret}` },
      agent: false,
    });
    onTestFinished(() => void request.on('error', () => {}).destroy());
    return (await once(request, 'response'))[0];
  }

  test('nothing is held or read ahead, only four run at once, and each frees its place', async () => {
    const { admin } = tollbook;
    await manyTasks();
    const responses = [
      await stalled(admin),
      await stalled(admin),
      await stalled(admin),
      await stalled(admin),
    ];
    await admin.charge('ada', '1', { idempotencyKey: 'later' });
    if (SERVER_URL) {
      const open = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND xact_start IS NOT NULL AND pid <> pg_backend_pid()`;
      await expect.poll(() => tollbook.sql(open)).toEqual([]);
    }
    // They would have ended by now, had they read on without their clients.
    await new Promise((resolve) => setTimeout(resolve, 1500));
    expect((await admin.download('orders.csv')).status).toBe(503);
    responses[0].destroy();
    await expect.poll(async () => (await admin.download('orders.csv')).status).toBe(200);
    const lines = Buffer.concat(await responses[1].toArray())
      .toString()
      .trim()
      .split('\n');
    expect([lines.length, JSON.parse(lines.at(-1)).id]).toEqual([400, 't399']);
  });

  test('a revoked key cuts the download, which the client can tell from a whole one', async () => {
    const { admin } = tollbook;
    await manyTasks();
    const { secret, accessKey } = await admin.do('createAccessKey', { name: 'k', role: 'AUDITOR' });
    const response = await stalled(admin.as(secret));
    await admin.do('revokeAccessKey', { id: accessKey.id });
    await new Promise((resolve) => setTimeout(resolve, 1500));
    await expect(response.toArray()).rejects.toMatchObject({ code: 'ECONNRESET' });
  });
});
