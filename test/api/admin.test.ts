import { describe, expect, test } from 'vitest';
import { org } from '../support/client.js';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const invalid = (field) => ({ code: 'INVALID_INPUT', field });

describe('wallets', () => {
  test('a credit keeps its details, and a grant is spent before a recharge', async () => {
    const { admin } = tollbook;
    const details = { idempotencyKey: 'k', note: 'n', reference: 'r', metadata: { a: 1 }, pricePaid: '9.99' };
    await admin.credit('ada', '10', { ...details, priceCurrency: 'cny' });
    await admin.credit('ada', '2', { type: undefined });
    await admin.charge('ada', '3', { idempotencyKey: 'c', note: 'pdf', reference: 'doc', metadata: [1] });
    const { wallet } = await admin.account(
      'ada',
      `wallet { transactions { nodes { type sequence bonus paid priceCurrency ${Object.keys(details).join(' ')} } } }`,
    );
    expect(wallet.transactions.nodes).toMatchObject([
      {
        type: 'TASK_BILLING',
        sequence: 3,
        bonus: '-2',
        paid: '-1',
        idempotencyKey: 'c',
        note: 'pdf',
        reference: 'doc',
        metadata: [1],
      },
      { type: 'GRANT', sequence: 2, bonus: '2', paid: '0' },
      { type: 'RECHARGE', sequence: 1, paid: '10', priceCurrency: 'CNY', ...details },
    ]);
  });

  test('an adjustment takes paid before bonus, and goes into debt only when allowed', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '5');
    await admin.credit('ada', '5', { type: 'GRANT' });
    const adjust = (idempotencyKey, amount, allowDebt?) =>
      admin.try('adjustWallet', { owner: { id: 'ada' }, reason: 'fix', idempotencyKey, amount, allowDebt });
    expect((await adjust('a', '-7')).transaction).toMatchObject({
      type: 'ADMIN_ADJUST',
      paid: '-5',
      bonus: '-2',
      balanceAfter: '3',
    });
    expect((await adjust('b', '-4')).refusal).toMatchObject({ code: 'INSUFFICIENT_FUNDS', shortfall: '1' });
    expect((await adjust('b', '-4', true)).transaction.balanceAfter).toBe('-1');
    expect((await adjust('c', '0.5')).transaction).toMatchObject({ paid: '0.5', balanceAfter: '-0.5' });
    expect((await adjust('d', '0')).refusal).toMatchObject(invalid('amount'));
    expect(await admin.wallet('ada')).toMatchObject({
      totalCredited: '10',
      totalAdjusted: '-10.5',
      totalSpent: '0',
    });
  });

  test('a disabled wallet is skipped until it is enabled again', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '5');
    const setDisabled = (disabled) =>
      admin.do('updateWallet', { owner: { id: 'ada' }, reason: 'dispute', disabled });
    expect((await setDisabled(true)).wallet).toEqual({ balance: '5', disabled: true });
    expect((await admin.settle('t', 'ada', '1')).refusal.shortfall).toBe('1');
    await setDisabled(false);
    expect((await admin.quota('ada')).available).toBe('5');
  });

  test('currencies are kept apart, and an unused one is an empty wallet', async () => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { currencies: ['USD'] });
    await admin.credit('ada', '5', { currency: 'Usd' });
    expect(
      await admin.account(
        'ada',
        'usd: wallet(currency: "USD") { currency balance } wallet { balance owner { id } transactions { nodes { id } } }',
      ),
    ).toEqual({
      usd: { currency: 'usd', balance: '5' },
      wallet: { balance: '0', owner: { id: 'ada' }, transactions: { nodes: [] } },
    });
    expect(await admin.error('{ user(id: "ada") { wallet(currency: "gold") { balance } } }')).toMatchObject({
      code: 'BAD_USER_INPUT',
      field: 'currency',
    });
  });

  test.each([
    [{ amount: '0' }, invalid('amount')],
    [{ amount: '-1' }, invalid('amount')],
    [{ priceCurrency: 'USD' }, invalid('pricePaid')],
    [{ owner: org('typo') }, { code: 'NOT_FOUND', field: 'owner.id' }],
  ])('a credit with %j is refused', async (change, refusal) => {
    expect(
      await tollbook.admin.refusal('creditWallet', {
        owner: { id: 'ada' },
        amount: '1',
        idempotencyKey: 'k',
        ...change,
      }),
    ).toMatchObject(refusal);
  });
});

