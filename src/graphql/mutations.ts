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
  ALREADY_EXISTS: `The key or code is taken, or the owner already has a package that doesn't stack.`,
  INSUFFICIENT_FUNDS: 'Funds fall short by `shortfall`, or the account is in debt by that much.',
  IDEMPOTENCY_CONFLICT: 'The task id or idempotency key was used before with another meaning.',
  TASK_CLOSED: 'The task is settled, or this attempt has ended.',
  NOT_SETTLED: 'Only a settled task, or a paid order, can be refunded.',
  REFUND_TOO_LARGE: 'Less than that is left to refund.',
  ACCOUNT_DISABLED: 'The user is disabled.',
  NOT_A_MEMBER: 'The user has no current membership that allows this.',
  CODE_NOT_REDEEMABLE: 'The code is unknown, or this user cannot redeem it now. Only admins see which.',
  RATE_LIMITED: 'Too many attempts have failed, or too many orders are unpaid.',
  PAYMENT_MISMATCH:
    'The payment is not the one that the order waits for. It is recorded, and grants nothing.',
  ORDER_CLOSED: 'The order is no longer open for this.',
});

export const RefusalType = builder.objectRef<Refusal>('Refusal').implement({
  description: 'A business "no". No value moved, and the key can be used again.',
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

type Input = Record<string, unknown>;

/** A use case, perhaps with the name of a second mutation that takes a list; or else more than one command's work. */
type Work<Result> =
  | { useCase: UseCase<Result>; batch?: string }
  | { perform(context: Context, input: Input): Promise<Result | Refusal> };

type MutationOptions<Result> = Work<Result> & {
  description: string;
  allow: Rule;
  subGraphs?: Endpoint[];
  input: (t: Inputs) => InputFieldMap;
  payload: PayloadRef<Result>;
};

export function mutation<Result>(name: string, options: MutationOptions<Result>): void {
  const { description, allow, subGraphs } = options;
  const payload = options.payload as PayloadRef<unknown>;
  const input = builder.inputType(`${name.charAt(0).toUpperCase()}${name.slice(1)}Input`, {
    description: `The input of \`${name}\`.`,
    fields: options.input,
  }) as InputObjectRef<BuilderTypes, Input>;

  builder.mutationField(name, (t) =>
    t.field({
      type: payload,
      description,
      allow,
      subGraphs,
      args: { input: t.arg({ type: input, required: true, description: 'What to do.' }) },
      resolve: (_, args, context) =>
        ('perform' in options
          ? options.perform(context, args.input)
          : context.run(options.useCase, args.input)
        ).then(payloadOf),
    }),
  );
  if ('perform' in options || !options.batch) return;
  const { useCase, batch } = options;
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
