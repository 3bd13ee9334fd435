import { describe, expect, test, vi } from 'vitest';
import { Context } from '../../src/graphql/context.js';
import { org } from '../support/client.js';
import { openEvents, openSocket, TRANSPORTS } from '../support/sockets.js';
import { useTollbook } from '../support/tollbook.js';

// No jobs: a subscription must notice the passing of time by itself.
const tollbook = useTollbook({ jobs: false });

const BALANCE =
  'subscription ($id: ID) { balanceChanged(userId: $id) { user { id } quota { available reserved } } }';
const ORGANIZATION =
  'subscription { organizationBalanceChanged(organizationId: "acme") { wallet { balance } quota { available } } }';

const available = (result) => Object.values(result?.data ?? {})[0]?.quota.available;
const shows = (feed, amount) => expect.poll(() => available(feed.last())).toBe(amount);
const endsWith = async (feed, code) => {
  await feed.ended;
  expect(feed.last().errors[0].extensions.code).toBe(code);
};

describe.each(Object.entries(TRANSPORTS))('over %s', (_, subscribe) => {
  test(`the quota comes at once, and follows the user's funds, the organization's and the settings`, async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '10');
    await admin.organization('company');
    await admin.organization('acme');
    await admin.credit(org('acme'), '100');
    await admin.credit(org('company'), '1000');
    const feed = subscribe(await admin.user('ada'), BALANCE);
    await shows(feed, '10');

    for (const [change, amount] of [
      [() => admin.charge('ada', '1'), '9'],
      [() => admin.do('addMember', { organizationId: 'acme', userId: 'ada' }), '109'],
      [
        () =>
          admin
            .do('addMember', { organizationId: 'acme', userId: 'bob' })
            .then(() => admin.charge('bob', '20')),
        '89',
      ],
      [() => admin.do('saveOrganization', { id: 'acme', parentId: 'company' }), '1089'],
      [() => admin.grant(org('company'), '1'), '1090'],
      [() => admin.do('updateSettings', { fundingOrder: ['ORGANIZATION_WALLET', 'USER_WALLET'] }), '1089'],
      [() => admin.do('removeMember', { organizationId: 'acme', userId: 'ada' }), '9'],
      [() => admin.reserve('t', 'ada', '2'), '7'],
    ]) {
      await change();
      await shows(feed, amount);
    }
    expect(feed.results).toHaveLength(9);
    expect(feed.last().data.balanceChanged).toEqual({
      user: { id: 'ada' },
      quota: { available: '7', reserved: '2' },
    });
  });

  test('in a burst no older state follows a newer one, and the last one arrives', async () => {
    const { admin } = tollbook;
    await admin.credit('ada', '200');
    const feed = subscribe(await admin.key('GATEWAY'), BALANCE, { id: 'ada' });
    await Promise.all(
      [1, 2, 3, 4].map(async () => {
        for (let n = 0; n < 25; n++) await admin.charge('ada', '1');
      }),
    );
    await shows(feed, '100');
    const amounts = feed.results.map(available).map(Number);
    expect(amounts).toEqual([...new Set(amounts)].sort((a, b) => b - a));
  });

  test('an entitlement that starts or ends is pushed', async () => {
    const { admin } = tollbook;
    const feed = subscribe(admin, BALANCE, { id: 'ada' });
    await shows(feed, '0');
    await admin.grant('ada', '5', { startsAt: tollbook.in(1), expiresAt: tollbook.in(3) });
    await shows(feed, '5');
    await shows(feed, '0');
  });

  test(`an organization's balance is pushed to a member until they leave`, async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    const feed = subscribe(await admin.user('ada'), ORGANIZATION);
    await shows(feed, '0');
    await admin.credit(org('acme'), '5');
    await shows(feed, '5');
    expect(feed.last().data.organizationBalanceChanged.wallet).toEqual({ balance: '5' });
    await admin.do('removeMember', { organizationId: 'acme', userId: 'ada' });
    await admin.credit(org('acme'), '5');
    await endsWith(feed, 'FORBIDDEN');
    expect(feed.results.map(available)).toEqual(['0', '5', undefined]);
  });

  test('nested fields are checked and read afresh on each push', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['bob']);
    await admin.do('addMember', { organizationId: 'acme', userId: 'ada', role: 'MANAGER' });
    await admin.credit(org('acme'), '1');
    await admin.charge('bob', '1', { idempotencyKey: 'bobs' });
    const feed = subscribe(
      await admin.user('ada'),
      ORGANIZATION.replace('wallet { balance }', 'tasks { nodes { id } }'),
    );
    await shows(feed, '0');
    await admin.do('addMember', { organizationId: 'acme', userId: 'ada', role: 'MEMBER' });
    await admin.credit(org('acme'), '5');
    await shows(feed, '5');
    expect(feed.results.map(({ data }) => data.organizationBalanceChanged.tasks.nodes)).toEqual([
      [{ id: 'bobs' }],
      [],
    ]);
  });

  test('a wrong subject is refused', async () => {
    const { admin } = tollbook;
    await admin.organization('acme');
    const ada = await admin.user('ada');
    await endsWith(subscribe(ada, BALANCE, { id: 'bob' }), 'FORBIDDEN');
    await endsWith(subscribe(ada, ORGANIZATION), 'FORBIDDEN');
    await endsWith(subscribe(admin, BALANCE), 'BAD_USER_INPUT');
    await endsWith(
      subscribe(admin, 'subscription { balanceChanged(userId: "ada", currency: "gold") { quota { debt } } }'),
      'BAD_USER_INPUT',
    );
  });

  test('another tenant with the same ids is not heard', async () => {
    const other = await tollbook.root.newTenant();
    const feed = subscribe(tollbook.admin, BALANCE, { id: 'ada' });
    await shows(feed, '0');
    await other.credit('ada', '9');
    await tollbook.admin.credit('ada', '1');
    await shows(feed, '1');
    expect(feed.results).toHaveLength(2);
  });

  test('a subscriber who leaves while idle is forgotten', async () => {
    const open = () => tollbook.app.services.streams.size;
    await expect.poll(open).toBe(0);
    const feed = subscribe(tollbook.admin, BALANCE, { id: 'ada' });
    await shows(feed, '0');
    expect(open()).toBe(1);
    feed.stop();
    await expect.poll(open).toBe(0);
  });
});

