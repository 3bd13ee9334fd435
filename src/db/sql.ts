import { empty, join, raw, Sql, sqltag as sql } from '@prisma/client/runtime/client';

export { empty, join, raw, Sql, sql };

/** The SQLSTATE of an error that the database itself reported. */
export function sqlStateOf(error: unknown): string | undefined {
  const fromDatabase = error instanceof Error && 'severity' in error && 'code' in error;
  return fromDatabase ? String(error.code) : undefined;
}

export type Condition = Sql | false | null | undefined;

/** All of the conditions that are there. */
export const allOf = (conditions: readonly Condition[]): Sql =>
  sql`(${join([raw('true'), ...conditions.filter((condition): condition is Sql => Boolean(condition))], ') AND (')})`;

export const moment = (time: Date): Sql => sql`${time.toISOString()}::timestamptz`;
