import { build } from 'esbuild';
import { parse } from 'graphql';
import { describe, expect, test } from 'vitest';
import { OutcomeUnknownError, RefusedError, Tollbook, UnavailableError } from '../../src/sdk/index.js';
import { closedPort, errorAnswer, failureOf, loseAnswer, sdkFor } from '../support/sdk.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const gateway = async (options?) => sdkFor(await tollbook.admin.key('GATEWAY'), options);
const settlement = (taskId, amount = '1', more = {}) => ({
  taskId,
  userId: 'ada',
  lines: [{ amount }],
  allowDebt: true,
  ...more,
});

test('has every call of a gateway', async () => {
  const { admin } = tollbook;
  const { sdk } = await gateway();
  await admin.do('createPackage', { key: 'p', name: 'P', paidAmount: '5', price: '1' });
  expect((await sdk.saveUser({ id: 'ada', name: 'Ada', signedUpAt: new Date(0) })).user.signedUpAt).toBe(
    '1970-01-01T00:00:00.000Z',
  );
  expect(
    (await sdk.redeem({ userId: 'ada', code: (await admin.codes())[0].code })).redemption.entitlement
      .remaining,
  ).toBe('10');
  await sdk.precheck({ userId: 'ada', amount: '10' });
  expect((await sdk.reserve({ taskId: 'a', userId: 'ada', lines: [{ amount: 4 }] })).task.status).toBe(
    'RESERVED',
  );
  expect(
    (await sdk.extendReservation({ taskId: 'a', ttlSeconds: 9 })).task.reservedUntil < tollbook.in(10),
  ).toBe(true);
  expect((await sdk.release({ taskId: 'a' })).task.status).toBe('RELEASED');
  expect(await sdk.settle(settlement('b', '3'))).toMatchObject({ task: { amount: '3' }, replayed: false });
  expect((await sdk.refund({ taskId: 'b', reason: 'r', amount: '1' })).refund.amount).toBe('1');
  await sdk.charge({ userId: 'ada', amount: '0.5' });
  expect((await sdk.task('b')).payments).toMatchObject([{ source: 'USER_ENTITLEMENT', value: '3' }]);
  expect([(await sdk.quota({ userId: 'ada' })).available, await sdk.quota({ userId: 'nobody' })]).toEqual([
    '7.5',
    null,
  ]);

  const { sdk: user } = sdkFor(admin.as((await sdk.createUserToken({ userId: 'ada' })).token));
  expect((await user.quota()).available).toBe('7.5');
  const { order } = await user.createOrder({ packageKey: (await user.packages()).nodes[0].key });
  expect(await failureOf(user.createCheckout({ orderId: order.id }))).toBeInstanceOf(RefusedError);
  await user.cancelOrder({ orderId: order.id });
  expect((await user.order(order.id)).status).toBe('CANCELED');
});

test('request takes text or a document, on either endpoint', async () => {
  const { sdk } = sdkFor(tollbook.admin);
  const text = 'query ($id: ID!) { user(id: $id) { id } }';
  for (const document of [text, parse(text)])
    expect(await sdk.request(document, { id: 'ada' })).toEqual({ user: null });
  expect(await sdk.request('{ settings { timeZone } }', {}, { admin: true })).toEqual({
    settings: { timeZone: 'UTC' },
  });
  expect((await failureOf(sdk.request('{ settings { timeZone } }'))).code).toBe('BAD_USER_INPUT');
});

test('request never calls a write that was made a refusal', async () => {
  const { sdk } = await gateway();
  const charge = (key, answer = 'replayed') =>
    `${key}: charge(input: {userId: "ada", amount: 1, idempotencyKey: "${key}"}) { ${answer} }`;
  const forbidden = 'saveUser(input: {id: "ada", disabled: true}) { user { id } }';
  const bodies = [
    charge('a', 'task { user { quota(currency: "yen") { debt } } }'),
    `${charge('b')} ${forbidden}`,
    forbidden,
  ];
  const errors = await Promise.all(bodies.map((body) => failureOf(sdk.request(`mutation { ${body} }`))));
  expect(errors.map(({ name }) => name)).toEqual([
    'OutcomeUnknownError',
    'OutcomeUnknownError',
    'RefusedError',
  ]);
  expect(await tollbook.admin.balance('ada')).toBe('-2');
});

