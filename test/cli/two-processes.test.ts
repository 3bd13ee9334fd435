import { describe, expect, onTestFinished, test } from 'vitest';
import { org } from '../support/client.js';
import { freshDatabase, SERVER_URL, withClient } from '../support/databases.js';
import { serve } from '../support/processes.js';
import { openSocket, TRANSPORTS } from '../support/sockets.js';

/** Two processes that start, and so migrate, at the same moment. */
async function startBoth() {
  const { env, drop } = await freshDatabase();
  onTestFinished(drop);
  const servers = await Promise.all([serve(env), serve(env)]);
  const sql = async (text) => (await withClient(env.DATABASE_URL, (client) => client.query(text))).rows;
  onTestFinished(async () => {
    const { reconciliation } = await servers[0].admin.query(
      '{ reconciliation { ok findings { nodes { message } } } }',
    );
    expect(reconciliation.ok, JSON.stringify(reconciliation.findings)).toBe(true);
    for (const { stderr } of servers) expect(stderr).not.toContain('"level":50');
  });
  const [a, b] = servers.map(({ admin }) => admin);
  /** Makes `count` calls at once, taking turns between the processes. */
  const race = (count, call) => Promise.all(Array.from({ length: count }, (_, n) => call(n % 2 ? a : b, n)));
  return { a, b, race, sql };
}

const succeeded = (results) => results.filter(({ refusal, replayed }) => !refusal && !replayed).length;

