import { Kind, type ValueNode } from 'graphql';
import { z } from 'zod';
import { type Amount, amountFromNumber, formatAmount, MalformedAmount, parseAmount } from '../core/amount.js';
import { LAST_MOMENT_MS } from '../core/time.js';
import { builder } from './builder.js';
import { badInput } from './errors.js';

function toAmount(value: unknown): Amount {
  try {
    if (typeof value === 'string') return parseAmount(value);
    if (typeof value === 'number') return amountFromNumber(value);
  } catch (error) {
    throw error instanceof MalformedAmount ? badInput(error.message) : error;
  }
  throw badInput('A Decimal is a string like "12.5", or a number.');
}

/** A number in the query's own text is read digit by digit, so it never passes through a float. */
function literalToAmount(node: ValueNode): Amount {
  if (node.kind === Kind.FLOAT && /e/i.test(node.value)) return toAmount(Number(node.value));
  const isText = node.kind === Kind.STRING || node.kind === Kind.INT || node.kind === Kind.FLOAT;
  return toAmount(isText ? node.value : undefined);
}

builder.scalarType('Decimal', {
  description:
    'An exact decimal with up to 9 places, as a string like "12.5". ' +
    'Input may also be a number of at most 15 significant digits.',
  serialize: formatAmount,
  parseValue: toAmount,
  parseLiteral: literalToAmount,
});

const isoTime = z.iso.datetime({ offset: true });

builder.scalarType('DateTime', {
  description: 'A moment in RFC 3339 with its zone, like "2030-01-31T12:00:00Z", kept to the millisecond.',
  serialize: (time) => time.toISOString(),
  parseValue(value) {
    const time = new Date(isoTime.safeParse(value).data ?? Number.NaN);
    if (time.getTime() >= 0 && time.getTime() <= LAST_MOMENT_MS) return time;
    throw badInput('A DateTime is a string with its zone, like "2030-01-31T12:00:00Z", from 1970 to 9999.');
  },
});

builder.scalarType('JSON', {
  description: 'Any JSON value, of at most 16 KB.',
  serialize: (value) => value,
  parseValue: (value) => value,
});
