// Random business, with reports and finance checked against plain sums of the exported entries.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAmount, sumOf } from '../../src/core/amount.js';
import { SEEDED } from '../support/arbitraries.js';
import { org } from '../support/client.js';
import { DAY, HOUR, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false, sliceRows: 7 });

const KINDS = [
  'credit',
  'gift',
  'adjust',
  'pack',
  'tokens',
  'order',
  'buyPack',
  'orderRefund',
  'voidRefund',
  'extend',
  'settle',
  'settle',
  'settle',
  'reserve',
  'finish',
  'release',
  'refund',
  'refund',
  'wait',
  'wait',
  'jobs',
];

const steps = fc.array(
  fc.record({
    kind: fc.constantFrom(...KINDS),
    user: fc.constantFrom('ada', 'bob'),
    size: fc.integer({ min: 1, max: 70 }),
    pick: fc.nat(5),
  }),
  { minLength: 25, maxLength: 45 },
);

function actions(admin) {
  const made = { tasks: [], holds: [], orders: [], packs: [], refunds: [] };
  const lines = (size) => [
    { resourceType: 'text', amount: `${size}.7`, quantity: size * 3, unit: 'token' },
    { resourceType: 'image', amount: '1.000000001' },
  ];
  const buy = async (terms) => {
    made.orders.push(await admin.order(terms));
    await admin.pay(made.orders.at(-1));
  };
  const grant = async (owner, size, more) =>
    made.packs.push(
      await admin.grant(owner, String(size), {
        bonusAmount: '7',
        pricePaid: '1',
        expiresAt: tollbook.in(size * HOUR),
        ...more,
      }),
    );
  const withOne = (list, work) => (step) =>
    list.length > 0 && work(list.at(-1 - (step.pick % list.length)), step);
  return {
    credit: ({ user, size, pick }) =>
      admin.credit(pick ? user : org('acme'), String(size), { pricePaid: String(pick) }),
    gift: ({ user, size, pick }) =>
      admin.credit(user, String(size), { type: 'GRANT', pricePaid: pick ? null : '3' }),
    adjust: ({ user, size, key }) =>
      admin.try('adjustWallet', {
        owner: { id: user },
        amount: size - 40,
        allowDebt: true,
        reason: 'r',
        idempotencyKey: key,
      }),
    pack: ({ user, size, pick }) => grant(pick ? user : org('acme'), size),
    tokens: ({ user, size }) => grant(user, size, { unit: 'token' }),
    order: ({ user, size }) => buy({ userId: user, amount: String(size) }),
    buyPack: ({ user }) => buy({ userId: user, packageKey: 'p' }),
    orderRefund: withOne(
      made.orders,
      (order, { key, size }) =>
        made.refunds.push({ orderId: order.id, refundId: key }) &&
        admin.refundOrder(order, key, size % 2 ? '0.1' : undefined),
    ),
    voidRefund: withOne(made.refunds, (refund) => admin.try('voidOrderRefund', { ...refund, reason: 'r' })),
    extend: withOne(made.packs, (id, { size }) =>
      admin.try('updateEntitlement', { id, reason: 'r', expiresAt: tollbook.in((size - 10) * HOUR) }),
    ),
    settle: ({ user, size, pick, key }) =>
      made.tasks.push(key) &&
      admin.settle(key, user, lines(size), { allowDebt: true, requestedModel: `m${pick % 2}` }),
    reserve: ({ user, size, key }) =>
      made.holds.push([key, user]) && admin.reserve(key, user, lines(size % 20), { ttlSeconds: 2 * DAY }),
    finish: withOne(
      made.holds,
      ([key, user], { size }) =>
        made.tasks.push(key) && admin.settle(key, user, lines(size % 30), { allowDebt: true }),
    ),
    release: withOne(made.holds, ([taskId]) => admin.try('release', { taskId })),
    refund: withOne(made.tasks, (key, { size }) => admin.refund(key, size % 3 ? `${size % 9}.3` : undefined)),
    wait: ({ size }) => tollbook.pass(size * 1700),
    async jobs() {
      for (const job of ['expire entitlements', 'time out holds']) await tollbook.runJob(job);
      await tollbook.rollUp();
    },
  };
}

