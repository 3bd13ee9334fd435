// How a wallet or an entitlement got from one moment's balance to another's.
import { type Amount, max } from './amount.js';
import { debit, minus, NO_PARTS, type Parts, plus, totalOf } from './source.js';

/** What a source has at one moment. */
export interface State {
  balance: Parts;
  frozen: Parts;
}

export const EMPTY: State = { balance: NO_PARTS, frozen: NO_PARTS };

/** A hold only moves value within this. */
export const holdingOf = ({ balance, frozen }: State): Parts => plus(balance, frozen);

export interface Price {
  amount: Amount;
  currency: string;
}

/** An entry that no task caused. */
export interface Event {
  type: 'RECHARGE' | 'GRANT' | 'ADMIN_ADJUST' | 'EXPIRE' | 'RESTORE' | 'REVERSAL';
  /** The holding just before it. */
  before: Parts;
  change: Parts;
  price: Price | null;
  orderId: bigint | null;
}

/** One source over a period. */
export interface History {
  opening: State;
  events: Event[];
  refunded: Parts;
  closing: State;
  /** The events before the period, as far as they tell what was paid. */
  earlier: Event[];
}

export const FLOWS = [
  'opening',
  'granted',
  'consumed',
  'refunded',
  'expired',
  'adjusted',
  'closing',
  'frozen',
] as const;

export interface Movement extends Record<(typeof FLOWS)[number], Parts> {
  /** What wallets owed at the end. */
  debt: Amount;
}

export function movementOf({ opening, events, refunded, closing }: History): Movement {
  const changeBy = (...types: Event['type'][]): Parts =>
    events.reduce(
      (total, event) => (types.includes(event.type) ? plus(total, event.change) : total),
      NO_PARTS,
    );
  // Only tasks change a holding between two events, so their entries, which may be millions, needn't be read.
  let spent = NO_PARTS;
  let holding = holdingOf(opening);
  for (const { before, change } of events) {
    spent = plus(spent, minus(holding, before));
    holding = plus(before, change);
  }
  spent = plus(spent, minus(holding, holdingOf(closing)));
  return {
    opening: holdingOf(opening),
    granted: changeBy('GRANT', 'RECHARGE'),
    consumed: plus(spent, refunded),
    refunded,
    expired: debit(changeBy('EXPIRE', 'RESTORE')),
    adjusted: changeBy('ADMIN_ADJUST', 'REVERSAL'),
    closing: holdingOf(closing),
    frozen: closing.frozen,
    debt: max(0n, -totalOf(closing.balance)),
  };
}

export function addMovement(total: Movement, more: Movement): void {
  for (const flow of FLOWS) total[flow] = plus(total[flow], more[flow]);
  total.debt += more.debt;
}
