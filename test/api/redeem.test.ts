import { describe, expect, onTestFinished, test } from 'vitest';
import { mutationText, org } from '../support/client.js';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const daysLeft = (time) => time && Math.round((Date.parse(time) - Date.parse(tollbook.in(0))) / DAY / 1000);
const code = ({ refusal }) => refusal?.code ?? 'GRANTED';

async function packageCode(terms, codeTerms = {}) {
  await tollbook.admin.do('createPackage', { key: 'p', name: 'Pro', paidAmount: '100', ...terms });
  return (await tollbook.admin.codes({ packageKey: 'p', maxUses: 100, ...codeTerms }))[0];
}

async function membership(userId) {
  const [first] = (
    await tollbook.admin.account(userId, 'memberships { role canSpend expiresAt spendsUntil }')
  ).memberships;
  return (
    first && { ...first, expiresAt: daysLeft(first.expiresAt), spendsUntil: daysLeft(first.spendsUntil) }
  );
}

describe('what a code grants', () => {
  test('a direct amount is a personal entitlement, never wallet money, however the code is typed', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    const [{ id }] = await admin.codes({
      codes: ['GIFT-2030'],
      resourceType: 'image',
      unit: 'image',
      validityDays: 7,
    });
    const ada = await admin.user('ada');
    const { redemption } = await ada.redeem(' ｇｉｆｔ－２０\u200b３０\u3000', undefined, {
      organizationId: 'acme',
    });
    expect(redemption).toMatchObject({
      status: 'GRANTED',
      entitlement: {
        unit: 'image',
        bonusRemaining: '10',
        source: 'REDEEM_CODE',
        sourceId: id,
        owner: { id: 'ada' },
        issuedTo: { id: 'ada' },
      },
    });
    expect([daysLeft(redemption.entitlement.expiresAt), await admin.balance('ada')]).toEqual([7, '0']);
    expect(await ada.pack(redemption.entitlement.id, 'redemption { id }')).toEqual({
      redemption: { id: redemption.id },
    });
  });

  test('a code that was sold is paid value, and the grant keeps its price', async () => {
    const { admin } = tollbook;
    const [sold] = await admin.codes({ pricePaid: '1.5', validityDays: undefined, neverExpires: true });
    const { entitlement } = (await admin.redeem(sold.code, 'ada')).redemption;
    expect(entitlement).toMatchObject({ paidRemaining: '10', expiresAt: null });
    expect(
      (await admin.pack(entitlement.id, 'usageRecords { nodes { pricePaid priceCurrency } }')).usageRecords
        .nodes,
    ).toEqual([{ pricePaid: '1.5', priceCurrency: 'USD' }]);
  });

  test(`an organization's package goes to the named organization, else the user's earliest`, async () => {
    const { admin } = tollbook;
    await admin.organization('first', ['ada', 'bob']);
    await admin.organization('second', ['bob']);
    const team = await packageCode({ ownerScope: 'ORGANIZATION' });
    expect(code(await admin.redeem(team.code, 'ada', { organizationId: 'second' }))).toBe(
      'CODE_NOT_REDEEMABLE',
    );
    expect((await admin.redeem(team.code, 'ada')).redemption.entitlement).toMatchObject({
      owner: { id: 'first' },
      issuedTo: { id: 'ada' },
    });
    expect(
      (await admin.redeem(team.code, 'bob', { organizationId: 'second' })).redemption.entitlement.owner.id,
    ).toBe('second');
  });

  test('the entitlement and the membership run on separate clocks, and a running membership is extended', async () => {
    const { admin } = tollbook;
    await admin.organization('club');
    await admin.credit(org('club'), '1000');
    const vip = await packageCode(
      { organizationId: 'club', validityDays: 7, membershipValidityDays: 30 },
      { perUserLimit: 9 },
    );
    const again = (idempotencyKey) => admin.redeem(vip.code, 'ada', { idempotencyKey });
    expect(daysLeft((await again('1')).redemption.entitlement.expiresAt)).toBe(7);
    expect(await membership('ada')).toMatchObject({ role: 'MEMBER', canSpend: false, expiresAt: 30 });
    expect((await admin.quota('ada')).available).toBe('100');
    tollbook.pass(10 * DAY);
    await again('2');
    expect((await membership('ada')).expiresAt).toBe(50);
    tollbook.pass(60 * DAY);
    await again('3');
    expect((await membership('ada')).expiresAt).toBe(30);
  });

  test.each([
    [
      { role: 'MANAGER', days: 10 },
      false,
      { role: 'MANAGER', canSpend: true, expiresAt: 40, spendsUntil: 10 },
      '0',
    ],
    [{ canSpend: false }, true, { canSpend: true, expiresAt: null, spendsUntil: 30 }, '0'],
    [{ days: 10 }, true, { canSpend: true, expiresAt: 40, spendsUntil: null }, '5'],
  ])(
    'a membership code on the membership %j, with membersCanSpend %s, gives no more right to spend than it says',
    async ({ days, ...running }, membersCanSpend, expected, later) => {
      const { admin } = tollbook;
      await admin.organization('club');
      await admin.credit(org('club'), '5');
      await admin.do('addMember', {
        organizationId: 'club',
        userId: 'ada',
        ...running,
        expiresAt: days && tollbook.in(days * DAY),
      });
      const vip = await packageCode({
        paidAmount: '0',
        organizationId: 'club',
        membershipValidityDays: 30,
        membersCanSpend,
      });
      expect((await admin.redeem(vip.code, 'ada')).redemption).toMatchObject({
        status: 'GRANTED',
        entitlement: null,
      });
      expect(await membership('ada')).toMatchObject(expected);
      tollbook.pass(31 * DAY);
      expect((await admin.quota('ada')).available).toBe(later);
    },
  );

  test(`a package that doesn't stack can be redeemed again once the live one is used up`, async () => {
    const { admin } = tollbook;
    const once = await packageCode({ stackable: false }, { perUserLimit: 2 });
    await admin.redeem(once.code, 'ada', { idempotencyKey: '1' });
    expect(code(await admin.redeem(once.code, 'ada', { idempotencyKey: '2' }))).toBe('CODE_NOT_REDEEMABLE');
    await admin.charge('ada', '100');
    expect(code(await admin.redeem(once.code, 'ada', { idempotencyKey: '2' }))).toBe('GRANTED');
  });
});

