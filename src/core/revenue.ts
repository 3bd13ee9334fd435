import { type Amount, min } from './amount.js';
import { Lots } from './lots.js';
import { type Event, type History, holdingOf } from './movement.js';
import { type Parts, plus } from './source.js';

/** openingDeferred + received - returned - earned - breakage + adjusted = closingDeferred */
export const REVENUE_LINES = [
  'openingDeferred',
  'received',
  'returned',
  'earned',
  'breakage',
  'adjusted',
  'closingDeferred',
] as const;

export type Revenue = Record<(typeof REVENUE_LINES)[number], Amount>;

export const noRevenue = (): Revenue =>
  Object.fromEntries(REVENUE_LINES.map((line) => [line, 0n])) as Revenue;

const PARTS = ['bonus', 'paid'] as const;

/** What one source's history means in one currency of payment. A grant paid in another counts as free here. */
export function revenueOf(history: History, currency: string): Revenue {
  const lots = { bonus: new Lots(), paid: new Lots() };
  const deferredOf = (holding: Parts): Amount =>
    lots.bonus.priceOf(holding.bonus) + lots.paid.priceOf(holding.paid);
  const priceOf = ({ price }: Event): Amount => (price?.currency === currency ? price.amount : 0n);
  for (const event of history.earlier) apply(lots, event, priceOf(event));

  const revenue = noRevenue();
  let deferred = deferredOf(holdingOf(history.opening));
  revenue.openingDeferred = deferred;
  /** Moves on to a later holding, and returns by how much less is deferred. */
  const released = (holding: Parts): Amount => {
    const before = deferred;
    deferred = deferredOf(holding);
    return before - deferred;
  };
  for (const event of history.events) {
    revenue.earned += released(event.before);
    apply(lots, event, priceOf(event));
    revenue.received += priceOf(event);
    const gone = released(plus(event.before, event.change)) + priceOf(event);
    const line = lineOf(event);
    revenue[line] += line === 'adjusted' ? -gone : gone;
  }
  revenue.earned += released(holdingOf(history.closing));
  revenue.closingDeferred = deferred;
  return revenue;
}

/**
 * A credit that repays debt is earned at once. So is what an order's refund takes back, against which
 * the money returned is then set: what remains is the revenue that the refund undid.
 */
function lineOf({ type, orderId }: Event): 'earned' | 'breakage' | 'adjusted' {
  if (type === 'EXPIRE' || type === 'RESTORE') return 'breakage';
  return type === 'ADMIN_ADJUST' || (type === 'REVERSAL' && orderId === null) ? 'adjusted' : 'earned';
}

function apply(
  lots: Record<keyof Parts, Lots>,
  { type, before, change, orderId }: Event,
  price: Amount,
): void {
  // The price belongs to the paid part, and to the bonus only where there is no other.
  const priced = change.paid > 0n ? 'paid' : 'bonus';
  for (const part of PARTS) {
    const amount = change[part];
    if (amount === 0n || type === 'EXPIRE' || type === 'RESTORE') continue;
    if (type === 'REVERSAL') {
      if (orderId !== null) lots[part].takeFromOrder(orderId, -amount);
    } else if (amount > 0n) {
      lots[part].add(amount, part === priced ? price : 0n, orderId);
    } else {
      lots[part].takeNewest(min(-amount, before[part]));
    }
  }
}
