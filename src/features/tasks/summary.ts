import { type Amount, parseAmount, sumOf } from '../../core/amount.js';
import { compare } from '../../core/compare.js';
import { costOf, readLine } from '../../core/lines.js';
import type { SourceKind } from '../../core/source.js';
import type { RefundRow, TaskRow } from '../../db/rows.js';
import type { Payment } from './payments.js';

export interface BillingSummary {
  resourceType: string | null;
  amount: Amount;
  entitlementAmount: Amount;
  walletAmount: Amount;
  refundedAmount: Amount;
}

/** A settled task's cost by resource type. */
export function summarize(
  task: TaskRow,
  payments: readonly Payment[],
  refunds: readonly RefundRow[],
): BillingSummary[] {
  if (task.status !== 'SETTLED') return [];
  const lines = task.lines.map(readLine);
  const shares = refunds.flatMap((refund) => refund.shares);
  const types = [...new Set(lines.map((line) => line.resourceType))].sort((a, b) =>
    compare(a ?? '', b ?? ''),
  );

  return types.map((resourceType) => {
    const paidFrom = (kind: SourceKind): Amount =>
      sumOf(payments, (payment) =>
        payment.resourceType === resourceType && payment.kind === kind ? payment.value : 0n,
      );
    return {
      resourceType,
      amount: costOf(lines.filter((line) => line.resourceType === resourceType)),
      entitlementAmount: paidFrom('ENTITLEMENT'),
      walletAmount: paidFrom('WALLET'),
      refundedAmount: sumOf(shares, ({ payment, value }) =>
        payments[payment]?.resourceType === resourceType ? parseAmount(value) : 0n,
      ),
    };
  });
}
