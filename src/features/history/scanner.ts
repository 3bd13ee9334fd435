import pMap from 'p-map';
import { text } from '../../db/columns.js';
import type { Database } from '../../db/database.js';
import { Shape } from '../../db/shape.js';
import { allOf, type Condition, raw, type Sql, sql } from '../../db/sql.js';
import { Overloaded } from '../../ledger/errors.js';
import { Turns } from './turns.js';

/** Some rows of one tenant's table, aliased `t`, in the order of an index. */
export interface Walk {
  table: string;
  /** The column that slices are cut by. It needn't be unique: equal values share a slice. */
  by: string;
  type: 'int8' | 'text' | 'timestamptz';
  /** What the index finds. */
  where?: Condition[];
  /** What it doesn't. Slices are cut without these, so that a rare match can't make one of them long. */
  filter?: Condition[];
}

export interface Reader {
  tenantId: number;
  /** Set for a user token. */
  userId: string | null;
  /** Ends the read at its next statement. */
  signal?: AbortSignal;
}

const STATEMENTS_A_TENANT = 3;

const BOUND = new Shape<{ value: string }>({ value: text });

/**
 * Long reads, as a series of short statements. Each has a snapshot of its own and holds nothing
 * afterwards, so none keeps vacuum waiting, or an embedded server from answering.
 */
export class Scanner {
  constructor(
    private readonly database: Database,
    readonly sliceRows: number = database.sliceRows,
    private readonly shared = { turns: new Turns(), closed: false },
    private readonly reader: Reader = { tenantId: 0, userId: null },
  ) {}

  /** A scanner whose statements take turns with those of other tenants and users. */
  for(reader: Reader): Scanner {
    return new Scanner(this.database, this.sliceRows, this.shared, reader);
  }

  async rows<Row extends object>(shape: Shape<Row>, select: Sql): Promise<Row[]> {
    const { turns } = this.shared;
    const { tenantId, userId, signal } = this.reader;
    const scan = (): Promise<{ row: unknown[] }[]> => {
      signal?.throwIfAborted();
      if (this.shared.closed) throw new Overloaded('The server is shutting down.');
      return this.database.scan(sql`SELECT ${shape.asJson} AS row FROM (${select}) t`);
    };
    const asTenant = (): ReturnType<typeof scan> =>
      turns.take(String(tenantId), Math.min(STATEMENTS_A_TENANT, this.database.lanes), scan);
    const rows = await (userId ? turns.take(`${tenantId} ${userId}`, 1, asTenant) : asTenant());
    return rows.map(({ row }) => shape.decode(row));
  }

  /** Yields each slice as a condition on `t`. */
  async *slices(tenantId: number, walk: Walk, rows = this.sliceRows): AsyncGenerator<Sql> {
    const column = raw(`t.${walk.by}`);
    const typed = (value: string): Sql => sql`${value}::${raw(walk.type)}`;
    const all = [sql`t.tenant_id = ${tenantId}`, ...(walk.where ?? [])];
    for (let after: Condition; ; ) {
      const [bound] = await this.rows(
        BOUND,
        sql`SELECT value::text FROM (
          SELECT ${column} AS value FROM ${raw(walk.table)} t WHERE ${allOf([...all, after])}
          ORDER BY ${column} OFFSET ${rows - 1} LIMIT 1) last`,
      );
      yield allOf([...all, ...(walk.filter ?? []), after, bound && sql`${column} <= ${typed(bound.value)}`]);
      if (!bound) return;
      after = sql`${column} > ${typed(bound.value)}`;
    }
  }

  /** Works through the slices in no fixed order. */
  each(tenantId: number, walk: Walk, work: (slice: Sql) => Promise<void>, rows?: number): Promise<void> {
    return this.all(this.slices(tenantId, walk, rows), work);
  }

  /** Two at a time, where the database can. */
  async all<Item>(
    items: Iterable<Item> | AsyncIterable<Item>,
    work: (item: Item) => Promise<unknown>,
  ): Promise<void> {
    await pMap(items, work, { concurrency: Math.min(2, this.database.lanes) });
  }

  /** Ends all long reads at their next statement. */
  close(): void {
    this.shared.closed = true;
  }
}
