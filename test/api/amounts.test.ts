import { describe, expect, test } from 'vitest';
import { mutationText } from '../support/client.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

test('100 less 14.28 is 85.72', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', 100);
  await admin.charge('ada', 14.28);
  expect(await admin.balance('ada')).toBe('85.72');
});

test.each(['9007199254740993.000000001', '0.000000001', '999999999999999999.999999999'])(
  '%s reads back the same on every path',
  async (amount) => {
    const { admin } = tollbook;
    const { transaction } = await admin.credit('ada', amount, { idempotencyKey: 'k' });
    const replay = await admin.credit('ada', amount, { idempotencyKey: 'k' });
    const pack = await admin.grant('bob', amount);
    const user = await admin.account(
      'ada',
      'quota { available } wallet { balance transactions { nodes { amount wallet { balance } } } }',
    );
    const [listed] = user.wallet.transactions.nodes;
    expect([
      transaction.balanceAfter,
      replay.transaction.amount,
      user.quota.available,
      user.wallet.balance,
      listed.amount,
      listed.wallet.balance,
      await admin.remaining(pack),
    ]).toEqual(Array(7).fill(amount));
  },
);

// The second run of a document is compiled, so each case runs more than once.
describe.each([1, 2, 3])('run %i of a document', (run) => {
  test('reads each scalar as a literal, a variable and a default', async () => {
    const fields = 'entitlement { paidAmount bonusAmount expiresAt metadata }';
    const data = await tollbook.admin.query(
      `mutation ($given: Decimal, $at: DateTime, $json: JSON, $amount: Decimal = 2.5, $time: DateTime = "2999-01-01T08:00:00+08:00", $object: JSON = {b: [1]}) {
        literal: grantEntitlement(input: {owner: {id: "a"}, idempotencyKey: "1", paidAmount: 9007199254740993.000000001, bonusAmount: "1.50", expiresAt: "2999-01-01T00:00:00.123Z", }) { ${fields} }
        variable: grantEntitlement(input: {owner: {id: "a"}, idempotencyKey: "2", paidAmount: $given, bonusAmount: 1e-9, expiresAt: $at, metadata: $json}) { ${fields} }
        default: grantEntitlement(input: {owner: {id: "a"}, idempotencyKey: "3", paidAmount: $amount, expiresAt: $time, metadata: $object}) { ${fields} }
      }`,
      { given: run / 10, at: '2998-01-01T00:00:00-01:00', json: { run } },
    );
    expect(Object.values(data).map(({ entitlement }) => Object.values(entitlement))).toEqual([
      ['9007199254740993.000000001', '1.5', '2999-01-01T00:00:00.123Z', null],
      [`0.${run}`, '0.000000001', '2998-01-01T01:00:00.000Z', { run }],
      ['2.5', '0', '2999-01-01T00:00:00.000Z', { b: [1] }],
    ]);
  });

  test.each([
    ['{a: [1, "x", $run]}', { a: [1, 'x', run] }],
    ['[$run]', [run]],
  ])('reads variables inside the JSON literal %s', async (literal, metadata) => {
    const text = `mutation ($run: JSON) { charge(input: {userId: "a", amount: 1, idempotencyKey: "k", metadata: ${literal}}) { task { metadata } } }`;
    expect((await tollbook.admin.query(text, { run })).charge.task).toEqual({ metadata });
  });

  test('tells a variable that is left out from one that is null', async () => {
    const { admin } = tollbook;
    const text = 'mutation ($name: String) { saveUser(input: {id: "ada", name: $name}) { user { name } } }';
    const names = [];
    for (const variables of [{ name: 'Ada' }, {}, { name: null }])
      names.push((await admin.query(text, variables)).saveUser.user.name);
    expect(names).toEqual(['Ada', 'Ada', null]);
  });

  test('runs the operation that operationName names', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    const document = `
      mutation Release($id: ID!) { release(input: {taskId: $id}) { task { status } } }
      mutation Settle($id: ID!) { settle(input: {taskId: $id, userId: "ada", lines: [{amount: 1}], allowDebt: true}) { task { status } } }`;
    for (const [id, answer] of Object.entries({
      Release: { release: { task: { status: 'RELEASED' } } },
      Settle: { settle: { task: { status: 'SETTLED' } } },
    })) {
      await admin.reserve(id, 'ada', '1');
      expect(await admin.raw(document, { id }, id)).toEqual({ data: answer });
    }
    expect(await admin.error(document, { id: 'x' })).toMatchObject({
      code: 'BAD_USER_INPUT',
      field: 'operationName',
    });
  });
});

test.each([
  ['1.0000000001', /at most 9 decimal places/],
  [1e-10, /at most 9 decimal places/],
  [0.1 + 0.2, /at most 15 digits/],
  [1e16, /at most 15 digits/],
  ['1e3', /plain digits/],
  ['1,000', /plain digits/],
  [' 1', /plain digits/],
  ['', /plain digits/],
  [true, /a string like/],
])('the malformed Decimal %j fails the request, naming the field and the cause', async (amount, cause) => {
  const { admin } = tollbook;
  const error = await admin.error(mutationText('charge'), {
    input: { userId: 'ada', amount, idempotencyKey: 'k' },
  });
  expect(error).toMatchObject({ code: 'BAD_USER_INPUT', message: expect.stringContaining('input.amount') });
  expect(error.message).toMatch(cause);
  expect(await admin.account('ada', 'id')).toBeNull();
});

