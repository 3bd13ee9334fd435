import type { AccountId } from '../../core/account-id.js';
import type { Amount } from '../../core/amount.js';
import { EMPTY, type Event, type History, holdingOf, type State } from '../../core/movement.js';
import { debit, minus, NO_PARTS, plus, type SourceKind, totalOf } from '../../core/source.js';
import type { Period } from '../../core/time.js';
import { amount, int8, json, text, time } from '../../db/columns.js';
import type { EntryRow } from '../../db/rows.js';
import { Shape } from '../../db/shape.js';
import { moment, raw, type Sql, sql } from '../../db/sql.js';
import type { Scanner } from '../history/scanner.js';
import { BESIDES_SPENDING, sequenceBefore, sourceWalk } from '../history/sources.js';

export interface SourceHistory extends History {
  kind: SourceKind;
  unit: string;
}

const ENTRY_COLUMNS = {
  ...{ sequence: int8, type: text, orderId: int8, pricePaid: amount, priceCurrency: text },
  ...{ bonusBefore: amount, paidBefore: amount, bonusAfter: amount, paidAfter: amount },
  ...{ frozenBonus: amount, frozenPaid: amount },
};

type Entry = Pick<EntryRow, keyof typeof ENTRY_COLUMNS>;

const ENTRY = new Shape<Entry>(ENTRY_COLUMNS);

interface Found {
  id: bigint;
  closedAt: bigint;
  kind: SourceKind;
  unit: string;
  sequence: bigint;
  expiresAt: Date | null;
  opening: unknown[] | null;
  closing: unknown[] | null;
  events: unknown[][] | null;
  /** For an entitlement that a refund reissued, the grant of the original. */
  original: unknown[] | null;
  refundedBonus: Amount;
  refundedPaid: Amount;
}

const FOUND = new Shape<Found>({
  ...{ id: int8, closedAt: int8, kind: text, unit: text, sequence: int8, expiresAt: time },
  ...{
    opening: json,
    closing: json,
    events: json,
    original: json,
    refundedBonus: amount,
    refundedPaid: amount,
  },
});

const entryAt = (source: string, sequence: string): Sql => sql`(
  SELECT ${ENTRY.asJson} FROM entries t WHERE ${raw(`t.tenant_id = s.tenant_id AND t.source_id = ${source} AND t.sequence = ${sequence}`)})`;

/** A source with more is read on by itself, so that a slice stays small. */
const FIRST_EVENTS = 20;

/** Its cost grows with a source's grants and refunds, and only by the logarithm of its tasks. */
function statementOf(slice: Sql, period: Period, withEarlier: boolean): Sql {
  const ownEntries = sql`FROM entries e
    WHERE e.tenant_id = s.tenant_id AND e.source_id = s.id AND e.sequence <= s.closed_at AND ${BESIDES_SPENDING}`;
  return sql`
    SELECT s.id, s.closed_at, s.kind, s.unit, s.sequence, s.expires_at, refunded.*,
      ${entryAt('s.id', 's.opened_at')} AS opening, ${entryAt('s.id', 's.closed_at')} AS closing,
      CASE WHEN s.origin = 'REFUND' THEN ${entryAt('s.origin_id::int8', '1')} END AS original,
      (SELECT json_agg(${ENTRY.asJson} ORDER BY t.sequence) FROM (
        SELECT * ${ownEntries} AND e.type <> 'REFUND' AND e.sequence > ${raw(withEarlier ? '0' : 's.opened_at')}
        ORDER BY e.sequence LIMIT ${FIRST_EVENTS}) t) AS events
    FROM (
      SELECT t.tenant_id, t.id, t.kind, t.unit, t.sequence, t.expires_at, t.origin, t.origin_id,
        ${period.from < period.to ? sequenceBefore(period.from) : raw('NULL::int8')} AS opened_at,
        ${sequenceBefore(period.to)} AS closed_at
      FROM sources t WHERE ${slice} AND t.created_at < ${moment(period.to)} OFFSET 0) s,
      LATERAL (
        SELECT coalesce(sum(bonus_after - bonus_before), 0) AS refunded_bonus, coalesce(sum(paid_after - paid_before), 0) AS refunded_paid
        ${ownEntries} AND e.type = 'REFUND' AND e.sequence > s.opened_at) refunded`;
}

