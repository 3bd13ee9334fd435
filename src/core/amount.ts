/** An exact decimal, counted in billionths. */
export type Amount = bigint;

const PLACES = 9;
export const ONE: Amount = 10n ** BigInt(PLACES);
/** Every stored amount is smaller than this in size. */
export const AMOUNT_LIMIT: Amount = 10n ** 18n * ONE;

const MAX_NUMBER_DIGITS = 15;
const DECIMAL = /^(-?\d{1,40})(?:\.(\d{1,40}))?$/;

export class MalformedAmount extends Error {}

export function parseAmount(text: string): Amount {
  const match = DECIMAL.exec(text);
  if (!match) throw new MalformedAmount('A Decimal is plain digits with an optional point, like "12.5".');
  const fraction = match[2] ?? '';
  if (fraction.length > PLACES && /[^0]/.test(fraction.slice(PLACES))) throw tooManyPlaces();
  return BigInt(match[1] + fraction.slice(0, PLACES).padEnd(PLACES, '0'));
}

/** Takes only numbers short enough to prove that a float still holds what the caller wrote. */
export function amountFromNumber(value: number): Amount {
  const [mantissa = '', exponent = ''] = value.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const significant = digits.replace('-', '').length;
  if (significant > MAX_NUMBER_DIGITS || !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    throw new MalformedAmount(
      `A Decimal given as a number has at most ${MAX_NUMBER_DIGITS} digits. Send it as a string.`,
    );
  }
  const shift = PLACES + Number(exponent) - (significant - 1);
  if (shift < 0) throw tooManyPlaces();
  return BigInt(digits) * 10n ** BigInt(shift);
}

function tooManyPlaces(): MalformedAmount {
  return new MalformedAmount(`A Decimal has at most ${PLACES} decimal places, and is never rounded.`);
}

/** No exponent and no trailing zeros. */
export function formatAmount(amount: Amount): string {
  if (amount === 0n) return '0';
  if (amount < 0n) return `-${formatAmount(-amount)}`;
  const digits = amount.toString().padStart(PLACES + 1, '0');
  const point = digits.length - PLACES;
  let end = digits.length;
  while (end > point && digits[end - 1] === '0') end--;
  return end === point ? digits.slice(0, point) : `${digits.slice(0, point)}.${digits.slice(point, end)}`;
}

/** `whole` times `part / total`, rounded half to even. None of them is negative. */
export function shareOf(whole: Amount, part: Amount, total: Amount): Amount {
  const product = whole * part;
  const quotient = product / total;
  const twiceRest = (product % total) * 2n;
  const roundsUp = twiceRest > total || (twiceRest === total && quotient % 2n === 1n);
  return roundsUp ? quotient + 1n : quotient;
}

export const min = (a: Amount, b: Amount): Amount => (a < b ? a : b);
export const max = (a: Amount, b: Amount): Amount => (a > b ? a : b);

export function sumOf<Item>(items: readonly Item[], amountOf: (item: Item) => Amount): Amount {
  let total = 0n;
  for (const item of items) total += amountOf(item);
  return total;
}
