import type { Revenue } from '../../core/revenue.js';
import { type CurrencyRevenue, readRevenue } from '../../features/finance/revenue.js';
import { type FixedSpan, fixSpan } from '../../features/finance/span.js';
import { periodInput } from '../../features/history/period.js';
import { builder } from '../builder.js';
import { adminRead } from '../rules.js';
import { spanFields } from './movement.js';
import { periodArgs } from './shared-inputs.js';

const ABOUT_LINES: Record<keyof Revenue, string> = {
  openingDeferred: 'What had been paid for the value that was still unspent at the start.',
  received: 'What was paid for the grants of the period.',
  returned: 'Refunds and chargebacks of orders, less those that were voided.',
  earned: 'What was paid for the value that tasks used, net of refunds of tasks and of orders.',
  breakage: 'What was paid for the value that expired unspent.',
  adjusted:
    'What was paid for the value that adjustments and reversed redemptions took away, as a negative amount.',
  closingDeferred: 'What had been paid for the value that was still unspent at the end.',
};

const RevenueType = builder.objectRef<CurrencyRevenue>('Revenue').implement({
  ...adminRead,
  description:
    'openingDeferred + received - returned - earned - breakage + adjusted = closingDeferred, in real money.',
  fields: (t) => ({
    currency: t.exposeString('currency', { description: 'The currency that was paid in, such as USD.' }),
    ...Object.fromEntries(
      Object.entries(ABOUT_LINES).map(([line, description]) => [
        line,
        t.expose(line as keyof Revenue, { type: 'Decimal', description }),
      ]),
    ),
  }),
});

const FinanceType = builder.objectRef<FixedSpan>('Finance').implement({
  ...adminRead,
  description: `The tenant's books over a period. A task counts when it is settled, a refund when it is made, and expiry at \`expiresAt\`.`,
  fields: (t) => ({
    ...spanFields(t),
    revenue: t.field({
      type: [RevenueType],
      description: 'A row for each currency that was paid in. A grant without a `pricePaid` counts as free.',
      resolve: (span, _, { history }) => readRevenue(history.scanner, span),
    }),
  }),
});

builder.queryField('finance', (t) =>
  t.field({
    ...adminRead,
    type: FinanceType,
    description: 'How all balances moved over a period, and what that earned.',
    args: periodArgs(t.arg),
    resolve: (_, args, context) =>
      fixSpan(context.history, context.caller.tenantId, null, context.parse(periodInput, args)),
  }),
);
