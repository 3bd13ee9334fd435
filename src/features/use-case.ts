import type { z } from 'zod';
import { type AccountId, ownerTypeOf, publicId } from '../core/account-id.js';
import { Refusal } from '../core/refusal.js';
import type { Command } from '../ledger/command.js';
import type { Caller } from './access/caller.js';
import type { Secrets } from './access/secrets.js';
import { check } from './inputs.js';

export interface Actor {
  caller: Caller;
  secrets: Secrets;
}

/** Turns a caller's input into a command for the ledger, unless the input itself is refused. */
export type UseCase<Result> = (input: unknown, actor: Actor) => Command<Result> | Refusal;

interface Explained {
  reason?: string | null;
  note?: string | null;
}

interface Step<Result> extends Omit<Command<Result>, 'action'> {
  /** Puts the command in the admin log when an admin sends it. The input is kept, so it must hold no secret. */
  logAs?: { action: string; target: string | null };
}

export function useCase<Schema extends z.ZodType, Result>(
  schema: Schema,
  toStep: (input: z.output<Schema>, actor: Actor) => Step<Result>,
): UseCase<Result> {
  return (given, actor) => {
    const input = check(schema, given);
    if (input instanceof Refusal) return input;
    const step = toStep(input, actor);
    if (!step.logAs || actor.caller.role !== 'ADMIN') return step;
    const { reason, note } = given as Explained;
    const { accessKeyId } = actor.caller;
    return { ...step, action: { ...step.logAs, accessKeyId, reason: reason ?? note ?? null, input: given } };
  };
}

/** How the admin log names an account. */
export const accountTarget = (id: AccountId): string => `${ownerTypeOf(id).toLowerCase()}:${publicId(id)}`;
