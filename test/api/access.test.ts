import { getNamedType, isObjectType } from 'graphql';
import { describe, expect, test } from 'vitest';
import { buildSchema } from '../../src/graphql/schema.js';
import { mutationText, org, SELECTIONS } from '../support/client.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const schemas = { public: buildSchema('public'), admin: buildSchema('admin') };
const rootFields = (schema) =>
  [schema.getQueryType(), schema.getMutationType()].flatMap((type) => Object.keys(type.getFields()));

describe('the schema', () => {
  const types = Object.values(schemas.admin.getTypeMap()).filter(({ name }) => !name.startsWith('__'));

  test('has an access rule on every field, and a role on every mutation', () => {
    const fields = types
      .filter(isObjectType)
      .flatMap((type) => Object.values(type.getFields()).map((field) => ({ type, field })));
    expect(fields.length).toBeGreaterThan(300);
    const open = fields.filter(
      ({ type, field }) =>
        !field.extensions.allow || (type.name === 'Mutation' && !field.extensions.allow.permits),
    );
    expect(open.map(({ type, field }) => `${type}.${field.name}`)).toEqual([]);
  });

  test('describes every type, field, argument and value', () => {
    const parts = types.flatMap((type) => {
      const members = type.getValues?.() ?? Object.values(type.getFields?.() ?? {});
      return [type, ...members, ...members.flatMap((member) => member.args ?? [])];
    });
    expect(parts.filter((part) => !part.description).map((part) => part.name)).toEqual([]);
  });

  test('keeps admin types off the public endpoint', () => {
    for (const name of [
      'AccessKey',
      'AdminAction',
      'Settings',
      'CreditWalletInput',
      'RedeemCode',
      'RedemptionFailure',
    ])
      expect(schemas.public.getType(name)).toBeUndefined();
  });
});

const EVERYONE = ['USER', 'GATEWAY', 'AUDITOR', 'ADMIN'];
const owner = { id: 'ada' };
const task = { taskId: 't', userId: 'ada' };
const member = { organizationId: 'acme', userId: 'ada' };
const single = (name, input) => [name, [mutationText(name), { input }]];
const batch = (name) => [name, [`mutation { ${name}(inputs: []) { __typename } }`]];
const read = (name, args = '') => [name, [`{ ${name}${args} { __typename } }`]];

