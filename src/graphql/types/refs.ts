// The objects of the graph link to each other in circles, so they are declared here, each with the
// rule for its fields, and get those fields in files of their own.
import type { AccountRow, SourceRow } from '../../db/rows.js';
import { builder } from '../builder.js';
import { connectionOf } from '../connections.js';
import { anyCaller, auditors, readersOf } from '../rules.js';

export const accountReaders = readersOf((account: AccountRow) => account.id);
const ownerReaders = readersOf((source: SourceRow) => source.accountId);

export const Account = builder.prismaInterface('Account', {
  description: 'A user or an organization: whoever can own a wallet or an entitlement.',
  resolveType: (account) => (account.type === 'USER' ? 'User' : 'Organization'),
});

export const User = builder.prismaObject('Account', {
  variant: 'User',
  description: 'Someone who is billed. The first mutation that succeeds for a user opens the account.',
  interfaces: [Account],
  allow: accountReaders,
});

export const Organization = builder.prismaObject('Account', {
  variant: 'Organization',
  description: `An account whose funds pay for its members' tasks.`,
  interfaces: [Account],
  allow: accountReaders,
});

export const Membership = builder.prismaObject('Membership', {
  description: `A user's place in an organization.`,
  allow: anyCaller,
});

export const Wallet = builder.prismaObject('Source', {
  variant: 'Wallet',
  description: `One account's money in one currency.`,
  allow: ownerReaders,
});

export const Entitlement = builder.prismaObject('Source', {
  variant: 'Entitlement',
  description: `One account's resource pack.`,
  allow: ownerReaders,
});

export const WalletTransaction = builder.prismaObject('Entry', {
  variant: 'WalletTransaction',
  description: 'One change to a wallet. It is never altered.',
  allow: anyCaller,
});

export const UsageRecord = builder.prismaObject('Entry', {
  variant: 'UsageRecord',
  description: 'One change to an entitlement. It is never altered.',
  allow: anyCaller,
});

export const Package = builder.prismaObject('Package', {
  description: 'A template for entitlements. Changing it never changes what was granted.',
  allow: anyCaller,
});

export const Task = builder.prismaObject('Task', {
  description: 'One billable piece of work: why someone was charged.',
  allow: anyCaller,
});

export const Reservation = builder.prismaObject('Reservation', {
  description: 'The part of one wallet or entitlement that was frozen for a task.',
  allow: anyCaller,
});

export const Refund = builder.prismaObject('Refund', {
  description: 'Value that was given back for a task.',
  allow: anyCaller,
});

export const AccessKey = builder.prismaObject('AccessKey', {
  description: 'A credential for Tollbook. Only a hash of its secret is kept.',
  allow: auditors,
});

export const AdminAction = builder.prismaObject('AdminAction', {
  description: 'Something that an admin did, logged in the same transaction.',
  allow: auditors,
});

export const UserConnection = connectionOf(User);
export const OrganizationConnection = connectionOf(Organization);
export const MembershipConnection = connectionOf(Membership);
export const WalletConnection = connectionOf(Wallet);
export const EntitlementConnection = connectionOf(Entitlement);
export const WalletTransactionConnection = connectionOf(WalletTransaction);
export const UsageRecordConnection = connectionOf(UsageRecord);
export const PackageConnection = connectionOf(Package);
export const TaskConnection = connectionOf(Task);
export const AccessKeyConnection = connectionOf(AccessKey);
export const AdminActionConnection = connectionOf(AdminAction);

export const CodeBatch = builder.prismaObject('CodeBatch', {
  description: 'The codes that one call made, and the terms that they share.',
  allow: auditors,
  subGraphs: ['admin'],
});

export const RedeemCode = builder.prismaObject('RedeemCode', {
  description: 'A code, of which only a keyed hash and a mask are kept.',
  allow: auditors,
  subGraphs: ['admin'],
});

export const Redemption = builder.prismaObject('Redemption', {
  description: 'One attempt to redeem a code.',
  allow: anyCaller,
});

export const Order = builder.prismaObject('Order', {
  description: 'A purchase of wallet credit or of a package. Its terms are fixed when it is made.',
  allow: anyCaller,
});

export const OrderPayment = builder.prismaObject('OrderPayment', {
  description: 'A payment that was reported for an order, whether or not it paid it.',
  allow: anyCaller,
});

export const OrderRefund = builder.prismaObject('OrderRefund', {
  description: 'Money that went back to the buyer of an order.',
  allow: anyCaller,
});

export const CodeBatchConnection = connectionOf(CodeBatch);
export const RedeemCodeConnection = connectionOf(RedeemCode);
export const RedemptionConnection = connectionOf(Redemption);
export const OrderConnection = connectionOf(Order);
export const OrderPaymentConnection = connectionOf(OrderPayment);