test.each(['2030-01-01', '2030-01-01T00:00:00', '2030-02-30T00:00:00Z', '1969-01-01T00:00:00Z', 1893456000])(
  'the DateTime %j fails the request',
  async (signedUpAt) => {
    const error = await tollbook.admin.error(mutationText('saveUser'), { input: { id: 'ada', signedUpAt } });
    expect(error).toMatchObject({
      code: 'BAD_USER_INPUT',
      message: expect.stringMatching(/input\.signedUpAt.*with its zone/),
    });
  },
);

const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

test.each([
  ['lines', { lines: [] }, /at least one line/],
  ['lines', { lines: undefined }, /is needed/],
  ['lines', { lines: undefined, usage: { tokens: 5 } }, /is needed/],
  ['lines', { lines: Array(101).fill({ amount: '1' }) }, /at most 100/],
  ['lines', { lines: [{ amount: '1000000000' }, { amount: '0.000000001' }] }, /maxTaskAmount of 1000000000/],
  ['lines.1.amount', { lines: [{ amount: '1' }, { amount: '-1' }] }, /negative/],
  ['lines.0.amount', { lines: [{ amount: '1000000000000000000' }] }, /10\^18/],
  ['lines.0.quantity', { lines: [{ amount: '1', quantity: '-1', unit: 'token' }] }, /negative/],
  ['lines.0.quantity', { lines: [{ amount: '1', unit: 'token' }] }, /needed with a unit/],
  ['lines.0.unit', { lines: [{ amount: '1', quantity: '1' }] }, /needed with a quantity/],
  [
    'lines.0.unit',
    { lines: [{ amount: '1', quantity: '1', unit: 'tokens' }] },
    /known ones are: token, image/,
  ],
  ['lines.0.resourceType', { lines: [{ amount: '1', resourceType: 'txt' }] }, /known ones are: text, image/],
  ['currency', { currency: 'gold' }, /known ones are: credit/],
  ['taskId', { taskId: '' }, /empty/],
  ['taskId', { taskId: 'x'.repeat(201) }, /200 characters/],
  ['userId', { userId: 'a\0b' }, /NUL/],
  ['requestId', { requestId: '\ud83d' }, /surrogate/],
  ['metadata', { metadata: { 'a\0': 1 } }, /NUL/],
  ['metadata', { metadata: 'x'.repeat(16_383) }, /16384 bytes/],
  ['metrics', { metrics: nested(33) }, /32 deep/],
  [
    'responseFinishedAt',
    { responseStartedAt: '2030-01-02T00:00:00Z', responseFinishedAt: '2030-01-01T00:00:00Z' },
    /before/,
  ],
])('an unacceptable %s is refused and changes nothing', async (field, change, cause) => {
  const { admin } = tollbook;
  const { refusal } = await admin.settle('t', 'ada', '1', { allowDebt: true, ...change });
  expect(refusal).toMatchObject({ code: 'INVALID_INPUT', field, message: expect.stringMatching(cause) });
  expect(await admin.query('{ users { nodes { id } } }')).toEqual({ users: { nodes: [] } });
});

test('values at their limits, and text that looks like code, are stored as they came', async () => {
  const { admin } = tollbook;
  const id = '😀'.repeat(200);
  const awkward = `'); DROP TABLE tasks; -- {"NULL",\\} $1 \n`;
  const facts = {
    requestId: awkward,
    apiKeyId: 'NULL',
    apiKeyName: '',
    metadata: 'x'.repeat(16_382),
    metrics: nested(32),
    usage: { [awkward]: false },
  };
  await admin.settle(id, id, Array(100).fill({ amount: '10000000', label: awkward }), {
    allowDebt: true,
    ...facts,
  });
  await admin.refund(id, '1', { idempotencyKey: id });
  expect(await admin.task(id, `${Object.keys(facts).join(' ')} amount refundedAmount user { id }`)).toEqual({
    ...facts,
    amount: '1000000000',
    refundedAmount: '1',
    user: { id },
  });
});

test('a line of zero takes nothing, and a quantity of zero is no quantity', async () => {
  const { admin } = tollbook;
  const pack = await admin.grant('ada', '5', { unit: 'image' });
  await admin.settle(
    't',
    'ada',
    [
      { amount: '0', quantity: '2', unit: 'image' },
      { amount: '1', quantity: '0', unit: 'image' },
    ],
    { allowDebt: true },
  );
  expect(await admin.remaining(pack)).toBe('5');
  expect((await admin.task('t', 'lines { quantity unit }')).lines).toEqual([
    { quantity: '2', unit: 'image' },
    { quantity: null, unit: null },
  ]);
});

test('a wallet refuses what would take it to 10^18', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '999999999999999999');
  const refusal = await admin.refusal('creditWallet', {
    owner: { id: 'ada' },
    amount: '1',
    idempotencyKey: 'k',
  });
  expect(refusal).toMatchObject({ code: 'INVALID_INPUT', field: 'amount' });
});
