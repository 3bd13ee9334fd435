import { z } from 'zod';
import { ALL_TIME } from '../../core/time.js';
import { integer, time } from '../../db/columns.js';
import { Table } from '../../db/table.js';
import { lookupBy } from '../../ledger/lookup.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';

const rollupMarks = new Table<{ tenantId: number; until: Date }>({
  name: 'rollup_marks',
  columns: { tenantId: integer, until: time },
  primaryKey: ['tenantId'],
  mutable: ['until'],
  identify: (row) => row.tenantId,
});

const markOfTenant = lookupBy(rollupMarks, 'tenantId', { locks: true });

/** Moves the mark back to the start. Reports stay right meanwhile, since they read all beyond it from the tasks. */
export const rebuildReports = useCase(z.object({ reason: input.text.nullish() }), () => ({
  logAs: { action: 'rebuildReports', target: null },
  guess() {},
  decide(books): true {
    books.find(markOfTenant, String(books.tenantId));
    books.put(rollupMarks, { tenantId: books.tenantId, until: ALL_TIME.from });
    return true;
  },
}));
