import { createAdaptorServer } from '@hono/node-server';
import OpenAI from 'openai';
import { Tollbook } from 'tollbook/sdk';
import { expect, test } from 'vitest';
import { createGateway } from '../../examples/gateway/gateway.js';
import { createStandIn } from '../../examples/gateway/stand-in-provider.js';
import { failureOf, listening } from '../support/sdk.js';
import { useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook();

const serving = ({ fetch }) => listening(createAdaptorServer({ fetch, overrideGlobalObjects: false }));

/** The official client, on a gateway whose user Ada has these funds. */
async function clientWith(funds, { imageMs = 0 } = {}) {
  const { admin } = tollbook;
  if (funds) await admin.credit('ada', funds);
  const provider = new OpenAI({
    baseURL: `${await serving(createStandIn({ wordMs: 20, imageMs }))}/v1`,
    apiKey: 'none',
    maxRetries: 0,
  });
  const gateway = createGateway({
    tollbook: new Tollbook({ url: admin.base, token: (await admin.key('GATEWAY')).secret }),
    provider,
    apiKeys: new Map([['sk-ada', { userId: 'ada', apiKeyId: 'laptop' }]]),
    holdSeconds: 2,
  });
  return new OpenAI({ baseURL: `${await serving(gateway)}/v1`, apiKey: 'sk-ada', maxRetries: 0 });
}

const saying = (content, more = {}) => ({
  model: 'chat-large',
  messages: [{ role: 'user', content }],
  ...more,
});

async function books() {
  const { tasks } = await tollbook.admin.query(
    '{ tasks { nodes { status amount apiKeyId requestedModel lines { quantity } } } }',
  );
  const { balance, frozen } = await tollbook.admin.wallet('ada');
  return { tasks: tasks.nodes, balance, frozen };
}

const THREE_WORDS = {
  tasks: [{ status: 'SETTLED', amount: '0.0375', apiKeyId: 'laptop', requestedModel: 'chat-large' }],
  balance: '19.9625',
  frozen: '0',
};

test(`bills a chat by the provider's count`, async () => {
  const completion = await (await clientWith('20')).chat.completions.create(saying('one two three'));
  expect(completion.choices[0].message.content).toBe('one two three');
  expect(await books()).toMatchObject(THREE_WORDS);
});

test('bills a streamed chat the same', async () => {
  let text = '';
  for await (const chunk of await (await clientWith('20')).chat.completions.create(
    saying('one two three', { stream: true }),
  )) {
    text += chunk.choices[0].delta.content ?? '';
  }
  expect(text).toBe('one two three');
  expect(await books()).toMatchObject(THREE_WORDS);
});

test('bills a client that hangs up for what was produced', async () => {
  let read = 0;
  for await (const _ of await (await clientWith('20')).chat.completions.create(
    saying('abc '.repeat(500), { stream: true }),
  )) {
    if (++read === 5) break;
  }
  await expect.poll(books).toMatchObject({ tasks: [{ status: 'SETTLED' }], frozen: '0' });
  const { tasks, balance } = await books();
  const [input, output] = tasks[0].lines.map(({ quantity }) => Number(quantity));
  expect([input, output >= 5 && output < 100, balance]).toEqual([500, true, String((1875 - output) / 100)]);
});

test.each([false, true])(`charges nothing for a provider's error, with stream: %s`, async (stream) => {
  const error = await failureOf(
    (await clientWith('20')).chat.completions.create(saying('please fail', { stream })),
  );
  expect(error.status).toBe(502);
  expect(await books()).toMatchObject({ tasks: [{ status: 'RELEASED' }], balance: '20', frozen: '0' });
});

test('answers 402 for an empty account, and 400 for a model without a price', async () => {
  const client = await clientWith(null);
  expect(await failureOf(client.chat.completions.create(saying('hello')))).toMatchObject({
    status: 402,
    code: 'INSUFFICIENT_FUNDS',
  });
  expect((await failureOf(client.chat.completions.create(saying('hello', { model: 'free' })))).status).toBe(
    400,
  );
  expect((await tollbook.admin.query('{ tasks { nodes { id } } }')).tasks.nodes).toEqual([]);
});

test('keeps the hold through an image job that outlasts it, and bills the images that came', async () => {
  await tollbook.admin.grant('ada', '1', { unit: 'image' });
  const job = (await clientWith('20', { imageMs: 4500 })).images
    .generate({ model: 'painter', prompt: 'blurry cats', n: 3 })
    .then((made) => made);
  await new Promise((resolve) => setTimeout(resolve, 3700));
  expect(await books()).toMatchObject({ tasks: [{ status: 'RESERVED' }], frozen: '8' });
  expect((await job).data).toHaveLength(2);
  expect(await books()).toMatchObject({ tasks: [{ amount: '8' }], balance: '16', frozen: '0' });
});