test.each([
  { url: 'http://user:secret@127.0.0.1', token: 'key' },
  { url: '127.0.0.1:4000', token: 'key' },
  { url: undefined, token: 'key' },
  { url: 'http://127.0.0.1', token: 'secret\nsecret' },
  { url: 'http://127.0.0.1', token: undefined },
])('%j is refused at once, and not quoted', (options) => {
  expect(() => new Tollbook(options)).toThrow(/^(?!.*secret)Tollbook's (url|token) must be/s);
});

describe('the wallet API', () => {
  test('reads, adds, subtracts and charges', async () => {
    const { wallet } = sdkFor(tollbook.admin).sdk;
    expect(await wallet.read('ada')).toEqual({ balance: '0', frozen: '0', available: '0', debt: '0' });
    for (const _ of [1, 2]) await wallet.add('ada', '10', { idempotencyKey: 'once' });
    expect((await wallet.sub('ada', 2.5)).transaction.balanceAfter).toBe('7.5');
    expect(await failureOf(wallet.sub('ada', '8'))).toMatchObject({
      code: 'INSUFFICIENT_FUNDS',
      shortfall: '0.5',
    });
    for (const amount of [-1, '-1'])
      expect((await failureOf(wallet.sub('ada', amount))).field).toBe('amount');
    await wallet.require('ada', '7.5');
    expect((await failureOf(wallet.require('ada', '7.6'))).code).toBe('INSUFFICIENT_FUNDS');
    await wallet.precheck('ada');
    await wallet.charge({ userId: 'ada', amount: '9' });
    expect(await wallet.read('ada')).toMatchObject({ balance: '-1.5', debt: '1.5' });
    expect((await failureOf(wallet.precheck('ada'))).shortfall).toBe('1.5');
  });

  test('a credit whose outcome is unknown can be sent again', async () => {
    const { input } = await failureOf(
      sdkFor(tollbook.admin, { through: loseAnswer, deadlineMs: 1000 }).sdk.wallet.add('ada', '10'),
    );
    expect((await sdkFor(tollbook.admin).sdk.wallet.add('ada', '10', input)).replayed).toBe(true);
  });

  test('a hook takes values or functions, and a price that is missing is not free', async () => {
    const { wallet } = (await gateway()).sdk;
    await tollbook.admin.credit('ada', '5');
    await wallet.precheckHook({ userId: 'ada', amount: 5 })();
    await wallet.precheckHook({ userId: 'bob' })();
    const hook = wallet.precheckHook({ userId: async (job) => job.user, amount: async (job) => job.price });
    await hook({ user: 'ada', price: '5' });
    const jobs = [
      { user: 'ada', price: 6 },
      { user: 'ada' },
      { user: 'ada', price: Number.NaN },
      { price: 1 },
    ];
    expect(await Promise.all(jobs.map(async (job) => (await failureOf(hook(job))).code))).toEqual([
      'INSUFFICIENT_FUNDS',
      'INVALID_INPUT',
      'BAD_USER_INPUT',
      'BAD_USER_INPUT',
    ]);
    expect((await failureOf(wallet.require('ada', undefined))).field).toBe('amount');
  });
});

describe('batches', () => {
  test('concurrent calls merge, and each gets its own result', async () => {
    const { sdk, requests } = await gateway();
    const results = await Promise.all(
      Array.from({ length: 250 }, (_, n) => sdk.settle(settlement(`t${n}`, String(n)))),
    );
    expect(results.map(({ task }) => `${task.id} ${task.amount}`)).toEqual(
      Array.from({ length: 250 }, (_, n) => `t${n} ${n}`),
    );
    expect(requests.map(({ variables }) => variables.inputs.length)).toEqual([100, 100, 50]);
  });

  test('a call leaves before any timer could fire, and is not held by requests that hang', async () => {
    const never = new Promise(() => {});
    const { sdk, requests } = await gateway({
      through: (send, { number }) => (number <= 4 ? never : send()),
    });
    for (let n = 1; n <= 4; n++) {
      void sdk.settle(settlement(`stuck${n}`));
      await new Promise((resolve) => setImmediate(resolve));
      expect(requests).toHaveLength(n);
    }
    expect((await sdk.settle(settlement('free'))).task.status).toBe('SETTLED');
  });

  test('a refused, malformed or oversized item fails alone', async () => {
    const { sdk } = await gateway();
    const circular = {};
    circular.self = circular;
    const bad = [
      settlement('short', '1', { allowDebt: false }),
      settlement('decimal', '1.0000000001'),
      settlement('field', '1', { colour: 'red' }),
      settlement('circular', '1', { metadata: circular }),
      settlement('huge', '1', { note: 'x'.repeat(1_100_000) }),
      null,
    ];
    const inputs = bad.flatMap((input, n) => [
      settlement(`good${n}`, '1', { note: '账'.repeat(2000) }),
      input,
    ]);
    const outcomes = await Promise.allSettled(inputs.map((input) => sdk.settle(input)));
    expect(outcomes.map(({ reason }) => reason?.code ?? 'ok')).toEqual(
      ['INSUFFICIENT_FUNDS', ...Array(5).fill('BAD_USER_INPUT')].flatMap((code) => ['ok', code]),
    );
    expect(await tollbook.admin.balance('ada')).toBe('-6');
  });

  test('an item that makes the server fail fails alone', async () => {
    const through = (send, { variables }) =>
      variables.inputs.some(({ taskId }) => taskId === 'poison') ? errorAnswer('INTERNAL') : send();
    const { sdk } = await gateway({ through, deadlineMs: 1500, attemptMs: 1500 });
    const [good, poison] = await Promise.allSettled(
      ['good', 'poison'].map((id) => sdk.settle(settlement(id))),
    );
    expect([good.status, poison.reason.name]).toEqual(['fulfilled', 'OutcomeUnknownError']);
  });

  test('large items stay within the size of a request', async () => {
    const { sdk, requests } = await gateway();
    await Promise.all(
      Array.from({ length: 100 }, (_, n) =>
        sdk.settle(settlement(`t${n}`, '0', { metadata: 'x'.repeat(15_000) })),
      ),
    );
    expect(requests.flatMap(({ variables }) => variables.inputs)).toHaveLength(100);
  });
});

describe('retries', () => {
  test('keep the key, so that a lost answer charges once', async () => {
    const { sdk, requests } = await gateway({
      through: (send, { number }) => (number < 3 ? loseAnswer(send) : send()),
    });
    expect((await sdk.charge({ userId: 'ada', amount: '2' })).replayed).toBe(true);
    expect([requests.length, await tollbook.admin.balance('ada')]).toEqual([3, '-2']);
  });

  const hang = (_, { signal }) =>
    new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));

  test.each([
    ['an overloaded server', () => errorAnswer('OVERLOADED', 503), UnavailableError],
    [`a proxy's rate limit`, () => new Response('Slow down', { status: 429 }), UnavailableError],
    ['a fault', () => errorAnswer('INTERNAL'), OutcomeUnknownError],
    [
      `a proxy's error page`,
      () => new Response('<h1>Bad gateway</h1>', { status: 502 }),
      OutcomeUnknownError,
    ],
    ['silence', hang, OutcomeUnknownError],
    [
      'a lost answer, then overload',
      (send, { number }) => (number === 1 ? loseAnswer(send) : errorAnswer('OVERLOADED', 503)),
      OutcomeUnknownError,
    ],
    [
      'a lost answer, then a revoked key',
      (send, { number }) => (number === 1 ? loseAnswer(send) : errorAnswer('UNAUTHENTICATED', 401)),
      OutcomeUnknownError,
    ],
  ])('end by the deadline after %s', async (_, through, kind) => {
    const { sdk, requests } = await gateway({ through, deadlineMs: 1000, attemptMs: 400 });
    const error = await failureOf(sdk.settle(settlement('t')));
    expect(error).toBeInstanceOf(kind);
    expect(requests.length).toBeGreaterThan(1);
    expect(error.input).toEqual(kind === OutcomeUnknownError ? settlement('t') : undefined);
  });

  test('are not made for a refusal, nor for a raw mutation that may have run', async () => {
    const { sdk, requests } = await gateway({
      through: (send, { name }) => (name === 'Raw' ? loseAnswer(send) : send()),
      deadlineMs: 1000,
    });
    expect((await failureOf(sdk.release({ taskId: 'unknown' }))).code).toBe('NOT_FOUND');
    const raw = 'mutation Raw { saveUser(input: {id: "ada"}) { user { id } } }';
    expect(await failureOf(sdk.request(raw))).toBeInstanceOf(OutcomeUnknownError);
    expect(requests).toHaveLength(2);
    await failureOf(sdk.request(raw, {}, { idempotent: true }));
    expect(requests.length).toBeGreaterThan(3);
  });

  test('admit nothing when Tollbook is out of reach', async () => {
    const sdk = new Tollbook({ url: await closedPort(), token: 'key', deadlineMs: 300 });
    let ran = false;
    const calls = [
      sdk.precheck({ userId: 'ada' }),
      sdk.wallet.require('ada', 1),
      sdk.guard({ userId: 'ada' }, () => (ran = true)),
    ];
    for (const error of await Promise.all(calls.map(failureOf)))
      expect(error).toBeInstanceOf(UnavailableError);
    expect(ran).toBe(false);
  });

  test('fetch one new token when the old has lapsed', async () => {
    const { admin } = tollbook;
    let fetched = 0;
    const token = async () =>
      ++fetched === 1
        ? Promise.reject(new Error('Offline'))
        : (await admin.user('ada', { ttlSeconds: 60 })).secret;
    const { sdk } = sdkFor(admin, { token });
    await sdk.quota();
    tollbook.pass(61);
    await Promise.all([sdk.quota(), sdk.quota(), sdk.quota()]);
    expect(fetched).toBe(3);
    expect((await failureOf(sdkFor(admin.as('wrong')).sdk.quota())).code).toBe('UNAUTHENTICATED');
  });
});

test('bundles for a browser, with nothing of the server or of Node.js', async () => {
  const entryPoints = ['dist/sdk/index.js', 'dist/sdk/react.js'];
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    platform: 'browser',
    external: ['react'],
    metafile: true,
    write: false,
    outdir: 'unused',
  });
  const origins = Object.keys(metafile.inputs).map((path) =>
    /^(dist\/\w+|.*node_modules\/[\w-]+)/.exec(path)[1].replace(/.*node_modules\//, ''),
  );
  expect(new Set(origins)).toEqual(new Set(['dist/sdk', 'graphql', 'graphql-ws', 'isomorphic-ws']));
});
