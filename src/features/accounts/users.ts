import { z } from 'zod';
import type { AccountRow } from '../../db/rows.js';
import * as tables from '../../db/tables.js';
import { openUser } from '../../ledger/accounts.js';
import * as input from '../inputs.js';
import { accountTarget, useCase } from '../use-case.js';

const schema = z.object({
  id: input.userId,
  name: input.label.nullish(),
  signedUpAt: input.time.nullish(),
  groups: input.idSet.nullish(),
  disabled: input.flag.nullish(),
  reason: input.text.nullish(),
});

export const saveUser = useCase(schema, (given) => ({
  logAs: { action: 'saveUser', target: accountTarget(given.id) },
  guess: (guess) => guess.holder(given.id),
  decide(books): AccountRow {
    const user = openUser(books, given.id);
    return books.put(tables.accounts, {
      ...user,
      name: given.name === undefined ? user.name : given.name,
      signedUpAt: given.signedUpAt ?? user.signedUpAt,
      groups: given.groups ?? user.groups,
      disabled: given.disabled ?? user.disabled,
    });
  },
}));
