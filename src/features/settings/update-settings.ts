import { z } from 'zod';
import { formatAmount } from '../../core/amount.js';
import { compare } from '../../core/compare.js';
import { LIMITS } from '../../core/limits.js';
import type { BonusTier } from '../../core/orders.js';
import { invalid } from '../../core/refusal.js';
import { knownName, type Settings } from '../../core/settings.js';
import type { SourceRow, TenantRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import type { Books } from '../../ledger/books.js';
import type { Command } from '../../ledger/command.js';
import type { Lookup } from '../../ledger/lookup.js';
import { ownTenant } from '../../ledger/lookups.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';

const lockedTenant: Lookup<TenantRow> = { ...ownTenant, locks: true };

const ANY = 'any';

const anySource: Lookup<SourceRow> = {
  table: tables.sources,
  select: (tenantId) => sql`SELECT * FROM sources WHERE tenant_id = ${tenantId} LIMIT 1`,
  keyOf: () => ANY,
};

const names = input.listOf(
  input.id
    .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u, 'must be letters and digits, with "_", "." or "-" between them')
    .toLowerCase(),
);

const bonusTiers = input
  .listOf(
    z.object({ minAmount: input.amount, bonus: input.amount.nullish(), percent: input.amount.nullish() }),
  )
  .refine(
    (tiers) => new Set(tiers.map((tier) => tier.minAmount)).size === tiers.length,
    'must not repeat a minAmount',
  )
  .transform((tiers): BonusTier[] =>
    tiers
      .toSorted((a, b) => compare(a.minAmount, b.minAmount))
      .map(({ minAmount, bonus, percent }) => ({
        minAmount: formatAmount(minAmount),
        bonus: formatAmount(bonus ?? 0n),
        percent: formatAmount(percent ?? 0n),
      })),
  );

const schema = z.object({
  fundingOrder: input.fundingOrder.nullish(),
  welcomeCredit: input.amount.nullish(),
  maxTaskAmount: input.positiveAmount.nullish(),
  timeZone: input.timeZone.nullish(),
  currencies: names.nullish(),
  defaultCurrency: input.id.nullish(),
  units: names.nullish(),
  resourceTypes: names.nullish(),
  priceCurrency: input.priceCurrency.nullish(),
  creditPrice: input.positiveAmount.nullish(),
  minRecharge: input.amount.nullish(),
  maxRecharge: input.positiveAmount.nullish(),
  bonusTiers: bonusTiers.nullish(),
  orderTtlSeconds: input.wholeNumber(1, LIMITS.orderSeconds).nullish(),
  reason: input.text.nullish(),
});

export const updateSettings = useCase(schema, (given) => ({
  logAs: { action: 'updateSettings', target: null },
  guess: (guess) => guess.add(lockedTenant, String(guess.tenantId)),
  decide(books): TenantRow {
    const tenant = books.get(lockedTenant, String(books.tenantId));
    const currencies = extended(tenant.currencies, given.currencies, 'currencies');
    const units = extended(tenant.units, given.units, 'units');
    const both = currencies.find((name) => units.includes(name));
    if (both) {
      const field = given.currencies?.includes(both) ? 'currencies' : 'units';
      throw invalid(field, `can't have "${both}": a name is a currency or a unit, never both`);
    }
    const minRecharge = given.minRecharge ?? tenant.minRecharge;
    const maxRecharge = given.maxRecharge ?? tenant.maxRecharge;
    if (minRecharge > maxRecharge) throw invalid('minRecharge', 'must not be above maxRecharge');
    const priceCurrency = given.priceCurrency ?? tenant.priceCurrency;
    const creditPrice = given.creditPrice === undefined ? tenant.creditPrice : given.creditPrice;
    // The old number in the new currency could sell credit at a hundredth of its price.
    if (priceCurrency !== tenant.priceCurrency && creditPrice !== null && given.creditPrice === undefined) {
      throw invalid('creditPrice', 'must be given again when priceCurrency changes');
    }
    return books.put(tables.tenants, {
      ...tenant,
      ...{ minRecharge, maxRecharge, priceCurrency, creditPrice },
      bonusTiers: given.bonusTiers ?? tenant.bonusTiers,
      orderTtlSeconds: given.orderTtlSeconds ?? tenant.orderTtlSeconds,
      fundingOrder: given.fundingOrder ?? tenant.fundingOrder,
      welcomeCredit: given.welcomeCredit ?? tenant.welcomeCredit,
      maxTaskAmount: given.maxTaskAmount ?? tenant.maxTaskAmount,
      timeZone: given.timeZone ?? tenant.timeZone,
      currencies: withDefaultFirst(books, currencies, given.defaultCurrency ?? tenant.currencies[0]),
      units,
      resourceTypes: extended(tenant.resourceTypes, given.resourceTypes, 'resourceTypes'),
    });
  },
}));

/** Names are only ever added, since stored rows use them. */
function extended(known: string[], added: string[] | null | undefined, field: string): string[] {
  const all = [...new Set([...known, ...(added ?? [])])];
  if (all.length > LIMITS.listItems) throw invalid(field, `would have more than ${LIMITS.listItems} names`);
  return all;
}

function withDefaultFirst(books: Books, currencies: string[], name: string): Settings['currencies'] {
  const chosen = knownName(currencies, name, 'defaultCurrency');
  // Callers that name no currency would suddenly bill, and see, another one.
  if (chosen !== currencies[0] && books.findOne(anySource, ANY)) {
    throw invalid('defaultCurrency', 'can change only before the first wallet or entitlement exists');
  }
  return [chosen, ...currencies.filter((currency) => currency !== chosen)];
}

export const readSettings: Command<TenantRow> = { guess() {}, decide: (books) => books.settings };
