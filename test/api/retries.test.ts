import { describe, expect, test } from 'vitest';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const text = { resourceType: 'text', amount: '1.5', quantity: '100', unit: 'token' };
const image = { resourceType: 'image', amount: '2' };

describe.each(['reserve', 'settle'])('a retry of %s', (call) => {
  test('with the same meaning is a replay, also once funds are gone', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '3.5');
    const first = await admin[call]('t', 'ada', [text, image]);
    const retry = await admin[call]('t', 'ada', [image, { ...text, amount: '1.50', resourceType: 'TEXT' }], {
      currency: 'Credit',
      requestId: 'new',
    });
    expect(retry).toEqual({ ...first, replayed: true });
    expect(await admin.balance('ada')).toBe('0');
  });

  test.each([
    ['userId', { userId: 'bob' }],
    ['currency', { currency: 'usd' }],
    ['organizationId', { organizationId: 'other' }],
    ['personal', { personal: true }],
    ['requestedModel', { requestedModel: 'large' }],
    ['simulated', { simulated: true }],
    ['lines', { lines: [text] }],
    ['lines', { lines: [{ ...text, quantity: '101' }, image] }],
  ])('with another %s is a conflict', async (field, change) => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { currencies: ['usd'] });
    await admin.organization('acme', ['ada']);
    await admin.organization('other', ['ada']);
    await admin.credit('ada', '10');
    await admin[call]('t', 'ada', [text, image]);
    expect((await admin[call]('t', 'ada', [text, image], change)).refusal).toMatchObject({
      code: 'IDEMPOTENCY_CONFLICT',
      field,
    });
    expect(await admin.balance('ada')).toBe('6.5');
  });

  test('is still a replay after the user has left the organization', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    await admin.credit('ada', '10');
    await admin[call]('default', 'ada', '1');
    await admin[call]('named', 'ada', '1', { organizationId: 'acme' });
    await admin.do('removeMember', { organizationId: 'acme', userId: 'ada' });
    expect((await admin[call]('default', 'ada', '1')).replayed).toBe(true);
    expect((await admin[call]('named', 'ada', '1', { organizationId: 'acme' })).replayed).toBe(true);
  });
});

test('a replay returns the task as it stands now', async () => {
  const { admin } = tollbook;
  await admin.charge('ada', '5', { idempotencyKey: 'k' });
  await admin.refund('k', '2');
  expect(await admin.charge('ada', '5', { idempotencyKey: 'k' })).toMatchObject({
    replayed: true,
    task: { id: 'k', refundedAmount: '2' },
  });
  expect((await admin.charge('ada', '6', { idempotencyKey: 'k' })).refusal).toMatchObject({
    code: 'IDEMPOTENCY_CONFLICT',
    field: 'amount',
  });
});

test('twenty copies at once have one effect', async () => {
  const { admin } = tollbook;
  const copies = (call) => Promise.all(Array.from({ length: 20 }, call));
  const fresh = (results) => results.filter(({ replayed }) => !replayed).length;
  const credits = await copies(() => admin.credit('ada', '10', { idempotencyKey: 'k' }));
  expect(fresh(credits)).toBe(1);
  expect(new Set(credits.map(({ transaction }) => transaction.id)).size).toBe(1);
  expect(fresh(await copies(() => admin.settle('k', 'ada', '3')))).toBe(1);
  expect(await admin.balance('ada')).toBe('7');
});

test('a refusal does not use up its key, and each kind of call has its own keys', async () => {
  const { admin } = tollbook;
  const adjustment = { owner: { id: 'ada' }, amount: '-4', reason: 'typo', idempotencyKey: 'k' };
  expect((await admin.refusal('adjustWallet', adjustment)).code).toBe('INSUFFICIENT_FUNDS');
  await admin.credit('ada', '10', { idempotencyKey: 'k' });
  await admin.grant('ada', '1', { idempotencyKey: 'k' });
  const first = await admin.do('adjustWallet', adjustment);
  expect(first.replayed).toBe(false);
  expect(await admin.do('adjustWallet', { ...adjustment, reason: 'again' })).toEqual({
    ...first,
    replayed: true,
  });
});

test.each([
  [
    'creditWallet',
    { amount: '10' },
    [{ amount: '11' }, { owner: { id: 'bob' } }, { type: 'RECHARGE' }, { currency: 'usd' }],
  ],
  [
    'adjustWallet',
    { amount: '10', reason: 'r' },
    [{ amount: '-10' }, { owner: { id: 'bob' } }, { currency: 'usd' }],
  ],
  [
    'grantEntitlement',
    { paidAmount: '10' },
    [
      { paidAmount: '11' },
      { owner: { id: 'bob' } },
      { unit: 'image' },
      { models: ['m'] },
      { expiresAt: '2999-01-01T00:00:00Z' },
    ],
  ],
])('%s with a used key and another meaning is a conflict', async (name, terms, changes) => {
  const { admin } = tollbook;
  await admin.do('updateSettings', { currencies: ['usd'] });
  const input = { owner: { id: 'ada' }, idempotencyKey: 'k', ...terms };
  await admin.do(name, input);
  for (const change of changes)
    expect((await admin.refusal(name, { ...input, ...change })).code).toBe('IDEMPOTENCY_CONFLICT');
  expect((await admin.do(name, input)).replayed).toBe(true);
});

describe('batches', () => {
  test('each item stands or falls alone, in order, and sees the ones before it', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    const item = (taskId, amount, more = {}) => ({
      taskId,
      userId: 'ada',
      lines: [{ amount }],
      allowDebt: false,
      ...more,
    });
    const results = await admin.many(
      'settleMany',
      [
        item('a', '6'),
        item('b', '6'),
        item('c', '-1'),
        item('d\0', '1'),
        item('a', '6'),
        item('a', '1'),
        item('e', '1', { currency: 'gold' }),
        item('f', '4'),
      ],
      'task { id } replayed',
    );
    expect(results.map(({ task, replayed, refusal }) => refusal?.code ?? `${task.id} ${replayed}`)).toEqual([
      'a false',
      'INSUFFICIENT_FUNDS',
      'INVALID_INPUT',
      'INVALID_INPUT',
      'a true',
      'IDEMPOTENCY_CONFLICT',
      'INVALID_INPUT',
      'f false',
    ]);
    expect(await admin.balance('ada')).toBe('0');
  });

  test('an empty batch is an empty answer', async () => {
    expect(await tollbook.admin.many('reserveMany', [])).toEqual([]);
  });
});
