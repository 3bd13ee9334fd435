import { GraphQLError } from 'graphql';
import { Refusal } from '../../core/refusal.js';
import { Overloaded } from '../../ledger/errors.js';
import { ApiError, badInput } from '../errors.js';

const MAX_ERRORS = 100;
const MAX_MESSAGE_CHARACTERS = 1000;

/** Where graphql-js quotes what was sent, which may be a secret. The names of the field and the cause stay. */
const QUOTED_VALUES: [RegExp, string][] = [
  [
    /got invalid value .*?(?= at "[\w.[\]]+"; |; (?:Expected|Field|Value|Enum|[A-Z]\w* cannot|An? [A-Z]))/s,
    'got an invalid value',
  ],
  [/(cannot represent[^:]*): .*/s, '$1.'],
  [/, found (?!null\.).*/s, '.'],
  [/(Unexpected \w+) ".*/s, '$1.'],
];

export const UNKNOWN_OUTCOME =
  'Something went wrong, and a write may or may not have happened. Retry it with the same key.';

interface Thrown {
  message: string;
  originalError?: unknown;
  path?: readonly (string | number)[];
}

/** Gives each error one of the API's codes, and hides what isn't meant for the caller. */
export function presentErrors(
  errors: readonly unknown[],
  hasRun: boolean,
  log: (fault: unknown) => void,
): GraphQLError[] {
  const faults = new Set<unknown>();
  const presented = errors.slice(0, MAX_ERRORS).map((error) => {
    const cause = causeOf(error);
    const known = knownError(error, cause, hasRun);
    if (!known) faults.add(cause);
    const { message, extensions } = known ?? new ApiError('INTERNAL', UNKNOWN_OUTCOME);
    const nodes = error instanceof GraphQLError ? error : undefined;
    const { path } = error as Thrown;
    return new GraphQLError(shortened(withoutValues(message)), {
      source: nodes?.source,
      positions: nodes?.positions,
      path,
      extensions,
    });
  });
  for (const fault of faults) log(fault);
  return presented;
}

function causeOf(error: unknown): unknown {
  const inner = (error as Thrown).originalError;
  if (inner) return causeOf(inner);
  // graphql-js wraps a thrown value that is no `Error`.
  return error instanceof Error && 'thrownValue' in error ? error.thrownValue : error;
}

function knownError(error: unknown, cause: unknown, hasRun: boolean): ApiError | undefined {
  if (cause instanceof Overloaded) {
    // The code promises that nothing ran, which is untrue after an earlier field or item did.
    return hasRun
      ? undefined
      : new ApiError('OVERLOADED', `${cause.message} Nothing ran; try again shortly.`);
  }
  if (cause instanceof Refusal) return badInput(cause.message, cause.field);
  if (!(cause instanceof GraphQLError)) return undefined;
  // The outer message adds where in the variables a bad value is.
  const { message } = error as Thrown;
  return cause instanceof ApiError
    ? new ApiError(cause.code, message, cause.extensions.field as string)
    : badInput(message);
}

const withoutValues = (message: string): string =>
  QUOTED_VALUES.reduce((text, [quote, plain]) => text.replace(quote, plain), message);

/** A message can quote a huge name. The cause comes at its end. */
function shortened(message: string): string {
  if (message.length <= MAX_MESSAGE_CHARACTERS) return message;
  return `${message.slice(0, MAX_MESSAGE_CHARACTERS / 2)} … ${message.slice(-MAX_MESSAGE_CHARACTERS / 2)}`;
}
