import { z } from 'zod';
import { LIMITS } from '../../core/limits.js';
import { openUser, refuseIfDisabled } from '../../ledger/accounts.js';
import * as input from '../inputs.js';
import { useCase } from '../use-case.js';
import { signToken } from './tokens.js';

const DEFAULT_TOKEN_SECONDS = 3600;

export interface UserToken {
  expiresAt: Date;
  /** Signing is asynchronous, so it follows the decision. */
  sign(): Promise<string>;
}

export const createUserToken = useCase(
  z.object({ userId: input.userId, ttlSeconds: input.wholeNumber(1, LIMITS.tokenSeconds).nullish() }),
  ({ userId, ttlSeconds }, { caller, secrets }) => ({
    guess: (guess) => guess.holder(userId),
    decide(books): UserToken {
      refuseIfDisabled(openUser(books, userId));
      // Tokens count in whole seconds.
      const seconds = Math.ceil(books.now.getTime() / 1000) + (ttlSeconds ?? DEFAULT_TOKEN_SECONDS);
      const expiresAt = new Date(seconds * 1000);
      const accessKeyId = caller.accessKeyId?.toString() ?? null;
      const claims = { kind: 'user', tenantId: books.tenantId, userId, accessKeyId } as const;
      return { expiresAt, sign: () => signToken(secrets, claims, expiresAt) };
    },
  }),
);
