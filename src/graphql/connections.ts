import type { ArgumentRef, ObjectRef } from '@pothos/core';
import { z } from 'zod';
import { LIMITS } from '../core/limits.js';
import { LAST_MOMENT_MS } from '../core/time.js';
import type { Listing } from '../db/keyset.js';
import * as input from '../features/inputs.js';
import { type Args, type BuilderTypes, builder } from './builder.js';
import type { Context } from './context.js';
import { badInput } from './errors.js';
import { anyCaller } from './rules.js';

export const DEFAULT_PAGE_ROWS = 20;

export interface Page<Row> {
  nodes: Row[];
  hasNextPage: boolean;
  hasPreviousPage: boolean;
  cursorOf(row: Row): string;
}

export interface PageArgs {
  first?: number | null;
  after?: string | null;
}

const cursorAt = (page: Page<unknown>, index: number): string | null =>
  page.nodes.length > 0 ? page.cursorOf(page.nodes.at(index)) : null;

const PageInfo = builder.objectRef<Page<unknown>>('PageInfo').implement({
  description: 'Where a page stands in its list.',
  allow: anyCaller,
  fields: (t) => ({
    hasNextPage: t.exposeBoolean('hasNextPage', { description: 'Whether more rows follow.' }),
    hasPreviousPage: t.exposeBoolean('hasPreviousPage', {
      description: 'Whether the page was asked for with `after`.',
    }),
    startCursor: t.string({
      description: `The first row's cursor.`,
      nullable: true,
      resolve: (page) => cursorAt(page, 0),
    }),
    endCursor: t.string({
      description: 'Pass it as `after` for the next page.',
      nullable: true,
      resolve: (page) => cursorAt(page, -1),
    }),
  }),
});

export function connectionOf<Row>(
  node: ObjectRef<BuilderTypes, Row>,
  order = 'newest first',
): ObjectRef<BuilderTypes, Page<Row>> {
  const type = node as ObjectRef<BuilderTypes, object>;
  const Edge = builder.objectRef<{ node: object; cursor: string }>(`${node.name}Edge`).implement({
    description: 'A row with its place in the list.',
    allow: anyCaller,
    fields: (t) => ({
      node: t.expose('node', { type, description: 'The row.' }),
      cursor: t.exposeString('cursor', { description: 'Pass it as `after` for the rows that follow.' }),
    }),
  });
  return builder.objectRef<Page<object>>(`${node.name}Connection`).implement({
    description: `One page of a list, ${order}.`,
    allow: anyCaller,
    fields: (t) => ({
      nodes: t.expose('nodes', { type: [type], description: 'The rows.' }),
      edges: t.field({
        type: [Edge],
        description: 'The rows with their cursors.',
        resolve: (page) => page.nodes.map((row) => ({ node: row, cursor: page.cursorOf(row) })),
      }),
      pageInfo: t.field({ type: PageInfo, description: 'How to go on.', resolve: (page) => page }),
    }),
  }) as never;
}

type Arg<Value> = ArgumentRef<BuilderTypes, Value | null | undefined>;

export const pageArgs = (arg: Args): { first: Arg<number>; after: Arg<string> } => ({
  first: arg.int({
    description: `How many rows: ${DEFAULT_PAGE_ROWS} by default, at most ${LIMITS.pageRows}.`,
  }),
  after: arg.string({ description: 'The `endCursor` of the page before.' }),
});

/** How a list is read, and how its rows' places are told. */
export interface Pager<Row> {
  /** Tells this list's cursors from another's. */
  name: string;
  /** The types of the values that make a row's place. */
  types: string[];
  placeOf(row: Row): unknown[];
  read(after: unknown[] | null, limit: number): Promise<Row[]>;
}

/** Every connection is read through this. */
export async function readPageOf<Row>(pager: Pager<Row>, { first, after }: PageArgs): Promise<Page<Row>> {
  const size = first ?? DEFAULT_PAGE_ROWS;
  const position = after == null ? null : decodeCursor(pager, after);
  const rows = await pager.read(position, size + 1);
  return {
    nodes: rows.slice(0, size),
    hasNextPage: rows.length > size,
    hasPreviousPage: position !== null,
    cursorOf: (row) => encodeCursor([pager.name, ...pager.placeOf(row)]),
  };
}

/** A page of one table's rows. */
export function readPage<Row extends object>(
  context: Context,
  listing: Listing<Row>,
  args: PageArgs,
): Promise<Page<Row>> {
  const { table, order } = listing;
  const pager: Pager<Row> = {
    name: table.name,
    types: order.map((field) => table.column(field).type.sentAs),
    placeOf: (row) => order.map((field) => row[field]),
    read: (after, limit) => context.load.page({ ...listing, after, limit }),
  };
  return readPageOf(pager, args);
}

function encodeCursor(values: unknown[]): string {
  const parts = values.map((value) => (value instanceof Date ? value.getTime() : String(value)));
  return Buffer.from(JSON.stringify(parts)).toString('base64url');
}

/** By the type of the column that a part of a cursor stands for. */
const CURSOR_PARTS: Record<string, z.ZodType> = {
  int8: input.rowId,
  text: input.text,
  timestamptz: z
    .int()
    .min(0)
    .max(LAST_MOMENT_MS)
    .transform((ms) => new Date(ms)),
};

function decodeCursor({ name, types }: Pager<unknown>, cursor: string): unknown[] {
  const parts = types.map((type) => CURSOR_PARTS[type]);
  try {
    const schema = z.tuple([z.literal(name), ...(parts as [])]);
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString())).slice(1);
  } catch {
    throw badInput('after is not a cursor of this list.', 'after');
  }
}
