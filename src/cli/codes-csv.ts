import { normalizeCode } from '../core/redeem.js';
import { Refusal } from '../core/refusal.js';
import { SetupError } from '../db/setup-error.js';
import { check } from '../features/inputs.js';
import { ownCode } from '../features/redeem/codes.js';
import { allRowsOf, findTable, MANGLED } from './csv-table.js';

const CODE_HEADING = /^((REDEEM|REDEMPTION|PROMO|COUPON|VOUCHER|GIFT)_?)?CODES?$|^(兑换码|卡密)$/;
/** Columns that look like terms of each code's own, which would silently not apply. */
const TERMS_HEADING =
  /AMOUNT|VALUE|CREDIT|PACKAGE|EXPIR|VALID|USES|USED|STATUS|ACTIVE|金额|额度|面值|过期|有效|次数|状态/;

export interface CodeColumn {
  /** The heading, or else one that means "code". */
  column?: string;
  /** False for a file that is only a list of codes. */
  header: boolean;
}

export interface FileCode {
  code: string;
  line: number;
}

/** The codes of a CSV file, each checked. No message quotes one. */
export function readCodes(text: string, options: CodeColumn): FileCode[] {
  const codes = options.header ? underHeading(text, options.column) : plainList(text);
  if (codes.length === 0) throw new SetupError('The file has no codes.');
  const lines = new Map<string, number>();
  for (const { code, line } of codes) {
    const checked = check(ownCode, code);
    const normalized = normalizeCode(code);
    if (checked instanceof Refusal)
      throw new SetupError(`Line ${line}: ${checked.message.replace('input', 'a code')}`);
    if (MANGLED.test(code) || code.startsWith('='))
      throw new SetupError(
        `Line ${line}: a spreadsheet has rounded this code, or left a formula or an error in its place. Format the column as text and export it again.`,
      );
    if (lines.has(normalized))
      throw new SetupError(
        `Line ${line} repeats the code of line ${lines.get(normalized)}, apart from case, spaces and hyphens.`,
      );
    lines.set(normalized, line);
  }
  return codes;
}

function underHeading(text: string, column: string | undefined): FileCode[] {
  const isHeading = (cell: string): boolean =>
    column ? normalizeCode(cell) === normalizeCode(column) : CODE_HEADING.test(normalizeCode(cell));
  const table = findTable(text, (cells) => cells.some(isHeading));
  if (!table) {
    throw new SetupError(
      `No column is headed "${column ?? 'code'}". Name the column with --column, or give --no-header for a plain list of codes.`,
    );
  }

  const { rows, heading } = table;
  if (heading.cells.filter(isHeading).length > 1)
    throw new SetupError(
      `Line ${heading.line} has several columns of codes. Keep one, or name it with --column.`,
    );
  const terms = heading.cells.find((cell) => !isHeading(cell) && TERMS_HEADING.test(normalizeCode(cell)));
  const index = heading.cells.findIndex(isHeading);
  if (terms && !column) {
    throw new SetupError(
      `The column "${terms}" would be ignored, since all codes get the terms on the command line. If that is right, add --column "${heading.cells[index]}".`,
    );
  }
  return rows.map(({ cells, line }) => {
    if (!cells[index]) throw new SetupError(`Line ${line} has no code.`);
    return { code: cells[index], line };
  });
}

function plainList(text: string): FileCode[] {
  return allRowsOf(text, ',').map(({ cells, line }, index) => {
    const [code = '', ...more] = cells.filter(Boolean);
    if (more.length > 0 || /[;\t|]/.test(code))
      throw new SetupError(`Line ${line} has several cells, but --no-header needs one code a line.`);
    if (index === 0 && CODE_HEADING.test(normalizeCode(code)))
      throw new SetupError(`Line ${line} is a heading. Leave out --no-header.`);
    return { code, line };
  });
}
