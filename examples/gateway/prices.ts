import type { LineInput } from 'tollbook/sdk';

/** In millionths of a credit, so that all sums are whole numbers and exact. */
const TOKEN_PRICES = new Map([
  ['chat-small', { input: 50, output: 200 }],
  ['chat-large', { input: 2500, output: 10_000 }],
]);
const IMAGE_PRICES = new Map([['painter', 4_000_000]]);

const credits = (millionths: number): string => (millionths / 1e6).toFixed(6);

export const isChatModel = (model: string): boolean => TOKEN_PRICES.has(model);
export const isImageModel = (model: string): boolean => IMAGE_PRICES.has(model);

/** With quantities, packs that are counted in tokens can pay. */
export function chatLines(model: string, inputTokens: number, outputTokens: number): LineInput[] {
  const price = TOKEN_PRICES.get(model);
  if (!price) throw new Error(`${model} has no price.`);
  return [
    {
      label: 'input',
      resourceType: 'text',
      unit: 'token',
      quantity: inputTokens,
      amount: credits(inputTokens * price.input),
    },
    {
      label: 'output',
      resourceType: 'text',
      unit: 'token',
      quantity: outputTokens,
      amount: credits(outputTokens * price.output),
    },
  ];
}

export function imageLines(model: string, images: number): LineInput[] {
  const price = IMAGE_PRICES.get(model);
  if (price === undefined) throw new Error(`${model} has no price.`);
  return [{ resourceType: 'image', unit: 'image', quantity: images, amount: credits(images * price) }];
}

/** For before the provider has counted, and for a stream that ends before it does. */
export const roughTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 4);
