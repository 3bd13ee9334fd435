import { parseAmount } from '../core/amount.js';
import type PrismaTypes from './generated/pothos.js';
import { Prisma, type PrismaClient } from './generated/prisma/client.js';
import type { Rows } from './rows.js';

interface FindArgs<Model extends keyof Rows> {
  where: PrismaTypes[Model]['Where'];
  orderBy?: PrismaTypes[Model]['OrderBy'];
  include?: unknown;
}

interface Finder<Model extends keyof Rows> {
  findMany(args: FindArgs<Model>): Promise<Rows[Model][]>;
  findFirst(args: FindArgs<Model>): Promise<Rows[Model] | null>;
}

/** Prisma, narrowed to reads of one tenant's rows. Relations stay within it, as every key holds it. */
export type TenantClient = { [Model in keyof Rows as Uncapitalize<Model>]: Finder<Model> };

type Delegate = Record<'findMany' | 'findFirst', (args: never) => Promise<unknown>>;

export function tenantClient(prisma: PrismaClient, tenantId: number): TenantClient {
  const bind = <Model extends keyof Rows>(delegate: Delegate): Finder<Model> => {
    const find = async <Found>(method: keyof Delegate, args: FindArgs<Model>): Promise<Found> => {
      const found = await delegate[method]({ ...args, where: { AND: [{ tenantId }, args.where] } } as never);
      convertDecimals(found);
      return found as Found;
    };
    return { findMany: (args) => find('findMany', args), findFirst: (args) => find('findFirst', args) };
  };
  return {
    accessKey: bind(prisma.accessKey),
    adminAction: bind(prisma.adminAction),
    account: bind(prisma.account),
    membership: bind(prisma.membership),
    package: bind(prisma.package),
    source: bind(prisma.source),
    entry: bind(prisma.entry),
    task: bind(prisma.task),
    reservation: bind(prisma.reservation),
    refund: bind(prisma.refund),
    codeBatch: bind(prisma.codeBatch),
    redeemCode: bind(prisma.redeemCode),
    redemption: bind(prisma.redemption),
    order: bind(prisma.order),
    orderPayment: bind(prisma.orderPayment),
    orderRefund: bind(prisma.orderRefund),
  };
}

/** Prisma's Decimal rounds in arithmetic and prints exponents, so none leaves this file. */
function convertDecimals(found: unknown): void {
  if (typeof found !== 'object' || found === null) return;
  for (const [field, value] of Object.entries(found)) {
    if (value instanceof Prisma.Decimal) Reflect.set(found, field, parseAmount(value.toFixed()));
    else convertDecimals(value);
  }
}
