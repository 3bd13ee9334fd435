// A month of business, made through the API of a server whose clock runs through that month.
import { randomInt, randomUUID } from 'node:crypto';
import { type Amount, formatAmount } from '../src/core/amount.js';
import { Clock } from '../src/ledger/clock.js';
import { App } from '../src/server/app.js';
import { readConfig } from '../src/server/config.js';
import { createLogger } from '../src/server/log.js';
import { adminOf, type Environment, inBatches, type Server } from './server.js';

export const MONTH_MS = 30 * 86_400_000;
export const USERS = 10_000;
const ORGANIZATIONS = 10;
/** The first fifth of the users pay from an organization's funds, and half of those from the first one's. */
const MEMBERS = USERS / 5;
const MODELS = 40;
const TASKS_A_STEP = 250;
const SALES = 2000;

type Admin = Server['admin'];

export interface History {
  /** What was settled, less refunds. */
  spent: Amount;
  /** Of some tasks from all over the month. */
  requestIds: string[];
  rollUpSeconds: number;
}

const range = (count: number): number[] => Array.from({ length: count }, (_, n) => n);

const once = (admin: Admin, name: string, input: object, fields = ''): Promise<Record<string, never>> =>
  admin<{ it: never }>(
    `mutation ($input: ${name.charAt(0).toUpperCase()}${name.slice(1)}Input!) { it: ${name}(input: $input) { ${fields} refusal { code } } }`,
    { input },
  ).then(({ it }) => it);

async function openAccounts(admin: Admin): Promise<void> {
  await once(admin, 'updateSettings', { timeZone: 'Asia/Shanghai', creditPrice: '0.01' });
  for (const n of range(ORGANIZATIONS)) await once(admin, 'saveOrganization', { id: `org-${n}` });
  const members = range(MEMBERS).map((n) => ({
    userId: `user-${n}`,
    organizationId: `org-${n % 2 ? randomInt(ORGANIZATIONS) : 0}`,
  }));
  await inBatches(admin, 'addMembers', 'AddMemberInput', members);
  const owners = [
    ...range(ORGANIZATIONS).map((n) => ({ type: 'ORGANIZATION', id: `org-${n}` })),
    ...range(USERS).map((n) => ({ id: `user-${n}` })),
  ];
  const gifts = owners.map((owner) => ({ owner, idempotencyKey: owner.id, pricePaid: '10000' }));
  await inBatches(
    admin,
    'creditWallets',
    'CreditWalletInput',
    gifts.map((gift) => ({ ...gift, amount: '1000000', type: 'RECHARGE' })),
  );
  const pack = { paidAmount: '1000000', bonusAmount: '0.5', resourceType: 'text' };
  await inBatches(
    admin,
    'grantEntitlements',
    'GrantEntitlementInput',
    gifts.map((gift) => ({ ...gift, ...pack })),
  );
}

async function sell(admin: Admin): Promise<void> {
  const terms = {
    count: 10 * SALES,
    campaign: 'launch',
    amount: '0.3',
    validityDays: 10,
    expiresAt: '2999-01-01T00:00:00Z',
  };
  const made = await once(
    admin,
    'createRedeemCodes',
    { ...terms, idempotencyKey: 'codes' },
    'codes { code }',
  );
  const codes: { code: string }[] = made.codes ?? [];
  for (let start = 0; start < SALES; start += 50) {
    const buy = async (n: number): Promise<void> => {
      const userId = `user-${USERS - 1 - start - n}`;
      await once(admin, 'redeem', { userId, code: codes[start + n]?.code });
      const { order } = await once(
        admin,
        'createOrder',
        { userId, amount: '500', idempotencyKey: 'first' },
        'order { orderId: id paid: price priceCurrency }',
      );
      await once(admin, 'confirmOrder', { ...(order ?? {}), paymentId: userId });
    };
    await Promise.all(range(50).map(buy));
  }
}

/** A tenth of them are reserved first, and one in 250 is refunded. */
async function bill(admin: Admin, history: History): Promise<void> {
  const tasks = range(TASKS_A_STEP).map(() => {
    const user = randomInt(USERS);
    const tokens = randomInt(10, 5000);
    const cost = BigInt(tokens) * 15_000n;
    history.spent += cost + 40_000_000n;
    return {
      taskId: randomUUID(),
      userId: `user-${user}`,
      requestId: randomUUID(),
      apiKeyId: `key-${user}-${randomInt(2)}`,
      requestedModel: `model-${Math.floor(MODELS * Math.random() ** 2)}`,
      lines: [
        { resourceType: 'text', amount: formatAmount(cost), quantity: tokens, unit: 'token' },
        { resourceType: 'image', amount: '0.04', quantity: 1, unit: 'image' },
      ],
    };
  });
  await inBatches(admin, 'reserveMany', 'ReserveInput', tasks.slice(0, TASKS_A_STEP / 10));
  await inBatches(
    admin,
    'settleMany',
    'SettleInput',
    tasks.map((task) => ({ ...task, allowDebt: false })),
  );
  const { taskId, requestId } = tasks[0] as (typeof tasks)[number];
  await once(admin, 'refund', { taskId, amount: '0.01', idempotencyKey: 'k', reason: 'Blurred' });
  history.spent -= 10_000_000n;
  history.requestIds.push(requestId);
}

export async function makeHistory(env: Environment, tasks: number): Promise<History> {
  let behindMs = MONTH_MS - 600_000;
  const clock = new Clock((time) => new Date(time.getTime() - behindMs));
  const app = await App.open({
    config: readConfig(env),
    log: createLogger().child({}, { level: 'warn' }),
    clock,
  });
  const runJob = async (name: string): Promise<void> =>
    app
      .jobs()
      .find((job) => job.name === name)
      ?.run(async () => true);
  try {
    await app.issueFirstAdminKey(env.TOLLBOOK_ADMIN_KEY);
    const admin = adminOf(await app.listen('127.0.0.1', 0), env.TOLLBOOK_ADMIN_KEY);
    await openAccounts(admin);
    await sell(admin);
    const history: History = { spent: 0n, requestIds: [], rollUpSeconds: 0 };
    let steps = tasks / TASKS_A_STEP;
    const stepMs = Math.floor((behindMs - 10_000) / steps);
    const work = async (): Promise<void> => {
      while (steps-- > 0) {
        behindMs -= stepMs;
        await bill(admin, history);
        if (steps % 100 === 0) await runJob('vacuum');
      }
    };
    await Promise.all(range(4).map(work));
    behindMs = 0;
    await runJob('expire entitlements');
    const start = performance.now();
    await runJob('roll up');
    const rollUpSeconds = (performance.now() - start) / 1000;
    // Or the server's daily audit would start in the middle of another measurement.
    await runJob('audit');
    return { ...history, rollUpSeconds };
  } finally {
    await app.close();
  }
}