describe('packages and entitlements', () => {
  const pro = {
    key: 'pro',
    name: 'Pro',
    resourceType: 'Image',
    unit: 'IMAGE',
    paidAmount: '100',
    bonusAmount: '10',
    price: '9.9',
    validityDays: 30,
  };
  const grantPro = (more = {}) =>
    tollbook.admin.try('grantEntitlement', {
      owner: { id: 'ada' },
      packageKey: 'pro',
      idempotencyKey: 'k',
      ...more,
    });

  test('a grant copies its package, whose later changes never reach it', async () => {
    const { admin } = tollbook;
    expect((await admin.do('createPackage', pro)).package).toMatchObject({
      resourceType: 'image',
      unit: 'image',
      priceCurrency: 'USD',
    });
    expect((await admin.refusal('createPackage', pro)).code).toBe('ALREADY_EXISTS');
    const { entitlement } = await grantPro({ bonusAmount: '5', note: 'sorry', metadata: { a: 1 } });
    expect(entitlement).toMatchObject({
      status: 'ACTIVE',
      paidAmount: '100',
      bonusAmount: '5',
      remaining: '105',
      source: 'ADMIN_GRANT',
    });
    expect(Date.parse(entitlement.expiresAt) - Date.parse(entitlement.startsAt)).toBe(30 * DAY * 1000);

    const updated = await admin.do('updatePackage', {
      key: 'pro',
      paidAmount: '1',
      validityDays: null,
      resourceType: null,
      price: null,
    });
    expect(updated.package).toMatchObject({
      name: 'Pro',
      unit: 'image',
      paidAmount: '1',
      bonusAmount: '10',
      validityDays: null,
      resourceType: null,
      priceCurrency: null,
    });
    expect(await grantPro({ bonusAmount: '5' })).toEqual({ entitlement, replayed: true, refusal: null });
    expect(await admin.pack(entitlement.id, 'note metadata package { paidAmount }')).toEqual({
      note: 'sorry',
      metadata: { a: 1 },
      package: { paidAmount: '1' },
    });
  });

  test('an archived package is not listed or granted, and users see only those on sale', async () => {
    const { admin } = tollbook;
    await admin.do('createPackage', pro);
    await admin.do('createPackage', { ...pro, key: 'gift', purchaseEnabled: false });
    await admin.do('createPackage', { ...pro, key: 'basic' });
    await admin.do('archivePackage', { key: 'pro' });
    const keys = async (client, args = 'first: 9') =>
      (await client.query(`{ packages(${args}) { nodes { key } } }`)).packages.nodes.map(({ key }) => key);
    const ada = await admin.user('ada');
    expect(await keys(admin)).toEqual(['basic', 'gift']);
    expect(await keys(admin, 'includeArchived: true')).toEqual(['basic', 'gift', 'pro']);
    expect(await keys(ada, 'includeArchived: true')).toEqual(['basic']);
    expect(await ada.query('{ package(key: "gift") { key } }')).toEqual({ package: null });
    expect((await grantPro()).refusal).toMatchObject(invalid('packageKey'));
    await admin.do('archivePackage', { key: 'pro', archived: false });
    expect((await grantPro()).refusal).toBeNull();
  });

  test.each([
    ['createPackage', { ...pro, paidAmount: '0', bonusAmount: '0' }, invalid('paidAmount')],
    ['createPackage', { ...pro, unit: 'images' }, invalid('unit')],
    ['createPackage', { ...pro, validityDays: 0 }, invalid('validityDays')],
    ['createPackage', { ...pro, organizationId: 'typo' }, { code: 'NOT_FOUND', field: 'organizationId' }],
    ['updatePackage', { key: 'typo' }, { code: 'NOT_FOUND', field: 'key' }],
    ['grantEntitlement', { owner: { id: 'a' }, idempotencyKey: 'k' }, invalid('paidAmount')],
    [
      'grantEntitlement',
      { owner: { id: 'a' }, idempotencyKey: 'k', packageKey: 'typo' },
      { code: 'NOT_FOUND', field: 'packageKey' },
    ],
    [
      'grantEntitlement',
      { owner: { id: 'a' }, idempotencyKey: 'k', paidAmount: 1, resourceType: 'imgae' },
      invalid('resourceType'),
    ],
    [
      'grantEntitlement',
      { owner: { id: 'a' }, idempotencyKey: 'k', paidAmount: 1, expiresAt: '2020-01-01T00:00:00Z' },
      invalid('expiresAt'),
    ],
    ['updateEntitlement', { id: 'not a number', reason: 'r' }, { code: 'NOT_FOUND', field: 'id' }],
    ['updateEntitlement', { id: '1', reason: ' ' }, invalid('reason')],
  ])('%s with %j is refused', async (name, input, refusal) => {
    expect(await tollbook.admin.refusal(name, input)).toMatchObject(refusal);
  });

  test('an entitlement can be ended, revived and made endless, with no job running', async () => {
    const { admin } = tollbook;
    const id = await admin.grant('ada', '10', { expiresAt: tollbook.in(60) });
    const expire = async (expiresAt) =>
      (await admin.do('updateEntitlement', { id, expiresAt, reason: 'r' })).entitlement;
    expect(await expire('2001-01-01T00:00:00Z')).toMatchObject({
      status: 'EXPIRED',
      remaining: '0',
      writtenOff: '10',
    });
    expect(await expire(tollbook.in(5))).toMatchObject({ status: 'ACTIVE', remaining: '10' });
    tollbook.pass(6);
    expect(await expire(null)).toMatchObject({ status: 'ACTIVE', remaining: '10', expiresAt: null });
  });

  test('the status filter agrees with the status of each entitlement', async () => {
    const { admin } = tollbook;
    const soon = { expiresAt: tollbook.in(60) };
    const USED_UP = [await admin.grant('ada', '1', soon)];
    const frozen = await admin.grant('ada', '1', soon);
    await admin.settle('spent', 'ada', '1');
    await admin.reserve('held', 'ada', '1');
    const past = { startsAt: tollbook.in(-9), expiresAt: tollbook.in(-8) };
    const EXPIRED = [frozen, await admin.grant('ada', '1', soon), await admin.grant('ada', '1', past)];
    const others = {
      ACTIVE: [await admin.grant('ada', '1')],
      PENDING: [await admin.grant('ada', '1', { startsAt: tollbook.in(DAY) })],
      DISABLED: [await admin.grant('ada', '1', soon)],
    };
    await admin.do('updateEntitlement', { id: others.DISABLED[0], disabled: true, reason: 'r' });
    tollbook.pass(61);

    for (const [status, ids] of Object.entries({ USED_UP, EXPIRED, ...others })) {
      const { entitlements } = await admin.account(
        'ada',
        `entitlements(status: [${status}]) { nodes { id status } }`,
      );
      expect(entitlements.nodes.reverse()).toEqual(ids.map((id) => ({ id, status })));
    }
  });
});

