import { join, sql } from '../../db/sql.js';
import { isOfAccount } from '../accounts/lists.js';
import { during } from '../history/period.js';
import { orderStatusAt } from '../orders/lists.js';
import { codeStatusAt, inCampaign, triedInCampaign } from '../redeem/lists.js';
import { account, type Dataset, id, instant, lookedUp, money, own, owner, plain } from './dataset.js';

const byId = { by: 'id', type: 'int8' } as const;

export const orders: Dataset = {
  options: ['userId', 'organizationId'],
  walks({ period, account }) {
    const isOwn = account && isOfAccount(account, 't.owner_id');
    return [{ table: 'orders', ...byId, where: [isOwn], filter: [during('t.created_at', period)] }];
  },
  cells: (now) => ({
    id: id('t.id'),
    ...own(instant, 'createdAt', 'paidAt'),
    status: plain(orderStatusAt(now)),
    userId: account('t.user_id'),
    ...owner('t.owner_id'),
    ...own(plain, 'name', 'packageKey', 'unit'),
    ...own(money, 'paidAmount', 'bonusAmount', 'price', 'refundedAmount'),
    ...own(plain, 'priceCurrency', 'provider', 'paymentId'),
    entitlementId: id('CASE WHEN t.package_key IS NOT NULL THEN t.source_id END'),
  }),
};

/** Neither a code nor its hash is ever exported. */
export const codes: Dataset = {
  options: ['campaign'],
  joins: lookedUp('b', 'code_batches', 't.batch_id'),
  walks({ tenantId, period, campaign }) {
    const madeThen = sql`t.batch_id IN (SELECT id FROM code_batches WHERE tenant_id = ${tenantId} AND ${during('created_at', period)})`;
    return [
      {
        table: 'redeem_codes',
        ...byId,
        filter: [sql`(${madeThen}) IS TRUE`, ...(campaign === null ? [] : inCampaign(campaign))],
      },
    ];
  },
  cells: (now) => ({
    id: id('t.id'),
    createdAt: instant('b.created_at'),
    maskedCode: plain('t.mask'),
    status: plain(codeStatusAt(now)),
    batchId: id('t.batch_id'),
    campaign: plain('b.campaign'),
    packageKey: plain('b.package_key'),
    amount: money('b.amount'),
    unit: plain('b.unit'),
    pricePaid: money('b.price_paid'),
    priceCurrency: plain('b.price_currency'),
    maxUses: plain('b.max_uses'),
    ...own(plain, 'currentUses', 'failedUses', 'reversedUses'),
    startsAt: instant('b.starts_at'),
    expiresAt: instant('b.expires_at'),
    lastUsedAt: instant('t.last_used_at'),
  }),
};

export const redemptions: Dataset = {
  options: ['userId', 'campaign'],
  joins: join([lookedUp('c', 'redeem_codes', 't.code_id'), lookedUp('b', 'code_batches', 'c.batch_id')], ' '),
  walks({ period, account, campaign }) {
    const filter = [campaign !== null && triedInCampaign(campaign), during('t.redeemed_at', period)];
    return [{ table: 'redemptions', ...byId, where: [account && sql`t.user_id = ${account}`], filter }];
  },
  cells: () => ({
    id: id('t.id'),
    redeemedAt: instant('t.redeemed_at'),
    ...own(plain, 'status', 'failure'),
    userId: account('t.user_id'),
    maskedCode: plain('t.mask'),
    codeId: id('t.code_id'),
    campaign: plain('b.campaign'),
    entitlementId: id('t.entitlement_id'),
    ...own(plain, 'channel', 'clientIp'),
    reversedAt: instant('t.reversed_at'),
  }),
};
