import { describe, expect, test } from 'vitest';
import { org } from '../support/client.js';
import { SERVER_URL, withClient } from '../support/databases.js';
import { DAY, HOUR, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false, sliceRows: 5 });

const FLOWS = ['opening', 'granted', 'consumed', 'refunded', 'expired', 'adjusted', 'closing'];
const BALANCES = `balances { unit ${FLOWS.map((flow) => `${flow} { paid bonus }`).join(' ')} }`;
const REVENUE =
  'revenue { currency openingDeferred received returned earned breakage adjusted closingDeferred }';

/** Each unit's flows as "paid+bonus", without those that are zero. */
const flowsOf = ({ balances }) =>
  Object.fromEntries(
    balances.map(({ unit, ...flows }) => [
      unit,
      Object.fromEntries(
        Object.entries(flows)
          .map(([flow, { paid, bonus }]) => [flow, `${paid}+${bonus}`])
          .filter(([, text]) => text !== '0+0'),
      ),
    ]),
  );

const flows = async (period = {}) => flowsOf(await tollbook.admin.finance(period, BALANCES));

async function revenue(period = {}) {
  const rows = (await tollbook.admin.finance(period, REVENUE)).revenue;
  return Object.fromEntries(
    rows.map(({ currency, ...lines }) => [
      currency,
      Object.fromEntries(Object.entries(lines).filter(([, amount]) => amount !== '0')),
    ]),
  );
}

/** Lets an hour pass, and returns a moment in the middle of it. */
function later() {
  tollbook.pass(HOUR);
  return tollbook.in(-HOUR / 2);
}

const adjust = (id, amount) =>
  tollbook.admin.do('adjustWallet', {
    owner: { id },
    amount,
    reason: 'test',
    idempotencyKey: `${id} ${amount}`,
  });

