import { type Amount, max, min, shareOf, sumOf } from './amount.js';
import type { Cap, Fund } from './funding.js';
import { byPayingOrder, type Line } from './lines.js';
import { coversModel, coversType } from './source.js';

export interface Work {
  currency: string;
  model: string | null;
  lines: readonly Line[];
}

/** What one fund pays of one resource type. */
export interface Take {
  fund: Fund;
  resourceType: string | null;
  /** In the source's own unit. */
  amount: Amount;
  /** In the task's currency. */
  value: Amount;
}

export interface Plan {
  takes: Take[];
  /** What is left of the lines that the funds don't cover. */
  unpaid: Line[];
  shortfall: Amount;
}

/** Decides who pays what. `funds` come in the funding order. */
export function planPayment(funds: readonly Fund[], work: Work): Plan {
  let best = payInOrder(funds, work);
  const byBreadth = (a: Fund, b: Fund): number => breadthOf(a, work) - breadthOf(b, work);

  // A general pack must not be wasted on a line that a narrower one could pay.
  const narrowWithinSteps = funds.toSorted((a, b) => a.step - b.step || byBreadth(a, b));
  if (narrowWithinSteps.some((fund, index) => fund !== funds[index])) {
    const plan = payInOrder(narrowWithinSteps, work);
    const sparesWallets = plan.shortfall === best.shortfall && walletValue(plan) < walletValue(best);
    if (plan.shortfall < best.shortfall || sparesWallets) best = plan;
  }
  if (best.shortfall === 0n) return best;
  return lessShort(best, payInOrder(funds.toSorted(byBreadth), work));
}

/** The first wins a tie. */
export const lessShort = (first: Plan, second: Plan): Plan =>
  second.shortfall < first.shortfall ? second : first;

/** Typed unit packs, other unit packs, typed packs, the rest. */
const breadthOf = ({ source }: Fund, work: Work): number =>
  (source.unit === work.currency ? 2 : 0) + (source.resourceType === null ? 1 : 0);

const walletValue = (plan: Plan): Amount =>
  sumOf(plan.takes, (take) => (take.fund.source.kind === 'WALLET' ? take.value : 0n));

/** Lets each fund in turn pay all that it can. */
export function payInOrder(funds: readonly Fund[], work: Work): Plan {
  const rests = work.lines.filter((line) => line.amount > 0n).map((line) => ({ ...line }));
  rests.sort(byPayingOrder);
  const takes: Take[] = [];
  const spentUnder = new Map<Cap, Amount>();

  for (const fund of funds) {
    if (!coversModel(fund.source, work.model)) continue;
    const paysMoney = fund.source.unit === work.currency;
    let left = fund.available;
    for (const rest of rests) {
      if (rest.amount === 0n || !coversType(fund.source, rest.resourceType)) continue;
      if (!paysMoney && fund.source.unit !== rest.unit) continue;
      const spent = fund.cap ? (spentUnder.get(fund.cap) ?? 0n) : 0n;
      const room = fund.cap ? min(rest.amount, max(0n, fund.cap.value - spent)) : rest.amount;
      const { amount, value } = paysMoney ? payMoney(rest, min(left, room)) : payUnits(rest, left, room);
      if (amount === 0n) continue;
      left -= amount;
      if (fund.cap) spentUnder.set(fund.cap, spent + value);
      addTake(takes, { fund, resourceType: rest.resourceType, amount, value });
    }
  }
  const unpaid = rests.filter((rest) => rest.amount > 0n);
  return { takes, unpaid, shortfall: sumOf(unpaid, (rest) => rest.amount) };
}

type Paid = Pick<Take, 'amount' | 'value'>;

/** The share of `whole` that goes with `part` of `total`. An unpaid rest keeps something of both. */
const paidShare = (whole: Amount, part: Amount, total: Amount): Amount =>
  part === total ? whole : min(shareOf(whole, part, total), whole - 1n);

function payMoney(rest: Line, value: Amount): Paid {
  if (rest.quantity !== null) rest.quantity -= paidShare(rest.quantity, value, rest.amount);
  rest.amount -= value;
  return { amount: value, value };
}

function payUnits(rest: Line, units: Amount, valueRoom: Amount): Paid {
  const quantity = rest.quantity ?? 0n;
  const amount = min(units, (quantity * valueRoom) / rest.amount);
  const value = paidShare(rest.amount, amount, quantity);
  rest.quantity = quantity - amount;
  rest.amount -= value;
  return { amount, value };
}

/** Merges only within the last source's takes, so that the list keeps the order in which sources paid. */
export function addTake(takes: Take[], take: Take): void {
  for (let index = takes.length - 1; index >= 0; index--) {
    const earlier = takes[index];
    if (earlier?.fund.source.id !== take.fund.source.id) break;
    if (earlier.resourceType !== take.resourceType) continue;
    earlier.amount += take.amount;
    earlier.value += take.value;
    return;
  }
  takes.push(take);
}
