import { formatAmount, parseAmount } from '../core/amount.js';

/** How one kind of value travels: to the database in an array for `unnest`, and back inside JSON. */
export interface ColumnType {
  /** The element type of the array that is sent. */
  sentAs: string;
  /** SQL that turns a sent value into the column's type. */
  write(sent: string): string;
  /** SQL that turns the column into something that JSON holds exactly. */
  read(column: string): string;
  encode(value: never): unknown;
  decode(json: never): unknown;
}

const same = <Value>(value: Value): Value => value;
const asText = (column: string): string => `${column}::text`;

const plain = (sentAs: string): ColumnType => ({
  sentAs,
  write: same,
  read: same,
  encode: same,
  decode: same,
});

export const text = plain('text');
export const integer = plain('int4');
export const boolean = plain('bool');

export const int8: ColumnType = { ...plain('int8'), read: asText, encode: String, decode: BigInt };

export const amount: ColumnType = {
  ...plain('numeric'),
  read: asText,
  encode: formatAmount,
  decode: parseAmount,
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
