import { z } from 'zod';
import type { AccountId } from '../../core/account-id.js';
import { LIMITS } from '../../core/limits.js';
import { invalid } from '../../core/refusal.js';
import type { AccountRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import { existingAccount, lineageOf, newAccount } from '../../ledger/accounts.js';
import type { Books } from '../../ledger/books.js';
import { lookupBy } from '../../ledger/lookup.js';
import { accountById } from '../../ledger/lookups.js';
import * as input from '../inputs.js';
import { accountTarget, useCase } from '../use-case.js';

const childrenOf = lookupBy(tables.accounts, 'parentId');

const schema = z.object({
  id: input.organizationId,
  name: input.label.nullish(),
  parentId: input.organizationId.nullish(),
  fundingOrder: input.fundingOrder.nullish(),
  reason: input.text.nullish(),
});

export const saveOrganization = useCase(schema, ({ id, name, parentId, fundingOrder }) => ({
  logAs: { action: 'saveOrganization', target: accountTarget(id) },
  guess(guess) {
    guess.account(id);
    if (!parentId) return;
    guess.account(parentId);
    guess.add(childrenOf, id);
  },
  decide(books): AccountRow {
    const organization = books.findOne(accountById, id) ?? newAccount(books, id);
    if (parentId && parentId !== organization.parentId) checkMove(books, id, parentId);
    const changes = { name, parentId, fundingOrder: fundingOrder === null ? [] : fundingOrder };
    return books.put(tables.accounts, { ...organization, ...input.givenFields(changes) });
  },
}));

/**
 * Reading the new ancestors locks them. Two moves that could make a cycle, or too deep a tree, between
 * them always share one of those rows, so they run one after the other.
 */
function checkMove(books: Books, id: AccountId, parentId: AccountId): void {
  existingAccount(books, parentId, 'parentId');
  const ancestors = lineageOf(books, parentId);
  if (ancestors.some((ancestor) => ancestor.id === id)) {
    throw invalid('parentId', 'would make the organization its own ancestor');
  }
  let level = [id];
  for (let depth = ancestors.length + 1; level.length > 0; depth++) {
    if (depth > LIMITS.organizationDepth) {
      throw invalid('parentId', `would nest organizations more than ${LIMITS.organizationDepth} deep`);
    }
    for (const parent of level) books.expect(childrenOf, parent);
    level = level.flatMap((parent) => books.find(childrenOf, parent).map((child) => child.id));
  }
}
