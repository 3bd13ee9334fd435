import { describe, expect, test } from 'vitest';
import { org } from '../support/client.js';
import { DAY, HOUR, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false, sliceRows: 2 });

const SPLIT = 'amount charged refunded paid bonus debt entitlement wallet';
const values = (rows) => rows.map((row) => Object.values(row));

/** Rows that are the same from the tasks alone and from the roll-ups. */
async function rowsBothWays(input, fields) {
  const { admin } = tollbook;
  await admin.do('rebuildReports', {});
  const direct = await admin.rows(input, fields);
  await tollbook.rollUp();
  expect(await admin.rows(input, fields)).toEqual(direct);
  return direct;
}

test('splits paid, bonus, wallet and debt, and takes refunds off in the reverse order', async () => {
  const { admin } = tollbook;
  await admin.grant('ada', '10', { bonusAmount: '5' });
  await admin.credit('ada', '3', { type: 'GRANT' });
  await admin.credit('ada', '20');
  await admin.charge('ada', '45', { idempotencyKey: 't' });
  const split = async () => values(await rowsBothWays({}, SPLIT));
  expect(await split()).toEqual([['45', '45', '0', '30', '8', '7', '15', '30']]);
  await admin.refund('t', '9');
  expect(await split()).toEqual([['36', '45', '9', '28', '8', '0', '15', '21']]);
  await admin.refund('t', '32');
  expect(await split()).toEqual([['4', '45', '41', '0', '4', '0', '4', '0']]);
});

test('a unit pack counts at the value that it paid, and a whole refund leaves exactly nothing', async () => {
  const { admin } = tollbook;
  await admin.grant('ada', '2', { bonusAmount: '1', unit: 'image' });
  await admin.settle('t', 'ada', [{ amount: '10', quantity: '3', unit: 'image' }]);
  expect(values(await rowsBothWays({}, 'paid bonus'))).toEqual([['6.666666667', '3.333333333']]);
  for (const part of ['1.1', '7.7', undefined]) await admin.refund('t', part);
  expect(values(await rowsBothWays({}, 'amount paid bonus entitlement'))).toEqual([['0', '0', '0', '0']]);
});

test('debt belongs to the lines that went unpaid', async () => {
  const { admin } = tollbook;
  await admin.credit('ada', '3');
  const lines = [
    { resourceType: 'image', amount: '5' },
    { resourceType: 'text', amount: '4' },
  ];
  await admin.settle('t', 'ada', lines, { allowDebt: true });
  expect(values(await rowsBothWays({ groupBy: ['RESOURCE_TYPE'] }, 'resourceType paid debt'))).toEqual([
    ['image', '3', '2'],
    ['text', '0', '4'],
  ]);
});

test('never adds currencies or units, and leaves out what was not really charged', async () => {
  const { admin } = tollbook;
  await admin.do('updateSettings', { currencies: ['usd'] });
  const lines = [
    { resourceType: 'text', amount: '1', quantity: '100', unit: 'token' },
    { resourceType: 'text', amount: '2', quantity: '50', unit: 'token' },
    { resourceType: 'audio', amount: '0', quantity: '1.5', unit: 'second' },
  ];
  await admin.settle('a', 'ada', lines, { allowDebt: true });
  await admin.charge('ada', '0.25', { currency: 'usd' });
  await admin.charge('ada', '99', { simulated: true, idempotencyKey: 'pretend' });
  await admin.refund('pretend');
  await admin.credit('bob', '9');
  await admin.reserve('held', 'bob', '9');
  const usage = [
    { unit: 'second', quantity: '1.5' },
    { unit: 'token', quantity: '150' },
  ];
  expect(values(await rowsBothWays({}, 'currency tasks amount usage { unit quantity }'))).toEqual([
    ['credit', 1, '3', usage],
    ['usd', 1, '0.25', []],
  ]);
  expect(
    values(
      await rowsBothWays({ groupBy: ['RESOURCE_TYPE'], currency: 'CREDIT' }, 'resourceType tasks amount'),
    ),
  ).toEqual([
    ['text', 1, '3'],
    ['audio', 1, '0'],
  ]);
  expect(values(await rowsBothWays({ resourceType: 'audio' }, 'tasks amount usage { unit }'))).toEqual([
    [1, '0', [{ unit: 'second' }]],
  ]);
});

