/** The ledger could not take the command now. Nothing ran, so the caller may simply try again. */
export class Overloaded extends Error {}

/** A decision that ran out of restarts threw no `Error`, but must be reported as one. */
export const asError = (thrown: unknown): Error =>
  thrown instanceof Error ? thrown : new Error('The rows that a command needs keep changing.');
