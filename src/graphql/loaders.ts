import DataLoader from 'dataloader';
import type { Database } from '../db/database.js';
import { type PageRequest, pageStatement } from '../db/keyset.js';
import { type TenantClient, tenantClient } from '../db/tenant-client.js';

// Loaders cache nothing. A later mutation or push then never sees a stale row, and all of a tenant's
// requests can share them, so that a thousand subscribers cost one statement.
const OPTIONS = { cache: false, batchScheduleFn: setImmediate };

type Key = string | bigint;
type Find<K, Row> = (keys: K[]) => Promise<Row[]>;

function many<K extends Key, Row>(find: Find<K, Row>, keyOf: (row: Row) => Key | null): DataLoader<K, Row[]> {
  return new DataLoader(async (keys) => {
    const groups = new Map<Key | null, Row[]>(keys.map((key) => [key, []]));
    for (const row of await find([...new Set(keys)])) groups.get(keyOf(row))?.push(row);
    return keys.map((key) => groups.get(key) ?? []);
  }, OPTIONS);
}

interface One<K, Row> {
  /** For a row that a foreign key guarantees. */
  get(key: K): Promise<Row>;
  find(key: K | null): Promise<Row | null> | null;
}

function one<K extends Key, Row>(find: Find<K, Row>, keyOf: (row: Row) => Key | null): One<K, Row> {
  const loader = many(find, keyOf);
  const first = async (key: K): Promise<Row | null> => (await loader.load(key))[0] ?? null;
  return { get: (key) => first(key) as Promise<Row>, find: (key) => (key === null ? null : first(key)) };
}

const IN_ORDER = { id: 'asc' } as const;

function rowLoaders(db: TenantClient) {
  return {
    account: one(
      (ids: string[]) => db.account.findMany({ where: { id: { in: ids } } }),
      (row) => row.id,
    ),
    accessKey: one(
      (ids: bigint[]) => db.accessKey.findMany({ where: { id: { in: ids } } }),
      (row) => row.id,
    ),
    package: one(
      (keys: string[]) => db.package.findMany({ where: { key: { in: keys } } }),
      (row) => row.key,
    ),
    source: one(
      (ids: bigint[]) => db.source.findMany({ where: { id: { in: ids } } }),
      (row) => row.id,
    ),
    task: one(
      (ids: bigint[]) => db.task.findMany({ where: { id: { in: ids } } }),
      (row) => row.id,
    ),
    taskByKey: one(
      (keys: string[]) => db.task.findMany({ where: { key: { in: keys } } }),
      (row) => row.key,
    ),
    codeBatch: one(
      (ids: bigint[]) => db.codeBatch.findMany({ where: { id: { in: ids } } }),
      (row) => row.id,
    ),
    redeemCode: one(
      (ids: bigint[]) => db.redeemCode.findMany({ where: { id: { in: ids } } }),
      (row) => row.id,
    ),
    order: one(
      (ids: bigint[]) => db.order.findMany({ where: { id: { in: ids } } }),
      (row) => row.id,
    ),
    redemptionOfEntitlement: one(
      (ids: bigint[]) => db.redemption.findMany({ where: { entitlementId: { in: ids } } }),
      (row) => row.entitlementId,
    ),
    paymentsOfOrder: many(
      (ids: bigint[]) => db.orderPayment.findMany({ where: { orderId: { in: ids } }, orderBy: IN_ORDER }),
      (row) => row.orderId,
    ),
    refundsOfOrder: many(
      (ids: bigint[]) => db.orderRefund.findMany({ where: { orderId: { in: ids } }, orderBy: IN_ORDER }),
      (row) => row.orderId,
    ),
    redemption: one(
      (ids: bigint[]) => db.redemption.findMany({ where: { id: { in: ids } } }),
      (row) => row.id,
    ),
    firstEntry: one(
      (ids: bigint[]) => db.entry.findMany({ where: { sourceId: { in: ids }, sequence: 1n } }),
      (row) => row.sourceId,
    ),
    membershipsOfUser: many(
      (ids: string[]) => db.membership.findMany({ where: { userId: { in: ids } }, orderBy: IN_ORDER }),
      (row) => row.userId,
    ),
    entriesOfTask: many(
      (ids: bigint[]) => db.entry.findMany({ where: { taskId: { in: ids } }, orderBy: IN_ORDER }),
      (row) => row.taskId,
    ),
    reservationsOfTask: many(
      (keys: string[]) => db.reservation.findMany({ where: { taskKey: { in: keys } }, orderBy: IN_ORDER }),
      (row) => row.taskKey,
    ),
    refundsOfTask: many(
      (keys: string[]) => db.refund.findMany({ where: { taskKey: { in: keys } }, orderBy: IN_ORDER }),
      (row) => row.taskKey,
    ),
  };
}

type SomePage = PageRequest<Record<string, unknown>>;

/** Pages that differ only in their parent share a statement. A slow one holds up no other. */
function pageLoader(database: Database, tenantId: number): DataLoader<SomePage, Promise<object[]>> {
  const read = async (request: SomePage, parents: Key[]): Promise<Map<Key, object[]>> => {
    const pages = await database.query<{ rows: unknown[][] | null }>(
      pageStatement(tenantId, request, parents),
    );
    return new Map(
      parents.map((parent, at) => [parent, pages[at]?.rows?.map((row) => request.table.decode(row)) ?? []]),
    );
  };
  return new DataLoader(async (requests) => {
    const shapes = new Map<string, { parents: Set<Key>; pages?: Promise<Map<Key, object[]>> }>();
    const members = requests.map((request) => {
      const { text, values } = pageStatement(tenantId, request, []);
      const name = text + JSON.stringify(values);
      const shape = shapes.get(name) ?? { parents: new Set() };
      const parent = request.parent?.value ?? '';
      shapes.set(name, shape);
      shape.parents.add(parent);
      return { request, shape, parent };
    });
    return members.map(async ({ request, shape, parent }) => {
      shape.pages ??= read(request, [...shape.parents]);
      return (await shape.pages).get(parent) ?? [];
    });
  }, OPTIONS);
}

export type Loaders = ReturnType<typeof rowLoaders> & {
  db: TenantClient;
  page<Row extends object>(request: PageRequest<Row>): Promise<Row[]>;
};

export function createLoaders(database: Database, tenantId: number): Loaders {
  const db = tenantClient(database.prisma, tenantId);
  const pages = pageLoader(database, tenantId);
  return { ...rowLoaders(db), db, page: (request) => pages.load(request as never) as never };
}
