import type { Channel } from '../../db/database.js';
import { type Changed, EVERY_ACCOUNT } from '../../ledger/changes.js';
import type { Ledger } from '../../ledger/ledger.js';
import { Broadcaster } from './broadcaster.js';
import { Hub } from './hub.js';

/** Live balances for all tenants, fed by this process's commits and by those of the others. */
export class Live {
  readonly #hubs = new Map<number, Hub>();
  readonly #broadcaster: Broadcaster | undefined;

  constructor(
    private readonly ledger: Ledger,
    channel: Channel | undefined,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#broadcaster = channel && new Broadcaster(channel, onError);
  }

  async listen(): Promise<void> {
    await this.#broadcaster?.listen({
      changed: (tenantId, accounts) => this.#hubs.get(tenantId)?.changed(accounts),
      missed: () => {
        for (const hub of this.#hubs.values()) hub.changed([EVERY_ACCOUNT]);
      },
    });
  }

  hubOf(tenantId: number): Hub {
    const hub = this.#hubs.get(tenantId) ?? new Hub(tenantId, this.ledger, this.onError);
    this.#hubs.set(tenantId, hub);
    return hub;
  }

  announce(tenantId: number, accounts: Set<Changed>): void {
    this.#hubs.get(tenantId)?.changed(accounts);
    this.#broadcaster?.send(tenantId, accounts);
  }

  async close(): Promise<void> {
    await this.#broadcaster?.close();
  }
}
