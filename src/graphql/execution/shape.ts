import { type DocumentNode, Kind, type SelectionSetNode } from 'graphql';
import { LIMITS } from '../../core/limits.js';
import { badInput } from '../errors.js';

/**
 * Refuses a document that is too large or deep, with its fragments expanded. It runs before
 * validation, whose time grows with the square of the fields, and stops at the first limit it meets.
 */
export function checkShape(document: DocumentNode): void {
  const fragments = new Map<string, SelectionSetNode>();
  for (const definition of document.definitions) {
    if (definition.kind === Kind.FRAGMENT_DEFINITION)
      fragments.set(definition.name.value, definition.selectionSet);
  }
  const reached = new Set<SelectionSetNode>();
  let fields = 0;
  let aliases = 0;

  const walk = (set: SelectionSetNode, depth: number): void => {
    reached.add(set);
    for (const selection of set.selections) {
      if (++fields > LIMITS.queryFields) {
        throw badInput(
          `A document can select at most ${LIMITS.queryFields} fields, with its fragments expanded.`,
        );
      }
      if (selection.kind !== Kind.FIELD) {
        const inner =
          selection.kind === Kind.INLINE_FRAGMENT
            ? selection.selectionSet
            : fragments.get(selection.name.value);
        if (inner) walk(inner, depth);
        continue;
      }
      if (selection.alias && ++aliases > LIMITS.queryAliases) {
        throw badInput(`A document can have at most ${LIMITS.queryAliases} aliases.`);
      }
      // An alias is repeated in the answer for each row.
      if (selection.alias && selection.alias.value.length > LIMITS.idCharacters) {
        throw badInput(`An alias can have at most ${LIMITS.idCharacters} characters.`);
      }
      if (depth > LIMITS.queryDepth)
        throw badInput(`A query can nest at most ${LIMITS.queryDepth} fields deep.`);
      // The standard introspection query unwraps types with a long chain of `ofType`.
      if (selection.selectionSet)
        walk(selection.selectionSet, selection.name.value === 'ofType' ? depth : depth + 1);
    }
  };

  for (const definition of document.definitions) {
    if (definition.kind === Kind.OPERATION_DEFINITION) walk(definition.selectionSet, 1);
  }
  for (const definition of document.definitions) {
    if (definition.kind === Kind.FRAGMENT_DEFINITION && !reached.has(definition.selectionSet))
      walk(definition.selectionSet, 1);
  }
}