/** Every root field, under the roles that may call it. */
const TABLE = [
  [
    EVERYONE,
    [
      read('viewer'),
      read('user', '(id: "ada")'),
      read('organization', '(id: "acme")'),
      read('task', '(id: "t")'),
      read('entitlement', '(id: "1")'),
      read('package', '(key: "p")'),
      read('packages'),
      read('order', '(id: "1")'),
      read('rechargeTerms'),
      read('precheck', '(input: { userId: "ada" })'),
    ],
  ],
  [
    ['AUDITOR', 'ADMIN'],
    [
      'users',
      'organizations',
      'wallets',
      'entitlements',
      'tasks',
      'settings',
      'accessKeys',
      'adminLog',
      'redeemCodes',
      'codeBatches',
      'redemptions',
      'orders',
      'orderPayments',
      'stripe',
      'report',
      'finance',
      'reconciliation',
      'lastReconciliation',
    ].map((name) => read(name)),
  ],
  [
    ['GATEWAY', 'ADMIN'],
    [
      single('reserve', task),
      single('settle', { ...task, allowDebt: true }),
      single('release', { taskId: 't' }),
      single('extendReservation', { taskId: 't', ttlSeconds: 1 }),
      single('charge', { userId: 'ada', amount: 1, idempotencyKey: 'c' }),
      single('refund', { taskId: 't', idempotencyKey: 'k', reason: 'r' }),
      single('saveUser', owner),
      single('createUserToken', { userId: 'ada' }),
      batch('reserveMany'),
      batch('settleMany'),
    ],
  ],
  [
    ['ADMIN'],
    [
      single('creditWallet', { owner, amount: 1, idempotencyKey: 'k' }),
      single('adjustWallet', { owner, amount: 1, idempotencyKey: 'k', reason: 'r' }),
      single('updateWallet', { owner, reason: 'r' }),
      single('grantEntitlement', { owner, idempotencyKey: 'k' }),
      single('updateEntitlement', { id: '1', reason: 'r' }),
      single('createPackage', { key: 'p', name: 'p', paidAmount: 1 }),
      single('updatePackage', { key: 'p' }),
      single('archivePackage', { key: 'p' }),
      single('saveOrganization', { id: 'acme' }),
      single('addMember', member),
      single('removeMember', { ...member, userId: 'bob' }),
      single('updateSettings', {}),
      single('rebuildReports', {}),
      single('createAccessKey', { name: 'k', role: 'ADMIN' }),
      single('revokeAccessKey', { id: '1' }),
      batch('addMembers'),
      batch('creditWallets'),
      batch('grantEntitlements'),
    ],
  ],
  [
    ['AUDITOR', 'ADMIN'],
    [read('redeemCode', '(id: "1")'), read('compareLog', '(input: { tasks: [] })')],
  ],
  [
    ['USER', 'GATEWAY', 'ADMIN'],
    [
      single('redeem', { code: 'x', userId: 'ada' }),
      single('createOrder', { idempotencyKey: 'k', userId: 'ada' }),
      single('cancelOrder', { orderId: '1' }),
      single('createCheckout', { orderId: '1' }),
    ],
  ],
  [
    ['ADMIN'],
    [
      read('findRedeemCode', '(code: "x")'),
      single('createRedeemCodes', { idempotencyKey: 'k', expiresAt: '2999-01-01T00:00:00Z' }),
      single('updateRedeemCode', { id: '1' }),
      batch('updateRedeemCodes'),
      single('updateCampaign', { campaign: 'c' }),
      single('reverseRedemption', { id: '1', reason: 'r' }),
      single('configureStripe', {}),
      single('confirmOrder', { orderId: '1', paymentId: 'p', paid: 1, priceCurrency: 'USD' }),
      single('refundOrder', { orderId: '1', refundId: 'r', reason: 'r' }),
      single('voidOrderRefund', { orderId: '1', refundId: 'r', reason: 'r' }),
    ],
  ],
  // The tests' tenants are not the first.
  [[], [single('createTenant', { key: 'mine' })]],
];

describe('roles', () => {
  test('the table covers every root field', () => {
    expect(TABLE.flatMap(([, calls]) => calls.map(([name]) => name)).sort()).toEqual(
      rootFields(schemas.admin).sort(),
    );
  });

  test.each(EVERYONE)('%s may call just its own root fields, on either endpoint', async (role) => {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada']);
    const { secret } = role === 'USER' ? await admin.user('ada') : await admin.key(role);
    for (const [roles, calls] of TABLE) {
      for (const [name, call] of calls) {
        const outcome = async (path) =>
          (await admin.as(secret, path).raw(...call)).errors?.[0].extensions.code ?? 'ok';
        const allowed = roles.includes(role) ? 'ok' : 'FORBIDDEN';
        expect([name, await outcome('/graphql'), await outcome('/admin/graphql')]).toEqual([
          name,
          rootFields(schemas.public).includes(name) ? allowed : 'BAD_USER_INPUT',
          ['ADMIN', 'AUDITOR'].includes(role) ? allowed : 'FORBIDDEN',
        ]);
      }
    }
  });

  test.each([{ groups: ['vip'] }, { disabled: false }])('a gateway may not set %j', async (change) => {
    const gateway = await tollbook.admin.key('GATEWAY');
    expect((await gateway.error(mutationText('saveUser'), { input: { id: 'ada', ...change } })).code).toBe(
      'FORBIDDEN',
    );
  });
});