describe('grouping', () => {
  async function business() {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada', 'bob']);
    await admin.do('saveUser', { id: 'ada', name: 'Ada', groups: ['staff', 'vip'] });
    await admin.do('saveUser', { id: 'bob', groups: ['vip'] });
    await admin.credit(org('acme'), '25');
    await admin.charge('ada', '10', { requestedModel: 'big', apiKeyId: 'k1' });
    await admin.charge('bob', '20', { requestedModel: 'big', apiKeyId: 'k2' });
    await admin.charge('bob', '2', { requestedModel: 'small', apiKeyId: 'k2', personal: true });
    await admin.charge('cy', '1');
    await tollbook.rollUp();
  }

  test.each([
    [
      ['USER'],
      'userId user { name }',
      [
        ['bob', { name: null }, '22'],
        ['ada', { name: 'Ada' }, '10'],
        ['cy', { name: null }, '1'],
      ],
    ],
    [
      ['GROUP'],
      'group',
      [
        ['vip', '32'],
        ['staff', '10'],
        [null, '1'],
      ],
    ],
    [
      ['ORGANIZATION'],
      'organization { id }',
      [
        [{ id: 'acme' }, '30'],
        [null, '3'],
      ],
    ],
    [
      ['API_KEY'],
      'apiKeyId',
      [
        ['k2', '22'],
        ['k1', '10'],
        [null, '1'],
      ],
    ],
    [
      ['MODEL'],
      'model',
      [
        ['big', '30'],
        ['small', '2'],
        [null, '1'],
      ],
    ],
    [
      ['MODEL', 'USER', 'MODEL'],
      'model userId',
      [
        ['big', 'bob', '20'],
        ['big', 'ada', '10'],
        ['small', 'bob', '2'],
        [null, 'cy', '1'],
      ],
    ],
  ])('by %j', async (groupBy, fields, expected) => {
    await business();
    const { rows, totals } = await tollbook.admin.report(
      { groupBy },
      `rows { ${fields} amount } totals { tasks amount }`,
    );
    expect(values(rows)).toEqual(expected);
    expect(totals).toEqual([{ tasks: 4, amount: '33' }]);
  });

  test('with filters, and only the top rows', async () => {
    await business();
    const amounts = async (input) => (await tollbook.admin.rows(input, 'amount')).map(({ amount }) => amount);
    const inputs = [
      { userId: 'bob' },
      { group: 'staff' },
      { organizationId: 'acme' },
      { apiKeyId: 'k2', model: 'small' },
      { model: 'big' },
      { model: `' OR true --` },
      { groupBy: ['USER'], top: 2 },
    ];
    expect(await Promise.all(inputs.map(amounts))).toEqual([
      ['22'],
      ['10'],
      ['30'],
      ['2'],
      ['30'],
      [],
      ['22', '10'],
    ]);
  });

  test('by campaign and grant source, where a reissue counts for its original', async () => {
    const { admin } = tollbook;
    const [{ code }] = await admin.codes({
      campaign: 'spring',
      amount: '100',
      unit: 'token',
      validityDays: 1,
    });
    await admin.redeem(code, 'ada');
    await admin.grant('ada', '2', { source: 'CAMPAIGN', sourceId: 'launch' });
    await admin.grant('ada', '1', { source: 'REDEEM_CODE', sourceId: 'not a number' });
    await admin.settle('t', 'ada', [{ amount: '20', quantity: '200', unit: 'token' }], { allowDebt: true });
    const fields = 'source campaign tasks amount usage { quantity }';
    expect(values(await admin.rows({ groupBy: ['GRANT_SOURCE', 'CAMPAIGN'] }, fields))).toEqual([
      ['REDEEM_CODE', 'spring', 1, '10', [{ quantity: '100' }]],
      [null, null, 1, '7', []],
      ['CAMPAIGN', 'launch', 1, '2', []],
      ['REDEEM_CODE', null, 1, '1', []],
    ]);
    tollbook.pass(2 * DAY);
    await admin.refund('t');
    await admin.settle('u', 'ada', [{ amount: '4', quantity: '40', unit: 'token' }]);
    expect(values(await admin.rows({ campaign: 'spring' }, 'charged refunded tasks'))).toEqual([
      ['14', '10', 2],
    ]);
    expect(values(await admin.rows({ source: 'CAMPAIGN' }, 'charged amount'))).toEqual([['2', '0']]);
  });

  test(`for users is their own, and for managers what their organization paid`, async () => {
    const { admin } = tollbook;
    await business();
    await admin.do('addMember', { organizationId: 'acme', userId: 'ada', role: 'MANAGER' });
    const [ada, bob, cy] = await Promise.all(['ada', 'bob', 'cy'].map((id) => admin.user(id)));
    const byUser = async (client, owner) =>
      values(await client.rows({ groupBy: ['USER'] }, 'userId amount', owner));
    expect(await byUser(bob, 'bob')).toEqual([['bob', '22']]);
    expect(await byUser(ada, org('acme'))).toEqual([
      ['bob', '20'],
      ['ada', '10'],
    ]);
    expect(await byUser(bob, org('acme'))).toEqual([['bob', '20']]);

    await admin.credit('bob', '50');
    await admin.credit(org('acme'), '6');
    await admin.charge('bob', '7');
    await admin.charge('bob', '30');
    expect(values(await ada.rows({}, 'tasks amount', org('acme')))).toEqual([[3, '31']]);

    const refusal = async (client, path, input = '') =>
      (await client.error(`{ ${path} { report(input: {${input}}) { rows { amount } } } }`)).code;
    const acme = 'organization(id: "acme")';
    expect([
      await refusal(cy, acme),
      await refusal(ada, 'user(id: "bob")'),
      await refusal(bob, acme, 'userId: "ada"'),
      await refusal(ada, acme, 'groupBy: GROUP'),
      await refusal(ada, 'viewer', 'groupBy: CAMPAIGN'),
      await refusal(ada, 'viewer', 'groupBy: TENANT'),
      (
        await ada.error(
          `{ ${acme} { report(input: {groupBy: USER}) { rows { user { report { rows { amount } } } } } } }`,
        )
      ).code,
    ]).toEqual(Array(7).fill('FORBIDDEN'));
    expect(await refusal(ada, 'viewer', 'userId: "bob"')).toBe('BAD_USER_INPUT');
  });

  test(`of an organization has what it paid for those below it, and no line that a member paid`, async () => {
    const { admin } = tollbook;
    await admin.organization('corp');
    await admin.organization('lab', ['ada'], { parentId: 'corp' });
    await admin.grant(org('lab'), '1', { resourceType: 'text' });
    await admin.grant(org('corp'), '100', { resourceType: 'text' });
    const lines = [
      { resourceType: 'text', amount: '10', quantity: '5', unit: 'token' },
      { resourceType: 'image', amount: '3', quantity: '1', unit: 'image' },
    ];
    await admin.settle('t', 'ada', lines, { allowDebt: true, personal: true });
    await admin.credit('ada', '100');
    await admin.settle('u', 'ada', lines);
    await admin.refund('u', '2', { resourceType: 'text' });
    const of = async (id) =>
      values(
        await admin.rows(
          { groupBy: ['ORGANIZATION', 'RESOURCE_TYPE'] },
          'organizationId resourceType tasks amount usage { unit }',
          org(id),
        ),
      );
    expect(await of('lab')).toEqual([['lab', 'text', 1, '8', [{ unit: 'token' }]]]);
    expect(await of('corp')).toEqual([['lab', 'text', 1, '7', [{ unit: 'token' }]]]);
  });

  test(`takes turns with a user who asks for very many`, async () => {
    const { admin } = tollbook;
    await business();
    const ada = await admin.user('ada');
    const many = `{ viewer { ${Array.from({ length: 15 }, (_, n) => `r${n}: report { totals { amount } }`).join(' ')} } }`;
    let answered = 0;
    const flood = Array.from({ length: 4 }, () => ada.query(many).then(() => answered++));
    await new Promise((resolve) => setTimeout(resolve, 50));
    await (await admin.user('bob')).rows({}, 'amount', 'bob');
    const answeredFirst = answered;
    await Promise.all(flood);
    expect(answeredFirst).toBe(0);
  });

  test(`by tenant is only totals, and only for the first tenant's admins`, async () => {
    const { admin, root } = tollbook;
    tollbook.pass(60);
    const from = tollbook.in(-1);
    const other = root.as((await root.do('createTenant', { key: 'other' })).secret, '/admin/graphql');
    await other.charge('ada', '5');
    await root.charge('ada', '1');
    expect(values(await root.rows({ groupBy: ['TENANT'], from }, 'tenant amount'))).toEqual([
      ['default', '1'],
      ['other', '5'],
    ]);
    expect(await admin.rows({}, 'amount')).toEqual([]);
    const code = async (client, input) =>
      (await client.error(`{ report(input: {${input}}) { rows { amount } } }`)).code;
    expect(await code(admin, 'groupBy: TENANT')).toBe('FORBIDDEN');
    expect(await code(await root.key('AUDITOR'), 'groupBy: TENANT')).toBe('FORBIDDEN');
    expect(await code(root, 'groupBy: [TENANT, USER]')).toBe('BAD_USER_INPUT');
    expect(await code(root, 'groupBy: TENANT, userId: "ada"')).toBe('BAD_USER_INPUT');
  });
});

