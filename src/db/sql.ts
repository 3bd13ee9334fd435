export { empty, join, raw, Sql, sqltag as sql } from '@prisma/client/runtime/client';

/** The SQLSTATE of an error that the database itself reported. */
export function sqlStateOf(error: unknown): string | undefined {
  const fromDatabase = error instanceof Error && 'severity' in error && 'code' in error;
  return fromDatabase ? String(error.code) : undefined;
}