describe('refusals', () => {
  const withPackage = (change) => async (admin) => {
    const made = await packageCode({ stackable: false });
    await change(admin);
    return made;
  };
  const withTerms =
    (terms, change = () => {}) =>
    async (admin) => {
      const [made] = await admin.codes(terms());
      await change(admin, made);
      return made;
    };
  const plain = () => ({});

  test.each([
    ['UNKNOWN_CODE', async () => ({ code: 'NO-SUCH-CODE' })],
    ['DISABLED', withTerms(plain, (admin, { id }) => admin.do('updateRedeemCode', { id, disabled: true }))],
    ['DELETED', withTerms(plain, (admin, { id }) => admin.do('updateRedeemCode', { id, deleted: true }))],
    ['USED_UP', withTerms(plain, (admin, made) => admin.redeem(made.code, 'bob'))],
    ['PENDING', withTerms(() => ({ startsAt: tollbook.in(DAY) }))],
    [
      'EXPIRED',
      withTerms(
        () => ({ expiresAt: tollbook.in(60) }),
        () => tollbook.pass(61),
      ),
    ],
    ['WRONG_GROUP', withTerms(() => ({ groups: ['vip'] }))],
    ['WRONG_ORGANIZATION', withTerms(() => ({ organizationIds: ['acme'] }))],
    ['WRONG_CHANNEL', withTerms(() => ({ channels: ['app'] }))],
    [
      'SIGNED_UP_TOO_EARLY',
      withTerms(
        () => ({ signedUpWithinDays: 7 }),
        () => tollbook.pass(7 * DAY),
      ),
    ],
    [
      'PACKAGE_UNAVAILABLE',
      withPackage((admin) => admin.do('updatePackage', { key: 'p', purchaseEnabled: false })),
    ],
    ['PACKAGE_UNAVAILABLE', withPackage((admin) => admin.do('archivePackage', { key: 'p' }))],
    ['NOT_STACKABLE', withPackage((admin) => admin.grant('ada', '1', { packageKey: 'p' }))],
    [
      'NO_ORGANIZATION',
      withPackage((admin) =>
        admin.do('updatePackage', { key: 'p', ownerScope: 'ORGANIZATION', organizationId: 'acme' }),
      ),
    ],
  ])('%s looks like every other to the user, and admins see why', async (failure, prepare) => {
    const { admin } = tollbook;
    await admin.organization('acme');
    await admin.do('saveUser', { id: 'ada' });
    const made = await prepare(admin);
    const ada = await admin.user('ada');
    expect(await ada.redeem(made.code)).toEqual({
      redemption: null,
      replayed: false,
      refusal: {
        code: 'CODE_NOT_REDEEMABLE',
        message: `The code is wrong, or can't be redeemed.`,
        field: 'code',
        shortfall: null,
      },
    });
    expect(
      (await admin.account('ada', 'redemptions { nodes { failure clientIp redeemCode { id failedUses } } }'))
        .redemptions.nodes,
    ).toEqual([
      { failure, clientIp: '127.0.0.1', redeemCode: made.id ? { id: made.id, failedUses: 1 } : null },
    ]);
    expect(
      (await ada.query('{ viewer { redemptions { nodes { status } } } }')).viewer.redemptions.nodes,
    ).toEqual([{ status: 'FAILED' }]);
  });

  test('an event code works for a user who meets every condition, and only a key can state the channel', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    await admin.do('saveUser', { id: 'ada', groups: ['new', 'vip'], signedUpAt: tollbook.in(-6 * DAY) });
    const [event] = await admin.codes({
      groups: ['vip', 'staff'],
      organizationIds: ['acme'],
      channels: ['app'],
      signedUpWithinDays: 7,
    });
    const ada = await admin.user('ada');
    for (const claim of [{ channel: 'app' }, { clientIp: '10.0.0.1' }, { userId: 'bob' }]) {
      expect((await ada.error(mutationText('redeem'), { input: { code: event.code, ...claim } })).code).toBe(
        'FORBIDDEN',
      );
    }
    expect(code(await (await admin.key('GATEWAY')).redeem(event.code, 'ada', { channel: 'app' }))).toBe(
      'GRANTED',
    );
  });

  test('a package that is only redeemable can be redeemed, and a disabled user redeems nothing', async () => {
    const { admin } = tollbook;
    const gift = await packageCode({ purchaseEnabled: false, redeemEnabled: true });
    await admin.do('saveUser', { id: 'bob', disabled: true });
    expect([code(await admin.redeem(gift.code, 'ada')), code(await admin.redeem(gift.code, 'bob'))]).toEqual([
      'GRANTED',
      'ACCOUNT_DISABLED',
    ]);
  });

  test('a failed attempt opens no account and gives no welcome credit', async () => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { welcomeCredit: '5' });
    const [[vip], [open]] = [await admin.codes({ groups: ['vip'] }), await admin.codes()];
    await admin.redeem(vip.code, 'ada');
    expect(await admin.query('{ user(id: "ada") { id } redemptions { nodes { user { id } } } }')).toEqual({
      user: null,
      redemptions: { nodes: [{ user: { id: 'ada' } }] },
    });
    await admin.redeem(open.code, 'ada');
    expect((await admin.quota('ada')).available).toBe('15');
  });

  test('a failure inside the grant leaves the count unchanged', async () => {
    const { admin } = tollbook;
    const [only] = await admin.codes();
    await tollbook.sql(
      'CREATE TRIGGER broken AFTER INSERT ON entries FOR EACH ROW EXECUTE FUNCTION refuse_change()',
    );
    const mend = () => tollbook.sql('DROP TRIGGER IF EXISTS broken ON entries');
    onTestFinished(mend);
    expect(
      (await admin.error(mutationText('redeem'), { input: { code: only.code, userId: 'ada' } })).code,
    ).toBe('INTERNAL');
    expect(tollbook.takeErrors()).toHaveLength(1);
    expect(await admin.code(only.id, 'currentUses redemptions { nodes { id } }')).toEqual({
      currentUses: 0,
      redemptions: { nodes: [] },
    });
    await mend();
    expect(await admin.redeem(only.code, 'ada')).toMatchObject({ replayed: false, refusal: null });
  });
});

