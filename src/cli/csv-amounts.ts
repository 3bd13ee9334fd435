import { type Amount, ONE, shareOf } from '../core/amount.js';
import { SetupError } from '../db/setup-error.js';

export type DecimalMark = '.' | ',';

export interface AmountCell {
  text: string;
  line: number;
}

const otherThan = (mark: DecimalMark): DecimalMark => (mark === '.' ? ',' : '.');

/** Without a currency's sign or code, and without the spaces and apostrophes that group digits. */
const bare = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/^\+|^[A-Z]{3}|[A-Z]{3}$|元|\p{Sc}|[\s'’]/gu, '')
    // An accountant's zero.
    .replace(/^-$/, '0');

/** Its one mark may part thousands just as well as decimals. */
const isAmbiguous = (text: string): boolean => /^[1-9]\d{0,2}[.,]\d{3}$/.test(text);

function markOf(text: string): DecimalMark | undefined {
  const marks = (text.match(/[.,]/g) ?? []) as DecimalMark[];
  const last = marks.at(-1);
  if (!last || isAmbiguous(text)) return undefined;
  return marks.at(-2) === last ? otherThan(last) : last;
}

/** A column has one decimal mark, which the first cell that can be read only one way tells. */
export function decimalMarkOf(cells: readonly AmountCell[], separator: string): DecimalMark {
  for (const { text } of cells) {
    const mark = markOf(bare(text));
    if (mark) return mark;
  }
  // Where commas part the cells, a point is a decimal point.
  const unclear = cells.find(
    ({ text }) => isAmbiguous(bare(text)) && (separator !== ',' || text.includes(',')),
  );
  if (!unclear) return '.';
  throw new SetupError(
    `Line ${unclear.line}: "${unclear.text}" may have decimals or thousands. Say which mark is the decimal one with --decimal . or --decimal ,`,
  );
}

const SPELLINGS = {
  '.': /^(\d{0,40}|[1-9]\d{0,2}(?:,\d{2,3}){0,9},\d{3})(?:\.(\d{0,40}))?(?:e([+-]?\d{1,2}))?$/i,
  ',': /^(\d{0,40}|[1-9]\d{0,2}(?:\.\d{3}){1,9})(?:,(\d{0,40}))?(?:e([+-]?\d{1,2}))?$/i,
};

/** Logs often hold floats, with an exponent or with noise past the ninth place, which only `mayRound` accepts. */
export function readAmount({ text, line }: AmountCell, mark: DecimalMark, mayRound: boolean): Amount {
  const [, whole = '', fraction = '', exponent = '0'] = SPELLINGS[mark].exec(bare(text)) ?? [];
  const digits = whole.replace(/\D/g, '') + fraction;
  if (digits === '') {
    const problem =
      text === ''
        ? 'has no amount'
        : `has "${text.slice(0, 50)}", which is no amount of zero or more with "${mark}" as its decimal mark`;
    throw new SetupError(`Line ${line} ${problem}.`);
  }
  const shift = Number(exponent) - fraction.length;
  const scaled = BigInt(digits) * ONE * 10n ** BigInt(Math.max(0, shift));
  const divisor = 10n ** BigInt(Math.max(0, -shift));
  if (scaled % divisor !== 0n && !mayRound) {
    throw new SetupError(
      `Line ${line}: "${text}" has more than 9 decimal places. To round such amounts, give --tolerance, such as 0.000000001.`,
    );
  }
  return shareOf(scaled, 1n, divisor);
}