describe('credentials', () => {
  const status = async (client) => (await client.post({ query: '{ __typename }' })).status;

  test('a missing, wrong or forged one is unauthenticated', async () => {
    const { admin } = tollbook;
    const [header, , signature] = (await admin.user('ada')).secret.split('.');
    const claims = Buffer.from('{"kind":"operator","tenantKey":null}').toString('base64url');
    for (const secret of ['', 'wrong', 'tbt_x', `${header}.${claims}.${signature}`, 'x'.repeat(5000)]) {
      expect(await status(admin.as(secret))).toBe(401);
      expect((await admin.as(secret).error('{ __schema { types { name } } }')).code).toBe('UNAUTHENTICATED');
    }
  });

  test('a token lapses, and a revoked key takes its tokens with it', async () => {
    const { admin } = tollbook;
    const { accessKey, secret } = await admin.do('createAccessKey', { name: 'edge', role: 'GATEWAY' });
    const gateway = admin.as(secret);
    const clients = [gateway, await gateway.user('ada'), await gateway.user('ada', { ttlSeconds: 60 })];
    expect(await Promise.all(clients.map(status))).toEqual([200, 200, 200]);
    tollbook.pass(62);
    expect(await Promise.all(clients.map(status))).toEqual([200, 200, 401]);
    await admin.do('revokeAccessKey', { id: accessKey.id });
    expect(await Promise.all(clients.map(status))).toEqual([401, 401, 401]);
  });

  test('keys are stored hashed', async () => {
    const { admin } = tollbook;
    expect(JSON.stringify(await tollbook.sql('SELECT to_json(k) FROM access_keys k'))).not.toContain(
      admin.secret.slice(4),
    );
  });
});

describe('tenants', () => {
  test('two that hold the same ids share nothing', async () => {
    const tenants = [tollbook.admin, await tollbook.root.newTenant()];
    const packs = [];
    for (const [index, admin] of tenants.entries()) {
      await admin.organization('acme', ['ada']);
      await admin.do('createPackage', { key: 'p', name: `p${index}`, paidAmount: 1 });
      await admin.credit(org('acme'), `${index + 1}00`, { idempotencyKey: 'k' });
      packs.push(await admin.grant('ada', '1', { idempotencyKey: 'k' }));
      await admin.settle('t', 'ada', `${index + 1}`);
    }
    const everything = `{ user(id: "ada") { quota { available } } task(id: "t") { amount walletTransactions { wallet { balance } } }
      tasks { nodes { amount } } wallets { nodes { balance } } entitlements { nodes { id } } packages { nodes { name } } }`;
    expect(await tenants[1].query(everything)).toEqual({
      user: { quota: { available: '199' } },
      task: { amount: '2', walletTransactions: [{ wallet: { balance: '198' } }] },
      tasks: { nodes: [{ amount: '2' }] },
      wallets: { nodes: [{ balance: '198' }] },
      entitlements: { nodes: [{ id: packs[1] }] },
      packages: { nodes: [{ name: 'p1' }] },
    });
    expect(await tenants[1].pack(packs[0])).toBeNull();
    expect((await tenants[1].refusal('updateEntitlement', { id: packs[0], reason: 'r' })).code).toBe(
      'NOT_FOUND',
    );
    const { accessKey } = await tenants[0].do('createAccessKey', { name: 'k', role: 'GATEWAY' });
    expect((await tenants[1].refusal('revokeAccessKey', { id: accessKey.id })).code).toBe('NOT_FOUND');
  });

  test('a key is taken once, also in a race', async () => {
    const results = await Promise.all(
      [1, 2, 3].map(() => tollbook.root.try('createTenant', { key: 'twice' }, SELECTIONS.createTenant)),
    );
    expect(results.map(({ refusal }) => refusal?.code).sort()).toEqual([
      'ALREADY_EXISTS',
      'ALREADY_EXISTS',
      undefined,
    ]);
  });
});