describe('time', () => {
  async function chargeAt(...moments) {
    for (const [index, moment] of moments.entries()) {
      tollbook.goTo(moment);
      await tollbook.admin.charge('ada', String(10 ** index));
    }
  }

  test(`days and months are those of the tenant's zone, or of the one named`, async () => {
    await tollbook.admin.do('updateSettings', { timeZone: 'Asia/Shanghai' });
    await chargeAt(
      '2100-01-31T15:59:00Z',
      '2100-01-31T16:00:01Z',
      '2100-01-31T18:14:00Z',
      '2100-01-31T18:16:00Z',
    );
    const by = async (interval, timeZone?) =>
      values(await rowsBothWays({ interval, timeZone, from: '2100-01-01T00:00:00Z' }, 'period amount'));
    expect(await by('DAY')).toEqual([
      ['2100-01-31', '1'],
      ['2100-02-01', '1110'],
    ]);
    expect(await by('MONTH', 'asia/kathmandu')).toEqual([
      ['2100-01', '111'],
      ['2100-02', '1000'],
    ]);
    expect(await by('HOUR', 'Asia/Kolkata')).toEqual([
      ['2100-01-31T21:00+05:30', '11'],
      ['2100-01-31T23:00+05:30', '1100'],
    ]);
    expect(await by('DAY', 'UTC')).toEqual([['2100-01-31', '1111']]);
  });

  test('an hour that comes twice is two rows, in a day of 25', async () => {
    await chargeAt(
      '2100-11-07T04:10:00Z',
      '2100-11-07T05:30:00Z',
      '2100-11-07T06:30:00Z',
      '2100-11-08T04:50:00Z',
    );
    const input = { timeZone: 'America/New_York', from: '2100-11-07T00:00:00Z' };
    expect(values(await rowsBothWays({ ...input, interval: 'DAY' }, 'period from amount'))).toEqual([
      ['2100-11-07', '2100-11-07T04:00:00.000Z', '1111'],
    ]);
    expect(values(await rowsBothWays({ ...input, interval: 'HOUR' }, 'period')).flat()).toEqual([
      '2100-11-07T00:00-04:00',
      '2100-11-07T01:00-04:00',
      '2100-11-07T01:00-05:00',
      '2100-11-07T23:00-05:00',
    ]);
  });

  test('a period includes its start and not its end, to the millisecond', async () => {
    await chargeAt('2101-01-01T10:01:00Z', '2101-01-01T10:02:00Z', '2101-01-01T10:03:00Z');
    const [last, middle] = (await tollbook.admin.query('{ tasks { nodes { settledAt } } }')).tasks.nodes.map(
      ({ settledAt }) => settledAt,
    );
    for (const more of [{}, { userId: 'ada' }]) {
      expect(await rowsBothWays({ from: middle, to: last, ...more }, 'amount')).toEqual([{ amount: '10' }]);
      expect(await rowsBothWays({ to: middle, ...more }, 'amount')).toEqual([{ amount: '1' }]);
      expect(await rowsBothWays({ to: tollbook.in(60), ...more }, 'amount')).toEqual([{ amount: '111' }]);
    }
  });

  test('a task counts when it is settled, however long it was held, and a refund when it is made', async () => {
    const { admin } = tollbook;
    tollbook.goTo('2102-01-01T23:50:00Z');
    await admin.credit('ada', '100');
    for (const id of ['quick', 'slow']) await admin.reserve(id, 'ada', '10', { ttlSeconds: 7 * DAY });
    for (const step of [
      () => admin.settle('quick', 'ada', '1'),
      () => admin.settle('slow', 'ada', '8'),
      () => admin.refund('slow', '3'),
    ]) {
      tollbook.pass(HOUR / 2);
      await step();
      tollbook.pass(DAY);
    }
    const days = [
      ['2102-01-02', 1, '1'],
      ['2102-01-03', 1, '8'],
      ['2102-01-04', 0, '-3'],
    ];
    for (const more of [{}, { userId: 'ada' }]) {
      for (const skipped of [0, 1, 2]) {
        const input = { interval: 'DAY', from: `${days[skipped][0]}T00:00:00Z`, ...more };
        expect(values(await rowsBothWays(input, 'period tasks amount'))).toEqual(days.slice(skipped));
      }
    }
  });

  test.each([
    ['timeZone: "Mars/Olympus"', 'timeZone'],
    ['from: "2030-01-02T00:00:00Z", to: "2030-01-01T00:00:00Z"', 'to'],
    ['resourceType: "txet"', 'resourceType'],
    ['top: 0', 'top'],
    ['timeZone: "CST"', 'timeZone'],
    ['model: ""', 'model'],
    ['from: "2030-01-01T00:00:00Z", to: "2030-01-01T00:00:00Z"', 'to'],
    ['interval: HOUR', 'interval'],
  ])('%s is refused', async (input, field) => {
    tollbook.pass(500 * DAY);
    expect(await tollbook.admin.error(`{ report(input: {${input}}) { rows { amount } } }`)).toMatchObject({
      code: 'BAD_USER_INPUT',
      field,
    });
  });
});