/** Each source is a few searches, where a task is one probe. */
const SOURCES_A_ROW = 1 / 5;

export interface Span {
  tenantId: number;
  account: AccountId | null;
  period: Period;
  /** Whether to read the events before the period too. */
  withEarlier?: boolean;
}

/** Visits the history of every source that existed by the end of the period. */
export function readHistories(
  scanner: Scanner,
  { tenantId, account, period, withEarlier = false }: Span,
  visit: (history: SourceHistory) => void,
): Promise<void> {
  const read = async (slice: Sql): Promise<void> => {
    for (const found of await scanner.rows(FOUND, statementOf(slice, period, withEarlier))) {
      visit(historyOf(found, await eventsOf(scanner, tenantId, found), period));
    }
  };
  return scanner.each(
    tenantId,
    sourceWalk(tenantId, account),
    read,
    Math.ceil(scanner.sliceRows * SOURCES_A_ROW),
  );
}

async function eventsOf(
  scanner: Scanner,
  tenantId: number,
  { id, closedAt, events }: Found,
): Promise<Entry[]> {
  const entries = (events ?? []).map((values) => ENTRY.decode(values));
  for (let mayHaveMore = entries.length === FIRST_EVENTS; mayHaveMore; ) {
    const more = await scanner.rows(
      ENTRY,
      sql`SELECT * FROM entries e
        WHERE e.tenant_id = ${tenantId} AND e.source_id = ${String(id)}::int8 AND ${BESIDES_SPENDING} AND e.type <> 'REFUND'
          AND e.sequence > ${String(entries.at(-1)?.sequence)}::int8 AND e.sequence <= ${String(closedAt)}::int8
        ORDER BY e.sequence LIMIT ${scanner.sliceRows}`,
    );
    entries.push(...more);
    mayHaveMore = more.length === scanner.sliceRows;
  }
  return entries;
}

function historyOf(found: Found, entries: Entry[], period: Period): SourceHistory {
  const closing = found.closing && ENTRY.decode(found.closing);
  const opening = period.from < period.to ? found.opening && ENTRY.decode(found.opening) : closing;
  const isEarlier = (entry: Entry): boolean => entry.sequence <= (opening?.sequence ?? 0n);
  const history = {
    kind: found.kind,
    unit: found.unit,
    opening: stateAfter(opening),
    closing: stateAfter(closing),
    earlier: [...(found.original ? [ENTRY.decode(found.original)] : []), ...entries.filter(isEarlier)].map(
      eventOf,
    ),
    events: entries.filter((entry) => !isEarlier(entry)).map(eventOf),
    refunded: { bonus: found.refundedBonus, paid: found.refundedPaid },
  };

  // Expiry counts at its moment, whether or not the job has written it off. Any later entry would follow that write-off.
  const { expiresAt } = found;
  const { balance } = history.closing;
  if (!expiresAt || expiresAt >= period.to || closing?.sequence !== found.sequence || totalOf(balance) === 0n)
    return history;
  const lapsed = { ...history.closing, balance: NO_PARTS };
  if (expiresAt < period.from) return { ...history, opening: lapsed, closing: lapsed };
  const before = holdingOf(history.closing);
  const expiry: Event = {
    type: 'EXPIRE',
    before,
    change: debit(balance),
    price: null,
    orderId: null,
  };
  return { ...history, events: [...history.events, expiry], closing: lapsed };
}

function stateAfter(entry: Entry | null): State {
  if (!entry) return EMPTY;
  return {
    balance: { bonus: entry.bonusAfter, paid: entry.paidAfter },
    frozen: { bonus: entry.frozenBonus ?? 0n, paid: entry.frozenPaid ?? 0n },
  };
}

function eventOf(entry: Entry): Event {
  const { balance, frozen } = stateAfter(entry);
  const before = { bonus: entry.bonusBefore, paid: entry.paidBefore };
  return {
    type: entry.type as Event['type'],
    before: plus(before, frozen),
    change: minus(balance, before),
    price:
      entry.pricePaid === null ? null : { amount: entry.pricePaid, currency: entry.priceCurrency as string },
    orderId: entry.orderId,
  };
}