describe('balances', () => {
  test('roll forward exactly, with paid and bonus and each unit apart', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '100');
    await admin.credit('ada', '10', { type: 'GRANT' });
    const from = later();
    await admin.grant('bob', '1000', { bonusAmount: '200', unit: 'token', expiresAt: tollbook.in(60) });
    await admin.settle('tokens', 'bob', [{ amount: '3', quantity: '300', unit: 'token' }]);
    await admin.settle('t', 'ada', '30');
    await admin.refund('t', '5');
    await adjust('ada', '-0.000000001');
    later();
    expect(await flows({ from })).toEqual({
      credit: {
        opening: '100+10',
        consumed: '20+10',
        refunded: '5+0',
        adjusted: '-0.000000001+0',
        closing: '84.999999999+0',
      },
      token: { granted: '1000+200', consumed: '100+200', expired: '900+0' },
    });
    expect((await admin.finance({}, 'balances(kind: ENTITLEMENT) { unit }')).balances).toEqual([
      { unit: 'token' },
    ]);
  });

  test('include what is frozen, and count a task when it is settled', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '100');
    await admin.credit('ada', '10', { type: 'GRANT' });
    await admin.charge('bob', '4');
    await admin.reserve('t', 'ada', '30', { ttlSeconds: DAY });
    const middle = later();
    await admin.settle('t', 'ada', '12');
    expect(
      (await admin.finance({ to: middle }, 'balances { closing { total } frozen { paid bonus } debt }'))
        .balances,
    ).toEqual([{ closing: { total: '106' }, frozen: { paid: '20', bonus: '10' }, debt: '4' }]);
    expect(await flows({ from: middle })).toEqual({
      credit: { opening: '96+10', consumed: '2+10', closing: '94+0' },
    });
  });

  test('of a finished period never change, whenever expiry is written off and whatever comes later', async () => {
    const { admin } = tollbook;
    const id = await admin.grant('ada', '100', { pricePaid: '10', expiresAt: tollbook.in(HOUR) });
    await admin.settle('t', 'ada', '20');
    await admin.reserve('held', 'ada', '30', { ttlSeconds: DAY });
    const from = later();
    const to = later();
    const read = async () => [
      await flows({ to: from }),
      await flows({ from, to }),
      await revenue({ from, to }),
      await flows({ from: to, to: new Date(Date.parse(to) + 1).toISOString() }),
    ];
    const before = await read();
    expect(before.slice(1)).toEqual([
      { credit: { opening: '80+0', expired: '50+0', closing: '30+0' } },
      { USD: { openingDeferred: '8', breakage: '5', closingDeferred: '3' } },
      { credit: { opening: '30+0', closing: '30+0' } },
    ]);
    for (const step of [
      () => tollbook.runJob('expire entitlements'),
      () => admin.settle('held', 'ada', '10'),
      () => admin.refund('t'),
      () => admin.do('updateEntitlement', { id, reason: 'Goodwill', expiresAt: tollbook.in(DAY) }),
    ]) {
      await step();
      expect(await read()).toEqual(before);
    }
    expect(await flows({ from: to })).toEqual({
      credit: { opening: '30+0', consumed: '10+0', refunded: '20+0', expired: '-50+0', closing: '90+0' },
    });
    expect(await revenue()).toEqual({ USD: { received: '10', earned: '1', closingDeferred: '9' } });
  });

  test('have a row for what moved and came back', async () => {
    await adjust('ada', '5');
    await adjust('ada', '-5');
    expect(await flows()).toEqual({ credit: {} });
  });

  test('say whether the period is over, and never reach into the future', async () => {
    const { admin } = tollbook;
    await admin.grant('ada', '5', { expiresAt: tollbook.in(HOUR) });
    expect(await flows({ to: tollbook.in(DAY) })).toEqual({ credit: { granted: '5+0', closing: '5+0' } });
    const finals = [{}, { to: tollbook.in(DAY) }, { to: tollbook.in(-1) }].map(
      async (period) => (await admin.finance(period, 'final')).final,
    );
    expect(await Promise.all(finals)).toEqual([false, false, true]);
  });

  test.runIf(SERVER_URL)(
    'are not final, and are not rolled up, while a writer from that time is open',
    async () => {
      const { admin } = tollbook;
      const rolledUp = async () =>
        (await tollbook.sql(`SELECT FROM rollups WHERE tenant_id = ${tollbook.tenantId}`)).length > 0;
      await withClient(tollbook.env.DATABASE_URL, async (writer) => {
        await writer.query(`SET application_name = 'tollbook writer'`);
        await writer.query('BEGIN; SELECT pg_current_xact_id()');
        await admin.charge('ada', '1');
        await new Promise((resolve) => setTimeout(resolve, 3200));
        await tollbook.runJob('roll up');
        expect([(await admin.finance({ to: tollbook.in(-1) }, 'final')).final, await rolledUp()]).toEqual([
          false,
          false,
        ]);
        expect((await admin.finance({ to: '2020-01-01T00:00:00Z' }, 'final')).final).toBe(true);
        await writer.query('COMMIT');
      });
      await tollbook.rollUp();
      expect([(await admin.finance({ to: tollbook.in(-1) }, 'final')).final, await rolledUp()]).toEqual([
        true,
        true,
      ]);
    },
  );
});

