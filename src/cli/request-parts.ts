import { LIMITS } from '../core/limits.js';

/** Leaves room in a request for the query and its other variables. */
const LIST_BYTES = LIMITS.requestBytes - 100_000;

/** Splits a list into as few requests as the limits allow. `sent` tells what a request holds of an item. */
export function requestParts<Item>(
  items: readonly Item[],
  sent: (item: Item) => unknown,
  most: number,
): Item[][] {
  const parts: Item[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const item of items) {
    const size = Buffer.byteLength(JSON.stringify(sent(item))) + 1;
    if (bytes + size > LIST_BYTES || parts.at(-1)?.length === most) {
      parts.push([]);
      bytes = 0;
    }
    parts.at(-1)?.push(item);
    bytes += size;
  }
  return parts;
}
