import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { org } from '../support/client.js';
import { SERVER_URL } from '../support/databases.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const ids = (page) => page.nodes.map(({ id }) => id);

test('a task keeps its run facts, and links to its money and back', async () => {
  const { admin } = tollbook;
  const pack = await admin.grant('ada', '1');
  await admin.credit('ada', '10');
  const facts = {
    requestId: 'r',
    apiKeyId: 'k',
    apiKeyName: 'laptop',
    requestedModel: 'auto',
    resolvedModel: 'large',
    provider: 'p',
    usage: { input_tokens: 8 },
    metrics: { ttft: 0.25 },
    metadata: { city: '上海' },
    responseStartedAt: '2030-01-01T00:00:00.100Z',
    responseFinishedAt: '2030-01-01T00:00:01.350Z',
  };
  const lines = [{ resourceType: 'text', amount: '3', quantity: '8', unit: 'token', label: 'input' }];
  await admin.reserve('t', 'ada', '2');
  const selection = `${Object.keys(facts).join(' ')} responseDurationMs lines { resourceType amount quantity unit label }
    user { id tasks { nodes { id } } usageRecords { nodes { type } } }
    reservations { amount task { id } entitlement { id } wallet { currency } }
    usageRecords { type task { id } entitlement { id owner { __typename id } } }
    walletTransactions { type amount wallet { balance owner { ... on User { id } } } }`;
  const answer = await admin.do(
    'settle',
    { taskId: 't', userId: 'ada', allowDebt: false, lines, ...facts },
    `task { ${selection} }`,
  );

  const wallet = { balance: '8', owner: { id: 'ada' } };
  const types = ['RESERVE', 'RELEASE', 'TASK_BILLING'];
  expect(answer.task).toEqual({
    ...facts,
    lines,
    responseDurationMs: 1250,
    user: {
      id: 'ada',
      tasks: { nodes: [{ id: 't' }] },
      usageRecords: { nodes: ['GRANT', ...types].reverse().map((type) => ({ type })) },
    },
    reservations: [
      { amount: '1', task: { id: 't' }, entitlement: { id: pack }, wallet: null },
      { amount: '1', task: { id: 't' }, entitlement: null, wallet: { currency: 'credit' } },
    ],
    usageRecords: types.map((type) => ({
      type,
      task: { id: 't' },
      entitlement: { id: pack, owner: { __typename: 'User', id: 'ada' } },
    })),
    walletTransactions: ['-1', '1', '-2'].map((amount, index) => ({ type: types[index], amount, wallet })),
  });
  // Through Prisma, then through the keyset helper.
  expect(await admin.task('t', selection)).toEqual(answer.task);
  expect((await admin.query(`{ tasks { nodes { ${selection} } } }`)).tasks.nodes).toEqual([answer.task]);
  const [stored] = await tollbook.sql(
    `SELECT extract(epoch FROM response_started_at)::text AS at FROM tasks WHERE request_id = 'r'`,
  );
  expect(Number(stored.at) * 1000).toBe(Date.parse(facts.responseStartedAt));
});

test('a later mutation of a request sees what the earlier one did', async () => {
  const charge = (key) =>
    `${key}: charge(input: { userId: "ada", amount: 1, idempotencyKey: "${key}" }) { task { user { wallet { balance } } } }`;
  const data = await tollbook.admin.query(`mutation { ${charge('a')} ${charge('b')} }`);
  expect(Object.values(data).map(({ task }) => task.user.wallet.balance)).toEqual(['-1', '-2']);
});

