// Answers as a model provider would, with no network and no key. A word is a token.
import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';

interface ChatRequest {
  model: string;
  messages: { content: string }[];
  max_tokens: number;
  stream?: boolean;
}

const FAILURE = { error: { message: 'The model is overloaded.' } };

/** It repeats the last message. One with the word "fail" makes it fail, and "blurry" loses an image. */
export function createStandIn({ wordMs = 50, imageMs = 3000 } = {}): Hono {
  return new Hono()
    .post('/v1/chat/completions', async (context) => {
      const { model, messages, max_tokens, stream } = await context.req.json<ChatRequest>();
      const wordsOf = (message?: { content: string }): string[] => message?.content.match(/\S+\s*/g) ?? [];
      const words = wordsOf(messages.at(-1)).slice(0, max_tokens);
      if (words.some((word) => word.trim() === 'fail')) return context.json(FAILURE, 500);
      const prompt_tokens = messages.flatMap(wordsOf).length;
      const usage = {
        prompt_tokens,
        completion_tokens: words.length,
        total_tokens: prompt_tokens + words.length,
      };
      const head = { id: 'chatcmpl-1', created: Math.floor(Date.now() / 1000), model };
      if (!stream) {
        const choices = [
          { index: 0, message: { role: 'assistant', content: words.join('') }, finish_reason: 'stop' },
        ];
        return context.json({ ...head, object: 'chat.completion', choices, usage });
      }
      return streamSSE(context, async (events) => {
        const send = (chunk: object): Promise<void> =>
          events.writeSSE({ data: JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk }) });
        for (const content of words) {
          if (events.aborted) return;
          await send({ choices: [{ index: 0, delta: { role: 'assistant', content }, finish_reason: null }] });
          await sleep(wordMs);
        }
        await send({ choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] });
        await send({ choices: [], usage });
        await events.writeSSE({ data: '[DONE]' });
      });
    })
    .post('/v1/images/generations', async (context) => {
      const { prompt, n } = await context.req.json<{ prompt: string; n: number }>();
      await sleep(imageMs);
      if (/\bfail\b/.test(prompt)) return context.json(FAILURE, 500);
      const image = { b64_json: btoa('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>') };
      return context.json({
        created: Math.floor(Date.now() / 1000),
        data: Array(prompt.includes('blurry') ? n - 1 : n).fill(image),
      });
    });
}
