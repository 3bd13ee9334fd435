import { formatAmount, parseAmount } from '../core/amount.js';

/** How one kind of value travels: to the database in an array for `unnest`, and back inside JSON. */
export interface ColumnType {
  /** The element type of the array that is sent. */
  sentAs: string;
  /** SQL that turns a sent value into the column's type. */
  write(sent: string): string;
  /** SQL that turns the column into something that JSON holds exactly. */
  read(column: string): string;
  /** The value as PostgreSQL reads it. */
  encode(value: never): string;
  decode(json: never): unknown;
}

const same = <Value>(value: Value): Value => value;
const asText = (column: string): string => `${column}::text`;

const plain = (sentAs: string): ColumnType => ({
  sentAs,
  write: same,
  read: same,
  encode: String,
  decode: same,
});

export const text = plain('text');
export const integer = plain('int4');
export const boolean = plain('bool');

export const int8: ColumnType = { ...plain('int8'), read: asText, decode: BigInt };

export const amount: ColumnType = {
  ...plain('numeric'),
  // A scale of 9 pads every amount with zeros, and most of a row's amounts are zero.
  read: (column) => `trim_scale(${column})::text`,
  encode: formatAmount,
  decode: (digits: string) => (digits === '0' ? 0n : parseAmount(digits)),
};

/** Read as a number, so that the connection's time zone plays no part. */
export const time: ColumnType = {
  ...plain('timestamptz'),
  read: (column) => `date_part('epoch', ${column})`,
  encode: (value: Date) => value.toISOString(),
  decode: (seconds: number) => new Date(Math.round(seconds * 1000)),
};

export const json: ColumnType = {
  ...text,
  write: (sent) => `${sent}::json`,
  encode: (value: unknown) => JSON.stringify(value),
};

/** `unnest` would flatten an array of arrays, so each list is sent as JSON. */
export const textList: ColumnType = {
  ...json,
  write: (sent) => `ARRAY(SELECT json_array_elements_text(${sent}::json))`,
};

export const enumOf = (type: string): ColumnType => ({ ...text, write: (sent) => `${sent}::${type}` });

/**
 * An array parameter. The driver's own conversion escapes every element twice over, which made it the
 * largest cost of a write; here only text is escaped, and a run of equal values is encoded once.
 */
export function arrayOf(type: ColumnType, values: readonly unknown[]): string {
  let previous: unknown = null;
  let element = 'NULL';
  const elements = values.map((value) => {
    if (value === previous) return element;
    previous = value;
    if (value === null) element = 'NULL';
    else element = type.sentAs === 'text' ? quoted(type.encode(value as never)) : type.encode(value as never);
    return element;
  });
  return `{${elements.join(',')}}`;
}

const NEEDS_ESCAPE = /["\\]/;

const quoted = (value: string): string =>
  `"${NEEDS_ESCAPE.test(value) ? value.replaceAll('\\', '\\\\').replaceAll('"', '\\"') : value}"`;

/** SQL for a time as the API spells it. */
export const isoTime = (column: string): string =>
  `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