describe('users and organizations', () => {
  test('saving changes only the fields that are given', async () => {
    const { admin } = tollbook;
    const saved = {
      id: 'ada',
      name: 'Ada',
      groups: ['vip', 'a "b", c'],
      disabled: true,
      signedUpAt: '2020-01-01T00:00:00.000Z',
    };
    await admin.do('saveUser', saved);
    await admin.do('saveUser', { id: 'ada' });
    expect(await admin.account('ada', Object.keys(saved).join(' '))).toEqual(saved);
    await admin.organization('top');
    await admin.organization('acme', [], { name: 'Acme', parentId: 'top' });
    expect((await admin.do('saveOrganization', { id: 'acme' })).organization).toEqual({
      id: 'acme',
      name: 'Acme',
      parent: { id: 'top' },
      fundingOrder: null,
    });
  });

  test('organizations form no cycle and nest at most 8 deep, subtrees included', async () => {
    const { admin } = tollbook;
    for (let level = 1; level <= 8; level++)
      await admin.organization(`l${level}`, [], { parentId: level > 1 ? `l${level - 1}` : null });
    await admin.organization('other');
    for (const [id, parentId] of [
      ['l9', 'l8'],
      ['l1', 'other'],
      ['l1', 'l5'],
      ['l3', 'l3'],
    ]) {
      expect(await admin.refusal('saveOrganization', { id, parentId })).toMatchObject(invalid('parentId'));
    }
    expect((await admin.refusal('saveOrganization', { id: 'x', parentId: 'typo' })).code).toBe('NOT_FOUND');
    await admin.do('saveOrganization', { id: 'l2', parentId: 'other' });
    await admin.do('addMember', { organizationId: 'l8', userId: 'ada' });
    await admin.credit(org('other'), '3');
    expect((await admin.quota('ada')).available).toBe('3');
  });

  test('memberships are listed while they last', async () => {
    const { admin } = tollbook;
    await admin.organization('acme');
    const results = await admin.many(
      'addMembers',
      [
        { organizationId: 'acme', userId: 'ada', role: 'MANAGER' },
        { organizationId: 'typo', userId: 'bob' },
        { organizationId: 'acme', userId: 'eve', expiresAt: tollbook.in(60) },
      ],
      'organization { id }',
    );
    expect(results.map(({ refusal }) => refusal?.code)).toEqual([undefined, 'NOT_FOUND', undefined]);
    const members = async (args) =>
      (await admin.account(org('acme'), `members(${args}) { nodes { role user { id } } }`)).members.nodes.map(
        ({ role, user }) => `${user.id} ${role}`,
      );
    expect(await members('first: 9')).toEqual(['eve MEMBER', 'ada MANAGER']);
    tollbook.pass(61);
    expect(await members('first: 9')).toEqual(['ada MANAGER']);
    expect(await admin.account('eve', 'memberships { role }')).toEqual({ memberships: [] });
    await admin.do('removeMember', { organizationId: 'acme', userId: 'ada' });
    expect(await members('includeExpired: true')).toEqual(['eve MEMBER']);
    expect((await admin.refusal('removeMember', { organizationId: 'acme', userId: 'ada' })).code).toBe(
      'NOT_A_MEMBER',
    );
  });
});

