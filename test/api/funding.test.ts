import { describe, expect, test } from 'vitest';
import { org } from '../support/client.js';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const paid = ({ task }) =>
  task.payments.map((payment) => `${payment.source} ${payment.owner.id} ${payment.amount}`);

describe('which pack pays', () => {
  test('bonus 6, paid 10, cost 10: bonus 6 and paid 4 are taken', async () => {
    const { admin } = tollbook;
    const pack = await admin.grant('ada', '10', { bonusAmount: '6' });
    await admin.settle('t', 'ada', '10');
    expect(await admin.pack(pack)).toMatchObject({ bonusRemaining: '0', paidRemaining: '6' });
    expect(
      (await admin.task('t', 'usageRecords { type amount bonus paid value remainingBefore remainingAfter }'))
        .usageRecords,
    ).toEqual([
      {
        type: 'TASK_BILLING',
        amount: '-10',
        bonus: '-6',
        paid: '-4',
        value: '10',
        remainingBefore: '16',
        remainingAfter: '6',
      },
    ]);
  });

  test('of packs ending in 30 days, in 1 day and never, only the 1-day pack changes', async () => {
    const { admin } = tollbook;
    const packs = [
      await admin.grant('ada', '100', { expiresAt: tollbook.in(30 * DAY) }),
      await admin.grant('ada', '100', { expiresAt: tollbook.in(DAY) }),
      await admin.grant('ada', '100'),
    ];
    await admin.settle('t', 'ada', '60');
    expect(await Promise.all(packs.map((id) => admin.remaining(id)))).toEqual(['100', '40', '100']);
  });

  test('among packs that end together, the lowest priority pays first and then the oldest', async () => {
    const { admin } = tollbook;
    const packs = [
      await admin.grant('ada', '10'),
      await admin.grant('ada', '10'),
      await admin.grant('ada', '10', { priority: 1 }),
    ];
    await admin.settle('t', 'ada', '15');
    expect(await Promise.all(packs.map((id) => admin.remaining(id)))).toEqual(['5', '10', '0']);
  });

  test('a pack of 3 images and a wallet share 5 images costing 50', async () => {
    const { admin } = tollbook;
    const pack = await admin.grant('ada', '3', { unit: 'image', resourceType: 'image' });
    await admin.credit('ada', '100');
    const { task } = await admin.settle('t', 'ada', [
      { resourceType: 'image', amount: '50', quantity: '5', unit: 'image' },
    ]);
    expect(task).toMatchObject({ amount: '50', entitlementAmount: '30', walletAmount: '20' });
    expect(await admin.pack(pack)).toMatchObject({ remaining: '0', status: 'USED_UP' });
    expect(await admin.balance('ada')).toBe('80');
  });

  test.each([
    ['image', 'text'],
    ['text', 'video'],
  ])('a general pack is kept for %s and %s lines that a text pack can partly pay', async (first, second) => {
    const { admin } = tollbook;
    await admin.grant('ada', '10', { expiresAt: tollbook.in(DAY) });
    await admin.grant('ada', '10', { resourceType: 'text', expiresAt: tollbook.in(7 * DAY) });
    await admin.credit('ada', '100');
    const lines = [first, second].map((resourceType) => ({ resourceType, amount: '10' }));
    expect((await admin.settle('t', 'ada', lines)).task).toMatchObject({
      entitlementAmount: '20',
      walletAmount: '0',
    });
  });

  test('narrowest first across steps wins where the funding order falls short', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    await admin.credit(org('acme'), '10');
    await admin.grant('ada', '10', { resourceType: 'text' });
    const settled = await admin.settle('t', 'ada', [
      { resourceType: 'text', amount: '10' },
      { resourceType: 'video', amount: '10' },
    ]);
    expect(paid(settled)).toEqual(['USER_ENTITLEMENT ada 10', 'ORGANIZATION_WALLET acme 10']);
  });

  test('a unit pack pays the dearest units first, in whatever order the lines come', async () => {
    const { admin } = tollbook;
    const input = { resourceType: 'text', amount: '1', quantity: '1000', unit: 'token' };
    const output = { resourceType: 'text', amount: '5', quantity: '1000', unit: 'token' };
    for (const [user, lines] of Object.entries({ ada: [input, output], bob: [output, input] })) {
      await admin.grant(user, '1000', { unit: 'token' });
      await admin.credit(user, '10');
      expect((await admin.settle(user, user, lines)).task).toMatchObject({
        entitlementAmount: '5',
        walletAmount: '1',
      });
    }
  });

  test('a pack pays only for its resource type, models, currency and window, with no job running', async () => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { currencies: ['usd'] });
    await admin.grant('ada', '1', { resourceType: 'video' });
    await admin.grant('ada', '2', { models: ['small'] });
    await admin.grant('ada', '4', { unit: 'USD' });
    await admin.grant('ada', '8', { startsAt: tollbook.in(100) });
    await admin.grant('ada', '16', { expiresAt: tollbook.in(50) });
    await admin.do('updateEntitlement', {
      id: await admin.grant('ada', '32'),
      disabled: true,
      reason: 'abuse',
    });
    const shortfall = async (more?) =>
      (await admin.settle('t', 'ada', [{ resourceType: 'text', amount: '100' }], more)).refusal.shortfall;

    expect(await shortfall()).toBe('84');
    expect(await shortfall({ requestedModel: 'small' })).toBe('82');
    expect(await shortfall({ currency: 'usd' })).toBe('96');
    tollbook.pass(101);
    expect(await shortfall()).toBe('92');
  });
});

