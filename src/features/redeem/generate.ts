import { createCipheriv, createHash } from 'node:crypto';
import type { Secrets } from '../access/secrets.js';

/** None of these can be misread as another. 20 of them hold 90 bits. */
const ALPHABET = 'ACDEFHJKMNPQRTVWXY34679';
const LENGTH = 20;
const GROUP = 5;
/** Bytes from here on would favour the start of the alphabet. */
const UNBIASED_BELOW = 256 - (256 % ALPHABET.length);
const ZEROS = Buffer.alloc(4096);

/** The same seed gives the same codes, but only together with the installation's secret. */
export function* codesFrom(secrets: Secrets, seed: string): Generator<string, never> {
  const key = createHash('sha256').update(secrets.digest('seed', seed)).digest();
  const keystream = createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  let characters: string[] = [];
  let count = 0;
  for (;;) {
    for (const byte of keystream.update(ZEROS)) {
      if (byte >= UNBIASED_BELOW) continue;
      if (count > 0 && count % GROUP === 0) characters.push('-');
      characters.push(ALPHABET.charAt(byte % ALPHABET.length));
      if (++count < LENGTH) continue;
      yield characters.join('');
      [characters, count] = [[], 0];
    }
  }
}
