import { describe, expect, test } from 'vitest';
import { org } from '../support/client.js';
import { DAY, HOUR, useTollbook } from '../support/tollbook.js';

// No jobs here: time alone must decide.
const tollbook = useTollbook({ jobs: false });

const code = ({ refusal }) => refusal?.code;

describe('reserve and settle', () => {
  test('of six parallel holds of 1,000 on 5,000, exactly five succeed', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '5000');
    const results = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => admin.reserve(`t${n}`, 'ada', '1000')));
    expect(results.map(code).filter(Boolean)).toEqual(['INSUFFICIENT_FUNDS']);
    expect(await admin.wallet('ada')).toMatchObject({ balance: '0', frozen: '5000' });
  });

  test('pack 100, wallet 100, hold 60, actual 160: pack 0, wallet 40', async () => {
    const { admin } = tollbook;
    const pack = await admin.grant('ada', '100');
    await admin.credit('ada', '100');
    expect((await admin.reserve('t', 'ada', '60')).task).toMatchObject({ status: 'RESERVED', amount: '0' });
    expect(await admin.pack(pack)).toMatchObject({ remaining: '40', frozen: '60' });
    await admin.settle('t', 'ada', '160');
    expect([await admin.remaining(pack), await admin.balance('ada')]).toEqual(['0', '40']);
    expect(
      await admin.task('t', 'reservations { status amount unit entitlement { id } wallet { balance } }'),
    ).toEqual({
      reservations: [
        { status: 'SETTLED', amount: '60', unit: 'credit', entitlement: { id: pack }, wallet: null },
      ],
    });
  });

  test('a hold with no quantity sits on the wallet, and the token pack pays in the end', async () => {
    const { admin } = tollbook;
    const pack = await admin.grant('ada', '1000', { unit: 'token' });
    await admin.credit('ada', '100');
    await admin.reserve('t', 'ada', '10');
    expect(await admin.balance('ada')).toBe('90');
    await admin.settle('t', 'ada', [{ amount: '8', quantity: '800', unit: 'token' }]);
    expect(await admin.remaining(pack)).toBe('200');
    expect(await admin.wallet('ada')).toMatchObject({ balance: '100', frozen: '0', totalSpent: '0' });
  });

  test('a release returns bonus to bonus and paid to paid', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '3', { type: 'GRANT' });
    await admin.credit('ada', '10');
    await admin.reserve('t', 'ada', '5');
    expect(await admin.wallet('ada')).toMatchObject({ bonusBalance: '0', paidBalance: '8', frozen: '5' });
    expect((await admin.do('release', { taskId: 't' })).task).toMatchObject({
      status: 'RELEASED',
      reservedUntil: null,
    });
    expect(await admin.wallet('ada')).toMatchObject({ bonusBalance: '3', paidBalance: '10', frozen: '0' });
  });

  test('a refused settlement leaves the hold', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    await admin.reserve('t', 'ada', '6');
    expect((await admin.settle('t', 'ada', '11')).refusal.shortfall).toBe('1');
    expect(await admin.wallet('ada')).toMatchObject({ balance: '4', frozen: '6' });
    expect((await admin.settle('t', 'ada', '11', { allowDebt: true })).task.debt).toBe('1');
  });

  test('facts left out of settle are those given to reserve', async () => {
    const { admin } = tollbook;
    await admin.do('updateSettings', { currencies: ['usd'] });
    await admin.organization('first', ['ada']);
    await admin.organization('second', ['ada']);
    await admin.grant(org('second'), '10', { unit: 'usd', models: ['small'] });
    const facts = {
      currency: 'usd',
      requestedModel: 'small',
      requestId: 'r',
      apiKeyId: 'k',
      apiKeyName: 'laptop',
    };
    await admin.reserve('t', 'ada', '1', { ...facts, organizationId: 'second' });
    expect(code(await admin.settle('t', 'ada', '2', { organizationId: 'first' }))).toBe(
      'IDEMPOTENCY_CONFLICT',
    );
    expect(code(await admin.settle('t', 'ada', '2'))).toBeUndefined();
    expect(await admin.task('t', `${Object.keys(facts).join(' ')} organization { id }`)).toEqual({
      ...facts,
      organization: { id: 'second' },
    });
    expect((await admin.settle('t', 'ada', '2')).replayed).toBe(true);
  });
});