describe('settings', () => {
  test('names are added to the known ones, and the default currency is fixed once money exists', async () => {
    const { admin } = tollbook;
    const { settings } = await admin.do('updateSettings', {
      currencies: ['积分'],
      defaultCurrency: '积分',
      units: ['Page'],
      timeZone: 'asia/shanghai',
    });
    expect(settings).toMatchObject({
      currencies: ['积分', 'credit'],
      timeZone: 'Asia/Shanghai',
      units: ['token', 'image', 'second', 'character', 'request', 'page'],
    });
    await admin.credit('ada', '1');
    expect(await admin.account('ada', 'wallet { currency }')).toEqual({ wallet: { currency: '积分' } });
    expect(await admin.refusal('updateSettings', { defaultCurrency: 'credit' })).toMatchObject(
      invalid('defaultCurrency'),
    );
  });

  test.each([
    [{ timeZone: 'Mars/Base' }, 'timeZone'],
    [{ fundingOrder: [] }, 'fundingOrder'],
    [{ fundingOrder: ['USER_WALLET', 'USER_WALLET'] }, 'fundingOrder'],
    [{ currencies: ['token'] }, 'currencies'],
    [{ units: ['two words'] }, 'units.0'],
    [{ welcomeCredit: '-1' }, 'welcomeCredit'],
    [{ maxTaskAmount: '0' }, 'maxTaskAmount'],
  ])('%j is refused', async (input, field) => {
    expect(await tollbook.admin.refusal('updateSettings', input)).toMatchObject(invalid(field));
  });
});

test('the admin log has each action once, with its key and reason, and no secret', async () => {
  const { admin } = tollbook;
  const other = await admin.key('ADMIN');
  const adjustment = { owner: { id: 'ada' }, amount: '2.50', reason: 'goodwill', idempotencyKey: 'k' };
  await other.do('adjustWallet', adjustment);
  await other.do('adjustWallet', adjustment);
  await other.refusal('adjustWallet', { ...adjustment, amount: '3' });
  await other.charge('ada', '1', { idempotencyKey: 't' });
  await other.refund('t');

  const { adminLog } = await admin.query(
    '{ adminLog { nodes { action target reason input accessKey { name } } } }',
  );
  expect(adminLog.nodes).toMatchObject([
    { action: 'refund', target: 'task:t', reason: 'test' },
    {
      action: 'adjustWallet',
      target: 'user:ada',
      reason: 'goodwill',
      accessKey: { name: 'ADMIN' },
      input: { amount: '2.5' },
    },
    { action: 'createAccessKey', accessKey: { name: 'admin' } },
  ]);
  expect(JSON.stringify(adminLog)).not.toContain(other.secret);
  expect(
    (await admin.query('{ adminLog(filter: { target: "user:ada" }) { nodes { action } } }')).adminLog.nodes,
  ).toEqual([{ action: 'adjustWallet' }]);
});
