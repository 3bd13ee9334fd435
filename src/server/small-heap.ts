import { setFlagsFromString } from 'node:v8';

let users = 0;

/**
 * On a large machine V8 lets garbage grow to three times the live heap, which any long export reaches.
 * Collecting sooner slows settlement, so it lasts only until the returned function is called.
 */
export function keepHeapSmall(): () => void {
  if (users++ === 0) setFlagsFromString('--heap-growing-percent=100');
  return () => {
    if (--users === 0) setFlagsFromString('--heap-growing-percent=0');
  };
}
