import { type Amount, max, min, shareOf } from './amount.js';

interface Lot {
  amount: Amount;
  price: Amount;
  orderId: bigint | null;
  /** Taken back, and so never to be spent. */
  taken: Amount;
  /** The amounts and prices of this lot and all before it, less what was taken back. */
  amountThrough: Amount;
  priceThrough: Amount;
}

const leftOf = (lot: Lot): Amount => max(0n, lot.amount - max(0n, lot.taken));

/** What went into one part of a source, each at its own price. The oldest is spent first. */
export class Lots {
  readonly #lots: Lot[] = [];

  add(amount: Amount, price: Amount, orderId: bigint | null): void {
    this.#lots.push({ amount, price, orderId, taken: 0n, amountThrough: 0n, priceThrough: 0n });
    this.#sumFrom(this.#lots.length - 1);
  }

  /** A refund of an order takes back that order's own lot. A negative amount puts it back. */
  takeFromOrder(orderId: bigint, amount: Amount): void {
    const index = this.#lots.findLastIndex((lot) => lot.orderId === orderId);
    const lot = this.#lots[index];
    if (!lot) return;
    lot.taken += amount;
    this.#sumFrom(index);
  }

  /** A correction takes the newest, so that undoing a mistaken credit leaves the older ones as they were. */
  takeNewest(amount: Amount): void {
    let index = this.#lots.length;
    for (let rest = amount; rest > 0n && index > 0; ) {
      const lot = this.#lots[--index] as Lot;
      const taken = min(rest, leftOf(lot));
      lot.taken += taken;
      rest -= taken;
    }
    this.#sumFrom(index);
  }

  /** What was paid for a holding, which is always the newest part of the lots. */
  priceOf(holding: Amount): Amount {
    const last = this.#lots.at(-1);
    if (!last || holding <= 0n) return 0n;
    const spent = last.amountThrough - holding;
    if (spent <= 0n) return last.priceThrough;
    let [low, high] = [0, this.#lots.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#lots[middle] as Lot).amountThrough > spent) high = middle;
      else low = middle + 1;
    }
    const { price, amount, amountThrough, priceThrough } = this.#lots[low] as Lot;
    return last.priceThrough - priceThrough + shareOf(price, amountThrough - spent, amount);
  }

  #sumFrom(start: number): void {
    for (let index = start; index < this.#lots.length; index++) {
      const [before, lot] = [this.#lots[index - 1], this.#lots[index] as Lot];
      lot.amountThrough = (before?.amountThrough ?? 0n) + leftOf(lot);
      lot.priceThrough = (before?.priceThrough ?? 0n) + shareOf(lot.price, leftOf(lot), lot.amount);
    }
  }
}