describe('revenue', () => {
  test('is earned as the paid part is used, and bonus and gifts earn nothing', async () => {
    const { admin } = tollbook;
    await admin.grant('ada', '300', { bonusAmount: '50', pricePaid: '10', expiresAt: tollbook.in(DAY) });
    await admin.grant('bob', '100');
    await admin.settle('gift', 'bob', '100');
    await admin.settle('bonus', 'ada', '50');
    expect(await revenue()).toEqual({ USD: { received: '10', closingDeferred: '10' } });
    await admin.settle('paid', 'ada', '100');
    const from = later();
    tollbook.pass(DAY);
    expect(await revenue({ to: from })).toEqual({
      USD: { received: '10', earned: '3.333333333', closingDeferred: '6.666666667' },
    });
    expect(await revenue({ from })).toEqual({
      USD: { openingDeferred: '6.666666667', breakage: '6.666666667' },
    });
  });

  test('of a wallet goes oldest first, each recharge at its own price and in its own currency', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '100', { pricePaid: '10' });
    await admin.credit('ada', '100', { pricePaid: '5' });
    await admin.credit('ada', '100', { pricePaid: '70', priceCurrency: 'CNY' });
    await admin.settle('t', 'ada', '210');
    const from = later();
    await admin.refund('t', '60');
    expect(await revenue({ to: from })).toEqual({
      CNY: { received: '70', earned: '7', closingDeferred: '63' },
      USD: { received: '15', earned: '15' },
    });
    expect(await revenue({ from })).toEqual({
      CNY: { openingDeferred: '63', earned: '-7', closingDeferred: '70' },
      USD: { earned: '-2.5', closingDeferred: '2.5' },
    });
  });

  test('of a wallet with very many credits counts each', async () => {
    const credit = (n) => ({
      owner: { id: 'ada' },
      amount: '10',
      type: 'RECHARGE',
      pricePaid: n + 1,
      idempotencyKey: `k${n}`,
    });
    await tollbook.admin.many(
      'creditWallets',
      Array.from({ length: 32 }, (_, n) => credit(n)),
    );
    await tollbook.admin.settle('t', 'ada', '305');
    expect(await revenue()).toEqual({ USD: { received: '528', earned: '480.5', closingDeferred: '47.5' } });
  });

  test('from debt is earned when it is repaid', async () => {
    await tollbook.admin.charge('ada', '40');
    expect(await revenue()).toEqual({});
    await tollbook.admin.credit('ada', '100', { pricePaid: '10' });
    expect(await revenue()).toEqual({ USD: { received: '10', earned: '4', closingDeferred: '6' } });
  });

  test('is untouched by a mistake that was undone, and shows what a correction took', async () => {
    await tollbook.admin.credit('ada', '100', { pricePaid: '10' });
    await adjust('ada', '1000');
    await adjust('ada', '-1000');
    expect(await revenue()).toEqual({ USD: { received: '10', closingDeferred: '10' } });
    await adjust('ada', '-30');
    expect(await revenue()).toEqual({ USD: { received: '10', adjusted: '-3', closingDeferred: '7' } });
  });

  test(`loses what an order's refund returns, in the period of the refund, and regains it if that fails`, async () => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { creditPrice: '0.1' });
    await admin.credit('ada', '50', { pricePaid: '1' });
    const order = await admin.order({ userId: 'ada', amount: '100' });
    await admin.pay(order);
    const from = later();
    await admin.refundOrder(order, 'r', '4');
    const to = later();
    await admin.do('voidOrderRefund', { orderId: order.id, refundId: 'r', reason: 'It bounced' });
    expect(await revenue({ from, to })).toEqual({
      USD: { openingDeferred: '11', returned: '4', closingDeferred: '7' },
    });
    expect(await revenue({ from: to })).toEqual({
      USD: { openingDeferred: '7', returned: '-4', closingDeferred: '11' },
    });
  });

  test('of a spent pack is undone by a chargeback', async () => {
    const { admin } = tollbook;
    await admin.do('createPackage', { key: 'p', name: 'P', paidAmount: '100', price: '10' });
    const order = await admin.order({ userId: 'ada', packageKey: 'p' });
    await admin.pay(order);
    await admin.settle('t', 'ada', '60');
    const from = later();
    await admin.refundOrder(order, 'r', undefined, { kind: 'CHARGEBACK' });
    expect(await revenue({ from })).toEqual({ USD: { openingDeferred: '4', returned: '10', earned: '-6' } });
    expect(await revenue()).toEqual({ USD: { received: '10', returned: '10' } });
  });

  test('of a membership alone is earned when it is paid, and that of a sold code from when it is redeemed', async () => {
    const { admin } = tollbook;
    await admin.organization('club');
    const club = {
      key: 'club',
      name: 'Club',
      paidAmount: '0',
      price: '7',
      organizationId: 'club',
      membershipValidityDays: 30,
      redeemEnabled: true,
    };
    await admin.do('createPackage', club);
    await admin.pay(await admin.order({ userId: 'ada', packageKey: 'club' }));
    await admin.redeem((await admin.codes({ packageKey: 'club', pricePaid: '5' }))[0].code, 'bob');
    const [{ code }] = await admin.codes({ count: 2, amount: '10', pricePaid: '2' });
    const { redemption } = await admin.redeem(code, 'cy');
    await admin.settle('t', 'cy', '1');
    await admin.do('reverseRedemption', { id: redemption.id, reason: 'Stolen' });
    expect(await revenue()).toEqual({ USD: { received: '14', earned: '12.2', adjusted: '-1.8' } });
  });
});

