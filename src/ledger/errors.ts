/** The ledger could not take the command now. Nothing ran, so the caller may simply try again. */
export class Overloaded extends Error {}
