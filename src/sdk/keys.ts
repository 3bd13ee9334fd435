/** An input whose idempotency key may be left out. */
export type Keyed<Input> = Omit<Input, 'idempotencyKey'> & { idempotencyKey?: string | null | undefined };

/** `randomUUID` is missing on pages that aren't served over HTTPS. */
export const newKey = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join(
    '',
  );

/** A key that is made here covers this call's retries. Only one of your own covers a second call. */
export const withKey = <Input extends Keyed<object>>(input: Input): Input & { idempotencyKey: string } => ({
  ...input,
  idempotencyKey: input.idempotencyKey ?? newKey(),
});
