import { beforeEach, describe, expect, test } from 'vitest';
import { org } from '../support/client.js';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const PRO = { key: 'pro', name: 'Pro', paidAmount: '100', bonusAmount: '20', price: '10', validityDays: 30 };
const tryOrder = (terms) =>
  tollbook.admin.try('createOrder', { userId: 'ada', idempotencyKey: 'k', ...terms });

/** A paid order of ada's, for a package with these terms or else for 1,000 credits with 100 bonus. */
async function bought(packageTerms?) {
  const { admin } = tollbook;
  if (packageTerms) await admin.do('createPackage', { ...PRO, ...packageTerms });
  return (
    await admin.pay(
      await admin.order({ userId: 'ada', ...(packageTerms ? { packageKey: 'pro' } : { amount: 1000 }) }),
    )
  ).order;
}

beforeEach(() =>
  tollbook.admin.do('updateSettings', {
    creditPrice: '0.01',
    minRecharge: '10',
    maxRecharge: '10000',
    bonusTiers: [
      { minAmount: 5000, percent: '12.5', bonus: 1 },
      { minAmount: 1000, bonus: 100 },
    ],
  }),
);

describe('ordering', () => {
  test.each([
    ['999', '9.99', '0'],
    ['1000', '10', '100'],
    ['8000', '80', '1001'],
    ['10.01', '0.11', '0'],
  ])('%s credits cost %s and bring a bonus of %s', async (amount, price, bonusAmount) => {
    expect((await tryOrder({ amount })).order).toMatchObject({
      status: 'PENDING',
      price,
      priceCurrency: 'USD',
      paidAmount: amount,
      bonusAmount,
    });
  });

  test.each([
    ['amount', { amount: '9' }],
    ['amount', { amount: '10001' }],
    ['amount', {}],
    ['amount', { amount: '10', packageKey: 'pro' }],
    ['currency', { amount: '10', currency: 'usd' }],
    ['organizationId', { amount: '10', organizationId: 'acme' }],
    ['organizationId', { packageKey: 'pro', organizationId: 'acme' }],
    ['packageKey', { packageKey: 'hidden' }],
    ['packageKey', { packageKey: 'free' }],
    ['provider', { amount: '10', provider: 'STRIPE' }],
    ['userId', { amount: '10', userId: undefined }],
  ])('a bad %s is refused', async (field, terms) => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { currencies: ['usd'] });
    await admin.organization('acme');
    for (const change of [{}, { key: 'hidden', purchaseEnabled: false }, { key: 'free', price: '0' }])
      await admin.do('createPackage', { ...PRO, ...change });
    expect((await tryOrder(terms)).refusal.field).toBe(field);
  });

  test('credit is not sold without a price, nor at the old number in a new currency', async () => {
    const { admin } = tollbook;
    expect((await admin.refusal('updateSettings', { priceCurrency: 'JPY' })).field).toBe('creditPrice');
    await admin.do('updateSettings', { priceCurrency: 'jpy', creditPrice: '1.55' });
    expect(await admin.order({ userId: 'ada', amount: 10 })).toMatchObject({
      price: '16',
      priceCurrency: 'JPY',
    });
    await admin.do('updateSettings', { creditPrice: null });
    expect((await tryOrder({ amount: 10 })).refusal).toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringContaining('creditPrice'),
    });
  });

  test('a key belongs to its user, and a retry gets the order at its first price', async () => {
    const first = await tryOrder({ amount: '100' });
    await tollbook.admin.do('updateSettings', { creditPrice: '5' });
    expect(await tryOrder({ amount: '100.0' })).toEqual({ ...first, replayed: true });
    expect((await tryOrder({ amount: '101' })).refusal.code).toBe('IDEMPOTENCY_CONFLICT');
    expect((await tryOrder({ amount: '101', userId: 'bob' })).order.price).toBe('505');
  });

  test('users list and cancel their own orders, and unpaid ones expire', async () => {
    const { admin } = tollbook;
    const [ada, bob] = [await admin.user('ada'), await admin.user('bob')];
    expect(
      (await ada.query('{ rechargeTerms { creditPrice stripe bonusTiers { minAmount } } }')).rechargeTerms,
    ).toEqual({
      creditPrice: '0.01',
      stripe: false,
      bonusTiers: [{ minAmount: '1000' }, { minAmount: '5000' }],
    });
    const [EXPIRED, CANCELED, PAID] = [
      await ada.order({ amount: 10 }),
      await ada.order({ amount: 10 }),
      await ada.order({ amount: 10 }),
    ];
    await admin.pay(PAID);
    expect([
      await bob.readOrder(PAID),
      (await bob.refusal('cancelOrder', { orderId: CANCELED.id })).code,
    ]).toEqual([null, 'NOT_FOUND']);
    expect((await ada.refusal('cancelOrder', { orderId: PAID.id })).code).toBe('ORDER_CLOSED');
    await ada.do('cancelOrder', { orderId: CANCELED.id });
    expect((await ada.do('cancelOrder', { orderId: CANCELED.id })).replayed).toBe(true);
    tollbook.pass(DAY);
    const again = await admin.user('ada');
    const PENDING = await again.order({ amount: 10 });
    for (const [status, { id }] of Object.entries({ EXPIRED, CANCELED, PAID, PENDING })) {
      expect(
        (await again.query(`{ viewer { orders(filter: { status: [${status}] }) { nodes { id status } } } }`))
          .viewer.orders.nodes,
      ).toEqual([{ id, status }]);
    }
  });

  test('a user can have 100 unpaid orders', async () => {
    const results = await Promise.all(
      Array.from({ length: 101 }, (_, n) => tryOrder({ amount: 10, idempotencyKey: `k${n}` })),
    );
    expect(results.map(({ refusal }) => refusal?.code).filter(Boolean)).toEqual(['RATE_LIMITED']);
    tollbook.pass(DAY);
    expect((await tryOrder({ amount: 10 })).refusal).toBeNull();
  });

  test(`a package that doesn't stack can't be ordered beside an unpaid order or a live entitlement`, async () => {
    const { admin } = tollbook;
    await admin.do('createPackage', { ...PRO, stackable: false });
    const order = await admin.order({ userId: 'ada', packageKey: 'pro' });
    expect((await tryOrder({ packageKey: 'pro' })).refusal.code).toBe('ALREADY_EXISTS');
    await admin.pay(order);
    expect((await tryOrder({ packageKey: 'pro' })).refusal.code).toBe('ALREADY_EXISTS');
    tollbook.pass(30 * DAY);
    expect((await tryOrder({ packageKey: 'pro' })).refusal).toBeNull();
  });

  test('a membership is not sold to a member for ever, but a pack that comes with one is', async () => {
    const { admin } = tollbook;
    await admin.organization('club', ['ada']);
    const club = { ...PRO, organizationId: 'club', membershipValidityDays: 30 };
    await admin.do('createPackage', { ...club, key: 'only', paidAmount: 0, bonusAmount: 0 });
    expect((await tryOrder({ packageKey: 'only' })).refusal.code).toBe('ALREADY_EXISTS');
    await bought(club);
    expect((await admin.account('ada', 'memberships { canSpend expiresAt }')).memberships).toEqual([
      { canSpend: true, expiresAt: null },
    ]);
  });

  test(`a package for one organization's funds is shown only to its members`, async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    await admin.do('createPackage', { ...PRO, ownerScope: 'ORGANIZATION', organizationId: 'acme' });
    const sees = async (userId) =>
      (await admin.user(userId)).query('{ package(key: "pro") { key } packages { nodes { key } } }');
    expect(await sees('ada')).toEqual({ package: { key: 'pro' }, packages: { nodes: [{ key: 'pro' }] } });
    expect(await sees('bob')).toEqual({ package: null, packages: { nodes: [] } });
  });
});