test('a subscription that asks only for JSON is refused and forgotten', async () => {
  const response = await tollbook.admin.post(
    { query: BALANCE, variables: { id: 'ada' } },
    { accept: 'application/json' },
  );
  expect(response.status).toBe(406);
  await expect.poll(() => tollbook.app.services.streams.size).toBe(0);
});

test('a push that meets a fault is sent again', async () => {
  const { admin } = tollbook;
  const feed = openSocket(admin).subscribe(BALANCE, { id: 'ada' });
  await shows(feed, '0');
  vi.spyOn(Context.prototype, 'refresh').mockRejectedValueOnce(new Error('The database blinked.'));
  await admin.credit('ada', '9');
  await shows(feed, '9');
  expect(tollbook.takeErrors()).toHaveLength(1);
});

test(`a pack that is granted for later, or extended, is a change to its organization`, async () => {
  const { admin } = tollbook;
  await admin.organization('acme');
  const feed = openSocket(admin).subscribe(ORGANIZATION);
  await expect.poll(() => feed.results).toHaveLength(1);
  const id = await admin.grant(org('acme'), '1', { startsAt: tollbook.in(60), expiresAt: tollbook.in(90) });
  await expect.poll(() => feed.results).toHaveLength(2);
  await admin.do('updateEntitlement', { id, expiresAt: null, reason: 'r' });
  await expect.poll(() => feed.results).toHaveLength(3);
});

test('a lapsed token and a revoked key end their sockets and event streams', async () => {
  const { admin } = tollbook;
  const { accessKey, secret } = await admin.do('createAccessKey', { name: 'edge', role: 'GATEWAY' });
  for (const [client, lapse] of [
    [await admin.user('ada', { ttlSeconds: 60 }), () => tollbook.pass(62)],
    [admin.as(secret), () => admin.do('revokeAccessKey', { id: accessKey.id })],
  ]) {
    const socket = openSocket(client);
    const events = openEvents(client, BALANCE, { id: 'ada' });
    await Promise.all([shows(socket.subscribe(BALANCE, { id: 'ada' }), '0'), shows(events, '0')]);
    await lapse();
    expect(await socket.closed).toBe(4403);
    await endsWith(events, 'UNAUTHENTICATED');
  }
});

test('a socket needs a credential that fits its endpoint, and then runs mutations too', async () => {
  const gateway = await tollbook.admin.key('GATEWAY');
  expect(await openSocket(gateway.as('wrong')).closed).toBe(4403);
  expect(await openSocket(gateway.as(gateway.secret, '/admin/graphql')).closed).toBe(4403);
  const socket = openSocket(gateway);
  const charge = (key) =>
    socket.request(
      'mutation ($key: String!) { charge(input: { userId: "ada", amount: 1, idempotencyKey: $key }) { replayed } }',
      { key },
    );
  const results = await Promise.all(Array.from({ length: 2500 }, (_, n) => charge(`k${n}`)));
  expect(results.filter(({ data }) => data.charge.replayed === false)).toHaveLength(2500);
  expect(await gateway.balance('ada')).toBe('-2500');
});

test('a socket, and a user, can have 100 subscriptions', async () => {
  const { admin } = tollbook;
  const ada = await admin.user('ada');
  for (const [client, another] of [
    [admin, (socket) => socket.subscribe(BALANCE, { id: 'ada' })],
    [ada, () => openEvents(ada, BALANCE)],
  ]) {
    const socket = openSocket(client);
    const feeds = Array.from({ length: 100 }, () => socket.subscribe(BALANCE, { id: 'ada' }));
    await Promise.all(feeds.map((feed) => shows(feed, '0')));
    await endsWith(another(socket), 'BAD_USER_INPUT');
  }
});
