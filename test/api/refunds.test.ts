import { expect, test } from 'vitest';
import { ENTITLEMENT, org } from '../support/client.js';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

test('of two parallel refunds of 60 on a task of 100, one succeeds', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '100');
  await admin.settle('t', 'ada', '100');
  const results = await Promise.all([admin.refund('t', '60'), admin.refund('t', '60')]);
  expect(results.map(({ refusal }) => refusal?.code).filter(Boolean)).toEqual(['REFUND_TOO_LARGE']);
  expect(await admin.balance('ada')).toBe('60');
});

test('credit 10, charge 2.26, refund it: balance 10, nothing spent', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '10');
  await admin.charge('ada', '2.26', { idempotencyKey: 'c' });
  expect(await admin.refund('c')).toMatchObject({
    refund: { amount: '2.26' },
    task: { refundedAmount: '2.26', status: 'SETTLED' },
  });
  expect(await admin.wallet('ada')).toMatchObject({ balance: '10', totalSpent: '0', totalCredited: '10' });
  expect((await admin.refund('c')).refusal.code).toBe('REFUND_TOO_LARGE');
});

test('value goes back last first, to the same part of the same source', async () => {
  const { admin } = tollbook;
  await admin.organization('acme', ['ada']);
  await admin.credit(org('acme'), '5');
  const pack = await admin.grant('ada', '4', { bonusAmount: '6' });
  await admin.charge('ada', '17', { idempotencyKey: 't' });
  const state = async () => {
    const { bonusRemaining, paidRemaining } = await admin.pack(pack);
    return [await admin.balance(org('acme')), bonusRemaining, paidRemaining];
  };
  expect(await state()).toEqual(['-2', '0', '0']);
  await admin.refund('t', '5');
  expect(await state()).toEqual(['0', '0', '3']);
  await admin.refund('t', '3');
  expect(await state()).toEqual(['0', '2', '4']);
  await admin.refund('t');
  expect(await state()).toEqual(['5', '6', '4']);
});

test('units return in proportion, and the last refund is exact', async () => {
  const { admin } = tollbook;
  const pack = await admin.grant('ada', '1', { unit: 'image' });
  await admin.settle('t', 'ada', [{ amount: '3', quantity: '1', unit: 'image' }]);
  const remaining = [];
  for (let part = 0; part < 3; part++) {
    await admin.refund('t', '1');
    remaining.push(await admin.remaining(pack));
  }
  expect(remaining).toEqual(['0.333333333', '0.666666667', '1']);
  expect(await admin.balance('ada')).toBe('0');
});

test('a refund can be limited to one resource type, and the summary shows it', async () => {
  const { admin } = tollbook;
  await admin.grant('ada', '4', { resourceType: 'image' });
  await admin.credit('ada', '20');
  await admin.settle('t', 'ada', [
    { resourceType: 'image', amount: '5' },
    { resourceType: 'text', amount: '3' },
    { resourceType: 'text', amount: '4' },
  ]);
  expect((await admin.refund('t', '6', { resourceType: 'image' })).refusal.code).toBe('REFUND_TOO_LARGE');
  expect((await admin.refund('t', undefined, { resourceType: 'IMAGE' })).refund.amount).toBe('5');
  expect(
    await admin.task(
      't',
      'billingSummary { resourceType amount entitlementAmount walletAmount refundedAmount }',
    ),
  ).toEqual({
    billingSummary: [
      { resourceType: 'image', amount: '5', entitlementAmount: '4', walletAmount: '1', refundedAmount: '5' },
      { resourceType: 'text', amount: '7', entitlementAmount: '0', walletAmount: '7', refundedAmount: '0' },
    ],
  });
  expect(await admin.balance('ada')).toBe('13');
});

test('what returns to an expired pack is reissued on the same terms for 30 days', async () => {
  const { admin } = tollbook;
  const terms = { resourceType: 'text', models: ['small'], priority: 7 };
  const expired = await admin.grant('ada', '10', { ...terms, bonusAmount: '2', expiresAt: tollbook.in(60) });
  await admin.settle('t', 'ada', [{ resourceType: 'text', amount: '5' }], { requestedModel: 'small' });
  tollbook.pass(61);
  await admin.refund('t');
  const { nodes } = (
    await admin.account('ada', `entitlements(status: [ACTIVE]) { nodes { ${ENTITLEMENT} } }`)
  ).entitlements;
  expect(nodes).toMatchObject([
    { ...terms, bonusRemaining: '2', paidRemaining: '3', source: 'REFUND', sourceId: expired },
  ]);
  expect(Date.parse(nodes[0].expiresAt) - Date.parse(nodes[0].startsAt)).toBe(30 * DAY * 1000);
  expect(await admin.balance('ada')).toBe('0');
});

test('only a settled task can be refunded, and a key belongs to its task', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '10');
  await admin.reserve('a', 'ada', '3');
  const key = { idempotencyKey: 'k' };
  expect((await admin.refund('a', '1', key)).refusal.code).toBe('NOT_SETTLED');
  await admin.settle('a', 'ada', '3');
  await admin.settle('b', 'ada', '3');
  expect((await admin.refund('a', '1', key)).replayed).toBe(false);
  expect((await admin.refund('b', undefined, key)).replayed).toBe(false);

  expect(await admin.refund('a', '1.00', key)).toMatchObject({ replayed: true, refund: { amount: '1' } });
  expect(await admin.refund('b', undefined, key)).toMatchObject({ replayed: true, refund: { amount: '3' } });
  for (const [amount, more] of [['2'], [undefined], ['1', { resourceType: 'text' }]]) {
    expect((await admin.refund('a', amount, { ...key, ...more })).refusal.code).toBe('IDEMPOTENCY_CONFLICT');
  }
  expect(await admin.balance('ada')).toBe('8');
});