describe('organizations', () => {
  test('organization pack, its wallet, own pack and own wallet pay in that order', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    await admin.grant(org('acme'), '10');
    await admin.credit(org('acme'), '20');
    await admin.grant('ada', '30');
    await admin.credit('ada', '40');
    expect(paid(await admin.settle('t', 'ada', '75'))).toEqual([
      'ORGANIZATION_ENTITLEMENT acme 10',
      'ORGANIZATION_WALLET acme 20',
      'USER_ENTITLEMENT ada 30',
      'USER_WALLET ada 15',
    ]);
  });

  test('ancestors follow within each step, nearest first', async () => {
    const { admin } = tollbook;
    await admin.organization('group');
    await admin.organization('company', [], { parentId: 'group' });
    await admin.organization('team', ['ada'], { parentId: 'company' });
    for (const id of ['group', 'company', 'team']) await admin.credit(org(id), '10');
    await admin.grant(org('group'), '1');
    expect(paid(await admin.settle('t', 'ada', '26'))).toEqual([
      'ORGANIZATION_ENTITLEMENT group 1',
      'ORGANIZATION_WALLET team 10',
      'ORGANIZATION_WALLET company 10',
      'ORGANIZATION_WALLET group 5',
    ]);
  });

  test('the named organization pays, else the earliest that the user may spend from, or none if personal', async () => {
    const { admin } = tollbook;
    const terms = { club: { canSpend: false }, old: { expiresAt: tollbook.in(60) }, first: {}, second: {} };
    for (const [id, more] of Object.entries(terms)) {
      await admin.organization(id);
      await admin.do('addMember', { organizationId: id, userId: 'ada', ...more });
      await admin.credit(org(id), '10');
    }
    await admin.credit('ada', '10');
    expect(paid(await admin.charge('ada', '1'))).toEqual(['ORGANIZATION_WALLET old 1']);
    tollbook.pass(61);
    await admin.do('addMember', { organizationId: 'first', userId: 'ada', role: 'MANAGER' });

    expect(paid(await admin.charge('ada', '1'))).toEqual(['ORGANIZATION_WALLET first 1']);
    expect(paid(await admin.charge('ada', '1', { organizationId: 'second' }))).toEqual([
      'ORGANIZATION_WALLET second 1',
    ]);
    expect(paid(await admin.charge('ada', '1', { personal: true }))).toEqual(['USER_WALLET ada 1']);
    for (const organizationId of ['club', 'old', 'unknown']) {
      expect((await admin.charge('ada', '1', { organizationId })).refusal).toMatchObject({
        code: 'NOT_A_MEMBER',
        field: 'organizationId',
      });
    }
  });

  test('a tenant can reorder the steps, and an organization can set its own', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    await admin.credit(org('acme'), '10');
    await admin.grant(org('acme'), '3');
    await admin.credit('ada', '1');
    await admin.do('updateSettings', { fundingOrder: ['USER_WALLET', 'ORGANIZATION_WALLET'] });
    expect(paid(await admin.settle('a', 'ada', '2'))).toEqual([
      'USER_WALLET ada 1',
      'ORGANIZATION_WALLET acme 1',
    ]);

    await admin.do('saveOrganization', { id: 'acme', fundingOrder: ['ORGANIZATION_ENTITLEMENT'] });
    expect((await admin.settle('b', 'ada', '4')).refusal.shortfall).toBe('1');
    await admin.do('saveOrganization', { id: 'acme', fundingOrder: null });
    expect(paid(await admin.settle('b', 'ada', '4'))).toEqual(['ORGANIZATION_WALLET acme 4']);
  });

  test('a user and an organization with the same id are two accounts', async () => {
    const { admin } = tollbook;
    await admin.organization('same');
    await admin.credit(org('same'), '5');
    await admin.credit('same', '7');
    expect([await admin.balance(org('same')), await admin.balance('same')]).toEqual(['5', '7']);
  });
});

