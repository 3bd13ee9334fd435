import DataLoader from 'dataloader';
import { LRUCache } from 'lru-cache';
import { hasPassed } from '../../core/time.js';
import type { Queryable } from '../../db/database.js';
import { sql } from '../../db/sql.js';
import type { Clock } from '../../ledger/clock.js';
import { type Caller, FIRST_TENANT_ID, type KeyRole } from './caller.js';
import type { Secrets } from './secrets.js';
import { type Claims, TOKEN_PREFIX, verifyToken } from './tokens.js';

/** With the check of open sockets, this keeps a revocation within its promised 5 seconds. */
const TRUST_MS = 2000;
const WATCH_EVERY_MS = 1000;
const MAX_CACHED = 50_000;
const MAX_CREDENTIAL_LENGTH = 4096;

interface Verdict {
  caller: Caller | null;
  expiresAt: Date | null;
}

const NOBODY: Verdict = { caller: null, expiresAt: null };

/** Finds who is behind an `Authorization` value, and notices when that stops being true. */
export class Authenticator {
  readonly #verdicts = new LRUCache<string, Promise<Verdict>>({ max: MAX_CACHED, ttl: TRUST_MS });
  readonly #watchers = new Map<string, Set<() => void>>();
  readonly #timer = setInterval(() => this.#checkWatched(), WATCH_EVERY_MS).unref();
  /** Thousands of user tokens name the same few keys, so these are checked together. */
  readonly #keyIsActive = new DataLoader((ids: readonly string[]) => this.#activeKeys(ids), {
    cache: false,
    batchScheduleFn: setImmediate,
  });

  constructor(
    private readonly database: Queryable,
    private readonly secrets: Secrets,
    private readonly clock: Clock,
  ) {}

  async authenticate(authorization: string): Promise<Caller | null> {
    if (authorization.length > MAX_CREDENTIAL_LENGTH) return null;
    let verdict = this.#verdicts.get(authorization);
    if (!verdict) {
      verdict = this.#judge(authorization);
      this.#verdicts.set(authorization, verdict);
      verdict.catch(() => this.#verdicts.delete(authorization));
    }
    const { caller, expiresAt } = await verdict;
    return expiresAt && hasPassed(expiresAt, this.clock.now()) ? null : caller;
  }

  /** Calls `onLapse` once the credential no longer works. Returns a function that stops watching. */
  watch(authorization: string, onLapse: () => void): () => void {
    const watchers = this.#watchers.get(authorization) ?? new Set();
    this.#watchers.set(authorization, watchers.add(onLapse));
    return () => {
      if (watchers.delete(onLapse) && watchers.size === 0) this.#watchers.delete(authorization);
    };
  }

  /** Makes a revocation take effect at once in this process. */
  forget(): void {
    this.#verdicts.clear();
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #checkWatched(): void {
    for (const [authorization, watchers] of this.#watchers) {
      this.authenticate(authorization).then(
        (caller) => {
          if (!caller) for (const onLapse of [...watchers]) onLapse();
        },
        // With the database away there is nothing to push either, and the next check decides.
        () => {},
      );
    }
  }

  async #judge(authorization: string): Promise<Verdict> {
    const credential = /^Bearer +(\S+)$/i.exec(authorization.trim())?.[1];
    if (!credential) return NOBODY;
    if (!credential.startsWith(TOKEN_PREFIX))
      return { caller: await this.#ofKey(credential), expiresAt: null };
    const token = await verifyToken(this.secrets, credential, this.clock.now());
    return token ? { caller: await this.#ofToken(token.claims), expiresAt: token.expiresAt } : NOBODY;
  }

  async #ofKey(secret: string): Promise<Caller | null> {
    const [key] = await this.database.prepared<{ tenant_id: number; id: string; role: KeyRole }>(sql`
      SELECT tenant_id, id::text, role::text FROM access_keys
      WHERE secret_hash = ${this.secrets.hashAccessKey(secret)} AND revoked_at IS NULL`);
    return key
      ? { tenantId: key.tenant_id, role: key.role, accessKeyId: BigInt(key.id), userId: null }
      : null;
  }

  async #ofToken(claims: Claims): Promise<Caller | null> {
    if (claims.kind === 'operator') {
      const tenantId = claims.tenantKey === null ? FIRST_TENANT_ID : await this.#tenantId(claims.tenantKey);
      return tenantId === undefined ? null : { tenantId, role: 'ADMIN', accessKeyId: null, userId: null };
    }
    const { tenantId, userId, accessKeyId } = claims;
    if (accessKeyId !== null && !(await this.#keyIsActive.load(accessKeyId))) return null;
    return { tenantId, role: 'USER', accessKeyId: accessKeyId === null ? null : BigInt(accessKeyId), userId };
  }

  async #tenantId(key: string): Promise<number | undefined> {
    const [tenant] = await this.database.prepared<{ id: number }>(
      sql`SELECT id FROM tenants WHERE key = ${key}`,
    );
    return tenant?.id;
  }

  /** A key's id is unique across tenants. */
  async #activeKeys(ids: readonly string[]): Promise<boolean[]> {
    const rows = await this.database.prepared<{ id: string }>(
      sql`SELECT id::text FROM access_keys WHERE id = ANY(${[...new Set(ids)]}::int8[]) AND revoked_at IS NULL`,
    );
    const active = new Set(rows.map(({ id }) => id));
    return ids.map((id) => active.has(id));
  }
}
