import { formatAmount } from '../../core/amount.js';
import * as tables from '../../db/tables.js';
import type { Policy } from '../../ledger/command.js';

/** Logs each admin action in the transaction that carries it out. Replays and refusals change nothing. */
export const adminLog: Policy = {
  record(books, { action }) {
    if (!action) return;
    books.put(tables.adminActions, {
      tenantId: books.tenantId,
      id: books.newId(),
      accessKeyId: action.accessKeyId,
      action: action.action,
      target: action.target,
      reason: action.reason,
      input: JSON.parse(JSON.stringify(action.input, amountsAsText)),
      createdAt: books.now,
    });
  },
};

const amountsAsText = (_key: string, value: unknown): unknown =>
  typeof value === 'bigint' ? formatAmount(value) : value;