describe('debt', () => {
  test('pack 30, wallet 10, cost 50 with no debt allowed is refused and changes nothing', async () => {
    const { admin } = tollbook;
    const pack = await admin.grant('ada', '30');
    await admin.credit('ada', '10');
    expect(await admin.settle('t', 'ada', '50')).toMatchObject({
      task: null,
      refusal: { code: 'INSUFFICIENT_FUNDS', shortfall: '10' },
    });
    expect([await admin.remaining(pack), await admin.balance('ada'), await admin.task('t')]).toEqual([
      '30',
      '10',
      null,
    ]);
  });

  test.each(['RECHARGE', 'GRANT'])(
    'balance 1, charge 5: debt stops work until a %s of 10 leaves 6',
    async (type) => {
      const { admin } = tollbook;
      await admin.credit('ada', '1');
      const { task } = await admin.charge('ada', '5');
      expect(task).toMatchObject({ walletAmount: '5', debt: '4', payments: [{ amount: '5' }] });
      expect(await admin.balance('ada')).toBe('-4');
      expect(await admin.precheck('ada')).toMatchObject({
        allowed: false,
        refusal: { code: 'INSUFFICIENT_FUNDS', shortfall: '4' },
      });
      await admin.credit('ada', '10', { type });
      expect(await admin.quota('ada')).toMatchObject({ available: '6', debt: '0' });
      expect((await admin.settle('t', 'ada', '7')).refusal.shortfall).toBe('1');
    },
  );

  test('it goes to the first account that was ever given anything', async () => {
    const { admin } = tollbook;
    await admin.organization('company');
    await admin.organization('team', ['ada'], { parentId: 'company' });
    expect(paid(await admin.charge('ada', '1'))).toEqual(['USER_WALLET ada 1']);
    await admin.grant(org('company'), '1', { unit: 'image' });
    expect(paid(await admin.charge('ada', '2'))).toEqual(['ORGANIZATION_WALLET company 2']);
    expect((await admin.quota('ada')).debt).toBe('3');
  });

  test(`a packs-only organization takes on the debt, and its member's own money stays`, async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada'], { fundingOrder: ['ORGANIZATION_ENTITLEMENT'] });
    await admin.grant(org('acme'), '10');
    await admin.credit('ada', '100');
    expect(paid(await admin.charge('ada', '50'))).toEqual([
      'ORGANIZATION_ENTITLEMENT acme 10',
      'ORGANIZATION_WALLET acme 40',
    ]);
    expect((await admin.precheck('ada')).refusal.shortfall).toBe('40');
    expect(await admin.balance('ada')).toBe('100');
  });

  test(`it passes over a disabled wallet, and ends on the user's own even if that is disabled`, async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    for (const owner of [org('acme'), { id: 'ada' }]) {
      await admin.credit(owner, '3');
      await admin.do('updateWallet', { owner, disabled: true, reason: 'dispute' });
    }
    expect(paid(await admin.charge('ada', '5'))).toEqual(['USER_WALLET ada 5']);
    expect((await admin.precheck('ada')).refusal.shortfall).toBe('2');
  });

  test('a pack in another currency does not let a debtor go on', async () => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { currencies: ['usd'] });
    await admin.grant('ada', '1', { unit: 'usd' });
    await admin.charge('ada', '4');
    expect((await admin.precheck('ada', { resourceType: 'video' })).allowed).toBe(false);
  });

  test('money in a wallet outside the funding order lessens the debt', async () => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { fundingOrder: ['USER_ENTITLEMENT'] });
    await admin.credit('ada', '3');
    expect((await admin.charge('ada', '5')).task).toMatchObject({ walletAmount: '5', debt: '2' });
  });
});

