/** A longer delay, Infinity too, would make a timer fire at once. */
const LONGEST_MS = 2 ** 31 - 1;

export const after = (ms: number, act: () => void): ReturnType<typeof setTimeout> =>
  setTimeout(act, Math.min(ms, LONGEST_MS));