describe('what was held can always pay', () => {
  test('hold 30 on a pack that expires, actual 20: it pays 20 and 10 is written off', async () => {
    const { admin } = tollbook;
    const pack = await admin.grant('ada', '30', { expiresAt: tollbook.in(60) });
    await admin.credit('ada', '100');
    await admin.reserve('t', 'ada', '30');
    tollbook.pass(61);
    expect((await admin.settle('t', 'ada', '20')).task).toMatchObject({
      entitlementAmount: '20',
      walletAmount: '0',
    });
    expect(await admin.pack(pack)).toMatchObject({
      status: 'EXPIRED',
      remaining: '0',
      frozen: '0',
      writtenOff: '10',
    });
  });

  const mishaps = {
    'the pack expired': () => tollbook.pass(61),
    'the pack was disabled': (admin, pack) =>
      admin.do('updateEntitlement', { id: pack, disabled: true, reason: 'abuse' }),
    'the user left': (admin) => admin.do('removeMember', { organizationId: 'team', userId: 'ada' }),
    'the team moved away': (admin) => admin.do('saveOrganization', { id: 'team', parentId: null }),
    'the step was dropped': (admin) => admin.do('updateSettings', { fundingOrder: ['USER_WALLET'] }),
  };

  test.each(Object.keys(mishaps))(
    'after %s, the held part pays first and the rest does not',
    async (mishap) => {
      const { admin } = tollbook;
      await admin.organization('company');
      await admin.organization('team', ['ada'], { parentId: 'company' });
      const pack = await admin.grant(org('company'), '100', { expiresAt: tollbook.in(60) });
      await admin.credit('ada', '5');
      await admin.reserve('t', 'ada', '30');
      await mishaps[mishap](admin, pack);
      expect((await admin.settle('t', 'ada', '36')).refusal.shortfall).toBe('1');
      expect((await admin.settle('t', 'ada', '32')).task).toMatchObject({
        entitlementAmount: '30',
        walletAmount: '2',
      });
    },
  );

  test('a disabled wallet gives the parts that were held, not a bonus that came later', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '2', { type: 'GRANT' });
    await admin.credit('ada', '10');
    const lines = [
      { resourceType: 'text', amount: '3' },
      { resourceType: 'image', amount: '3' },
    ];
    await admin.reserve('t', 'ada', lines);
    await admin.credit('ada', '50', { type: 'GRANT' });
    await admin.do('updateWallet', { owner: { id: 'ada' }, disabled: true, reason: 'dispute' });
    await admin.settle('t', 'ada', lines);
    expect(await admin.wallet('ada')).toMatchObject({ bonusBalance: '50', paidBalance: '6' });
  });

  test.each([
    ['20', '-20'],
    ['50', '-50'],
  ])('a wallet that ran %s into debt meanwhile still pays its hold', async (overspend, balance) => {
    const { admin } = tollbook;
    await admin.credit('ada', '30');
    await admin.reserve('t', 'ada', '30');
    await admin.charge('ada', overspend);
    expect((await admin.settle('t', 'ada', '31')).refusal.shortfall).toBe('1');
    expect((await admin.settle('t', 'ada', '30')).task).toMatchObject({ walletAmount: '30', debt: '0' });
    expect(await admin.balance('ada')).toBe(balance);
  });

  test('a lowered maxTaskAmount does not refuse the reserved cost', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '100');
    await admin.reserve('t', 'ada', '30');
    await admin.do('updateSettings', { maxTaskAmount: '10' });
    expect((await admin.settle('t', 'ada', '31')).refusal).toMatchObject({
      code: 'INVALID_INPUT',
      field: 'lines',
    });
    expect(code(await admin.settle('t', 'ada', '30'))).toBeUndefined();
  });
});

