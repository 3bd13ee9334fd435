import { readFileSync } from 'node:fs';
import { getIntrospectionQuery, parse } from 'graphql';
import { auditServer } from 'graphql-http';
import { describe, expect, test } from 'vitest';
import { openEvents, openSocket } from '../support/sockets.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

test.each(['/graphql', '/admin/graphql'])('%s passes the GraphQL over HTTP audit', async (path) => {
  const { base, secret } = tollbook.admin;
  const fetchFn = (url, init = {}) =>
    fetch(url, { ...init, headers: { ...init.headers, authorization: `Bearer ${secret}` } });
  const results = await auditServer({ url: base + path, fetchFn });
  expect(results.length).toBeGreaterThan(50);
  expect(
    results.filter(({ status }) => status !== 'ok').map(({ name, reason }) => `${name}: ${reason}`),
  ).toEqual([]);
});

test('health needs no key, and other paths say where the API is', async () => {
  const status = async (path) => (await fetch(tollbook.admin.base + path)).status;
  expect(await Promise.all(['/healthz', '/readyz', '/', '/graphql/x'].map(status))).toEqual([
    200, 200, 404, 404,
  ]);
});

test('GraphiQL needs no other host, and its examples run', async () => {
  for (const [name, path] of [
    ['admin', '/admin/graphql'],
    ['public', '/graphql'],
  ]) {
    const client = tollbook.admin.as(tollbook.admin.secret, path);
    const page = await (await fetch(client.url, { headers: { accept: 'text/html' } })).text();
    expect(page).not.toMatch(/<(script|link)[^>]*(src|href)="(https?:)?\/\//);
    const examples = readFileSync(`schema/examples/${name}.graphql`, 'utf8');
    for (const { name: operation, operation: type } of parse(examples).definitions) {
      expect(page).toContain(`${type} ${operation.value}`);
      if (type === 'subscription') continue;
      const answer = await client.raw(examples, {}, operation.value);
      expect(JSON.stringify(answer)).not.toMatch(/"errors"|"refusal":\{/);
    }
  }
  expect(await tollbook.admin.balance('ada')).toBe('65.72');
});

test.each([
  '{',
  '[]',
  'null',
  '{"query": 1}',
  '{"query": "{ nope }"}',
  '{"query": "{"}',
  '{"query": "{ viewer { id } }", "variables": []}',
])('the body %s is bad input', async (body) => {
  const { errors } = await (await tollbook.admin.post(body)).json();
  expect(errors[0].extensions).toEqual({ code: 'BAD_USER_INPUT' });
});

test.each([
  [
    /input.*Field "userId"/,
    'query ($input: PrecheckInput!) { precheck(input: $input) { allowed } }',
    { input: { apiKeyId: 'PRIVATE' } },
  ],
  [
    /input\.apiKeyId.*String/,
    'query ($input: PrecheckInput!) { precheck(input: $input) { allowed } }',
    { input: { userId: 'a', apiKeyId: ['PRIVATE'] } },
  ],
  [
    /PrecheckInput/,
    'query ($input: PrecheckInput!) { precheck(input: $input) { allowed } }',
    { input: 'PRIVATE' },
  ],
  [/PrecheckInput/, '{ precheck(input: "PRIVATE") { allowed } }'],
  [/String cannot/, '{ precheck(input: { userId: "a", apiKeyId: PRIVATE }) { allowed } }'],
  [/Syntax/, '{ precheck(input "PRIVATE") { allowed } }'],
  [/Syntax/, '"x" "PRIVATE"'],
])('an error names the cause %s, and quotes no value', async (cause, query, variables?) => {
  const answer = await tollbook.admin.raw(query, variables);
  expect(answer.errors[0].message).toMatch(cause);
  expect(JSON.stringify(answer)).not.toContain('PRIVATE');
});

describe('limits', () => {
  const repeat = (count, text) => Array.from({ length: count }, (_, n) => text.replaceAll('#', n)).join(' ');
  const deep = (levels) =>
    `{ organization(id: "a") { ${'parent { '.repeat(levels - 2)}id${' }'.repeat(levels)}`;
  const batch = (items) => [
    'mutation ($inputs: [ReserveInput!]!) { reserveMany(inputs: $inputs) { replayed } }',
    { inputs: Array(items).fill({ taskId: 't', userId: 'a' }) },
  ];
  const pages =
    'query ($n: Int = 100) { users(first: $n) { nodes { tasks(first: $n) { nodes { user { tasks(first: $n) { nodes { id } } } } } } } }';
  const bomb = `{ ...f0 } ${Array.from({ length: 40 }, (_, n) => `fragment f${n} on Query { ...f${n + 1} ...f${n + 1} }`).join(' ')} fragment f40 on Query { __typename }`;

  const WITHIN = [
    [deep(15)],
    [`{ ${repeat(100, 'a#: __typename')} }`],
    ['{ users(first: 100) { nodes { id } } }'],
    batch(500),
    [pages, { n: 20 }],
    [
      getIntrospectionQuery({
        descriptions: true,
        specifiedByUrl: true,
        directiveIsRepeatable: true,
        inputValueDeprecation: true,
        schemaDescription: true,
      }),
    ],
  ];
  const BEYOND = [
    [/15 fields deep/, deep(16)],
    [/100 aliases/, `{ ${repeat(101, 'a#: __typename')} }`],
    [/1000 fields/, `{ ${repeat(1001, '__typename')} }`],
    [/1000 fields/, bomb],
    [/1000 fields/, '{ ...a } fragment a on Query { ...a }'],
    [/too deep/, `{ user(id: ${'['.repeat(20_000)}) { id } }`],
    [/50000 tokens/, `{ user(id: [${'1 '.repeat(50_000)}]) { id } }`],
    [/from 0 to 100/, '{ users(first: 101) { nodes { id } } }'],
    [/from 0 to 100/, 'query ($n: Int) { users(first: $n) { nodes { id } } }', { n: -1 }],
    [/500 items/, ...batch(501)],
    [/query costs/, pages],
    [
      /query costs/,
      '{ viewer { tasks(first: 100) { nodes { user { tasks(first: 100) { nodes { usage } } } } } } }',
    ],
    [
      /query costs/,
      '{ users(first: 100) { nodes { tasks(first: 100) { nodes { user { quota { debt } } } } } } }',
    ],
    [/200 characters/, `{ ${'a'.repeat(201)}: __typename }`],
    [/query costs/, pages.replace('= 100', '= 1'), { n: 100 }],
    [
      /query costs/,
      'subscription { balanceChanged(userId: "a") { user { tasks(first: 100) { nodes { user { tasks(first: 100) { nodes { user { tasks { nodes { id } } } } } } } } } } }',
    ],
    [/invalid value/, batch(1)[0], { inputs: [{ taskId: 't', userId: 'a', lines: Array(200_000).fill(1) }] }],
  ];
  const senders = {
    HTTP: () => (query, variables) => tollbook.admin.raw(query, variables),
    SSE: () => async (query, variables) => {
      const feed = openEvents(tollbook.admin, query, variables);
      await feed.ended;
      return feed.last();
    },
    WebSocket: () => openSocket(tollbook.admin).request,
  };

  test.each(Object.keys(senders))('are the same over %s', async (transport) => {
    const send = senders[transport]();
    for (const request of WITHIN) expect((await send(...request)).errors).toBeUndefined();
    for (const [cause, ...request] of BEYOND) {
      const { data, errors } = await send(...request);
      expect([data, errors[0].extensions.code, errors[0].message]).toEqual([
        undefined,
        'BAD_USER_INPUT',
        expect.stringMatching(cause),
      ]);
      expect(errors.length).toBeLessThan(10);
    }
  });

  test('a request has at most 1 MB, with a stated length, in chunks or on a socket', async () => {
    const { admin } = tollbook;
    const body = (bytes) => '{"query":"{ __typename }"}'.padEnd(bytes);
    const headers = { authorization: `Bearer ${admin.secret}`, 'content-type': 'application/json' };
    const chunked = (text) =>
      fetch(admin.url, { method: 'POST', headers, body: new Blob([text]).stream(), duplex: 'half' });
    for (const send of [(text) => admin.post(text), chunked]) {
      expect((await send(body(2 ** 20))).status).toBe(200);
      const refused = await send(body(2 ** 20 + 1));
      expect([refused.status, (await refused.json()).errors]).toMatchObject([
        413,
        [{ message: /1048576 bytes/, extensions: { code: 'BAD_USER_INPUT' } }],
      ]);
    }
    expect(await openSocket(admin).request('{ __typename }'.padEnd(2 ** 20))).toEqual({ closeCode: 1009 });
  });

  test('lists without pages are counted as they are read', async () => {
    const { admin } = tollbook;
    await admin.charge('ada', '100', { idempotencyKey: 't' });
    await Promise.all(Array.from({ length: 40 }, () => admin.refund('t', '1')));
    const error = await admin.error(
      '{ task(id: "t") { refunds { task { refunds { task { refunds { amount } } } } } } }',
    );
    expect(error).toMatchObject({ code: 'BAD_USER_INPUT', message: expect.stringMatching(/50000 rows/) });
  });
});
