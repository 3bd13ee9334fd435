import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import OpenAI from 'openai';
import { type GuardedTask, httpRefusalOf, type Tollbook } from 'tollbook/sdk';
import { ZodError, z } from 'zod';
import { chat, chatRequest } from './chat.js';
import { imageRequest, images } from './images.js';

export interface GatewayOptions {
  tollbook: Tollbook;
  provider: OpenAI;
  /** Your customers' API keys, by their secrets. */
  apiKeys: Map<string, { userId: string; apiKeyId: string }>;
  holdSeconds?: number;
}

type Routes = { Variables: { caller: GuardedTask } };

const failure = (status: number, message: string): Response =>
  Response.json({ error: { message } }, { status });

export function createGateway({ tollbook, provider, apiKeys, holdSeconds }: GatewayOptions): Hono<Routes> {
  return new Hono<Routes>()
    .use(bodyLimit({ maxSize: 1024 * 1024 }), async ({ req, set }, next) => {
      const key = apiKeys.get(req.header('authorization')?.replace(/^Bearer /, '') ?? '');
      if (!key) return failure(401, 'The API key is wrong.');
      set('caller', { ...key, ttlSeconds: holdSeconds, signal: req.raw.signal });
      return next();
    })
    .post('/v1/chat/completions', async ({ req, get }) =>
      chat(tollbook, provider, get('caller'), chatRequest.parse(await req.json())),
    )
    .post('/v1/images/generations', async ({ req, get }) =>
      images(tollbook, provider, get('caller'), imageRequest.parse(await req.json())),
    )
    .onError((error) => {
      const refusal = httpRefusalOf(error);
      if (refusal) return Response.json(refusal.body, { status: refusal.status });
      if (error instanceof HTTPException) return failure(error.status, 'The request is too large.');
      if (error instanceof SyntaxError) return failure(400, 'The request is not JSON.');
      if (error instanceof ZodError) return failure(400, z.prettifyError(error));
      if (error instanceof OpenAI.APIError) return failure(502, 'The provider failed. Nothing was charged.');
      console.error(error);
      return failure(500, 'Something went wrong.');
    });
}