describe('attempts', () => {
  test('reserve, release, reserve again is closed; attempt 2 holds and settles', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    await admin.reserve('t', 'ada', '4');
    await admin.do('release', { taskId: 't' });
    expect(code(await admin.reserve('t', 'ada', '4'))).toBe('TASK_CLOSED');
    expect(code(await admin.settle('t', 'ada', '4', { allowDebt: true }))).toBe('TASK_CLOSED');
    expect((await admin.do('release', { taskId: 't' })).replayed).toBe(true);

    expect((await admin.reserve('t', 'ada', '5', { attempt: 2 })).task).toMatchObject({
      status: 'RESERVED',
      attempt: 2,
    });
    expect((await admin.settle('t', 'ada', '5')).task.status).toBe('SETTLED');
    expect(code(await admin.reserve('t', 'ada', '5', { attempt: 3 }))).toBe('TASK_CLOSED');
    expect(code(await admin.try('release', { taskId: 't', attempt: 2 }))).toBe('TASK_CLOSED');
    expect(await admin.balance('ada')).toBe('5');
  });

  test('a higher attempt replaces an open hold, and the older attempt can change nothing', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    await admin.reserve('t', 'ada', '8');
    expect(code(await admin.reserve('t', 'ada', '11', { attempt: 2 }))).toBe('INSUFFICIENT_FUNDS');
    expect((await admin.wallet('ada')).frozen).toBe('8');
    const { task } = await admin.reserve('t', 'ada', '9', { attempt: 2 });

    expect(await admin.do('release', { taskId: 't', attempt: 1 })).toMatchObject({ task, replayed: true });
    expect(code(await admin.try('extendReservation', { taskId: 't', ttlSeconds: 5 }))).toBe('TASK_CLOSED');
    expect(code(await admin.reserve('t', 'ada', '8'))).toBe('TASK_CLOSED');
    expect(code(await admin.try('release', { taskId: 't', attempt: 3 }))).toBe('NOT_FOUND');
    expect(await admin.task('t')).toEqual(task);
    expect(await admin.wallet('ada')).toMatchObject({ balance: '1', frozen: '9' });
  });

  test('a new attempt keeps the payer that the last one named', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    await admin.credit('ada', '10');
    await admin.reserve('t', 'ada', '1', { personal: true });
    expect((await admin.reserve('t', 'ada', '1', { attempt: 2 })).task.organization).toBeNull();
  });

  test('a hold lasts an hour, can be extended from now, and is closed once overdue', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    const secondsLeft = ({ task }) =>
      Math.round((Date.parse(task.reservedUntil) - Date.parse(tollbook.in(0))) / 10_000) * 10;
    expect(secondsLeft(await admin.reserve('t', 'ada', '1'))).toBe(HOUR);
    expect(secondsLeft(await admin.do('extendReservation', { taskId: 't', ttlSeconds: 60 }))).toBe(60);
    expect(await admin.refusal('extendReservation', { taskId: 't', ttlSeconds: 7 * DAY + 1 })).toMatchObject({
      field: 'ttlSeconds',
    });
    tollbook.pass(61);
    expect(code(await admin.try('extendReservation', { taskId: 't', ttlSeconds: 60 }))).toBe('TASK_CLOSED');
    expect(code(await admin.reserve('t', 'ada', '1'))).toBe('TASK_CLOSED');
  });

  test('release, extend and refund of an unknown task are not found', async () => {
    const { admin } = tollbook;
    expect(code(await admin.try('release', { taskId: 't' }))).toBe('NOT_FOUND');
    expect(code(await admin.try('extendReservation', { taskId: 't', ttlSeconds: 1 }))).toBe('NOT_FOUND');
    expect(code(await admin.refund('t'))).toBe('NOT_FOUND');
  });

  test('in a race of settle and release, money moves once', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '100');
    const ids = Array.from({ length: 20 }, (_, n) => `t${n}`);
    await Promise.all(ids.map((id) => admin.reserve(id, 'ada', '2')));
    const races = await Promise.all(
      ids.map((id, n) => {
        const calls = [() => admin.settle(id, 'ada', '1'), () => admin.try('release', { taskId: id })];
        return Promise.all((n % 2 ? calls : calls.reverse()).map((call) => call()));
      }),
    );
    for (const race of races) expect(race.map(code).filter(Boolean)).toEqual(['TASK_CLOSED']);
    const settled = races.flat().filter(({ task }) => task?.status === 'SETTLED').length;
    expect(await admin.wallet('ada')).toMatchObject({ balance: String(100 - settled), frozen: '0' });
  });
});

describe('simulated tasks', () => {
  test('one is checked, shows who would pay and moves nothing, in its later calls too', async () => {
    const { admin } = tollbook;
    const pack = await admin.grant('ada', '10');
    expect(code(await admin.reserve('t', 'ada', '11', { simulated: true }))).toBe('INSUFFICIENT_FUNDS');
    expect((await admin.reserve('t', 'ada', '4', { simulated: true })).task.payments).toMatchObject([
      { source: 'USER_ENTITLEMENT', amount: '4' },
    ]);
    expect(await admin.quota('ada')).toMatchObject({ available: '10', reserved: '0' });

    const { task } = await admin.settle('t', 'ada', '15', { allowDebt: true, simulated: false });
    expect(task).toMatchObject({ simulated: true, entitlementAmount: '10', walletAmount: '5', debt: '5' });
    expect((await admin.task('t', 'payments { entitlement { id } wallet { balance } }')).payments).toEqual([
      { entitlement: { id: pack }, wallet: null },
      { entitlement: null, wallet: null },
    ]);
    expect((await admin.refund('t', '12')).task.refundedAmount).toBe('12');
    expect(code(await admin.refund('t', '4'))).toBe('REFUND_TOO_LARGE');
    expect(await admin.quota('ada')).toMatchObject({ available: '10', debt: '0' });
  });

  test('a real task never becomes simulated, and a simulated one never passes for real', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    await admin.reserve('real', 'ada', '1');
    expect((await admin.settle('real', 'ada', '1', { simulated: true })).refusal).toMatchObject({
      code: 'IDEMPOTENCY_CONFLICT',
      field: 'simulated',
    });
    await admin.settle('trial', 'ada', '1', { simulated: true });
    expect(code(await admin.settle('trial', 'ada', '1'))).toBe('IDEMPOTENCY_CONFLICT');
  });
});
