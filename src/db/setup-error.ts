/** A problem that the operator can put right. Its message says how, and is shown without a stack. */
export class SetupError extends Error {}
