import { createHmac, hkdfSync, randomBytes } from 'node:crypto';

/** The keys that derive from the installation's secret, one for each purpose. */
export class Secrets {
  readonly tokenKey: Uint8Array;
  /** Stored in the database, to notice another secret. It gives nothing away. */
  readonly check: string;
  readonly #accessKeyPepper: Uint8Array;

  constructor(secret: string) {
    const derive = (purpose: string): Buffer =>
      Buffer.from(hkdfSync('sha256', secret, 'tollbook', purpose, 32));
    this.tokenKey = derive('tokens');
    this.check = derive('check').toString('base64url');
    this.#accessKeyPepper = derive('access keys');
  }

  hashAccessKey(accessKey: string): string {
    return createHmac('sha256', this.#accessKeyPepper).update(accessKey).digest('base64url');
  }
}

export const randomSecret = (): string => randomBytes(32).toString('base64url');

export const newAccessKeySecret = (): string => `tbk_${randomSecret()}`;
