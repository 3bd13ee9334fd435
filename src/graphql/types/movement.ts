import type { FieldMap } from '@pothos/core';
import type { FLOWS } from '../../core/movement.js';
import { type Parts, totalOf } from '../../core/source.js';
import { readMovements, type UnitMovement } from '../../features/finance/balances.js';
import type { FixedSpan } from '../../features/finance/span.js';
import { type BuilderTypes, builder } from '../builder.js';
import { describedEnum } from '../enums.js';
import { anyCaller } from '../rules.js';

export const Split = builder.objectRef<Parts>('Split').implement({
  description: 'An amount, with its paid and bonus parts apart.',
  allow: anyCaller,
  fields: (t) => ({
    paid: t.expose('paid', { type: 'Decimal', description: 'The paid part. Debt lowers it.' }),
    bonus: t.expose('bonus', { type: 'Decimal', description: 'The bonus part.' }),
    total: t.field({ type: 'Decimal', description: 'Both.', resolve: totalOf }),
  }),
});

export const SourceKindEnum = describedEnum('SourceKind', 'The two places in which value is kept.', {
  WALLET: 'Wallets.',
  ENTITLEMENT: 'Entitlements.',
});

export const ABOUT_KIND = 'Only wallets, or only entitlements. By default both.';

const ABOUT_FLOWS: Record<(typeof FLOWS)[number], string> = {
  opening: 'What was held at the start, frozen amounts included.',
  granted: 'Recharges, grants, and what orders and codes gave.',
  consumed: 'What settled tasks took.',
  refunded: 'What refunds of tasks gave back.',
  expired: 'What lapsed, less what was restored to entitlements that had expired.',
  adjusted: `Admins' adjustments, and what refunded orders and reversed redemptions took back. Negative where it lowers the balance.`,
  closing: 'What was held at the end, frozen amounts included.',
  frozen: 'The part of `closing` that was frozen.',
};

const BalanceMovement = builder.objectRef<UnitMovement>('BalanceMovement').implement({
  description:
    'opening + granted - consumed + refunded - expired + adjusted = closing, in one currency or unit.',
  allow: anyCaller,
  fields: (t) => ({
    unit: t.exposeString('unit', { description: 'The currency or unit.' }),
    ...Object.fromEntries(
      Object.entries(ABOUT_FLOWS).map(([flow, description]) => [
        flow,
        t.expose(flow as keyof typeof ABOUT_FLOWS, { type: Split, description }),
      ]),
    ),
    debt: t.expose('debt', {
      type: 'Decimal',
      description: 'What wallets below zero owed at the end. `closing` is net of it.',
    }),
  }),
});

/** What the books of a tenant and the statement of an account have in common. */
export const spanFields = (t: PothosSchemaTypes.ObjectFieldBuilder<BuilderTypes, FixedSpan>): FieldMap => ({
  from: t.field({ type: 'DateTime', description: 'Its first moment.', resolve: ({ period }) => period.from }),
  to: t.field({
    type: 'DateTime',
    description: 'It ends just before this moment, which is never later than now.',
    resolve: ({ period }) => period.to,
  }),
  final: t.exposeBoolean('final', {
    description: 'Whether the period that was asked for is over, so that its sums never change.',
  }),
  balances: t.field({
    type: [BalanceMovement],
    description: 'A row for each currency and unit that was held or moved.',
    args: { kind: t.arg({ type: SourceKindEnum, description: ABOUT_KIND }) },
    resolve: (span, { kind }, { history }) => readMovements(history.scanner, span, kind),
  }),
});