describe('an account', () => {
  test('has a balance as of any moment', async () => {
    const { admin } = tollbook;
    const moments = [later()];
    for (const step of [
      () => admin.credit('ada', '100'),
      () => admin.grant('ada', '5', { bonusAmount: '1', expiresAt: tollbook.in(2 * HOUR) }),
      () => admin.reserve('t', 'ada', '2', { ttlSeconds: DAY }),
      async () => {},
      ...Array.from({ length: 9 }, () => () => admin.charge('ada', '1')),
    ]) {
      await step();
      moments.push(later());
    }
    const at = async (moment, kind = 'null') =>
      (
        await admin.account(
          'ada',
          `balanceAt(at: "${moment}", kind: ${kind}) { balance { total } frozen { bonus } total { total } }`,
        )
      ).balanceAt
        .map(({ balance, frozen, total }) => `${balance.total} ${frozen.bonus} ${total.total}`)
        .join();
    expect(await Promise.all(moments.map((moment) => at(moment)))).toEqual([
      ...['', '100 0 100', '106 0 106', '104 1 106', '100 1 102'],
      ...Array.from({ length: 9 }, (_, n) => `${99 - n} 1 ${101 - n}`),
    ]);
    expect(await at(moments[3], 'WALLET')).toBe('100 0 100');
  });

  test('has a statement, whose lines explain its balances', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '100');
    await admin.credit('bob', '7');
    const from = later();
    await admin.grant('ada', '5', { expiresAt: tollbook.in(60) });
    await admin.reserve('t', 'ada', '1');
    await admin.settle('t', 'ada', '2');
    tollbook.pass(120);
    await admin.many(
      'settleMany',
      ['3', '4', '6'].map((amount) => ({
        taskId: amount,
        userId: 'ada',
        lines: [{ amount }],
        allowDebt: false,
      })),
    );
    const to = later();
    await tollbook.runJob('expire entitlements');
    await admin.charge('ada', '50');

    const statement = async (selection) =>
      (await admin.account('ada', `statement(from: "${from}", to: "${to}") { ${selection} }`)).statement;
    expect(flowsOf(await statement(BALANCES))).toEqual({
      credit: { opening: '100+0', granted: '5+0', consumed: '15+0', expired: '3+0', closing: '87+0' },
    });
    const lines = [];
    for (let page = { pageInfo: { hasNextPage: true, endCursor: null } }; page.pageInfo.hasNextPage; ) {
      page = (
        await statement(`lines(first: 2, after: ${JSON.stringify(page.pageInfo.endCursor)}) {
          nodes { amount unit transaction { type } usageRecord { type } } pageInfo { hasNextPage endCursor } }`)
      ).lines;
      lines.push(
        ...page.nodes.map(
          (line) => `${(line.transaction ?? line.usageRecord).type} ${line.amount} ${line.unit}`,
        ),
      );
    }
    expect(lines).toEqual(
      [
        'TASK_BILLING -6',
        'TASK_BILLING -4',
        'TASK_BILLING -3',
        'EXPIRE -3',
        'TASK_BILLING -2',
        'GRANT 5',
      ].map((line) => `${line} credit`),
    );
  });

  test('shows its past only to its owner or a manager', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['bob']);
    await admin.do('addMember', { organizationId: 'acme', userId: 'ada', role: 'MANAGER' });
    await admin.credit(org('acme'), '9');
    const [ada, bob] = [await admin.user('ada'), await admin.user('bob')];
    for (const field of ['statement { final }', 'balanceAt { unit }']) {
      await ada.query(`{ viewer { ${field} } organization(id: "acme") { ${field} } }`);
      expect((await bob.error(`{ organization(id: "acme") { ${field} } }`)).code).toBe('FORBIDDEN');
      expect(
        (await ada.error(`{ organization(id: "acme") { members { nodes { user { ${field} } } } } }`)).code,
      ).toBe('FORBIDDEN');
    }
  });
});
