import type { AccountId } from '../../core/account-id.js';
import { earliest } from '../../core/time.js';
import { awaitHorizon, type HistoryTools } from '../history/horizon.js';
import { type GivenPeriod, periodOf } from '../history/period.js';
import type { Span } from './histories.js';

export interface FixedSpan extends Span {
  /** Whether the whole period is over, so that its figures never change. */
  final: boolean;
}

/** Ends the period no later than now, so that all slices agree although each has its own snapshot. */
export async function fixSpan(
  tools: HistoryTools,
  tenantId: number,
  account: AccountId | null,
  given: GivenPeriod,
): Promise<FixedSpan> {
  const { from, to } = periodOf(given);
  const { now, closedUntil } = await awaitHorizon(tools, to);
  const period = { from: earliest(from, now), to: earliest(to, now) };
  return { tenantId, account, period, final: to <= closedUntil };
}
