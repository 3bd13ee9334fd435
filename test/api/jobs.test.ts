import { expect, test } from 'vitest';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook();

const statusOf = (id) => async () => (await tollbook.admin.task(id)).status;

test('an overdue hold is released as timed out, and a late settlement is still recorded', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '10');
  await admin.reserve('late', 'ada', '4', { ttlSeconds: 60 });
  await admin.reserve('open', 'ada', '1');
  tollbook.pass(61);
  await expect.poll(statusOf('late')).toBe('TIMED_OUT');
  expect(await admin.quota('ada')).toMatchObject({ available: '9', reserved: '1' });
  expect((await admin.reserve('late', 'ada', '4')).refusal.code).toBe('TASK_CLOSED');
  expect((await admin.settle('late', 'ada', '3')).task).toMatchObject({ status: 'SETTLED', amount: '3' });
});

test('releasing a timed-out task rules out a late settlement', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '10');
  await admin.reserve('t', 'ada', '4', { ttlSeconds: 1 });
  await expect.poll(statusOf('t')).toBe('TIMED_OUT');
  expect((await admin.do('release', { taskId: 't' })).task.status).toBe('TIMED_OUT');
  expect((await admin.settle('t', 'ada', '3')).refusal.code).toBe('TASK_CLOSED');
});

test('more overdue holds than one page are all released', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '1200');
  for (const batch of ['a', 'b', 'c']) {
    const inputs = Array.from({ length: 400 }, (_, n) => ({
      taskId: batch + n,
      userId: 'ada',
      lines: [{ amount: '1' }],
      ttlSeconds: 600,
    }));
    await admin.many('reserveMany', inputs);
  }
  expect(await admin.balance('ada')).toBe('0');
  tollbook.pass(601);
  await expect.poll(() => admin.balance('ada')).toBe('1200');
});

test('expiry writes off what is left, and later what a hold returns', async () => {
  const { admin } = tollbook;
  const expiresAt = tollbook.in(60);
  const pack = await admin.grant('ada', '7', { bonusAmount: '3', expiresAt });
  await admin.reserve('t', 'ada', '2');
  tollbook.pass(61);
  await expect.poll(() => admin.remaining(pack)).toBe('0');
  expect(await admin.pack(pack)).toMatchObject({ status: 'EXPIRED', frozen: '2', writtenOff: '8' });
  await admin.do('release', { taskId: 't' });
  expect(
    (await admin.pack(pack, 'usageRecords { nodes { type bonus paid } }')).usageRecords.nodes.reverse(),
  ).toEqual([
    { type: 'GRANT', bonus: '3', paid: '7' },
    { type: 'RESERVE', bonus: '-2', paid: '0' },
    { type: 'EXPIRE', bonus: '-1', paid: '-7' },
    { type: 'RELEASE', bonus: '2', paid: '0' },
    { type: 'EXPIRE', bonus: '-2', paid: '0' },
  ]);
});

test('extending an entitlement that was written off restores it', async () => {
  const { admin } = tollbook;
  const id = await admin.grant('ada', '7', { bonusAmount: '3', expiresAt: tollbook.in(60) });
  tollbook.pass(61);
  await expect.poll(() => admin.remaining(id)).toBe('0');
  const { entitlement } = await admin.do('updateEntitlement', {
    id,
    expiresAt: tollbook.in(DAY),
    reason: 'goodwill',
  });
  expect(entitlement).toMatchObject({
    status: 'ACTIVE',
    bonusRemaining: '3',
    paidRemaining: '7',
    writtenOff: '0',
  });
  expect((await admin.quota('ada')).available).toBe('10');
});