describe('repeats', () => {
  test('one user trying 20 times at once gets one grant, and the same answer after the code has ended', async () => {
    const { admin } = tollbook;
    const [shared] = await admin.codes({ maxUses: 5, expiresAt: tollbook.in(60) });
    const tries = await Promise.all(Array.from({ length: 20 }, () => admin.redeem(shared.code, 'ada')));
    tollbook.pass(61);
    tries.push(await admin.redeem(shared.code, 'ada', { idempotencyKey: 'new' }));
    expect([
      tries.filter(({ replayed }) => !replayed).length,
      new Set(tries.map(({ redemption }) => redemption.id)).size,
    ]).toEqual([1, 1]);
    expect(await admin.code(shared.id, 'currentUses remainingUses failedUses lastUsedAt')).toEqual({
      currentUses: 1,
      remainingUses: 4,
      failedUses: 0,
      lastUsedAt: expect.any(String),
    });
  });

  test('with several uses a user, the key tells a new use from a retry', async () => {
    const { admin } = tollbook;
    const [twice, other] = await admin.codes({ count: 2, maxUses: 9, perUserLimit: 2 });
    const use = (idempotencyKey, { code: text } = twice, userId = 'ada') =>
      admin.redeem(text, userId, { idempotencyKey });
    const [first, second] = [await use('1'), await use('2')];
    expect(second.redemption.id).not.toBe(first.redemption.id);
    expect(await use('2')).toEqual({ ...second, replayed: true });
    expect(await use(undefined)).toEqual({ ...first, replayed: true });
    expect([
      code(await use('3')),
      code(await use('1', other)),
      code(await use('3', other)),
      code(await use('1', twice, 'bob')),
    ]).toEqual(['CODE_NOT_REDEEMABLE', 'IDEMPOTENCY_CONFLICT', 'GRANTED', 'GRANTED']);
  });
});

