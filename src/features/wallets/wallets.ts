import { z } from 'zod';
import { insufficientFunds } from '../../core/admission.js';
import { walletIn } from '../../core/funding.js';
import { knownCurrency } from '../../core/settings.js';
import { debit, overdraft, paidFirst } from '../../core/source.js';
import type { SourceRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import { existingAccount, openOwner } from '../../ledger/accounts.js';
import { lookupBy } from '../../ledger/lookup.js';
import { post } from '../../ledger/postings.js';
import { type Keyed, Receipt } from '../../ledger/receipts.js';
import { emptyWallet, openWallet } from '../../ledger/sources.js';
import * as input from '../inputs.js';
import { accountTarget, useCase } from '../use-case.js';
import { currencyOfPrice } from './price-paid.js';

const walletsOfAccount = lookupBy(tables.sources, 'accountId', { where: `kind = 'WALLET'` });

const wallet = z.object({ owner: input.owner, currency: input.id.nullish() });

export const creditWallet = useCase(
  wallet.extend({
    amount: input.positiveAmount,
    idempotencyKey: input.id,
    type: z.enum(['RECHARGE', 'GRANT']).nullish(),
    note: input.text.nullish(),
    reference: input.label.nullish(),
    metadata: input.json,
    pricePaid: input.amount.nullish(),
    priceCurrency: input.priceCurrency.nullish(),
  }),
  ({ owner, amount, idempotencyKey, note, reference, metadata, pricePaid, ...given }) => {
    const receipt = new Receipt('creditWallet', idempotencyKey);
    const type = given.type ?? 'GRANT';
    return {
      logAs: { action: 'creditWallet', target: accountTarget(owner) },
      guess: (guess) => receipt.guess(guess, owner),
      decide(books): Keyed {
        const currency = knownCurrency(books.settings, given.currency);
        const priceCurrency = currencyOfPrice(books.settings, pricePaid, given.priceCurrency, 'pricePaid');
        return receipt.once(books, [owner, currency, amount, type, pricePaid, given.priceCurrency], () => {
          openOwner(books, owner);
          const parts = type === 'GRANT' ? { bonus: amount, paid: 0n } : { bonus: 0n, paid: amount };
          const details = { idempotencyKey, note, reference, metadata, pricePaid, priceCurrency };
          return post(books, openWallet(books, owner, currency).id, { type, ...parts, ...details });
        });
      },
    };
  },
);

export const adjustWallet = useCase(
  wallet.extend({
    amount: input.signedAmount.refine((amount) => amount !== 0n, 'must not be zero'),
    reason: input.reason,
    idempotencyKey: input.id,
    allowDebt: input.flag.nullish(),
    reference: input.label.nullish(),
    metadata: input.json,
  }),
  ({ owner, amount, reason, idempotencyKey, allowDebt, reference, metadata, ...given }) => {
    const receipt = new Receipt('adjustWallet', idempotencyKey);
    return {
      logAs: { action: 'adjustWallet', target: accountTarget(owner) },
      guess: (guess) => receipt.guess(guess, owner),
      decide(books): Keyed {
        const currency = knownCurrency(books.settings, given.currency);
        return receipt.once(books, [owner, currency, amount], () => {
          openOwner(books, owner);
          const target = openWallet(books, owner, currency);
          const shortfall = overdraft(target, -amount);
          if (shortfall > 0n && !allowDebt) throw insufficientFunds(shortfall, currency);
          const parts = amount > 0n ? { bonus: 0n, paid: amount } : debit(paidFirst(-amount, target));
          const details = { idempotencyKey, note: reason, reference, metadata };
          return post(books, target.id, { type: 'ADMIN_ADJUST', ...parts, ...details });
        });
      },
    };
  },
);

export const updateWallet = useCase(
  wallet.extend({ reason: input.reason, disabled: input.flag.nullish() }),
  ({ owner, currency, disabled }) => ({
    logAs: { action: 'updateWallet', target: accountTarget(owner) },
    guess: (guess) => guess.holder(owner),
    decide(books): SourceRow {
      existingAccount(books, owner, 'owner.id');
      const target = openWallet(books, owner, knownCurrency(books.settings, currency));
      return books.put(tables.sources, { ...target, disabled: disabled ?? target.disabled });
    },
  }),
);

export const readWallet = useCase(wallet, ({ owner, currency: given }) => ({
  guess: (guess) => guess.add(walletsOfAccount, owner),
  decide(books): SourceRow {
    const currency = knownCurrency(books.settings, given);
    return walletIn(books.find(walletsOfAccount, owner), currency) ?? emptyWallet(books, owner, currency);
  },
}));
