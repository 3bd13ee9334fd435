import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sumOf } from '../../src/core/amount.js';
import { planWithHold } from '../../src/core/held-plan.js';
import { costOf } from '../../src/core/lines.js';
import { payInOrder, planPayment } from '../../src/core/plan.js';
import { SEEDED, someAmount, someFunds, someWork } from '../support/arbitraries.js';

const check = (...args) => fc.assert(fc.property(...args), SEEDED);
const takenFrom = (plan, id) => sumOf(plan.takes, (take) => (take.fund.source.id === id ? take.amount : 0n));
const outline = (plan) =>
  plan.takes.map(({ fund, resourceType, amount, value }) => [fund.source.id, resourceType, amount, value]);

test('what is paid and what is short add up to the cost of each resource type', () => {
  check(someFunds(), someWork, (funds, work) => {
    const plan = planPayment(funds, work);
    for (const type of [null, 'text', 'image', 'video']) {
      const ofType = (rows) => rows.filter((row) => row.resourceType === type);
      expect(sumOf(ofType(plan.takes), (take) => take.value) + costOf(ofType(plan.unpaid))).toBe(
        costOf(ofType(work.lines)),
      );
    }
    expect(plan.shortfall).toBe(costOf(plan.unpaid));
  });
});

test('no source gives more than it has, or pays for what it may not', () => {
  check(someFunds(), someWork, (funds, work) => {
    const plan = planPayment(funds, work);
    for (const { source, available } of funds)
      expect(takenFrom(plan, source.id)).toBeLessThanOrEqual(available);
    for (const { fund, resourceType, amount, value } of plan.takes) {
      expect(amount).toBeGreaterThan(0n);
      expect([null, resourceType]).toContain(fund.source.resourceType);
      if (fund.source.models.length > 0) expect(work.model).toBe('small');
      if (fund.source.unit === 'credit') expect(value).toBe(amount);
      else expect(work.lines.map((line) => line.unit)).toContain(fund.source.unit);
    }
  });
});

test('the order of the lines never matters', () => {
  const shuffled = someWork.chain((work) =>
    fc.tuple(fc.constant(work), fc.shuffledSubarray(work.lines, { minLength: work.lines.length })),
  );
  check(someFunds(), shuffled, (funds, [work, lines]) => {
    expect(outline(planPayment(funds, { ...work, lines }))).toEqual(outline(planPayment(funds, work)));
  });
});

test('a plan falls short only once every wallet is empty, and never more than the plain order would', () => {
  check(someFunds(), someWork, (funds, work) => {
    const plan = planPayment(funds, work);
    expect(plan.shortfall).toBeLessThanOrEqual(payInOrder(funds, work).shortfall);
    if (plan.shortfall === 0n) return;
    for (const { source, available } of funds)
      if (source.kind === 'WALLET') expect(takenFrom(plan, source.id)).toBe(available);
  });
});

test('an unpaid rest keeps some of its quantity', () => {
  check(someFunds(), someWork, (funds, work) => {
    for (const rest of planPayment(funds, work).unpaid) expect(rest.quantity ?? 1n).toBeGreaterThan(0n);
  });
});

test('funds that share a cap pay no more than it together', () => {
  check(someFunds(), someWork, someAmount, (funds, work, value) => {
    const cap = { value };
    const plan = planPayment(
      funds.map((fund) => (fund.step < 2 ? { ...fund, cap } : fund)),
      work,
    );
    expect(sumOf(plan.takes, (take) => (take.fund.cap ? take.value : 0n))).toBeLessThanOrEqual(value);
  });
});

test('settling the reserved lines never falls short, whatever became of the sources and whichever came', () => {
  const fates = fc.array(fc.constantFrom('stays', 'drained', 'in debt', 'stranded'), {
    minLength: 7,
    maxLength: 7,
  });
  let admitted = 0;
  check(someFunds(), someWork, someFunds(100), fates, (funds, work, newFunds, fate) => {
    const reserved = planPayment(funds, work);
    if (reserved.shortfall > 0n) return;
    admitted++;
    const fateOf = ({ source }) => fate[Number(source.id) - 1];
    const hold = [...new Set(reserved.takes.map((take) => take.fund))].map((fund) => ({
      source: fund.source,
      bonus: 0n,
      paid: takenFrom(reserved, fund.source.id),
      step: fateOf(fund) === 'stranded' ? null : fund.step,
    }));
    const left = funds
      .filter((fund) => ['stays', 'drained'].includes(fateOf(fund)))
      .map((fund) =>
        fateOf(fund) === 'stays' ? fund : { ...fund, available: takenFrom(reserved, fund.source.id) },
      );
    const now = [...newFunds, ...left].sort((a, b) => a.step - b.step);

    const settled = planWithHold(now, hold, work);
    expect(settled.shortfall).toBe(0n);
    for (const held of hold) {
      const limit = now.find((fund) => fund.source === held.source)?.available ?? held.paid;
      expect(takenFrom(settled, held.source.id)).toBeLessThanOrEqual(limit);
    }
  });
  expect(admitted).toBeGreaterThan(200);
});