describe('filters', () => {
  test('tasks are found by each of their facts', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    await admin.charge('ada', '1', {
      idempotencyKey: 'a',
      apiKeyId: 'k',
      requestedModel: 'auto',
      resolvedModel: 'large',
    });
    tollbook.pass(10);
    const between = tollbook.in(-5);
    await admin.charge('bob', '0', { idempotencyKey: 'b', requestId: 'r', requestedModel: 'large' });
    await admin.reserve('c', 'bob', '0', { simulated: true, apiKeyId: 'k' });
    for (const [filter, expected] of [
      [{}, 'cba'],
      [{ userId: 'bob' }, 'cb'],
      [{ organizationId: 'acme' }, 'a'],
      [{ apiKeyId: 'k' }, 'ca'],
      [{ requestId: 'r' }, 'b'],
      [{ model: 'large' }, 'ba'],
      [{ model: 'auto' }, 'a'],
      [{ status: ['RESERVED', 'RELEASED'] }, 'c'],
      [{ simulated: false }, 'ba'],
      [{ status: [] }, ''],
      [{ status: ['SETTLED', 'RESERVED'], model: 'large' }, 'ba'],
      [{ from: between }, 'cb'],
      [{ to: between }, 'a'],
      [{ model: 'large', userId: 'bob' }, 'b'],
      [{ userId: 'ada', apiKeyId: '%' }, ''],
    ]) {
      const { tasks } = await admin.query(
        'query ($filter: TaskFilter) { tasks(filter: $filter) { nodes { id } } }',
        { filter },
      );
      expect([filter, ids(tasks).join('')]).toEqual([filter, expected]);
    }
  });

  test('users, organizations, wallets and entitlements', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada'], { name: 'Acme Ltd' });
    await admin.organization('team', [], { parentId: 'acme' });
    await admin.do('saveUser', { id: 'bob', name: '100% Robert', groups: ['vip'], disabled: true });
    await admin.credit(org('acme'), '5');
    await admin.credit('ada', '50');
    await admin.charge('bob', '1');
    await admin.do('createPackage', {
      key: 'p',
      name: 'p',
      paidAmount: 1,
      unit: 'image',
      resourceType: 'image',
      validityDays: 1,
    });
    await admin.grant('ada', '1', { packageKey: 'p' });
    await admin.grant(org('acme'), '1', { source: 'CAMPAIGN', sourceId: 'spring' });
    for (const [list, filter, expected] of [
      ['users', 'search: "AD"', 'ada'],
      ['users', 'search: "%"', 'bob'],
      ['users', 'search: "u:"', ''],
      ['users', 'group: "vip"', 'bob'],
      ['users', 'disabled: false', 'ada'],
      ['users', 'organizationId: "acme"', 'ada'],
      ['organizations', 'search: "ltd"', 'acme'],
      ['organizations', 'parentId: "acme"', 'team'],
      ['wallets', 'inDebt: true', 'bob'],
      ['wallets', 'ownerType: ORGANIZATION', 'acme'],
      ['wallets', 'minBalance: 0, maxBalance: 5', 'acme'],
      ['wallets', 'owner: { id: "ada" }, currency: "CREDIT"', 'ada'],
      ['wallets', 'disabled: true', ''],
      ['entitlements', 'packageKey: "p"', 'ada'],
      ['entitlements', 'unit: "credit"', 'acme'],
      ['entitlements', 'resourceType: "IMAGE"', 'ada'],
      ['entitlements', 'source: CAMPAIGN, sourceId: "spring"', 'acme'],
      ['entitlements', 'status: [ACTIVE]', 'acme ada'],
      ['entitlements', `expiresAfter: "${tollbook.in(0)}", expiresBefore: "2999-01-01T00:00:00Z"`, 'ada'],
      ['entitlements', 'owner: { id: "bob" }', ''],
    ]) {
      const id = ['users', 'organizations'].includes(list) ? 'id' : 'owner { id }';
      const { nodes } = (await admin.query(`{ ${list}(filter: { ${filter} }) { nodes { ${id} } } }`))[list];
      expect([list, filter, nodes.map((node) => (node.owner ?? node).id).join(' ')]).toEqual([
        list,
        filter,
        expected,
      ]);
    }
    expect(
      await admin.error('{ wallets(filter: { currency: "gold" }) { nodes { balance } } }'),
    ).toMatchObject({ code: 'BAD_USER_INPUT', field: 'currency' });
    expect(await admin.error('{ user(id: "a\\u0000") { id } }')).toMatchObject({
      code: 'BAD_USER_INPUT',
      field: 'id',
    });
  });
});

