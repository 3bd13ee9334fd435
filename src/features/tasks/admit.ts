import { admit } from '../../core/admission.js';
import { debtOf } from '../../core/funding.js';
import { checkLines, costOf, type Line } from '../../core/lines.js';
import type { Plan } from '../../core/plan.js';
import { knownCurrency, knownResourceType } from '../../core/settings.js';
import { openUser, refuseIfDisabled } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import type { Spender } from '../../ledger/command.js';
import { cappedFunds, payersOf, payingOrganization } from '../../ledger/payers.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { lines, spending } from './inputs.js';
import { checkCost } from './task.js';

/** The check of funds that `precheck` and `reserve` share. */
export function admitWork(books: Books, spender: Spender, model: string | null, work: readonly Line[]): Plan {
  const { userId, organizationId, currency } = spender;
  const payers = payersOf(books, userId, organizationId);
  return admit(cappedFunds(books, payers, spender), debtOf(payers, currency), {
    currency,
    model,
    lines: work,
  });
}

const schema = spending
  .extend({ resourceType: input.id.nullish(), amount: input.amount.nullish(), lines: lines.nullish() })
  .refine((given) => given.amount == null || !given.lines, {
    path: ['amount'],
    error: `can't be given with lines`,
  });

/** The ledger only reads this command, so the account that it opens for an unknown user isn't kept. */
export const precheck = useCase(schema, (given) => ({
  guess: (guess) => guess.payers(given.userId, given),
  decide(books): true {
    const { settings } = books;
    const currency = knownCurrency(settings, given.currency);
    const resourceType = knownResourceType(settings, given.resourceType);
    const work = checkLines(settings, given.lines ?? [{ resourceType, amount: given.amount ?? 0n }]);
    checkCost(settings, costOf(work), given.lines ? 'lines' : 'amount');
    refuseIfDisabled(openUser(books, given.userId));
    const organizationId = payingOrganization(books, given.userId, given);
    const spender = { userId: given.userId, organizationId, apiKeyId: given.apiKeyId ?? null, currency };
    admitWork(books, spender, given.requestedModel ?? null, work);
    return true;
  },
}));
