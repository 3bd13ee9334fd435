import { randomUUID } from 'node:crypto';
import { formatAmount, parseAmount } from '../src/core/amount.js';
import { inBatches, type Server } from './server.js';

export type Shape = 'spread' | 'hot';

const USERS = 10_000;
const FUNDS = '100000000';
const ORGANIZATION = { type: 'ORGANIZATION', id: 'busy' };
/** A text pack pays the first, and a wallet the second. */
const LINES = [
  { resourceType: 'text', amount: '0.0123', quantity: '820', unit: 'token' },
  { resourceType: 'image', amount: '0.04', quantity: '1', unit: 'image' },
] as const;

interface Funds {
  id: string;
  wallet: { balance: string };
  entitlements: { nodes: { remaining: string }[] };
}

const FUNDS_FIELDS = 'id wallet { balance } entitlements(first: 2) { nodes { remaining } }';

/** Settlements for random users, who pay from their own funds or all from one organization's. */
export class Workload {
  readonly #users = Array.from({ length: USERS }, (_, n) => `user-${n}`);
  /** How many settlements were made for each paying account. */
  readonly #made = new Map<string, number>();

  constructor(
    private readonly server: Server,
    private readonly shape: Shape,
  ) {}

  async setUp(): Promise<void> {
    const owners = this.shape === 'hot' ? [ORGANIZATION] : this.#users.map((id) => ({ id }));
    if (this.shape === 'hot') {
      await this.server.admin(
        `mutation { saveOrganization(input: { id: "${ORGANIZATION.id}" }) { refusal { code } } }`,
      );
      await inBatches(
        this.server.admin,
        'addMembers',
        'AddMemberInput',
        this.#users.map((userId) => ({ organizationId: ORGANIZATION.id, userId })),
      );
    }
    const gifts = owners.map((owner) => ({ owner, idempotencyKey: owner.id }));
    await inBatches(
      this.server.admin,
      'creditWallets',
      'CreditWalletInput',
      gifts.map((gift) => ({ ...gift, amount: FUNDS, type: 'RECHARGE' })),
    );
    await inBatches(
      this.server.admin,
      'grantEntitlements',
      'GrantEntitlementInput',
      gifts.map((gift) => ({ ...gift, paidAmount: FUNDS, resourceType: 'text' })),
    );
  }

  /** The input of a new settlement, which `check` will expect to find. */
  next(): object {
    const userId = this.#users[Math.floor(Math.random() * USERS)] as string;
    const payer = this.shape === 'hot' ? ORGANIZATION.id : userId;
    this.#made.set(payer, (this.#made.get(payer) ?? 0) + 1);
    return { taskId: randomUUID(), userId, lines: LINES, allowDebt: false };
  }

  get settlements(): number {
    return [...this.#made.values()].reduce((total, count) => total + count, 0);
  }

  /** Throws unless every pack and wallet has paid for exactly its own settlements. */
  async check(): Promise<void> {
    const accounts = await this.#payingAccounts();
    if (accounts.length !== (this.shape === 'hot' ? 1 : USERS)) throw new Error('Accounts are missing.');
    for (const { id, wallet, entitlements } of accounts) {
      const count = BigInt(this.#made.get(id) ?? 0);
      const expected = LINES.map((line) =>
        formatAmount(parseAmount(FUNDS) - count * parseAmount(line.amount)),
      );
      const actual = [...entitlements.nodes.map((pack) => pack.remaining), wallet.balance];
      if (actual.join() !== expected.join())
        throw new Error(`${id} has ${actual}, and should have ${expected}.`);
    }
  }

  async #payingAccounts(): Promise<Funds[]> {
    type Page = { list: { nodes: Funds[]; pageInfo: { hasNextPage: boolean; endCursor: string } } };
    const list = this.shape === 'hot' ? 'organizations' : 'users';
    const query = `query ($after: String) {
      list: ${list}(first: 100, after: $after) { nodes { ${FUNDS_FIELDS} } pageInfo { hasNextPage endCursor } } }`;
    const accounts: Funds[] = [];
    for (let after: string | undefined; ; ) {
      const { nodes, pageInfo }: Page['list'] = (await this.server.admin<Page>(query, { after })).list;
      accounts.push(...nodes);
      if (!pageInfo.hasNextPage) return accounts;
      after = pageInfo.endCursor;
    }
  }
}
