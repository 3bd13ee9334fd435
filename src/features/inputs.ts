// What every input is checked for before it joins a group, where a bad value could fail its neighbours.
import { z } from 'zod';
import { organizationAccount, userAccount } from '../core/account-id.js';
import { AMOUNT_LIMIT } from '../core/amount.js';
import { DEFAULT_FUNDING_ORDER } from '../core/funding.js';
import { LIMITS } from '../core/limits.js';
import { invalid, type Refusal } from '../core/refusal.js';

const NOT_STORABLE = 'must not hold a NUL character or half of a surrogate pair';

const isStorable = (value: string): boolean => !value.includes('\0') && value.isWellFormed();

function textOf(maxCharacters: number): z.ZodString {
  // A character is one or two code units, so only lengths in between need counting.
  const fits = (value: string): boolean =>
    value.length <= maxCharacters ||
    (value.length <= 2 * maxCharacters && [...value].length <= maxCharacters);
  return z.string('is needed').check((payload) => {
    const { value } = payload;
    if (fits(value) && isStorable(value)) return;
    const message = fits(value) ? NOT_STORABLE : `must be at most ${maxCharacters} characters long`;
    payload.issues.push({ code: 'custom', input: value, message });
  });
}

export const label = textOf(LIMITS.idCharacters);
export const id = label.min(1, 'must not be empty');
export const text = textOf(LIMITS.textCharacters);
export const reason = text.regex(/\S/, 'must not be empty');
export const flag = z.boolean('must be true or false');
export const time = z.date('must be a time');

export const userId = id.transform(userAccount);
export const organizationId = id.transform(organizationAccount);
export const ownerType = z.enum(['USER', 'ORGANIZATION'], 'must be USER or ORGANIZATION');
export const owner = z
  .object({ type: ownerType.nullish(), id })
  .transform((given) => (given.type === 'ORGANIZATION' ? organizationAccount : userAccount)(given.id));

/** One of Tollbook's own ids. Text that can't be one names no row, like the id 0. */
export const rowId = id.transform((given) =>
  /^[1-9]\d{0,18}$/.test(given) && BigInt(given) < 2n ** 63n ? BigInt(given) : 0n,
);

const TOO_LARGE = 'must be smaller than 10^18';
const bounded = z.bigint('is needed').lt(AMOUNT_LIMIT, TOO_LARGE);
export const signedAmount = bounded.gt(-AMOUNT_LIMIT, `${TOO_LARGE} in size`);
export const amount = bounded.min(0n, 'must not be negative');
export const positiveAmount = bounded.gt(0n, 'must be more than zero');

export function wholeNumber(least: number, most: number): z.ZodNumber {
  const message = `must be from ${least} to ${most}`;
  return z.number(message).min(least, message).max(most, message);
}

/** The size is checked first, so that a huge list is refused before its items are looked at. */
export const listOf = <Item extends z.ZodType>(item: Item, most: number = LIMITS.listItems) =>
  z
    .custom<z.input<Item>[]>(
      (list) => !Array.isArray(list) || list.length <= most,
      `must have at most ${most} items`,
    )
    .pipe(z.array(item, 'is needed') as z.ZodType<z.output<Item>[], z.input<Item>[]>);

export const idSet = listOf(id).transform((ids) => [...new Set(ids)]);

export const fundingOrder = z
  .array(z.enum(DEFAULT_FUNDING_ORDER), 'is needed')
  .min(1, 'must have at least one step')
  .refine((steps) => new Set(steps).size === steps.length, 'must not repeat a step');

export const priceCurrency = z
  .string('is needed')
  .regex(/^[a-z][a-z0-9]{2,9}$/i, 'must be a currency code such as USD')
  .toUpperCase();

/** Node.js takes abbreviations such as CST, which means one zone in Chicago and another in China. */
const ABBREVIATION = /^(?!GMT|UCT|[CEMW]ET|[EHM]ST)[A-Z]{2}T$/i;

export const timeZone = id
  .refine(
    (name) => !ABBREVIATION.test(name),
    'must be a time zone such as Asia/Shanghai, not an abbreviation',
  )
  .transform((name, context) => {
    try {
      const canonical = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
      // A valid alias such as Asia/Kolkata is kept; only its letter case is put right.
      return canonical.toLowerCase() === name.toLowerCase() ? canonical : name;
    } catch {
      context.addIssue('must be a time zone such as Asia/Shanghai');
      return z.NEVER;
    }
  });

export const json = z
  .unknown()
  .check((payload) => {
    const { value } = payload;
    if (value == null) return;
    const message =
      jsonProblem(value, 1) ??
      (Buffer.byteLength(JSON.stringify(value)) > LIMITS.jsonBytes
        ? `must be at most ${LIMITS.jsonBytes} bytes of JSON`
        : undefined);
    if (message) payload.issues.push({ code: 'custom', input: value, message });
  })
  .optional();

function jsonProblem(value: unknown, depth: number): string | undefined {
  if (typeof value === 'string') return isStorable(value) ? undefined : NOT_STORABLE;
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : 'holds too large a number';
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth > LIMITS.jsonDepth) return `must nest at most ${LIMITS.jsonDepth} deep`;
  for (const [key, item] of Object.entries(value)) {
    const problem = jsonProblem(key, depth) ?? jsonProblem(item, depth + 1);
    if (problem) return problem;
  }
  return undefined;
}

/** The checked input, or a refusal that names the first field at fault. */
export function check<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> | Refusal {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  return invalid(issue?.path.join('.') || 'input', issue?.message ?? 'is not valid');
}

/** The fields that were given, so that those left out of an update stay as they are. */
export const givenFields = <Fields extends object>(
  fields: Fields,
): { [Key in keyof Fields]?: Exclude<Fields[Key], undefined> } =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as never;
