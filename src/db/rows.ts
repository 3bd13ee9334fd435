// The one shape that a row has everywhere: Prisma's model, with exact amounts and typed JSON.

import type { AccountId } from '../core/account-id.js';
import type { Amount } from '../core/amount.js';
import type { FundingSource } from '../core/funding.js';
import type { StoredLine } from '../core/lines.js';
import type { Mismatch } from '../core/orders.js';
import type { RedeemFailure } from '../core/redeem.js';
import type { Settings } from '../core/settings.js';
import type { SourceKind } from '../core/source.js';
import type * as Model from './generated/prisma/client.js';

type Exact<Value> = Value extends Model.Prisma.Decimal ? Amount : Value;

type Row<Base, Narrowed = unknown> = {
  readonly [Field in keyof Base]: Field extends keyof Narrowed ? Narrowed[Field] : Exact<Base[Field]>;
};

/** What a simulated task would have taken from one source. Amounts are decimal strings. */
export interface SimulatedPayment {
  /** Null for a wallet that would have been opened to take on debt. */
  sourceId: string | null;
  accountId: AccountId;
  kind: SourceKind;
  resourceType: string | null;
  bonus: string;
  paid: string;
  value: string;
}

export type TenantRow = Row<Model.Tenant, Settings>;
export type AccessKeyRow = Row<Model.AccessKey>;
export type AdminActionRow = Row<Model.AdminAction, { input: unknown }>;
export type AccountRow = Row<
  Model.Account,
  { id: AccountId; parentId: AccountId | null; fundingOrder: FundingSource[] }
>;
export type MembershipRow = Row<Model.Membership, { userId: AccountId; organizationId: AccountId }>;
export type PackageRow = Row<Model.Package, { organizationId: AccountId | null; metadata: unknown }>;
export type SourceRow = Row<Model.Source, { accountId: AccountId; issuedToId: AccountId | null }>;
export type EntryRow = Row<
  Model.Entry,
  { accountId: AccountId; userId: AccountId | null; metadata: unknown }
>;
export type TaskRow = Row<
  Model.Task,
  {
    userId: AccountId;
    organizationId: AccountId | null;
    lines: StoredLine[];
    usage: unknown;
    metrics: unknown;
    metadata: unknown;
    simulatedPayments: SimulatedPayment[] | null;
  }
>;
export type ReservationRow = Row<Model.Reservation, { accountId: AccountId }>;
export type RefundRow = Row<Model.Refund, { shares: { payment: number; value: string }[] }>;
export type ReceiptRow = Row<Model.Receipt>;

export type CodeBatchRow = Row<Model.CodeBatch, { organizationIds: AccountId[] }>;
export type RedeemCodeRow = Row<Model.RedeemCode>;
export type RedemptionRow = Row<
  Model.Redemption,
  { userId: AccountId; membershipOrganizationId: AccountId | null; failure: RedeemFailure | null }
>;
export type RedeemThrottleRow = Row<Model.RedeemThrottle, { failures: [at: number, code: string][] }>;
export type OrderRow = Row<
  Model.Order,
  {
    userId: AccountId;
    ownerId: AccountId;
    membershipOrganizationId: AccountId | null;
    takenBack: { sourceId: string; bonus: string; paid: string }[];
  }
>;
export type OrderPaymentRow = Row<Model.OrderPayment, { mismatch: Mismatch | null }>;
export type OrderRefundRow = Row<Model.OrderRefund>;
export type StripeAccountRow = Row<Model.StripeAccount>;

/** The models that the graph reads, by Prisma's names for them. */
export interface Rows {
  AccessKey: AccessKeyRow;
  AdminAction: AdminActionRow;
  Account: AccountRow;
  Membership: MembershipRow;
  Package: PackageRow;
  Source: SourceRow;
  Entry: EntryRow;
  Task: TaskRow;
  Reservation: ReservationRow;
  Refund: RefundRow;
  CodeBatch: CodeBatchRow;
  RedeemCode: RedeemCodeRow;
  Redemption: RedemptionRow;
  Order: OrderRow;
  OrderPayment: OrderPaymentRow;
  OrderRefund: OrderRefundRow;
}
