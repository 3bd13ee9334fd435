import { type DestinationStream, type Logger, pino } from 'pino';
import { sqlStateOf } from '../db/sql.js';

export type { Logger };

/** JSON lines, on standard error by default. */
export const createLogger = (
  destination: DestinationStream = pino.destination({ dest: 2, sync: true }),
): Logger =>
  pino({ timestamp: pino.stdTimeFunctions.isoTime, serializers: { err: describeError } }, destination);

/** Errors carry the values that caused them in their other properties, so only these are kept. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const code = 'code' in error ? String(error.code) : undefined;
  // Messages about bad data, and Prisma's about a bad query, quote the values.
  const quotesValues = sqlStateOf(error)?.startsWith('22') || error.name === 'PrismaClientValidationError';
  return {
    type: error.name,
    code,
    message: quotesValues ? undefined : error.message,
    stack: error.stack
      ?.split('\n')
      .filter((line) => /^ {4}at /.test(line))
      .map((line) => line.trim()),
  };
}
