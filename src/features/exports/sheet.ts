import { stringify } from 'csv-stringify/sync';
import { formatAmount, parseAmount } from '../../core/amount.js';

export const FORMATS = {
  csv: 'text/csv; charset=utf-8',
  jsonl: 'application/x-ndjson; charset=utf-8',
};

export type Format = keyof typeof FORMATS;

export interface Heading {
  name: string;
  /** An amount is text as well, but must reach a spreadsheet as a number, minus sign and all. */
  isAmount: boolean;
}

/** Rows of plain JSON values, a few at a time. */
export interface Sheet {
  headings: Heading[];
  parts: AsyncIterable<unknown[][]>;
}

function csvOf(rows: unknown[][], headings: Heading[], withHeadings: boolean): string {
  // The library takes text with a minus sign for a formula, and leaves a number alone.
  const withNumbers = (row: unknown[]): unknown[] =>
    row.map((cell, index) =>
      headings[index]?.isAmount && String(cell).startsWith('-') ? parseAmount(String(cell)) : cell,
    );
  const names = headings.map(({ name }) => name);
  return stringify([...(withHeadings ? [names] : []), ...rows.map(withNumbers)], {
    // Without the mark, Excel reads the file in the system's own encoding.
    bom: withHeadings,
    record_delimiter: 'windows',
    escape_formulas: true,
    // Where a spreadsheet splits at another separator, a formula after one must not start a cell.
    quoted_match: /[;\t\r\n]|^\s/,
    cast: { boolean: String, bigint: formatAmount },
  });
}

const jsonLinesOf = (rows: unknown[][], headings: Heading[]): string =>
  rows
    .map(
      (row) =>
        `${JSON.stringify(Object.fromEntries(headings.map(({ name }, index) => [name, row[index]])))}\n`,
    )
    .join('')
    // Some readers of lines split at these two, which JSON leaves as they are.
    .replaceAll('\u2028', '\\u2028')
    .replaceAll('\u2029', '\\u2029');

/** The file's text. Its first piece comes only once the first rows have been read, so that a refusal precedes it. */
export async function* textOf({ headings, parts }: Sheet, format: Format): AsyncGenerator<string> {
  let isFirst = true;
  const encode = (rows: unknown[][]): string =>
    format === 'csv' ? csvOf(rows, headings, isFirst) : jsonLinesOf(rows, headings);
  for await (const rows of parts) {
    yield encode(rows);
    isFirst = false;
  }
  if (isFirst) yield encode([]);
}