test('a reversal takes back what is unspent and the days of membership, once, and frees no use', async () => {
  const { admin } = tollbook;
  await admin.organization('club');
  await admin.do('addMember', {
    organizationId: 'club',
    userId: 'ada',
    canSpend: false,
    expiresAt: tollbook.in(5 * DAY),
  });
  const vip = await packageCode(
    { bonusAmount: '10', organizationId: 'club', membershipValidityDays: 30 },
    { maxUses: 1 },
  );
  const { id } = (await admin.redeem(vip.code, 'ada')).redemption;
  await admin.charge('ada', '30');
  await admin.reserve('t', 'ada', '5');

  const reversed = await admin.do('reverseRedemption', { id, reason: 'leaked' });
  expect(reversed.redemption).toMatchObject({
    status: 'REVERSED',
    entitlement: { remaining: '0', frozen: '5' },
  });
  expect(await admin.do('reverseRedemption', { id, reason: 'leaked' })).toEqual({
    ...reversed,
    replayed: true,
  });
  await admin.do('release', { taskId: 't' });
  expect(await admin.quota('ada')).toMatchObject({ available: '0', debt: '0' });
  expect((await membership('ada')).expiresAt).toBe(5);
  expect(await admin.code(vip.id)).toMatchObject({ status: 'USED_UP', currentUses: 1, reversedUses: 1 });
  expect(await admin.redeem(vip.code, 'ada')).toMatchObject({
    replayed: true,
    redemption: { status: 'REVERSED' },
  });
});

test('a reversal reaches what a refund reissued, and spares a later membership', async () => {
  const { admin } = tollbook;
  await admin.organization('club');
  const vip = await packageCode({ validityDays: 1, organizationId: 'club', membershipValidityDays: 30 });
  const { id } = (await admin.redeem(vip.code, 'ada')).redemption;
  await admin.settle('t', 'ada', '100');
  tollbook.pass(40 * DAY);
  await admin.refund('t');
  await admin.do('addMember', { organizationId: 'club', userId: 'ada', expiresAt: tollbook.in(9 * DAY) });
  await admin.do('reverseRedemption', { id, reason: 'leaked' });
  expect([(await admin.quota('ada')).available, (await membership('ada')).expiresAt]).toEqual(['0', 9]);
});
