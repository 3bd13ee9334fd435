import { GraphQLError } from 'graphql';
import type { Refusal } from '../core/refusal.js';

export const ERROR_CODES = [
  'BAD_USER_INPUT',
  'UNAUTHENTICATED',
  'FORBIDDEN',
  'OVERLOADED',
  'INTERNAL',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** An error whose message is meant for the caller. Any other is logged, and shown as `INTERNAL`. */
export class ApiError extends GraphQLError {
  constructor(
    readonly code: ErrorCode,
    message: string,
    field?: string | null,
  ) {
    super(message, { extensions: field ? { code, field } : { code } });
  }
}

export const badInput = (message: string, field?: string | null): ApiError =>
  new ApiError('BAD_USER_INPUT', message, field);

export const forbidden = (message: string): ApiError => new ApiError('FORBIDDEN', message);

export const unauthenticated = (): ApiError =>
  new ApiError(
    'UNAUTHENTICATED',
    'The credential is missing, wrong, lapsed or revoked. Send one as "Authorization: Bearer <secret>".',
  );

export const shuttingDown = (): ApiError => new ApiError('OVERLOADED', 'The server is shutting down.');

/** For fields that have no payload to carry a refusal. */
export function errorOf(refusal: Refusal, isUser: boolean): ApiError {
  if (refusal.code === 'NOT_A_MEMBER' && isUser) return forbidden(refusal.message);
  return badInput(refusal.message, refusal.field);
}
