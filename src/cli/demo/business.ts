import { randomInt, randomUUID } from 'node:crypto';
import { formatAmount } from '../../core/amount.js';
import { addDays } from '../../core/time.js';
import { type LineInput, RefusedError, type Tollbook } from '../../sdk/index.js';
import * as api from '../generated.js';
import { MODELS, ORGANIZATIONS, PACKAGES, USERS } from './sample.js';

const oneOf = <Item>(items: readonly Item[]): Item => items[randomInt(items.length)] as Item;
const chance = (oneIn: number): boolean => randomInt(oneIn) === 0;

const CODES = 40;

/** The provider's failure, which the demo brings about on purpose. */
class SampleFailure extends Error {}

/** Does what an operator, a gateway and their customers would, through the API. */
export class Business {
  /** The codes that haven't been redeemed. */
  codes: string[] = [];

  constructor(
    private readonly admin: Tollbook,
    private readonly now: () => Date,
  ) {}

  async open(): Promise<void> {
    for (const input of ORGANIZATIONS) await this.#manage(api.SaveOrganizationDocument, { input });
    for (const input of PACKAGES) await this.#manage(api.CreatePackageDocument, { input });
    await this.#manage(api.SetUpDemoDocument, {
      settings: { creditPrice: '0.01', bonusTiers: [{ minAmount: '1000', percent: '10' }] },
      members: USERS.flatMap(({ id, organizationId, manages }) =>
        organizationId
          ? { userId: id, organizationId, role: manages ? ('MANAGER' as const) : ('MEMBER' as const) }
          : [],
      ),
      credits: [
        ...['acme', 'studio'].map((id) => ({
          ...{ owner: { type: 'ORGANIZATION' as const, id }, type: 'RECHARGE' as const },
          ...{ amount: '50000', pricePaid: '450', idempotencyKey: `invoice-${id}` },
        })),
        ...USERS.map(({ id }) => ({
          owner: { id },
          amount: '100',
          idempotencyKey: `welcome-${id}`,
          note: 'Welcome',
        })),
      ],
    });
    for (const [index, { id, groups }] of USERS.entries()) {
      await this.admin.saveUser({ id, groups, name: `Sample user ${index}` });
    }
    const expiresAt = addDays(this.now(), 365);
    const input = {
      campaign: 'launch',
      count: CODES,
      packageKey: 'starter',
      expiresAt,
      idempotencyKey: 'launch',
    };
    const { createRedeemCodes } = await this.#manage(api.CreateRedeemCodesDocument, {
      input,
      withCodes: true,
    });
    this.codes = (createRedeemCodes.codes ?? []).map(({ code }) => code);
  }

  async redeem(): Promise<void> {
    await this.admin.redeem({ userId: oneOf(USERS).id, code: this.codes.pop() as string });
  }

  async buy(userId = oneOf(USERS).id): Promise<void> {
    const { order } = await this.admin.createOrder({
      userId,
      ...(chance(2) ? { amount: oneOf([200, 500, 1000]) } : { packageKey: oneOf(PACKAGES).key }),
    });
    const input = {
      orderId: order.id,
      paymentId: `sample-${order.id}`,
      paid: order.price,
      priceCurrency: order.priceCurrency,
    };
    await this.#manage(api.ConfirmOrderDocument, { input });
  }

  /** One request to a model. A few fail or are refunded, and a user who is refused may top up. */
  async serve(wait: () => Promise<void> = async () => {}): Promise<void> {
    const { model, resourceType, unit, most, price } = oneOf(MODELS);
    const lines = (quantity: number): LineInput[] => [
      { resourceType, unit, quantity, amount: formatAmount(BigInt(quantity) * price * 1000n) },
    ];
    const userId = oneOf(USERS).id;
    const task = {
      taskId: randomUUID(),
      userId,
      requestId: `req-${randomUUID()}`,
      apiKeyId: `${userId}-key`,
      requestedModel: model,
    };
    try {
      await this.admin.guard({ ...task, lines: lines(Math.ceil(most / 2)) }, async () => {
        await wait();
        if (chance(40)) throw new SampleFailure();
        return { result: null, lines: lines(randomInt(most) + 1) };
      });
      if (chance(80)) await this.admin.refund({ taskId: task.taskId, reason: 'The result was unusable' });
    } catch (error) {
      const isShort = error instanceof RefusedError && error.code === 'INSUFFICIENT_FUNDS';
      if (!isShort && !(error instanceof SampleFailure)) throw error;
      if (isShort && chance(4)) await this.buy(userId);
    }
  }

  async gatewayKey(): Promise<string> {
    const { createAccessKey } = await this.#manage(api.CreateAccessKeyDocument, {
      input: { name: 'Sample gateway', role: 'GATEWAY' },
    });
    return createAccessKey.secret as string;
  }

  async #manage<Data extends object, Variables>(
    document: api.TypedDocumentString<Data, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Data> {
    const data = await this.admin.request(document, variables, { admin: true });
    const refused = Object.values(data)
      .flat()
      .find(({ refusal }) => refusal);
    if (refused) throw new Error(`The demo's own data was refused: ${refused.refusal.message}`);
    return data;
  }
}
