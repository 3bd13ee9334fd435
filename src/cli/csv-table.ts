// Finds the table in a CSV file as people save it: with any common separator, a title, empty rows and a sum.
import { readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { SetupError } from '../db/setup-error.js';

const SEPARATORS = [',', ';', '\t', '|'];
const SUM_LABEL = /^((GRAND|SUB)?TOTALS?|SUM|SUMME|GESAMT|COUNT|合计|总计|\(\d+ROWS?\))(:.*)?$/;
/** A heading is looked for this far down, so that a large file is parsed only once. */
const HEADING_LINES = 100;

/** What a spreadsheet makes of a long id that has only digits, or of a formula that failed. */
export const MANGLED = /^(\d([.,]\d+)?E\+\d+|#(N\/A|[A-Z/0]+[!?]|#+))$/i;

/** The two ways in which people keep a spreadsheet from dropping leading zeros. */
const unwrapped = (cell: string): string => cell.replace(/^="(.*)"$|^'(.*)$/, '$1$2');

/** Headings ignore letter case, width, spaces, hyphens and underscores. */
export const headingName = (cell: string): string =>
  cell
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\s_-]/g, '');

export interface FileRow {
  cells: string[];
  line: number;
}

export async function readText(file: string): Promise<string> {
  const bytes = await readFile(file);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new SetupError(`${file} is not UTF-8 text. Save it as "CSV UTF-8".`);
  }
}

/** The rows that aren't empty, as far as `problem`: the line, if any, from which the text is no CSV. */
export function rowsOf(
  text: string,
  delimiter: string,
  lastLine?: number,
): { rows: FileRow[]; problem?: number } {
  const rows: FileRow[] = [];
  try {
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      to_line: lastLine ?? -1,
      on_record(record: string[], { lines }) {
        if (record.some(Boolean)) rows.push({ cells: record.map(unwrapped), line: lines });
        return null;
      },
    });
    return { rows };
  } catch {
    // The parser's own message would quote a cell, which may be a secret.
    return { rows, problem: (rows.at(-1)?.line ?? 0) + 1 };
  }
}

export function allRowsOf(text: string, delimiter: string): FileRow[] {
  const { rows, problem } = rowsOf(text, delimiter);
  if (problem)
    throw new SetupError(`The file has an unclosed quote or a stray one, from line ${problem} on.`);
  return rows;
}

export interface FileTable {
  separator: string;
  heading: FileRow;
  rows: FileRow[];
}

/** Undefined where no row is the heading. */
export function findTable(text: string, isHeading: (cells: string[]) => boolean): FileTable | undefined {
  // The separator under which the heading's row has the most cells. A title above it has one, and may look like it.
  const [best] = SEPARATORS.flatMap((separator) =>
    rowsOf(text, separator, HEADING_LINES)
      .rows.filter(({ cells }) => isHeading(cells))
      .slice(0, 2)
      .map((heading) => ({ separator, heading, width: heading.cells.filter(Boolean).length })),
  ).sort((a, b) => b.width - a.width);
  if (!best) return undefined;

  const { separator, heading } = best;
  const below = allRowsOf(text, separator).filter(({ line }) => line > heading.line);
  const isSum = ({ cells }: FileRow): boolean =>
    SUM_LABEL.test(headingName((cells.find(Boolean) ?? '').replace(/ +\d+$/, '')));
  const repeatsHeading = ({ cells }: FileRow): boolean =>
    cells.every((cell, index) => cell === heading.cells[index]);
  const rows = below.filter((row) => !repeatsHeading(row) && !(row === below.at(-1) && isSum(row)));
  const tooWide = rows.find(({ cells }) => cells.slice(heading.cells.length).some(Boolean));
  if (tooWide) throw new SetupError(`Line ${tooWide.line} has more cells than the heading.`);
  return { separator, heading, rows };
}
