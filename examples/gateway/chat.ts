import type OpenAI from 'openai';
import type { Cost, GuardedTask, Tollbook } from 'tollbook/sdk';
import { z } from 'zod';
import { chatLines, isChatModel, roughTokens } from './prices.js';

/** Anything else is dropped, since a field such as `n` would cost more than was reserved. */
export const chatRequest = z.object({
  model: z.string().refine(isChatModel, 'Unknown model'),
  messages: z.array(z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() })).min(1),
  max_tokens: z.int().min(1).max(32_000).default(1000),
  temperature: z.number().optional(),
  stream: z.boolean().optional(),
});

export async function chat(
  tollbook: Tollbook,
  provider: OpenAI,
  caller: GuardedTask,
  { stream, ...request }: z.output<typeof chatRequest>,
): Promise<Response> {
  const { model, messages, max_tokens } = request;
  const promptTokens = roughTokens(messages.map(({ content }) => content).join(' '));
  const task = { ...caller, requestedModel: model, lines: chatLines(model, promptTokens, max_tokens) };
  const costOf = (usage: OpenAI.CompletionUsage | null | undefined, text: string): Cost => ({
    lines: chatLines(
      model,
      usage?.prompt_tokens ?? promptTokens,
      usage?.completion_tokens ?? roughTokens(text),
    ),
    usage,
  });

  if (!stream) {
    const completion = await tollbook.guard(task, async () => {
      const result = await provider.chat.completions.create(request);
      return { result, ...costOf(result.usage, result.choices[0]?.message.content ?? '') };
    });
    return Response.json(completion);
  }

  const events = await tollbook.guard(task, async () => {
    const chunks = await provider.chat.completions.create({
      ...request,
      stream,
      stream_options: { include_usage: true },
    });
    let usage: OpenAI.CompletionUsage | null | undefined;
    let text = '';
    async function* relay(): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        usage ??= chunk.usage;
        text += chunk.choices[0]?.delta.content ?? '';
        if (chunk.choices.length > 0) yield Buffer.from(`data: ${JSON.stringify(chunk)}\n\n`);
      }
      yield Buffer.from('data: [DONE]\n\n');
    }
    const cost = (): Cost => {
      // Where the client has hung up, the provider needn't go on.
      chunks.controller.abort();
      return costOf(usage, text);
    };
    return { stream: relay(), cost };
  });
  return new Response(events, {
    headers: { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' },
  });
}
