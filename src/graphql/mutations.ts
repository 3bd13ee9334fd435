// The shape that all mutations share: one `input`, and a payload that holds a result or a refusal.
import type { FieldMap, InputFieldMap, InputObjectRef, ObjectRef } from '@pothos/core';
import { LIMITS } from '../core/limits.js';
import { Refusal, type RefusalCode } from '../core/refusal.js';
import type { UseCase } from '../features/use-case.js';
import { type BuilderTypes, builder, type Endpoint, type Inputs } from './builder.js';
import type { Context } from './context.js';
import { describedEnum } from './enums.js';
import { anyCaller, type Rule } from './rules.js';

const RefusalCodeEnum = describedEnum<RefusalCode>('RefusalCode', 'Why a request was refused.', {
  INVALID_INPUT: 'A value is not acceptable. `field` names it.',
  NOT_FOUND: 'Something that the request names does not exist.',
  ALREADY_EXISTS: 'The key is taken.',
  INSUFFICIENT_FUNDS: 'Funds fall short by `shortfall`, or the account is in debt by that much.',
  IDEMPOTENCY_CONFLICT: 'The task id or idempotency key was used before with another meaning.',
  TASK_CLOSED: 'The task is settled, or this attempt has ended.',
  NOT_SETTLED: 'Only a settled task can be refunded.',
  REFUND_TOO_LARGE: 'Less than that is left to refund.',
  ACCOUNT_DISABLED: 'The user is disabled.',
  NOT_A_MEMBER: 'The user has no current membership that allows this.',
});

export const RefusalType = builder.objectRef<Refusal>('Refusal').implement({
  description: 'A business "no". Nothing was changed, and the key can be used again.',
  allow: anyCaller,
  fields: (t) => ({
    code: t.expose('code', { type: RefusalCodeEnum, description: 'The reason, for programs.' }),
    message: t.exposeString('message', { description: 'The reason, for people.' }),
    field: t.exposeString('field', {
      nullable: true,
      description: 'The input at fault, such as `lines.0.unit`.',
    }),
    shortfall: t.expose('shortfall', {
      type: 'Decimal',
      nullable: true,
      description: 'How much is missing.',
    }),
  }),
});

/** Exactly one of the two is set. */
export interface Payload<Result> {
  result: Result | null;
  refusal: Refusal | null;
}

export const payloadOf = <Result>(outcome: Result | Refusal): Payload<Result> =>
  outcome instanceof Refusal ? { result: null, refusal: outcome } : { result: outcome, refusal: null };

type PayloadFields<Result> = PothosSchemaTypes.ObjectFieldBuilder<BuilderTypes, Payload<Result>>;
type PayloadRef<Result> = ObjectRef<BuilderTypes, Payload<Result>>;

export function payloadType<Result>(
  name: string,
  fields: (t: PayloadFields<Result>) => FieldMap,
): PayloadRef<Result> {
  const ref = builder.objectRef<Payload<Result>>(name);
  builder.objectType(ref, {
    description: 'The result, or else why there is none.',
    allow: anyCaller,
    fields: (t) => ({
      ...fields(t),
      refusal: t.field({
        type: RefusalType,
        nullable: true,
        description: 'Set when the request was refused.',
        resolve: (payload) => payload.refusal,
      }),
    }),
  });
  return ref;
}

export const replayedField = <Result extends { replayed: boolean }>(t: PayloadFields<Result>): FieldMap => ({
  replayed: t.boolean({
    description: 'Whether an earlier call had done this already, so that this one changed nothing.',
    resolve: ({ result }) => result?.replayed ?? false,
  }),
});

export const reasonInput = (t: Inputs): InputFieldMap => ({
  reason: t.string({ description: 'Why, for the admin log.' }),
});

export const requiredReasonInput = (t: Inputs): InputFieldMap => ({
  reason: t.string({ required: true, description: 'Why, for the admin log.' }),
});

export const idempotencyKeyInput = (t: Inputs): InputFieldMap => ({
  idempotencyKey: t.string({
    required: true,
    description: 'A retry with the same key has no second effect.',
  }),
});

interface MutationOptions<Result> {
  description: string;
  allow: Rule;
  subGraphs?: Endpoint[];
  input: (t: Inputs) => InputFieldMap;
  payload: PayloadRef<Result>;
  useCase: UseCase<Result>;
  /** Wraps the use case, where a mutation needs more than its rule and its command. */
  around?(
    context: Context,
    input: Record<string, unknown>,
    run: () => Promise<Result | Refusal>,
  ): Promise<Result | Refusal>;
  /** The name of a second mutation, which takes a list of inputs. */
  batch?: string;
}

export function mutation<Result>(name: string, options: MutationOptions<Result>): void {
  const { description, allow, subGraphs, useCase, around, batch } = options;
  const payload = options.payload as PayloadRef<unknown>;
  const input = builder.inputType(`${name.charAt(0).toUpperCase()}${name.slice(1)}Input`, {
    description: `The input of \`${name}\`.`,
    fields: options.input,
  }) as InputObjectRef<BuilderTypes, Record<string, unknown>>;

  builder.mutationField(name, (t) =>
    t.field({
      type: payload,
      description,
      allow,
      subGraphs,
      args: { input: t.arg({ type: input, required: true, description: 'What to do.' }) },
      resolve(_, args, context) {
        const run = (): Promise<Result | Refusal> => context.run(useCase, args.input);
        return (around ? around(context, args.input, run) : run()).then(payloadOf);
      },
    }),
  );
  if (!batch) return;
  builder.mutationField(batch, (t) =>
    t.field({
      type: [payload],
      description: `Many of \`${name}\`. Each stands or falls alone, and results come in the order given.`,
      allow,
      subGraphs,
      args: {
        inputs: t.arg({ type: [input], required: true, description: `At most ${LIMITS.batchItems}.` }),
      },
      resolve: async (_, args, context) => (await context.runAll(useCase, args.inputs)).map(payloadOf),
    }),
  );
}
