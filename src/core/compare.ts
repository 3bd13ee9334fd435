/** Ascending order. Text compares by code unit, so that no locale can change who pays. */
export function compare<Value extends bigint | number | string>(a: Value, b: Value): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}
