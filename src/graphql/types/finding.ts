import type { SourceKind } from '../../core/source.js';
import type { EntryRow, SourceRow } from '../../db/rows.js';
import { FINDING_KINDS, type Finding, isFault, messageOf } from '../../features/audit/findings.js';
import { builder } from '../builder.js';
import type { Context } from '../context.js';
import { describedEnum } from '../enums.js';
import { adminRead } from '../rules.js';
import {
  Account,
  Entitlement,
  Order,
  RedeemCode,
  Redemption,
  Task,
  UsageRecord,
  Wallet,
  WalletTransaction,
} from './refs.js';

export const FindingKindEnum = describedEnum('FindingKind', 'What an audit can find.', FINDING_KINDS, [
  'admin',
]);

const rowId = (id: string | null | undefined): bigint | null => (id == null ? null : BigInt(id));

const sourceIf =
  (kind: SourceKind) =>
  async ({ sourceId }: Finding, _: unknown, { load }: Context): Promise<SourceRow | null> => {
    const source = await load.source.find(rowId(sourceId));
    return source?.kind === kind ? source : null;
  };

const entryIf =
  (kind: SourceKind) =>
  ({ sourceId, sequence }: Finding, _: unknown, { load }: Context): Promise<EntryRow | null> | null =>
    sourceId && sequence
      ? load.db.entry.findFirst({ where: { sourceId: BigInt(sourceId), sequence: BigInt(sequence), kind } })
      : null;

export const FindingType = builder.objectRef<Finding>('Finding').implement({
  ...adminRead,
  description:
    'Something that an audit found. Its links lead to the records as they stand now, where those exist.',
  fields: (t) => ({
    kind: t.expose('kind', { type: FindingKindEnum, description: 'What is wrong, for programs.' }),
    fault: t.boolean({
      description: 'False for a notice, which leaves `ok` as it is.',
      resolve: ({ kind }) => isFault(kind),
    }),
    message: t.string({ description: 'What is wrong, for people.', resolve: messageOf }),
    expected: t.exposeString('expected', { description: 'What the rest of the books call for.' }),
    actual: t.exposeString('actual', { description: 'What was found.' }),
    account: t.field({
      type: Account,
      nullable: true,
      description: 'Whose record it is.',
      resolve: ({ accountId }, _, { load }) => load.account.find(accountId ?? null),
    }),
    wallet: t.field({
      type: Wallet,
      nullable: true,
      description: 'The wallet.',
      resolve: sourceIf('WALLET'),
    }),
    entitlement: t.field({
      type: Entitlement,
      nullable: true,
      description: 'The entitlement.',
      resolve: sourceIf('ENTITLEMENT'),
    }),
    transaction: t.field({
      type: WalletTransaction,
      nullable: true,
      description: `The wallet's entry.`,
      resolve: entryIf('WALLET'),
    }),
    usageRecord: t.field({
      type: UsageRecord,
      nullable: true,
      description: `The entitlement's entry.`,
      resolve: entryIf('ENTITLEMENT'),
    }),
    task: t.field({
      type: Task,
      nullable: true,
      description: 'The task.',
      resolve: ({ taskId }, _, { load }) => load.task.find(rowId(taskId)),
    }),
    order: t.field({
      type: Order,
      nullable: true,
      description: 'The order.',
      resolve: ({ orderId }, _, { load }) => load.order.find(rowId(orderId)),
    }),
    redeemCode: t.field({
      type: RedeemCode,
      nullable: true,
      description: 'The code.',
      resolve: ({ codeId }, _, { load }) => load.redeemCode.find(rowId(codeId)),
    }),
    redemption: t.field({
      type: Redemption,
      nullable: true,
      description: 'The redemption.',
      resolve: ({ redemptionId }, _, { load }) => load.redemption.find(rowId(redemptionId)),
    }),
  }),
});