describe('roll-ups', () => {
  const total = async () => (await tollbook.admin.rows({}, 'amount'))[0].amount;

  test('are what reports read, and a rebuild mends them at once', async () => {
    const { admin } = tollbook;
    await admin.charge('ada', '5');
    await tollbook.rollUp();
    await admin.charge('ada', '2');
    await tollbook.damage(`UPDATE rollups SET charged = 100 WHERE tenant_id = ${tollbook.tenantId}`);
    expect(await total()).toBe('102');
    await admin.do('rebuildReports', { reason: 'The audit said so' });
    expect(await total()).toBe('7');
    await tollbook.rollUp();
    expect(await total()).toBe('7');
    expect((await admin.query('{ adminLog(first: 1) { nodes { action } } }')).adminLog.nodes).toEqual([
      { action: 'rebuildReports' },
    ]);
  });

  test('count nothing twice when two jobs run at once', async () => {
    for (const amount of ['1', '2']) {
      await tollbook.admin.charge('ada', amount);
      await Promise.all([tollbook.rollUp(), tollbook.rollUp(), tollbook.rollUp()]);
    }
    expect(await total()).toBe('3');
  });

  test('miss nothing when the clock goes back', async () => {
    await tollbook.admin.charge('ada', '1');
    tollbook.pass(60);
    await tollbook.rollUp();
    tollbook.pass(-30);
    await tollbook.admin.charge('ada', '2');
    await tollbook.rollUp();
    expect(await total()).toBe('3');
  });

  test(`a subscription can't read a report on each push`, async () => {
    const text = 'subscription { balanceChanged(userId: "ada") { user { report { totals { amount } } } } }';
    expect((await tollbook.admin.error(text)).message).toMatch(/costs/);
  });
});
