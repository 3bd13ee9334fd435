import { createServer } from 'node:http';
import { createAdaptorServer } from '@hono/node-server';
import express from 'express';
import { Hono } from 'hono';
import { describe, expect, test, vi } from 'vitest';
import { expressBilling } from '../../src/sdk/express.js';
import { honoBilling } from '../../src/sdk/hono.js';
import { withBilling } from '../../src/sdk/index.js';
import { errorAnswer, listening, sdkFor } from '../support/sdk.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const serving = (fetch) => createAdaptorServer({ fetch, overrideGlobalObjects: false });

/** Each serves `handle`, which gives a status or throws, to the user in the header `user`. */
const FRAMEWORKS = {
  Express: (sdk, options, handle) =>
    createServer(
      express()
        .use(
          expressBilling(sdk, { userId: (request) => request.get('user'), ...options }),
          async (_, response) => response.sendStatus(await handle()),
        )
        .use((_error, _request, response, _next) => response.sendStatus(500)),
    ),
  Hono: (sdk, options, handle) =>
    serving(
      new Hono()
        .use(honoBilling(sdk, { userId: (c) => c.req.header('user'), ...options }), async (c) =>
          c.text('', await handle()),
        )
        .onError((_, c) => c.text('', 500)).fetch,
    ),
  Fetch: (sdk, options, handle) =>
    serving(
      withBilling(
        sdk,
        { userId: (request) => request.headers.get('user'), ...options },
        async () => new Response('', { status: await handle() }),
      ),
    ),
};

describe.each(Object.keys(FRAMEWORKS))('%s', (name) => {
  async function app(options, clientOptions?) {
    await tollbook.admin.credit('ada', '5');
    const handle = vi.fn(() => 200);
    const { sdk } = sdkFor(await tollbook.admin.key('GATEWAY'), clientOptions);
    const url = await listening(FRAMEWORKS[name](sdk, options, handle));
    return { handle, call: (user = 'ada', signal?) => fetch(url, { headers: user ? { user } : {}, signal }) };
  }
  const balance = () => tollbook.admin.balance('ada');

  test('charges each success, and answers 402 once funds are short', async () => {
    const { call, handle } = await app({ amount: async () => '2' });
    expect([(await call()).status, (await call()).status]).toEqual([200, 200]);
    await expect.poll(balance).toBe('1');
    const refused = await call();
    expect([refused.status, (await refused.json()).error]).toMatchObject([
      402,
      { code: 'INSUFFICIENT_FUNDS', shortfall: '1' },
    ]);
    expect(handle).toHaveBeenCalledTimes(2);
  });

  test('charges nothing for a failure, and the real cost for a success', async () => {
    const cost = (response) => (response.statusCode ?? response.status) / 100;
    const { call, handle } = await app({
      amount: '1',
      cost,
      details: { resourceType: 'image', apiKeyId: 'k' },
    });
    handle.mockReturnValueOnce(400).mockRejectedValueOnce(new Error('Broken')).mockReturnValueOnce(201);
    expect([(await call()).status, (await call()).status, (await call()).status]).toEqual([400, 500, 201]);
    await expect.poll(balance).toBe('2.99');
    const { tasks } = await tollbook.admin.query('{ tasks { nodes { apiKeyId lines { resourceType } } } }');
    expect(tasks.nodes).toEqual([{ apiKeyId: 'k', lines: [{ resourceType: 'image' }] }]);
  });

  test('charges a client that leaves before the handler has answered', async () => {
    const { call, handle } = await app({ amount: '2' });
    const leaving = new AbortController();
    handle.mockImplementation(() => {
      leaving.abort();
      return new Promise((resolve) => setTimeout(resolve, 200, 200));
    });
    await expect(call('ada', leaving.signal)).rejects.toThrow('aborted');
    await expect.poll(balance).toBe('3');
  });

  test('runs no handler without a user, a price or Tollbook', async () => {
    const amount = vi.fn(() => '1').mockReturnValueOnce(undefined);
    const through = (send, { variables }) =>
      variables.input.userId === 'unlucky' ? errorAnswer('OVERLOADED', 503) : send();
    const { call, handle } = await app({ amount }, { through, deadlineMs: 1000 });
    await tollbook.admin.do('saveUser', { id: 'banned', disabled: true });
    const statuses = [];
    for (const user of ['ada', '', 'banned', 'unlucky']) statuses.push((await call(user)).status);
    expect(statuses).toEqual([500, 401, 403, 503]);
    expect(handle).not.toHaveBeenCalled();
  });

  test('delivers a response that it fails to charge for, and hands over the settlement', async () => {
    const onUnsettled = vi.fn();
    const through = (send, request) => (request.name === 'SettleMany' ? errorAnswer('INTERNAL') : send());
    const { call } = await app({ amount: '1', taskId: 'job' }, { through, onUnsettled, deadlineMs: 1000 });
    expect((await call()).status).toBe(200);
    await expect
      .poll(() => onUnsettled.mock.calls[0]?.[0].settlement)
      .toMatchObject({ taskId: 'job', lines: [{ amount: '1' }] });
  });
});

test('Express charges for a response that the client cuts off', async () => {
  await tollbook.admin.credit('ada', '5');
  const billed = expressBilling(sdkFor(tollbook.admin).sdk, { userId: 'ada', amount: '2' });
  const url = await listening(
    createServer(express().use(billed, (_, response) => response.write('The first part'))),
  );
  await (await fetch(url)).body.cancel();
  await expect.poll(() => tollbook.admin.balance('ada')).toBe('3');
});

test('a cost may read the body, which the client still gets', async () => {
  await tollbook.admin.credit('ada', '5');
  const { sdk } = sdkFor(tollbook.admin);
  const options = { userId: 'ada', amount: '1', cost: async (response) => (await response.json()).pages };
  const handler = () => Response.json({ pages: 2 });
  for (const serve of [
    withBilling(sdk, options, handler),
    new Hono().use(honoBilling(sdk, options), handler).fetch,
  ]) {
    expect(await (await serve(new Request('http://localhost'))).json()).toEqual({ pages: 2 });
  }
  expect(await tollbook.admin.balance('ada')).toBe('1');
});

test('Hono charges nothing where the handler gives no response', async () => {
  await tollbook.admin.credit('ada', '5');
  const billed = honoBilling(sdkFor(tollbook.admin).sdk, { userId: 'ada', amount: '1' });
  const app = new Hono().use(billed, async () => {}).onError((_, c) => c.text('', 500));
  expect([(await app.request('/')).status, await tollbook.admin.balance('ada')]).toEqual([500, '5']);
});
