import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { syncPath } from '../db/durable-fs.js';
import { SetupError } from '../db/setup-error.js';
import { randomSecret } from '../features/access/secrets.js';

export class FolderInUse extends SetupError {}

/** The embedded database's folder: its cluster, its secret, its lock and the address of its server. */
export class DataFolder {
  readonly clusterPath: string;
  #lock: number | undefined;

  constructor(readonly path: string) {
    this.clusterPath = join(path, 'database');
  }

  /** A second process would corrupt the cluster. The system frees the lock however this one ends. */
  lock(): void {
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    const descriptor = openSync(join(this.path, 'lock'), 'a');
    if (!tryLock(descriptor)) {
      closeSync(descriptor);
      throw new FolderInUse(
        `Another Tollbook process is using ${this.path}. Stop it, choose another TOLLBOOK_DATA_DIR, ` +
          'or give both a PostgreSQL server through DATABASE_URL.',
      );
    }
    this.#lock = descriptor;
    this.#forgetAddress();
  }

  unlock(): void {
    if (this.#lock === undefined) return;
    this.#forgetAddress();
    closeSync(this.#lock);
    this.#lock = undefined;
  }

  readSecret(): string | undefined {
    return this.#read('secret');
  }

  createSecret(): string {
    const secret = randomSecret();
    this.#write('secret', secret);
    return secret;
  }

  readAddress(): string | undefined {
    return this.#read('address');
  }

  writeAddress(url: string): void {
    this.#write('address', url);
  }

  #forgetAddress(): void {
    rmSync(join(this.path, 'address'), { force: true });
  }

  #read(name: string): string | undefined {
    const file = join(this.path, name);
    return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
  }

  /** Whole or not at all, and on disk: a lost secret would lock everyone out. */
  #write(name: string, text: string): void {
    const file = join(this.path, name);
    writeFileSync(`${file}.new`, `${text}\n`, { mode: 0o600 });
    syncPath(`${file}.new`);
    renameSync(`${file}.new`, file);
    syncPath(this.path);
  }
}
