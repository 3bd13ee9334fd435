import type { EnumRef } from '@pothos/core';
import { type BuilderTypes, builder, type Endpoint } from './builder.js';

/** An enum from its values and their descriptions. */
export function describedEnum<Value extends string>(
  name: string,
  description: string,
  descriptions: Record<Value, string>,
  subGraphs?: Endpoint[],
): EnumRef<BuilderTypes, Value> {
  const values = Object.entries<string>(descriptions).map(([value, text]) => [value, { description: text }]);
  return builder.enumType(name, { description, subGraphs, values: Object.fromEntries(values) }) as never;
}
