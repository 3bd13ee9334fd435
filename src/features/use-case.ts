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
  /** The client's network address, as far as trusted proxies tell it. */
  address(): string | null;
}

/** The ledger, bound to the caller's tenant, for a use case that does work of its own between commands. */
export interface Desk extends Actor {
  submit<Result>(command: Command<Result>): Promise<Result | Refusal>;
}

/** Turns a caller's input into a command for the ledger, unless the input itself is refused. */
export type UseCase<Result> = (input: unknown, actor: Actor) => Command<Result> | Refusal;

interface Explained {
  reason?: string | null;
  note?: string | null;
}

export interface Step<Result> extends Omit<Command<Result>, 'action'> {
  /** Puts the command in the admin log when an admin sends it, with its input but for the `secret` fields. */
  logAs?: { action: string; target: string | null; secret?: string[] };
}

export function commandOf<Result>(step: Step<Result>, given: unknown, { caller }: Actor): Command<Result> {
  if (!step.logAs || caller.role !== 'ADMIN') return step;
  const { action, target, secret = [] } = step.logAs;
  const { reason, note } = given as Explained;
  const input = Object.fromEntries(
    Object.entries(given as object).filter(([field]) => !secret.includes(field)),
  );
  return {
    ...step,
    action: { action, target, accessKeyId: caller.accessKeyId, reason: reason ?? note ?? null, input },
  };
}

export function useCase<Schema extends z.ZodType, Result>(
  schema: Schema,
  toStep: (input: z.output<Schema>, actor: Actor) => Step<Result>,
): UseCase<Result> {
  return (given, actor) => {
    const input = check(schema, given);
    return input instanceof Refusal ? input : commandOf(toStep(input, actor), given, actor);
  };
}

/** How the admin log names an account. */
export const accountTarget = (id: AccountId): string => `${ownerTypeOf(id).toLowerCase()}:${publicId(id)}`;
