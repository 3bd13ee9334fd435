import type { Accepted, Calls, TaskResult } from './calls.js';
import { RefusedError } from './errors.js';
import * as api from './generated.js';
import { type Keyed, withKey } from './keys.js';

export type Decimal = string | number;

/** A value, or a function that works it out from what a hook or a handler was given. */
export type Given<Value, Args extends unknown[]> = Value | ((...args: Args) => Value | Promise<Value>);

export const resolved = async <Value, Args extends unknown[]>(
  given: Given<Value, Args>,
  args: Args,
): Promise<Value> => (typeof given === 'function' ? (given as (...args: Args) => Value)(...args) : given);

/** A price that wasn't found must not pass for no cost. */
export function stated(amount: Decimal | null | undefined): Decimal {
  if (amount == null)
    throw new RefusedError({ code: 'INVALID_INPUT', message: `amount is ${amount}.`, field: 'amount' });
  return amount;
}

export type Spending = Omit<api.PrecheckInput, 'userId' | 'amount' | 'lines'>;

export interface PrecheckHookOptions<Args extends unknown[]> extends Spending {
  userId: Given<string, Args>;
  /** Without it, only a user in debt is refused. */
  amount?: Given<Decimal, Args>;
}

export interface WalletBalance {
  /** The user's own wallet. Negative in debt. */
  balance: string;
  frozen: string;
  /** All that the user could spend, packs and organizations included. */
  available: string;
  debt: string;
}

export type WalletResult = Accepted<api.WalletPayloadFragment>;

const ADMIN = { endpoint: '/admin/graphql' } as const;

/** The small API for services that think in one amount a call. Prices are the caller's business. */
export class Wallet {
  constructor(private readonly calls: Calls) {}

  /** All zeros for a user whose account hasn't been opened. */
  async read(userId: string, { currency }: Pick<Spending, 'currency'> = {}): Promise<WalletBalance> {
    const { user } = await this.calls.send(api.ReadWalletDocument, { userId, currency }, { effect: 'read' });
    return user
      ? { ...user.wallet, ...user.quota }
      : { balance: '0', frozen: '0', available: '0', debt: '0' };
  }

  /** Throws unless the user could pay this much now. It holds nothing. */
  async require(userId: string, amount: Decimal, spending?: Spending): Promise<void> {
    await this.precheck(userId, stated(amount), spending);
  }

  /** Like `require`. Without an amount, it throws only for a user in debt. */
  async precheck(userId: string, amount?: Decimal, spending?: Spending): Promise<void> {
    await this.calls.call(api.PrecheckDocument, { ...spending, userId, amount }, { effect: 'read' });
  }

  /** A function for a framework's "before" hook, which throws unless the work may start. */
  precheckHook<Args extends unknown[]>({
    userId,
    amount,
    ...spending
  }: PrecheckHookOptions<Args>): (...args: Args) => Promise<void> {
    return async (...args) => {
      const user = await resolved(userId, args);
      await this.precheck(
        user,
        amount === undefined ? undefined : stated(await resolved(amount, args)),
        spending,
      );
    };
  }

  /** Credits the wallet, by default as bonus. It needs an admin key. */
  add(
    userId: string,
    amount: Decimal,
    more: Keyed<Omit<api.CreditWalletInput, 'owner' | 'amount'>> = {},
  ): Promise<WalletResult> {
    return this.calls.call(
      api.CreditWalletDocument,
      withKey({ ...more, owner: { id: userId }, amount }),
      ADMIN,
    );
  }

  /** Takes from the wallet as a correction, and throws if it has too little. It needs an admin key. */
  async sub(
    userId: string,
    amount: Decimal,
    more: Partial<Keyed<Omit<api.AdjustWalletInput, 'owner' | 'amount'>>> = {},
  ): Promise<WalletResult> {
    if (String(amount).startsWith('-')) {
      throw new RefusedError({
        code: 'INVALID_INPUT',
        message: 'amount must be more than zero.',
        field: 'amount',
      });
    }
    const negative = typeof amount === 'number' ? -amount : `-${amount}`;
    const input = { ...more, reason: more.reason ?? 'Subtracted', owner: { id: userId }, amount: negative };
    return this.calls.call(api.AdjustWalletDocument, withKey(input), ADMIN);
  }

  /** Bills work that is done, from any of the user's funds, and as debt beyond them. */
  charge(input: Keyed<api.ChargeInput>): Promise<TaskResult> {
    return this.calls.call(api.ChargeDocument, withKey(input));
  }
}
