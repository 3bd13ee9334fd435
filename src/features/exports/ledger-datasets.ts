import type { SourceKind } from '../../core/source.js';
import { int8 } from '../../db/columns.js';
import { Shape } from '../../db/shape.js';
import { join, raw, sql } from '../../db/sql.js';
import { isOfAccount } from '../accounts/lists.js';
import { entitlementStatusAt } from '../entitlements/lists.js';
import { during, settlementWalk } from '../history/period.js';
import type { Scanner, Walk } from '../history/scanner.js';
import { sequenceBefore, sourceWalk } from '../history/sources.js';
import {
  account,
  type Dataset,
  id,
  instant,
  lookedUp,
  money,
  own,
  owner,
  plain,
  type Selection,
} from './dataset.js';

const RANGE = new Shape<{ id: bigint; first: bigint; last: bigint }>({ id: int8, first: int8, last: int8 });

/** A tenant's entries come in the order of time, and one account's come source by source. */
async function* entryWalks(
  kind: SourceKind,
  { tenantId, period, account }: Selection,
  scanner: Scanner,
): AsyncGenerator<Walk> {
  const ofKind = raw(`t.kind = '${kind}'`);
  if (!account) {
    yield {
      table: 'entries',
      by: 'created_at',
      type: 'timestamptz',
      where: [ofKind, during('t.created_at', period)],
    };
    return;
  }
  for await (const slice of scanner.slices(tenantId, sourceWalk(tenantId, account))) {
    const ranges = await scanner.rows(
      RANGE,
      sql`SELECT t.id, ${sequenceBefore(period.from)} AS first, ${sequenceBefore(period.to)} AS last
        FROM sources t WHERE ${slice} AND ${ofKind} ORDER BY t.id`,
    );
    for (const { id, first, last } of ranges) {
      // The first is included, since a write-off may have been made in the period and count before it.
      const range = sql`t.source_id = ${String(id)}::int8 AND t.sequence BETWEEN ${String(first)}::int8 AND ${String(last)}::int8`;
      yield {
        table: 'entries',
        by: 'sequence',
        type: 'int8',
        where: [range],
        filter: [during('t.created_at', period)],
      };
    }
  }
}

/** As in the API, an entry that bills a task shows the task's details. */
const ownOrTasks = (column: string, ofTask = column) =>
  plain(`CASE WHEN t.type = 'TASK_BILLING' THEN k.${ofTask} ELSE t.${column} END`);

const entries = (kind: SourceKind, names: { unit: string; balance: string }): Dataset => ({
  options: ['userId', 'organizationId'],
  joins: join([lookedUp('s', 'sources', 't.source_id'), lookedUp('k', 'tasks', 't.task_id')], ' '),
  walks: (selection, scanner) => entryWalks(kind, selection, scanner),
  cells: () => ({
    id: id('t.id'),
    createdAt: instant('t.created_at'),
    ...owner('t.account_id'),
    ...(kind === 'ENTITLEMENT' && { entitlementId: id('t.source_id') }),
    [names.unit]: plain('s.unit'),
    ...own(plain, 'sequence', 'type'),
    amount: money('t.bonus_after + t.paid_after - t.bonus_before - t.paid_before'),
    bonus: money('t.bonus_after - t.bonus_before'),
    paid: money('t.paid_after - t.paid_before'),
    [`${names.balance}Before`]: money('t.bonus_before + t.paid_before'),
    [`${names.balance}After`]: money('t.bonus_after + t.paid_after'),
    taskId: plain('k.key'),
    userId: account('t.user_id'),
    resourceType: plain('t.resource_type'),
    value: money('t.value'),
    ...(kind === 'ENTITLEMENT' && { valueCurrency: plain('k.currency'), lapsedAt: instant('t.lapsed_at') }),
    orderId: id('t.order_id'),
    pricePaid: money('t.price_paid'),
    priceCurrency: plain('t.price_currency'),
    idempotencyKey: ownOrTasks('idempotency_key', 'key'),
    reference: ownOrTasks('reference'),
    note: ownOrTasks('note'),
    metadata: ownOrTasks('metadata'),
  }),
});

export const walletTransactions = entries('WALLET', { unit: 'currency', balance: 'balance' });
export const usageRecords = entries('ENTITLEMENT', { unit: 'unit', balance: 'remaining' });

export const tasks: Dataset = {
  options: ['userId', 'organizationId', 'by'],
  walks({ period, account, bySettlement }) {
    const where = [account && isOfAccount(account)];
    if (bySettlement) return [settlementWalk(period, where)];
    return [
      {
        table: 'tasks',
        by: 'created_at',
        type: 'timestamptz',
        where: [...where, during('t.created_at', period)],
      },
    ];
  },
  cells: () => ({
    id: plain('t.key'),
    ...own(instant, 'createdAt', 'settledAt'),
    ...own(plain, 'status', 'simulated', 'attempt'),
    ...own(account, 'userId', 'organizationId'),
    currency: plain('t.currency'),
    amount: money('t.entitlement_amount + t.wallet_amount'),
    ...own(money, 'entitlementAmount', 'walletAmount', 'debt', 'refundedAmount', 'reservedAmount'),
    ...own(plain, 'requestId', 'apiKeyId', 'apiKeyName', 'requestedModel', 'resolvedModel', 'provider'),
    ...own(plain, 'reference', 'note', 'releaseReason'),
    ...own(instant, 'responseStartedAt', 'responseFinishedAt'),
    ...own(plain, 'lines', 'usage', 'metrics', 'metadata'),
  }),
};

export const entitlements: Dataset = {
  options: ['userId', 'organizationId'],
  joins: raw(`LEFT JOIN LATERAL (
    SELECT * FROM entries WHERE tenant_id = t.tenant_id AND source_id = t.id AND sequence = 1 OFFSET 0) e ON true`),
  walks({ period, account }) {
    const where = [raw(`t.kind = 'ENTITLEMENT'`), account && sql`t.account_id = ${account}`];
    return [{ table: 'sources', by: 'id', type: 'int8', where, filter: [during('t.created_at', period)] }];
  },
  cells: (now) => ({
    id: id('t.id'),
    createdAt: instant('t.created_at'),
    ...owner('t.account_id'),
    status: plain(entitlementStatusAt(now)),
    ...own(plain, 'packageKey', 'resourceType', 'unit', 'models', 'priority'),
    ...own(money, 'paidAmount', 'bonusAmount'),
    remaining: money('t.bonus + t.paid'),
    paidRemaining: money('t.paid'),
    bonusRemaining: money('t.bonus'),
    frozen: money('t.frozen'),
    writtenOff: money('t.bonus_written_off + t.paid_written_off'),
    ...own(instant, 'startsAt', 'expiresAt'),
    source: plain('t.origin'),
    sourceId: plain('t.origin_id'),
    sourceName: plain('t.origin_name'),
    issuedToId: account('t.issued_to_id'),
    pricePaid: money('e.price_paid'),
    priceCurrency: plain('e.price_currency'),
    note: plain('e.note'),
  }),
};