describe.runIf(SERVER_URL)('two processes on one server', () => {
  test('never overspend, and give each key one effect', async () => {
    const { a, race } = await startBoth();
    await a.organization('acme', ['u0', 'u1', 'u2', 'u3', 'u4']);
    expect(
      succeeded(await race(20, (client) => client.credit(org('acme'), '50', { idempotencyKey: 'k' }))),
    ).toBe(1);
    const holds = await race(120, (client, n) => client.reserve(`t${n}`, `u${n % 5}`, '1'));
    expect(succeeded(holds)).toBe(50);

    const held = holds.flatMap(({ task }, n) => (task ? [n] : []));
    const endings = await race(200, (client, call) => {
      const n = held[Math.floor(call / 4)];
      return (call + n) % 4 < 2
        ? client.settle(`t${n}`, `u${n % 5}`, '1')
        : client.try('release', { taskId: `t${n}` });
    });
    expect(succeeded(endings)).toBe(50);
    const settled = new Set(
      endings.filter(({ task }) => task?.status === 'SETTLED').map(({ task }) => task.id),
    ).size;
    expect(await a.wallet(org('acme'))).toMatchObject({ balance: String(50 - settled), frozen: '0' });

    await a.charge('ada', '100', { idempotencyKey: 'big' });
    expect(succeeded(await race(10, (client) => client.refund('big', '60')))).toBe(1);
    expect(succeeded(await race(10, (client, n) => client.settle('contested', `stranger${n}`, '0')))).toBe(1);
  });

  test('open each new user once, whichever order they meet them in', async () => {
    const { a, race, sql } = await startBoth();
    await a.do('updateSettings', { welcomeCredit: '10' });
    const results = await race(12, (client, n) => {
      const inputs = Array.from({ length: 300 }, (_, user) => ({
        taskId: `${n}/${user}`,
        userId: `${Math.floor(n / 4)}/${user}`,
        lines: [{ amount: 3 }],
        allowDebt: false,
      }));
      return client.many('settleMany', n % 2 ? inputs : inputs.reverse());
    });
    expect(succeeded(results.flat())).toBe(3 * 900);
    expect(
      await sql(
        'SELECT count(*)::int, min(bonus)::int AS least, max(total_credited)::int AS most FROM sources',
      ),
    ).toEqual([{ count: 900, least: 1, most: 10 }]);
  });

  test('give a three-use code to three of 50 users, and one grant to a user who tries 20 times', async () => {
    const { a, race } = await startBoth();
    const [scarce] = await a.codes({ maxUses: 3 });
    expect(succeeded(await race(50, (client, n) => client.redeem(scarce.code, `user${n}`)))).toBe(3);
    expect(await a.code(scarce.id)).toMatchObject({ currentUses: 3, failedUses: 47, status: 'USED_UP' });

    const [shared] = await a.codes({ maxUses: 100 });
    const tries = await race(20, (client, n) =>
      client.redeem(shared.code, 'eager', { idempotencyKey: `try${n}` }),
    );
    expect([succeeded(tries), new Set(tries.map(({ redemption }) => redemption.id)).size]).toEqual([1, 1]);
    expect((await a.quota('eager')).available).toBe('10');
  });

  test('let a guesser fail ten times between them', async () => {
    const { race } = await startBoth();
    const tries = await race(40, (client, n) => client.redeem(`guess${n}`, 'mallory'));
    expect(tries.filter(({ refusal }) => refusal.code === 'CODE_NOT_REDEEMABLE')).toHaveLength(10);
  });

  test('make one batch for a key, pay one order with a payment, and one payment an order', async () => {
    const { a, race } = await startBoth();
    const batches = await race(6, (client) => client.codes({ idempotencyKey: 'k', count: 50 }));
    for (const codes of batches) expect(codes).toEqual(batches[0]);

    await a.do('updateSettings', { creditPrice: '1' });
    const orders = await race(11, (client, n) => client.order({ userId: `user${n}`, amount: 5 }));
    expect(succeeded(await race(10, (client, n) => client.pay(orders[n], { paymentId: 'one' })))).toBe(1);
    expect(succeeded(await race(10, (client, n) => client.pay(orders[10], { paymentId: `p${n}` })))).toBe(1);
    expect(succeeded(await race(10, (client, n) => client.refundOrder(orders[10], `r${n % 5}`, '2')))).toBe(
      2,
    );
    expect(await a.balance('user10')).toBe('1');
  });

  test('never move organizations into a cycle', async () => {
    const { a, race } = await startBoth();
    for (let round = 0; round < 15; round++) {
      const ring = ['a', 'b', 'c', 'd'].map((name) => name + round);
      for (const id of ring) await a.organization(id);
      expect(
        succeeded(
          await race(4, (client, n) =>
            client.try('saveOrganization', { id: ring[n], parentId: ring[(n + 1) % 4] }),
          ),
        ),
      ).toBe(3);
    }
  });

  test('a membership that one ends no longer pays in the other', async () => {
    const { a, b } = await startBoth();
    await a.organization('acme', ['ada']);
    await a.credit(org('acme'), '10');
    expect((await b.settle('before', 'ada', '1')).refusal).toBeNull();
    await a.do('removeMember', { organizationId: 'acme', userId: 'ada' });
    expect((await b.settle('after', 'ada', '1')).refusal.code).toBe('INSUFFICIENT_FUNDS');
  });

  test(`push each other's changes, in large bursts too and after the listener was cut`, async () => {
    const { a, b, sql } = await startBoth();
    const userId = (n) => `${'长'.repeat(150)}${n}`;
    const feeds = Object.values(TRANSPORTS).map((subscribe) =>
      subscribe(a, 'subscription ($id: ID) { balanceChanged(userId: $id) { quota { debt } } }', {
        id: userId(99),
      }),
    );
    const allShow = (debt) =>
      expect
        .poll(() => feeds.map((feed) => feed.last()?.data.balanceChanged.quota.debt))
        .toEqual([debt, debt]);
    await allShow('0');
    await b.many(
      'settleMany',
      Array.from({ length: 100 }, (_, n) => ({
        taskId: `t${n}`,
        userId: userId(n),
        lines: [{ amount: 1 }],
        allowDebt: true,
      })),
    );
    await allShow('1');

    expect(
      await sql(
        `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'`,
      ),
    ).toHaveLength(2);
    await b.charge(userId(99), '1');
    await allShow('2');
  });

  test('a key revoked in one stops working in the other, open sockets included', async () => {
    const { a, b } = await startBoth();
    const { accessKey, secret } = await a.do('createAccessKey', { name: 'edge', role: 'GATEWAY' });
    const socket = openSocket(b.as(secret));
    expect((await socket.request('{ __typename }')).data).toEqual({ __typename: 'Query' });
    await a.do('revokeAccessKey', { id: accessKey.id });
    expect(await socket.closed).toBe(4403);
    expect((await b.as(secret).error('{ __typename }')).code).toBe('UNAUTHENTICATED');
  });
});