describe('user tokens', () => {
  /** Each private fact carries a word that tells whose it is. */
  async function company() {
    const { admin } = tollbook;
    await admin.organization('acme', ['ada', 'bob']);
    await admin.do('addMember', { organizationId: 'acme', userId: 'boss', role: 'MANAGER' });
    const operators = { note: 'OPERATOR', metadata: 'OPERATOR' };
    await admin.do('createPackage', {
      key: 'p',
      name: 'p',
      paidAmount: 5,
      resourceType: 'text',
      metadata: 'OPERATOR',
    });
    await admin.grant(org('acme'), '5', { ...operators, packageKey: 'p' });
    await admin.credit(org('acme'), '6', operators);
    await admin.credit('bob', '777', { reference: 'BOBS-OWN' });
    await admin.grant('bob', '1', { sourceName: 'BOBS-OWN' });
    await admin.do('adjustWallet', {
      owner: { id: 'ada' },
      amount: 1,
      reason: 'OPERATOR',
      idempotencyKey: 'k',
    });
    const routing = { ...operators, resolvedModel: 'OPERATOR', provider: 'OPERATOR', metrics: 'OPERATOR' };
    const lines = (image) => [
      { resourceType: 'text', amount: '1' },
      { resourceType: 'image', amount: image },
    ];
    await admin.settle('ADAS-TASK', 'ada', lines('1'), routing);
    await admin.reserve('BOBS-TASK', 'bob', lines('9'));
    await admin.settle('BOBS-TASK', 'bob', lines('9'), routing);
    await admin.charge('bob', '1', { idempotencyKey: 'BOBS-OWN', personal: true });
    await admin.do('createPackage', {
      key: 'team',
      name: 'team',
      paidAmount: 1,
      price: 1,
      unit: 'second',
      ownerScope: 'ORGANIZATION',
    });
    await admin.do('createPackage', { key: 'solo', name: 'solo', paidAmount: 1, price: 1, unit: 'second' });
    await admin.pay(await admin.order({ userId: 'bob', packageKey: 'team' }), { paymentId: 'BOBS-PURCHASE' });
    await admin.pay(await admin.order({ userId: 'bob', packageKey: 'solo' }), { paymentId: 'BOBS-OWN' });
    const [{ code }] = await admin.codes({ packageKey: 'team', campaign: 'OPERATOR', maxUses: 2 });
    for (const user of ['ada', 'bob']) await admin.redeem(code, user, { channel: 'OPERATOR' });
  }

  /** Follows every link of the schema from `viewer`, one field at a time, and returns all that was shown. */
  async function crawl(client) {
    const shown = [];
    const seen = new Set();
    const paths = [{ type: schemas.public.getType('User'), path: ['viewer'] }];
    for (const { type, path } of paths) {
      const fields = Object.values(type.getFields());
      const leaves = fields.filter((field) => !getNamedType(field.type).getFields).map(({ name }) => name);
      const ask = (selection) =>
        client.raw(
          path
            .reduceRight(
              (inner, name) => `${name}${name in PAGED ? '(first: 4)' : ''} { ${inner} }`,
              selection,
            )
            .replace(/.*/, '{ $& }'),
        );
      // A denied field can null its parent, so each is asked for alone if the whole is denied.
      const whole = await ask(['__typename', ...leaves].join(' '));
      const answers = whole.errors ? await Promise.all(leaves.map(ask)) : [whole];
      for (const { errors = [] } of answers)
        for (const error of errors) expect(error.extensions.code).toBe('FORBIDDEN');
      const text = JSON.stringify(answers.map(({ data }) => data));
      shown.push(text);
      const found = `${type} ${[...new Set(text.match(/"\w+":"[^"]*"/g))].sort()}`;
      const isList = /Connection$/.test(type.name);
      if ((!isList && seen.has(found)) || path.length > 9) continue;
      seen.add(found);
      for (const field of fields) {
        const next = getNamedType(field.type);
        if (field.name === 'edges' || field.name === 'pageInfo' || !next.getFields) continue;
        paths.push({ type: next, path: [...path, field.name] });
      }
    }
    return shown.join();
  }
  const PAGED = { tasks: 1, members: 1, entitlements: 1, transactions: 1, orders: 1, redemptions: 1 };

  test(`no path through the graph shows a member a colleague's spending, or operators' notes`, async () => {
    await company();
    const shown = await crawl(await tollbook.admin.user('ada'));
    expect(shown).toContain('ADAS-TASK');
    expect(shown.match(/OPERATOR|BOBS-\w+|"bob"|"77\d"/g)).toBeNull();
  });

  test(`a manager sees what the organization paid for, but not a member's own funds`, async () => {
    await company();
    const shown = await crawl(await tollbook.admin.user('boss'));
    expect(shown).toContain('BOBS-TASK');
    expect(shown.match(/OPERATOR|BOBS-OWN|"77\d"/g)).toBeNull();
  });

  test('others are out of reach, whether or not they exist', async () => {
    await company();
    await tollbook.admin.organization('rival');
    const ada = await tollbook.admin.user('ada');
    for (const query of [
      '{ user(id: "bob") { id } }',
      '{ user(id: "nobody") { id } }',
      '{ organization(id: "rival") { id } }',
      '{ organization(id: "acme") { members { nodes { role } } } }',
      '{ precheck(input: { userId: "bob" }) { allowed } }',
      '{ viewer { quota(organizationId: "rival") { available } } }',
    ]) {
      expect([query, (await ada.error(query)).code]).toEqual([query, 'FORBIDDEN']);
    }
    expect(
      await ada.query(
        '{ task(id: "BOBS-TASK") { id } viewer { tasks(filter: { model: "OPERATOR" }) { nodes { id } } } }',
      ),
    ).toEqual({
      task: null,
      viewer: { tasks: { nodes: [] } },
    });
  });

  test('a manager does not see a task that the organization gave nothing for', async () => {
    const { admin } = tollbook;
    await admin.organization('acme', ['bob']);
    await admin.do('addMember', { organizationId: 'acme', userId: 'boss', role: 'MANAGER' });
    await admin.credit('bob', '5');
    await admin.settle('own', 'bob', '1');
    await admin.credit(org('acme'), '1');
    await admin.settle('shared', 'bob', '2');
    expect(
      await (await admin.user('boss')).query(
        '{ task(id: "own") { id } organization(id: "acme") { tasks { nodes { id } } } }',
      ),
    ).toEqual({
      task: null,
      organization: { tasks: { nodes: [{ id: 'shared' }] } },
    });
  });

  test('a member of many deep organizations reads them all', async () => {
    const { admin } = tollbook;
    for (let tree = 0; tree < 6; tree++) {
      for (let level = 0; level < 8; level++) {
        await admin.organization(`${tree}/${level}`, level === 7 ? ['ada'] : [], {
          parentId: level ? `${tree}/${level - 1}` : null,
        });
      }
    }
    expect(await (await admin.user('ada')).balance(org('5/0'))).toBe('0');
  });

  test(`someone who has left keeps their tasks, but not the organization's balances`, async () => {
    await company();
    const ada = await tollbook.admin.user('ada');
    const balance = '{ task(id: "ADAS-TASK") { walletTransactions { wallet { balance } } } }';
    expect((await ada.query(balance)).task.walletTransactions).toEqual([{ wallet: { balance: '0' } }]);
    await tollbook.admin.do('removeMember', { organizationId: 'acme', userId: 'ada' });
    expect((await ada.error(balance)).code).toBe('FORBIDDEN');
    expect(await ada.task('ADAS-TASK', 'amount organization { id }')).toEqual({
      amount: '2',
      organization: { id: 'acme' },
    });
  });
});
