import { createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { CompactEncrypt, compactDecrypt } from 'jose';

/** The keys that derive from the installation's secret, one for each purpose. */
export class Secrets {
  readonly tokenKey: Uint8Array;
  /** Stored in the database, to notice another secret. It gives nothing away. */
  readonly check: string;
  readonly #accessKeyPepper: Uint8Array;
  readonly #codePepper: Uint8Array;
  readonly #sealingKey: Uint8Array;

  constructor(secret: string) {
    const derive = (purpose: string): Buffer =>
      Buffer.from(hkdfSync('sha256', secret, 'tollbook', purpose, 32));
    this.tokenKey = derive('tokens');
    this.check = derive('check').toString('base64url');
    this.#accessKeyPepper = derive('access keys');
    this.#codePepper = derive('codes');
    this.#sealingKey = derive('sealing');
  }

  /** A keyed hash of 132 bits. Without the secret, not even a short code can be guessed from it. */
  digest(...parts: (string | number | bigint)[]): string {
    return createHmac('sha256', this.#codePepper).update(parts.join('\0')).digest('base64url').slice(0, 22);
  }

  /** For other services' credentials, which must be read again. */
  seal(text: string): Promise<string> {
    return new CompactEncrypt(Buffer.from(text))
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .encrypt(this.#sealingKey);
  }

  async unseal(sealed: string): Promise<string> {
    return Buffer.from((await compactDecrypt(sealed, this.#sealingKey)).plaintext).toString();
  }

  hashAccessKey(accessKey: string): string {
    return createHmac('sha256', this.#accessKeyPepper).update(accessKey).digest('base64url');
  }
}

export const randomSecret = (): string => randomBytes(32).toString('base64url');

export const newAccessKeySecret = (): string => `tbk_${randomSecret()}`;
