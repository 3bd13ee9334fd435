import {
  type DocumentNode,
  type ExecutionResult,
  execute,
  type GraphQLSchema,
  getNamedType,
  getVariableValues,
  type OperationDefinitionNode,
  subscribe,
  TypeInfo,
  visit,
  visitWithTypeInfo,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import type { Context } from '../context.js';
import { costCheck, type Variables } from './cost.js';

export type Answer = ExecutionResult | AsyncGenerator<ExecutionResult, void, void>;

/** Larger documents hold their data as literals, and are seldom sent twice. */
const MAX_COMPILED_CHARACTERS = 10_000;
/** graphql-jit makes an error for every bad value, so a flood of values goes to the interpreter, which stops. */
const MAX_COMPILED_LIST_ITEMS = 5000;
const MAX_VARIABLE_ERRORS = 5;

/** One valid operation of a document. It is compiled on second sight, so that one-off queries aren't. */
export class Operation {
  readonly checkCost: (variables: Variables) => void;
  #runs = 0;
  #compiled: CompiledQuery | undefined;

  constructor(
    readonly schema: GraphQLSchema,
    readonly document: DocumentNode,
    readonly definition: OperationDefinitionNode,
    private readonly characters: number,
  ) {
    this.checkCost = costCheck(schema, document, definition);
  }

  get type(): 'query' | 'mutation' | 'subscription' {
    return this.definition.operation;
  }

  async run(context: Context, variables: Variables): Promise<Answer> {
    const { schema, document, definition } = this;
    const operationName = definition.name?.value;
    if (++this.#runs === 2 && this.#suitsCompiling()) {
      const compiled = compileQuery(schema, document, operationName);
      if (isCompiledQuery(compiled)) this.#compiled = compiled;
    }
    if (this.#compiled && itemsLeft(variables, MAX_COMPILED_LIST_ITEMS, 0) >= 0) {
      const result = await this.#compiled.query(undefined, context, variables);
      // With no data, the variables were refused and nothing ran. graphql-js names the field and the cause.
      return 'data' in result ? result : (this.#refuseVariables(variables) ?? result);
    }
    const args = { schema, document, operationName, contextValue: context, variableValues: variables };
    return (
      this.#refuseVariables(variables) ?? (this.type === 'subscription' ? subscribe(args) : execute(args))
    );
  }

  #suitsCompiling(): boolean {
    if (this.type === 'subscription' || this.characters > MAX_COMPILED_CHARACTERS) return false;
    // graphql-jit silently drops a variable inside a JSON literal.
    const types = new TypeInfo(this.schema);
    let jsonLiterals = 0;
    const countIfJson = (): void => {
      if (getNamedType(types.getInputType() ?? types.getParentInputType())?.name === 'JSON') jsonLiterals++;
    };
    visit(this.document, visitWithTypeInfo(types, { ObjectValue: countIfJson, ListValue: countIfJson }));
    return jsonLiterals === 0;
  }

  #refuseVariables(variables: Variables): ExecutionResult | undefined {
    const definitions = this.definition.variableDefinitions ?? [];
    const { errors } = getVariableValues(this.schema, definitions, variables, {
      maxErrors: MAX_VARIABLE_ERRORS,
    });
    return errors && { errors };
  }
}

/** Lists of inputs are at most this deep: variables, a batch, an item, its lines. */
const INPUT_DEPTH = 4;

/** What is left of `budget` after the items of the lists in `value`. */
function itemsLeft(value: unknown, budget: number, depth: number): number {
  if (typeof value !== 'object' || value === null || depth === INPUT_DEPTH) return budget;
  let left = Array.isArray(value) ? budget - value.length : budget;
  for (const key in value) {
    if (left < 0) break;
    left = itemsLeft((value as Variables)[key], left, depth + 1);
  }
  return left;
}
