import { serve } from '@hono/node-server';
import OpenAI from 'openai';
import { Tollbook } from 'tollbook/sdk';
import { createGateway } from './gateway.js';
import { createStandIn } from './stand-in-provider.js';

const { TOLLBOOK_URL = 'http://127.0.0.1:4000', TOLLBOOK_KEY, GATEWAY_PORT = '4100' } = process.env;

const tollbook = new Tollbook({
  url: TOLLBOOK_URL,
  token: TOLLBOOK_KEY,
  // A real gateway would put this in a queue that survives a restart.
  onUnsettled: ({ settlement }) => console.error('Settle this later:', JSON.stringify(settlement)),
});

// For a real provider, give its baseURL and apiKey in place of this `fetch`, and its models in prices.ts.
const standIn = createStandIn();
const provider = new OpenAI({
  apiKey: 'none',
  baseURL: 'http://stand-in.invalid/v1',
  fetch: async (url, init) => standIn.request(url, init),
  maxRetries: 0,
});

const apiKeys = new Map([
  ['sk-ada', { userId: 'ada', apiKeyId: 'adas-laptop' }],
  ['sk-new', { userId: 'newcomer', apiKeyId: 'newcomers-key' }],
]);

const { fetch } = createGateway({ tollbook, provider, apiKeys });
serve({ fetch, hostname: '127.0.0.1', port: Number(GATEWAY_PORT) }, ({ port }) =>
  console.log(`The gateway is listening on http://127.0.0.1:${port}/v1`),
);