describe('pages', () => {
  const USERS = 30;

  async function history(tasksEach) {
    const { admin } = tollbook;
    const users = Array.from({ length: USERS }, (_, n) => `user-${n}`);
    await admin.organization('acme');
    await admin.many(
      'addMembers',
      users.map((userId) => ({ userId, organizationId: 'acme' })),
      '__typename',
    );
    await admin.many(
      'grantEntitlements',
      users.map((id) => ({ owner: { id }, idempotencyKey: id, paidAmount: 9999, resourceType: 'text' })),
    );
    const lines = [{ resourceType: 'text', amount: 1 }, { amount: 1 }];
    const inputs = users.flatMap((userId) =>
      Array.from({ length: tasksEach }, (_, n) => ({
        taskId: `${userId}/${n}`,
        userId,
        lines,
        allowDebt: true,
      })),
    );
    while (inputs.length > 0) await admin.many('settleMany', inputs.splice(0, 500));
  }

  /** The statements that reach the driver during `work`. */
  async function statementsOf(work) {
    const spy = vi.spyOn(SERVER_URL ? pg.Client.prototype : Object.getPrototypeOf(PGlite.prototype), 'query');
    onTestFinished(() => spy.mockRestore());
    await work();
    const calls = spy.mock.calls.map(([first, values]) => ({
      text: first.text ?? first,
      values: first.values ?? values,
    }));
    spy.mockRestore();
    return calls.filter(({ text }) => !/^(BEGIN|COMMIT|LISTEN)|pg_notify|FROM access_keys/.test(text));
  }

  test('following the cursors gives each row once, newest first, even among rows of one moment', async () => {
    await history(3);
    for (const [list, count] of [
      ['tasks', 3 * USERS],
      ['users', USERS],
      ['entitlements', USERS],
    ]) {
      const query = `query ($first: Int, $after: String) { page: ${list}(first: $first, after: $after) {
        nodes { id createdAt } edges { cursor node { id } } pageInfo { hasNextPage endCursor } } }`;
      const rows = [];
      for (let page; page?.pageInfo.hasNextPage ?? true; rows.push(...page.nodes)) {
        ({ page } = await tollbook.admin.query(query, { first: 10, after: page?.pageInfo.endCursor }));
        expect(page.edges.at(-1)).toEqual({
          cursor: page.pageInfo.endCursor,
          node: { id: page.nodes[9].id },
        });
      }
      expect(new Set(rows.map(({ id }) => id)).size).toBe(count);
      expect(rows).toEqual(rows.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt)));
      expect(rows).toEqual((await tollbook.admin.query(query, { first: 100 })).page.nodes);
    }
  });

  test.each(['nonsense', '', btoa('["accounts",1,"1"]'), btoa('["tasks",1e99,"1"]')])(
    'the cursor %j is bad input',
    async (after) => {
      expect(
        await tollbook.admin.error('query ($after: String) { tasks(after: $after) { nodes { id } } }', {
          after,
        }),
      ).toMatchObject({ code: 'BAD_USER_INPUT', field: 'after' });
    },
  );

  test('a page of 30 costs no more statements than a page of 2, however deep it goes', async () => {
    await history(3);
    const query = `query ($first: Int) { users(first: $first) { nodes {
      quota { available } memberships { organization { quota { available } } }
      wallet { transactions(first: 2) { nodes { reference task { user { id } } } } }
      entitlements(first: 2) { nodes { note usageRecords(first: 2) { nodes { id } } } }
      tasks(first: 3) { nodes { billingSummary { amount } reservations { amount } organization { id } usageRecords { entitlement { owner { id } } } } } } } }`;
    const count = async (first) => (await statementsOf(() => tollbook.admin.query(query, { first }))).length;
    await count(USERS);
    // Loads that happen to be due together merge, so the count is bounded by the query's 18 links.
    for (const first of [2, USERS]) expect(await count(first)).toBeLessThanOrEqual(19);
    expect(await count(2)).toBeGreaterThan(8);
  });

  test('a page reads only its own rows, nested or deep in the list', async () => {
    await history(100);
    await tollbook.sql('ANALYZE');
    const { tasks } = await tollbook.admin.query('{ tasks(first: 100) { pageInfo { endCursor } } }');
    const statements = await statementsOf(() =>
      tollbook.admin.query(
        `query ($after: String) {
          tasks(first: 2, after: $after) { nodes { id } }
          rare: tasks(first: 2, filter: { model: "old" }) { nodes { id } }
          open: tasks(first: 2, filter: { status: [RESERVED, RELEASED] }) { nodes { id } }
          users(first: 5) { nodes { tasks(first: 2) { nodes { id } } usageRecords(first: 2) { nodes { id } } wallet { transactions(first: 2) { nodes { id } } } } } }`,
        { after: tasks.pageInfo.endCursor },
      ),
    );
    const rowsRead = (node) =>
      (['tasks', 'entries'].includes(node['Relation Name'])
        ? (node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0)) * node['Actual Loops']
        : 0) + (node.Plans ?? []).reduce((total, child) => total + rowsRead(child), 0);
    const read = [];
    for (const { text, values } of statements.filter((statement) =>
      /FROM (tasks|entries) t/.test(statement.text),
    )) {
      const [row] = await tollbook.app.database.query({
        text: `EXPLAIN (ANALYZE, FORMAT JSON) ${text}`,
        values,
      });
      read.push(rowsRead(row['QUERY PLAN'][0].Plan));
    }
    // One row more than the page tells whether another follows.
    expect(read.sort((a, b) => a - b)).toEqual([0, 0, 3, 15, 15, 15]);
  });
});