describe('quota and precheck', () => {
  test('quota combines every step, and narrows to a resource type or a model', async () => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { currencies: ['usd'] });
    await admin.organization('acme', ['ada']);
    await admin.grant(org('acme'), '1', { resourceType: 'text' });
    await admin.credit(org('acme'), '2');
    await admin.grant('ada', '4', { models: ['small'] });
    await admin.credit('ada', '8');
    await admin.grant('ada', '16', { unit: 'usd' });
    await admin.grant('ada', '3', { unit: 'image', resourceType: 'image' });
    await admin.grant(org('acme'), '2', { unit: 'image', resourceType: 'image' });

    expect(await admin.quota('ada')).toEqual({
      available: '15',
      reserved: '0',
      debt: '0',
      sources: [
        { source: 'ORGANIZATION_ENTITLEMENT', available: '1' },
        { source: 'ORGANIZATION_WALLET', available: '2' },
        { source: 'USER_ENTITLEMENT', available: '4' },
        { source: 'USER_WALLET', available: '8' },
      ],
      allowances: [{ resourceType: 'image', unit: 'image', available: '5' }],
    });
    expect(await admin.quota('ada', 'resourceType: "Video"')).toMatchObject({
      available: '14',
      allowances: [],
    });
    expect((await admin.quota('ada', 'model: "large"')).available).toBe('11');
    expect((await admin.quota('ada', 'personal: true')).available).toBe('12');
    expect((await admin.quota('ada', 'currency: "USD"')).available).toBe('16');
    await admin.reserve('t', 'ada', '3');
    expect(await admin.quota('ada')).toMatchObject({ available: '12', reserved: '3' });
    expect(await admin.quota(org('acme'))).toMatchObject({ available: '1', reserved: '2', debt: '0' });
  });

  test('balance -4 and one unused image: only a precheck for an image passes', async () => {
    const { admin } = tollbook;
    await admin.grant('ada', '1', { unit: 'image', resourceType: 'image' });
    await admin.charge('ada', '4');
    const allowed = async (more) => (await admin.precheck('ada', more)).allowed;
    expect(await allowed({})).toBe(false);
    expect(await allowed({ amount: '0' })).toBe(false);
    expect(await allowed({ resourceType: 'text' })).toBe(false);
    expect(await allowed({ resourceType: 'image' })).toBe(true);
    expect(await admin.refusal('reserve', { taskId: 'none', userId: 'ada' })).toMatchObject({
      code: 'INSUFFICIENT_FUNDS',
    });
    expect(
      (await admin.reserve('image', 'ada', [{ resourceType: 'image', amount: '0' }])).refusal,
    ).toBeNull();
  });

  test('precheck runs the plan of reserve and writes nothing', async () => {
    const { admin } = tollbook;
    await admin.grant('ada', '10', { resourceType: 'text' });
    expect(await admin.precheck('ada', { amount: '10', resourceType: 'text' })).toEqual({
      allowed: true,
      refusal: null,
    });
    expect((await admin.precheck('ada', { amount: '10' })).refusal).toMatchObject({
      code: 'INSUFFICIENT_FUNDS',
      shortfall: '10',
    });
    expect(
      (await admin.precheck('ada', { lines: [{ amount: '12', resourceType: 'text' }] })).refusal.shortfall,
    ).toBe('2');
    expect((await admin.precheck('ada', { amount: '1', lines: [{ amount: '1' }] })).refusal).toMatchObject({
      code: 'INVALID_INPUT',
      field: 'amount',
    });
    expect((await admin.quota('ada')).available).toBe('10');
  });

  test('the welcome credit comes once, with the first mutation that succeeds', async () => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { welcomeCredit: '5' });
    expect((await admin.precheck('ada', { amount: '5' })).allowed).toBe(true);
    expect((await admin.precheck('ada', { amount: '6' })).refusal.shortfall).toBe('1');
    expect((await admin.settle('t', 'ada', '6')).refusal.shortfall).toBe('1');
    expect(await admin.account('ada', 'id')).toBeNull();

    await Promise.all([
      admin.charge('ada', '1'),
      admin.charge('ada', '1'),
      admin.do('saveUser', { id: 'ada' }),
    ]);
    expect(await admin.wallet('ada')).toMatchObject({ balance: '3', bonusBalance: '3', totalCredited: '5' });
  });

  test('a disabled user is refused new work, but finished and admitted work is recorded', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    await admin.reserve('admitted', 'ada', '1');
    await admin.do('saveUser', { id: 'ada', disabled: true });
    for (const { refusal } of [
      await admin.precheck('ada'),
      await admin.reserve('t', 'ada', '1'),
      await admin.settle('t', 'ada', '1'),
      await admin.try('createUserToken', { userId: 'ada' }),
    ]) {
      expect(refusal.code).toBe('ACCOUNT_DISABLED');
    }
    await admin.settle('admitted', 'ada', '1');
    await admin.charge('ada', '2');
    expect(await admin.balance('ada')).toBe('7');
  });
});