const TYPES = {
  granted: ['GRANT', 'RECHARGE'],
  consumed: ['TASK_BILLING'],
  refunded: ['REFUND'],
  expired: ['EXPIRE', 'RESTORE'],
  adjusted: ['ADMIN_ADJUST', 'REVERSAL'],
};
const FLOWS = ['opening', ...Object.keys(TYPES), 'closing'];
const LINES = [
  'openingDeferred',
  'received',
  'returned',
  'earned',
  'breakage',
  'adjusted',
  'closingDeferred',
];
const FINANCE = `balances { unit ${FLOWS.map((flow) => `${flow} { paid bonus }`).join(' ')} } revenue { ${LINES.join(' ')} }`;

const total = (rows, field) => sumOf(rows, (row) => parseAmount(row[field] ?? '0'));

function checkBalances(entries, { from, to }, { balances }) {
  for (const unit of ['credit', 'token']) {
    const own = entries.filter(
      (entry) => (entry.unit ?? entry.currency) === unit && !['RESERVE', 'RELEASE'].includes(entry.type),
    );
    const before = (moment) => own.filter((entry) => entry.at < moment);
    const ofType = (flow) =>
      before(to).filter((entry) => entry.at >= from && TYPES[flow].includes(entry.type));
    for (const part of ['paid', 'bonus']) {
      const expected = FLOWS.map((flow) => {
        const sum = total(TYPES[flow] ? ofType(flow) : before(flow === 'opening' ? from : to), part);
        return flow === 'consumed' || flow === 'expired' ? -sum : sum;
      });
      const row = balances.find((balance) => balance.unit === unit);
      expect(FLOWS.map((flow) => parseAmount(row?.[flow][part] ?? '0'))).toEqual(expected);
    }
  }
}

test('finance and reports agree with the entries, and finished periods stay as they were', async () => {
  await fc.assert(
    fc.asyncProperty(steps, async (business) => {
      const admin = await tollbook.root.newTenant();
      await admin.do('updateSettings', {
        creditPrice: '0.3',
        bonusTiers: [{ minAmount: '30', percent: '10' }],
      });
      await admin.do('createPackage', {
        key: 'p',
        name: 'P',
        paidAmount: '30',
        bonusAmount: '3',
        price: '7',
        validityDays: 1,
      });
      await admin.organization('acme', ['bob']);
      const act = actions(admin);
      const periods = [];
      let from = tollbook.in(-1);
      for (const [index, step] of business.entries()) {
        await act[step.kind]({ ...step, key: `k${index}` });
        if (index % 9 < 8 && index < business.length - 1) continue;
        tollbook.pass(2);
        const period = { from, to: tollbook.in(-1) };
        periods.push({ period, finance: await admin.finance(period, FINANCE) });
        from = period.to;
      }
      await tollbook.runJob('expire entitlements');
      const entries = [
        ...(await admin.exported('wallet-transactions')),
        ...(await admin.exported('usage-records')),
      ].map((entry) => ({
        ...entry,
        at: entry.lapsedAt ?? entry.createdAt,
      }));

      let deferred = 0n;
      for (const { period, finance } of periods) {
        expect(await admin.finance(period, FINANCE)).toEqual(finance);
        checkBalances(entries, period, finance);
        const within = entries.filter(({ at }) => at >= period.from && at < period.to);

        const [opening, received, returned, earned, breakage, adjusted, closing] = LINES.map((line) =>
          total(finance.revenue, line),
        );
        expect([opening, received]).toEqual([deferred, total(within, 'pricePaid')]);
        expect(opening + received - returned - earned - breakage + adjusted).toBe(closing);
        expect(closing >= 0n).toBe(true);
        deferred = closing;

        for (const groupBy of [['MODEL'], ['USER', 'GRANT_SOURCE']]) {
          const rows = await admin.rows(
            { ...period, groupBy, interval: 'HOUR', timeZone: 'Asia/Kathmandu' },
            'amount wallet',
          );
          expect([total(rows, 'amount'), total(rows, 'wallet')]).toEqual([
            total(within, 'value'),
            total(
              within.filter(({ unit }) => !unit),
              'value',
            ),
          ]);
        }
      }
      const returned = sumOf(periods, ({ finance }) => total(finance.revenue, 'returned'));
      expect(returned).toBe(total(await admin.exported('orders'), 'refundedAmount'));
    }),
    { ...SEEDED, numRuns: Number(process.env.BOOKS_RUNS ?? 10) },
  );
}, 600_000);