describe('paying', () => {
  test('credit arrives once, as a recharge and a bonus that link to their order', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    const order = await admin.order({ userId: 'ada', organizationId: 'acme', amount: 1000 });
    const results = await Promise.all(
      Array.from({ length: 10 }, () => admin.pay(order, { paid: '10.00', priceCurrency: 'usd' })),
    );
    expect(results.filter(({ replayed, order: { status } }) => !replayed && status === 'PAID')).toHaveLength(
      1,
    );
    expect(
      (
        await admin.account(
          org('acme'),
          'wallet { transactions { nodes { type amount pricePaid order { id } } } }',
        )
      ).wallet.transactions.nodes,
    ).toEqual([
      { type: 'GRANT', amount: '100', pricePaid: null, order: { id: order.id } },
      { type: 'RECHARGE', amount: '1000', pricePaid: '10', order: { id: order.id } },
    ]);
  });

  test.each([
    ['expiry', () => tollbook.pass(2 * DAY)],
    ['cancellation', (order) => tollbook.admin.do('cancelOrder', { orderId: order.id })],
    [
      'the package changed',
      () => tollbook.admin.do('updatePackage', { key: 'pro', paidAmount: 1, price: 99, validityDays: 1 }),
    ],
    ['the package was archived', () => tollbook.admin.do('archivePackage', { key: 'pro' })],
    ['the user was disabled', () => tollbook.admin.do('saveUser', { id: 'ada', disabled: true })],
  ])('a payment after %s is honoured on the terms of the order', async (_, event) => {
    const { admin } = tollbook;
    await admin.do('createPackage', PRO);
    const order = await admin.order({ userId: 'ada', packageKey: 'pro' });
    await event(order);
    const { status, entitlement } = (await admin.pay(order)).order;
    expect([
      status,
      entitlement.remaining,
      Date.parse(entitlement.expiresAt) - Date.parse(entitlement.startsAt),
    ]).toEqual(['PAID', '120', 30 * DAY * 1000]);
    expect(await admin.pack(entitlement.id, 'source order { id } issuedTo { id }')).toEqual({
      source: 'ORDER',
      order: { id: order.id },
      issuedTo: { id: 'ada' },
    });
  });

  test('a payment that does not match grants nothing, leaves one record, and can be put right', async () => {
    const { admin } = tollbook;
    const [order, other] = [
      await admin.order({ userId: 'ada', amount: 100 }),
      await admin.order({ userId: 'bob', amount: 100 }),
    ];
    const codeOf = async (...args) => (await admin.pay(...args)).refusal?.code;
    for (const wrong of [{ paid: '0.99' }, { paid: '0.99' }, { priceCurrency: 'EUR' }])
      expect(await codeOf(order, { paymentId: 'a', ...wrong })).toBe('PAYMENT_MISMATCH');
    expect(await admin.balance('ada')).toBe('0');
    expect(await codeOf(order, { paymentId: 'a' })).toBeUndefined();
    expect([await codeOf(order, { paymentId: 'b' }), await codeOf(other, { paymentId: 'a' })]).toEqual([
      'PAYMENT_MISMATCH',
      'PAYMENT_MISMATCH',
    ]);

    const { orderPayments, orders } = await admin.query(
      '{ orderPayments(mismatched: true) { nodes { mismatch } } orders(filter: { paymentId: "b" }) { nodes { id } } }',
    );
    expect(orderPayments.nodes.map(({ mismatch }) => mismatch)).toEqual([
      'PAYMENT_ALREADY_USED',
      'ORDER_ALREADY_PAID',
    ]);
    expect(
      (await admin.readOrder(order, 'payments { mismatch }')).payments.map(({ mismatch }) => mismatch),
    ).toEqual(['WRONG_AMOUNT', 'WRONG_CURRENCY', null, 'ORDER_ALREADY_PAID']);
    expect((await admin.refundOrder(order, 'r', '1', { paymentId: 'typo' })).refusal).toMatchObject({
      code: 'NOT_FOUND',
      field: 'paymentId',
    });
    expect([orders.nodes, await admin.balance('ada'), await admin.balance('bob')]).toEqual([
      [{ id: order.id }],
      '100',
      '0',
    ]);
  });
});

