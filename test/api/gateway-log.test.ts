import { expect, test } from 'vitest';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false, sliceRows: 2 });

const ROW = '{ taskId logged billed currency task { status } }';
const QUERY = `query ($input: CompareLogInput!) { compareLog(input: $input) { ok extraCount missing ${ROW} different ${ROW} extra ${ROW} } }`;

const logOf = (amounts) => Object.entries(amounts).map(([taskId, amount]) => ({ taskId, amount }));
const compare = async (amounts, more = {}) =>
  (await tollbook.admin.query(QUERY, { input: { tasks: logOf(amounts), ...more } })).compareLog;
const ids = (rows) => rows.map(({ taskId }) => taskId);

test('tells what is missing here, extra here, or different', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '100');
  for (const id of ['same', 'other', 'extra']) await admin.settle(id, 'ada', '1.5');
  await admin.reserve('held', 'ada', '2');
  await admin.settle('pretend', 'ada', '3', { simulated: true });
  expect(await compare({ same: '1.50', other: '1.500000001', held: '2', pretend: '3', lost: '4' })).toEqual({
    ok: false,
    missing: [
      { taskId: 'held', logged: '2', billed: null, currency: 'credit', task: { status: 'RESERVED' } },
      { taskId: 'pretend', logged: '3', billed: null, currency: 'credit', task: { status: 'SETTLED' } },
      { taskId: 'lost', logged: '4', billed: null, currency: null, task: null },
    ],
    different: [
      {
        taskId: 'other',
        logged: '1.500000001',
        billed: '1.5',
        currency: 'credit',
        task: { status: 'SETTLED' },
      },
    ],
    extra: [
      { taskId: 'extra', logged: null, billed: '1.5', currency: 'credit', task: { status: 'SETTLED' } },
    ],
    extraCount: 1,
  });
  expect((await compare({ same: '1.5', other: '1.49', extra: '1.51' }, { tolerance: '0.01' })).ok).toBe(true);
  expect((await compare({ same: '1.5', other: '1.5' })).ok).toBe(false);
});

test('work that cost nothing need not be on both sides', async () => {
  await tollbook.admin.settle('free', 'ada', '0');
  expect((await compare({ failed: '0' })).ok).toBe(true);
  expect(ids((await compare({ free: '1' })).different)).toEqual(['free']);
});

test('refunds and currencies count when asked for', async () => {
  const { admin } = tollbook;
  await admin.do('updateSettings', { currencies: ['usd'] });
  await admin.charge('ada', '10', { idempotencyKey: 't' });
  await admin.refund('t', '4');
  expect((await compare({ t: '10' })).ok).toBe(true);
  expect((await compare({ t: '6' }, { netOfRefunds: true })).ok).toBe(true);
  const inCurrency = (currency) => ({ tasks: [{ taskId: 't', amount: '10', currency }] });
  expect((await compare({}, inCurrency('CREDIT'))).ok).toBe(true);
  expect(ids((await compare({}, inCurrency('usd'))).different)).toEqual(['t']);
  expect((await admin.error(QUERY, { input: inCurrency('yen') })).field).toBe('tasks.0.currency');
});

test('the period limits what is extra, and a logged task is found whenever it was settled', async () => {
  const { admin } = tollbook;
  const charge = async (id) => {
    await admin.charge('ada', '1', { idempotencyKey: id });
    tollbook.pass(DAY);
    return tollbook.in(-1);
  };
  const [from, to] = [await charge('before'), await charge('within'), await charge('after')];
  const result = await compare({ after: '1' }, { from, to });
  expect([ids(result.extra), ids(result.missing)]).toEqual([['within'], []]);
});

test(`a repeated task is refused, and another tenant's is unknown`, async () => {
  const tasks = [...logOf({ a: '1', b: '1' }), ...logOf({ a: '1' })];
  expect((await tollbook.admin.error(QUERY, { input: { tasks } })).message).toBe(
    'tasks.2.taskId repeats tasks.0.taskId.',
  );
  await (await tollbook.root.newTenant()).charge('ada', '1', { idempotencyKey: 'theirs' });
  expect(await compare({ theirs: '1' })).toMatchObject({ missing: [{ task: null }], extra: [] });
});
