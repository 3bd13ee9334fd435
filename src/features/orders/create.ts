import { z } from 'zod';
import { type Amount, formatAmount } from '../../core/amount.js';
import { LIMITS } from '../../core/limits.js';
import { orderStatus, priceRecharge } from '../../core/orders.js';
import { invalid, notFound, Refusal } from '../../core/refusal.js';
import { knownCurrency } from '../../core/settings.js';
import { addSeconds } from '../../core/time.js';
import type { OrderRow } from '../../db/rows.js';
import { orders } from '../../db/sales-tables.js';
import { sql } from '../../db/sql.js';
import { openUser, refuseIfDisabled } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { type Lookup, lookupBy } from '../../ledger/lookup.js';
import { accountById, membershipsOfUser } from '../../ledger/lookups.js';
import { keyConflict, meaningOf } from '../../ledger/receipts.js';
import { runningMembership } from '../accounts/memberships.js';
import * as input from '../inputs.js';
import { NO_MEMBERSHIP, notAMember, notStackable, type Offer, offerOf } from '../packages/offers.js';
import { isOnSale, packageByKey } from '../packages/packages.js';
import { packTerms } from '../packages/terms.js';
import { checkStripeCanCharge, stripeOrderSeconds } from '../stripe/account.js';
import { useCase } from '../use-case.js';
import type { OrderResult } from './order.js';

const orderByKey = lookupBy(orders, 'key');

/** Expired orders stay pending in the table, so this takes only the newest. */
const unpaidOf = (field: 'userId' | 'ownerId'): Lookup<OrderRow> => {
  const all = lookupBy(orders, field, { where: `state = 'PENDING'` });
  return {
    ...all,
    select: (tenantId) => sql`${all.select(tenantId)} ORDER BY id DESC LIMIT ${LIMITS.pendingOrders}`,
  };
};
const unpaidOfUser = unpaidOf('userId');
const unpaidOfOwner = unpaidOf('ownerId');

const pending = (books: Books, lookup: Lookup<OrderRow>, account: string): OrderRow[] =>
  books.find(lookup, account).filter((order) => orderStatus(order, books.now) === 'PENDING');

const schema = z
  .object({
    idempotencyKey: input.id,
    userId: input.userId,
    organizationId: input.organizationId.nullish(),
    packageKey: input.id.nullish(),
    amount: input.positiveAmount.nullish(),
    currency: input.id.nullish(),
    provider: z.enum(['MANUAL', 'STRIPE']).nullish(),
  })
  .refine(({ amount, packageKey }) => !amount !== !packageKey, {
    path: ['amount'],
    error: 'or packageKey is needed, and not both',
  });

type Given = z.output<typeof schema>;
type Sale = Offer & { price: Amount; priceCurrency: string };

export const createOrder = useCase(schema, (given, { secrets }) => {
  const { userId, organizationId, packageKey, amount } = given;
  const provider = given.provider ?? 'MANUAL';
  const key = secrets.digest('order', userId, given.idempotencyKey);
  return {
    guess(guess) {
      guess.holder(userId);
      guess.add(membershipsOfUser, userId);
      guess.add(orderByKey, key);
      guess.add(unpaidOfUser, userId);
      if (packageKey) guess.add(packageByKey, packageKey);
    },
    decide(books): OrderResult {
      const currency = knownCurrency(books.settings, given.currency);
      const meaning = meaningOf([organizationId, packageKey, amount, amount && currency, provider]);
      const earlier = books.findOne(orderByKey, key);
      if (earlier && earlier.meaning !== meaning) throw keyConflict('idempotencyKey');
      if (earlier) return { order: earlier, replayed: true };

      refuseIfDisabled(openUser(books, userId));
      const sale = packageKey
        ? packageSale(books, given, packageKey)
        : creditSale(books, given, amount as Amount, currency);
      books.get(accountById, sale.ownerId);
      if (provider === 'STRIPE') checkStripeCanCharge(books, sale.price, sale.priceCurrency);
      if (pending(books, unpaidOfUser, userId).length >= LIMITS.pendingOrders) {
        throw new Refusal(
          'RATE_LIMITED',
          `The user has ${LIMITS.pendingOrders} unpaid orders. Pay or cancel one first.`,
        );
      }
      const { orderTtlSeconds } = books.settings;
      const order = books.put(orders, {
        ...sale,
        ...{ tenantId: books.tenantId, id: books.newId(), state: 'PENDING', provider, key, meaning },
        ...{
          paymentId: null,
          sourceId: null,
          refundedAmount: 0n,
          takenBack: [],
          membershipEndsAt: null,
          membershipSecondsTaken: 0n,
          paidAt: null,
          createdAt: books.now,
        },
        expiresAt: addSeconds(
          books.now,
          provider === 'STRIPE' ? stripeOrderSeconds(orderTtlSeconds) : orderTtlSeconds,
        ),
      });
      return { order, replayed: false };
    },
  };
});

function creditSale(books: Books, { userId, organizationId }: Given, amount: Amount, currency: string): Sale {
  const { settings } = books;
  if (currency !== settings.currencies[0])
    throw invalid('currency', `must be ${settings.currencies[0]}, the only one that has a price`);
  if (organizationId && !runningMembership(books, userId, organizationId)) throw notAMember();
  const { price, bonus } = priceRecharge(settings, amount);
  return {
    ...packTerms(settings, { unit: currency, paidAmount: amount, bonusAmount: bonus }),
    ...NO_MEMBERSHIP,
    ...{
      userId,
      ownerId: organizationId ?? userId,
      name: `${formatAmount(amount)} ${currency}`,
      packageKey: null,
      validityDays: null,
    },
    ...{ price, priceCurrency: settings.priceCurrency },
  };
}

function packageSale(books: Books, { userId, organizationId }: Given, key: string): Sale {
  const template = books.findOne(packageByKey, key);
  if (!template || !isOnSale(template)) throw notFound('packageKey', 'package on sale');
  const { price, priceCurrency } = template;
  if (!price || !priceCurrency) throw invalid('packageKey', 'names a package that has no price');
  if (organizationId && template.ownerScope === 'USER' && organizationId !== template.organizationId) {
    throw invalid('organizationId', `can't be given for a personal package`);
  }
  const offer = offerOf(books, template, userId, organizationId ?? null);
  // Every payment is honoured, so two unpaid orders would become two live entitlements.
  if (
    !template.stackable &&
    pending(books, unpaidOfOwner, offer.ownerId).some((order) => order.packageKey === key)
  ) {
    throw notStackable('an unpaid order');
  }
  return { ...offer, price, priceCurrency };
}