describe('refunds', () => {
  test('parts take back the same share, bonus included, and what was spent becomes debt', async () => {
    const { admin } = tollbook;
    const order = await bought();
    expect((await admin.refundOrder(order, 'a', '2.5')).order).toMatchObject({
      status: 'PAID',
      refundedAmount: '2.5',
    });
    expect(await admin.wallet('ada')).toMatchObject({ paidBalance: '750', bonusBalance: '75' });
    expect((await admin.refundOrder(order, 'a', '2.5')).replayed).toBe(true);
    expect([
      (await admin.refundOrder(order, 'a', '3')).refusal.code,
      (await admin.refundOrder(order, 'b', '7.51')).refusal.code,
    ]).toEqual(['IDEMPOTENCY_CONFLICT', 'REFUND_TOO_LARGE']);
    await admin.charge('ada', '300');
    expect((await admin.refundOrder(order, 'b')).order).toMatchObject({
      status: 'REFUNDED',
      refundedAmount: '10',
    });
    expect(await admin.wallet('ada')).toMatchObject({
      balance: '-300',
      bonusBalance: '0',
      totalCredited: '0',
    });
    expect(await admin.pay(order)).toMatchObject({ replayed: true, order: { status: 'REFUNDED' } });
  });

  test('thirds leave nothing behind', async () => {
    const order = await bought({ price: '3', paidAmount: '1', bonusAmount: '1' });
    for (const id of ['a', 'b', 'c']) await tollbook.admin.refundOrder(order, id, '1');
    expect([
      await tollbook.admin.remaining(order.entitlement.id),
      await tollbook.admin.balance('ada'),
    ]).toEqual(['0', '0']);
  });

  test('a chargeback after a refund takes no more than was granted, and a won one gives its part back', async () => {
    const { admin } = tollbook;
    const order = await bought({});
    await admin.charge('ada', '50');
    await admin.refundOrder(order, 'refund', '2');
    const state = async () => [await admin.remaining(order.entitlement.id), await admin.balance('ada')];
    expect(await state()).toEqual(['46', '0']);
    await admin.refundOrder(order, 'dispute', '10', { kind: 'CHARGEBACK' });
    expect(await state()).toEqual(['0', '-50']);
    const won = { orderId: order.id, refundId: 'dispute', reason: 'won' };
    expect((await admin.do('voidOrderRefund', won)).order).toMatchObject({
      status: 'PAID',
      refundedAmount: '2',
    });
    expect([
      (await admin.do('voidOrderRefund', won)).replayed,
      (await admin.refundOrder(order, 'dispute', '10', { kind: 'CHARGEBACK' })).replayed,
    ]).toEqual([true, true]);
    expect(await state()).toEqual(['46', '0']);
  });

  test('a refund that comes before its payment counts once that arrives, and one of a stray payment never', async () => {
    const { admin } = tollbook;
    const order = await admin.order({ userId: 'ada', amount: 1000 });
    expect((await admin.refundOrder(order, 'a', '4')).refusal.code).toBe('NOT_SETTLED');
    await admin.refundOrder(order, 'a', '4', { paymentId: 'real' });
    await admin.refundOrder(order, 'b', '10', { paymentId: 'stray' });
    expect((await admin.pay(order, { paymentId: 'real' })).order).toMatchObject({
      status: 'PAID',
      refundedAmount: '4',
    });
    expect(await admin.balance('ada')).toBe('660');
  });

  test('what expired unspent is no debt, and extending the pack does not bring it back', async () => {
    const { admin } = tollbook;
    const order = await bought({});
    await admin.charge('ada', '30');
    tollbook.pass(31 * DAY);
    await admin.refundOrder(order, 'a');
    const { entitlement } = await admin.do('updateEntitlement', {
      id: order.entitlement.id,
      expiresAt: null,
      reason: 'r',
    });
    expect([entitlement.remaining, await admin.balance('ada')]).toEqual(['0', '-30']);
  });

  test('units that were spent or are on hold are owed at the value that they pay', async () => {
    const { admin } = tollbook;
    const order = await bought({ unit: 'image', paidAmount: '10', bonusAmount: '0' });
    await admin.settle('done', 'ada', [{ amount: '8', quantity: '4', unit: 'image' }]);
    await admin.reserve('open', 'ada', [{ amount: '7', quantity: '1', unit: 'image' }]);
    await admin.refundOrder(order, 'a', '6');
    expect([await admin.remaining(order.entitlement.id), await admin.balance('ada')]).toEqual(['0', '-3']);
    await admin.refundOrder(order, 'b');
    expect(await admin.balance('ada')).toBe('-15');
    expect(
      (await admin.settle('open', 'ada', [{ amount: '7', quantity: '1', unit: 'image' }])).task
        .entitlementAmount,
    ).toBe('7');
  });

  test.each([
    [{}, [{ amount: '120' }], [{ amount: '30' }], '-120', '-30'],
    [
      { unit: 'image' },
      [{ amount: '12', quantity: '120', unit: 'image' }],
      [{ amount: '3', quantity: '30', unit: 'image' }],
      '-12',
      '-3',
    ],
  ])(
    'what a hold or a task returns to a refunded pack %j is taken back, and repays the debt',
    async (terms, held, used, owed, stillOwed) => {
      const { admin } = tollbook;
      const order = await bought(terms);
      const state = async () => [await admin.remaining(order.entitlement.id), await admin.balance('ada')];
      await admin.reserve('t', 'ada', held);
      await admin.refundOrder(order, 'a');
      expect(await state()).toEqual(['0', owed]);
      await admin.settle('t', 'ada', used);
      expect(await state()).toEqual(['0', stillOwed]);
      await admin.refund('t');
      expect(await state()).toEqual(['0', '0']);
      await admin.do('voidOrderRefund', { orderId: order.id, refundId: 'a', reason: 'failed' });
      expect(await state()).toEqual(['120', '0']);
    },
  );

  test.each(['before', 'after'])(
    'value that is reissued %s the refund of its order is taken back too',
    async (when) => {
      const { admin } = tollbook;
      const order = await bought({});
      await admin.settle('t', 'ada', '100');
      tollbook.pass(31 * DAY);
      const steps = [() => admin.refund('t'), () => admin.refundOrder(order, 'a')];
      for (const step of when === 'before' ? steps : steps.reverse()) await step();
      expect(await admin.quota('ada')).toMatchObject({ available: '0', debt: '0' });
    },
  );

  test('a refund and its voiding move only days of membership that were still ahead, and readmit no one', async () => {
    const { admin } = tollbook;
    await admin.organization('club');
    const old = await bought({ organizationId: 'club', membershipValidityDays: 30 });
    tollbook.pass(40 * DAY);
    const { order: later } = await admin.pay(await admin.order({ userId: 'ada', packageKey: 'pro' }));
    const memberships = async () => (await admin.account('ada', 'memberships { expiresAt }')).memberships;
    const voidRefund = ({ id }, refundId) =>
      admin.do('voidOrderRefund', { orderId: id, refundId, reason: 'won' });
    const before = await memberships();
    await admin.refundOrder(old, 'a');
    expect(await memberships()).toEqual(before);
    await voidRefund(old, 'a');
    await admin.refundOrder(later, 'a', '5');
    await voidRefund(later, 'a');
    expect(await memberships()).toEqual(before);
    await admin.refundOrder(later, 'b', '5');
    await admin.do('removeMember', { organizationId: 'club', userId: 'ada' });
    await voidRefund(later, 'b');
    expect(await memberships()).toEqual([]);
  });

  test('a membership is shortened by the same share', async () => {
    const { admin } = tollbook;
    await admin.organization('club');
    const order = await bought({ organizationId: 'club', membershipValidityDays: 30 });
    const ends = async () =>
      (await admin.account('ada', 'memberships { expiresAt }')).memberships.map(({ expiresAt }) =>
        Date.parse(expiresAt),
      );
    const [full] = await ends();
    await admin.refundOrder(order, 'a', '5');
    expect(await ends()).toEqual([full - 15 * DAY * 1000]);
    await admin.refundOrder(order, 'b');
    expect(await ends()).toEqual([]);
  });
});
