import type OpenAI from 'openai';
import type { GuardedTask, Tollbook } from 'tollbook/sdk';
import { z } from 'zod';
import { imageLines, isImageModel } from './prices.js';

export const imageRequest = z.object({
  model: z.string().refine(isImageModel, 'Unknown model'),
  prompt: z.string().min(1),
  n: z.int().min(1).max(10).default(1),
});

/** The hold is renewed for as long as the job takes, and only the images that came are charged. */
export async function images(
  tollbook: Tollbook,
  provider: OpenAI,
  caller: GuardedTask,
  request: z.output<typeof imageRequest>,
): Promise<Response> {
  const { model, n } = request;
  const made = await tollbook.guard(
    { ...caller, requestedModel: model, lines: imageLines(model, n) },
    async () => {
      const result = await provider.images.generate(request);
      return { result, lines: imageLines(model, result.data?.length ?? 0) };
    },
  );
  return Response.json(made);
}
