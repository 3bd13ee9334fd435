import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../support/arbitraries.js';
import { DAY, useTollbook } from '../support/tollbook.js';

const tollbook = useTollbook({ jobs: false });

const WALLET = 100_000;
const PACK = { key: 'pro', name: 'Pro', paidAmount: '100', bonusAmount: '20', price: '10', validityDays: 30 };
const GRANTED = 120;
const GRANTED_PER_PRICE = 12;

const steps = fc.array(
  fc.record({
    action: fc.constantFrom(
      'reserve',
      'settle',
      'spend',
      'release',
      'refundTask',
      'refund',
      'refund',
      'void',
      'wait',
    ),
    size: fc.integer({ min: 1, max: 9 }),
  }),
  { minLength: 4, maxLength: 14, size: 'max' },
);

/** One user with a paid order, and a plain count of what they should own. */
class Buyer {
  id = randomUUID();
  order;
  holds = [];
  tasks = [];
  refunds = [];
  hasExpired = false;

  constructor(readonly unit) {}

  async buy() {
    await tollbook.admin.credit(this.id, WALLET);
    const order = await tollbook.admin.order({ userId: this.id, packageKey: 'pro' });
    this.order = (await tollbook.admin.pay(order)).order;
  }

  get refunded() {
    return this.refunds.reduce((sum, { amount }) => sum + amount, 0);
  }

  get spent() {
    return this.tasks.reduce((sum, { amount }) => sum + amount, 0);
  }

  // A unit's price differs from task to task, so that its average moves.
  lines(size) {
    return this.unit
      ? [{ amount: size * size * 10, quantity: size * 10, unit: this.unit }]
      : [{ amount: size * 10 }];
  }

  async reserve(size) {
    const taskId = randomUUID();
    await tollbook.admin.do('reserve', { taskId, userId: this.id, lines: this.lines(size) });
    this.holds.push(taskId);
  }

  async spend(size, taskId = randomUUID()) {
    const lines = this.lines(size);
    await tollbook.admin.do('settle', { taskId, userId: this.id, lines, allowDebt: false });
    this.tasks.push({ taskId, amount: lines[0].amount });
  }

  settle(size) {
    return this.spend(size, this.holds.shift());
  }

  async release() {
    if (this.holds.length > 0) await tollbook.admin.do('release', { taskId: this.holds.shift() });
  }

  async refundTask(size) {
    const task = this.tasks[0];
    if (!task) return;
    const amount = Math.min(task.amount, size * 10);
    expect((await tollbook.admin.refund(task.taskId, amount)).refusal).toBeNull();
    task.amount -= amount;
    if (task.amount === 0) this.tasks.shift();
  }

  async refund(size) {
    const refund = { refundId: randomUUID(), amount: Math.min(size, Number(PACK.price) - this.refunded) };
    if (refund.amount === 0) return;
    await tollbook.admin.do('refundOrder', { orderId: this.order.id, ...refund, reason: 'test' });
    this.refunds.push(refund);
  }

  async void() {
    const refundId = this.refunds.shift()?.refundId;
    if (refundId)
      await tollbook.admin.do('voidOrderRefund', { orderId: this.order.id, refundId, reason: 'test' });
  }

  wait(size) {
    if (size < 6) return;
    tollbook.pass(31 * DAY);
    this.hasExpired = true;
  }

  async undoTasks() {
    while (this.holds.length > 0) await this.release();
    while (this.tasks.length > 0) await this.refundTask(Number.POSITIVE_INFINITY);
  }
}

test.each([['money'], ['units', 'image']])(
  'any mix of spending and order refunds on a pack of %s leaves the user what they paid for',
  async (_, unit?) => {
    const { admin } = tollbook;
    await admin.do('createPackage', { ...PACK, unit });
    const keepsWhatWasPaid = fc.asyncProperty(steps, async (sequence) => {
      const buyer = new Buyer(unit);
      await buyer.buy();
      const kept = () => GRANTED - GRANTED_PER_PRICE * buyer.refunded;
      for (const { action, size } of sequence) {
        await buyer[action](size);
        if (unit || buyer.hasExpired) continue;
        const { available, reserved } = await admin.quota(buyer.id);
        expect(Number(available) + Number(reserved)).toBe(WALLET + kept() - buyer.spent);
      }

      const pack = () => admin.pack(buyer.order.entitlement.id);
      await buyer.undoTasks();
      expect(await admin.balance(buyer.id)).toBe(String(WALLET));
      const { entitlements } = await admin.account(
        buyer.id,
        'entitlements { nodes { remaining writtenOff } }',
      );
      const owned = entitlements.nodes.reduce(
        (sum, left) => sum + Number(left.remaining) + Number(left.writtenOff),
        0,
      );
      expect(owned).toBeCloseTo(kept(), 9);

      while (buyer.refunds.length > 0) await buyer.void();
      expect(await admin.balance(buyer.id)).toBe(String(WALLET));
      if (!buyer.hasExpired)
        expect(await pack()).toMatchObject({ paidRemaining: '100', bonusRemaining: '20' });
    });
    await fc.assert(keepsWhatWasPaid, { ...SEEDED, numRuns: 25, endOnFailure: true });
  },
);
