import {
  type DocumentNode,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isListType,
  Kind,
  type OperationDefinitionNode,
  SchemaMetaFieldDef,
  type SelectionSetNode,
  TypeMetaFieldDef,
  valueFromASTUntyped,
} from 'graphql';
import { LIMITS } from '../../core/limits.js';
import { DEFAULT_PAGE_ROWS } from '../connections.js';
import { badInput } from '../errors.js';

export type Variables = Record<string, unknown>;

type Cost = (variables: Variables) => number;

/** The assumed length of a list that has no pages. The context counts the real rows as well. */
const UNPAGED_ROWS = 5;
const INTROSPECTION_ROWS = 10;

/** What costs more than 1: large values, and fields that take a decision of the ledger. By type or field name. */
const WEIGHTS = new Map(
  Object.entries({
    ...{ JSON: 50, Quota: 20, Precheck: 20, note: 10, reason: 10, description: 10, wallet: 5 },
    // These read history. Those above 10,000 are too much for a subscription, which would read it on each push.
    ...{ Statement: 500, BalanceMovement: 1000, Balance: 1000, ReportRow: 10_001, Revenue: 10_001 },
    ...{ LogComparison: 60_000, reconciliation: 60_000 },
  }),
);

/**
 * Returns a check of a valid operation's page sizes, batch sizes and cost: the number of fields that
 * it can resolve, with page and batch sizes multiplying. The check takes the variables as they came.
 */
export function costCheck(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
): (variables: Variables) => void {
  const fragments = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  const defaults: Variables = Object.create(null);
  for (const { variable, defaultValue } of operation.variableDefinitions ?? []) {
    if (defaultValue) defaults[variable.name.value] = valueFromASTUntyped(defaultValue);
  }

  const costOfSet = (set: SelectionSetNode, type: GraphQLNamedType): Cost => {
    const costs = set.selections.map((selection): Cost => {
      if (selection.kind === Kind.FIELD) return costOfField(selection, type);
      const fragment =
        selection.kind === Kind.INLINE_FRAGMENT
          ? selection
          : fragments.find(({ name }) => name.value === selection.name.value);
      if (!fragment) return () => 0;
      return costOfSet(
        fragment.selectionSet,
        schema.getType(fragment.typeCondition?.name.value ?? '') ?? type,
      );
    });
    return (variables) => costs.reduce((total, cost) => total + cost(variables), 0);
  };

  const costOfField = (node: FieldNode, parent: GraphQLNamedType): Cost => {
    const field = fieldOf(parent, node.name.value);
    if (!field) return () => 1;
    const isIntrospection = parent.name.startsWith('__');
    const own =
      (!isIntrospection && (WEIGHTS.get(getNamedType(field.type).name) ?? WEIGHTS.get(field.name))) || 1;
    if (!node.selectionSet) return () => own;
    const inner = costOfSet(node.selectionSet, getNamedType(field.type));
    const argument = (name: string, variables: Variables): unknown => {
      const given = node.arguments?.find((candidate) => candidate.name.value === name)?.value;
      if (given?.kind !== Kind.VARIABLE) return given && valueFromASTUntyped(given);
      return Object.hasOwn(variables, given.name.value)
        ? variables[given.name.value]
        : defaults[given.name.value];
    };
    const takes = (name: string): boolean => field.args.some((arg) => arg.name === name);

    if (takes('first')) return (variables) => 1 + pageSize(argument('first', variables)) * inner(variables);
    if (takes('inputs'))
      return (variables) => 1 + batchSize(argument('inputs', variables)) * inner(variables);
    const isUnpaged = isListType(getNullableType(field.type)) && !parent.name.endsWith('Connection');
    const rows = isIntrospection ? INTROSPECTION_ROWS : UNPAGED_ROWS;
    return (variables) => own + (isUnpaged ? rows : 1) * inner(variables);
  };

  const root = schema.getRootType(operation.operation);
  const total = root ? costOfSet(operation.selectionSet, root) : (): number => 0;
  // A subscription pays its cost again for each push.
  const limit = operation.operation === 'subscription' ? LIMITS.subscriptionCost : LIMITS.queryCost;
  return (variables) => {
    const cost = total(variables);
    if (cost <= limit) return;
    throw badInput(
      `The query costs ${cost}, and the limit is ${limit}. Ask for smaller pages or fewer fields.`,
    );
  };
}

function fieldOf(parent: GraphQLNamedType, name: string): GraphQLField<unknown, unknown> | undefined {
  if (name === '__schema') return SchemaMetaFieldDef;
  if (name === '__type') return TypeMetaFieldDef;
  return 'getInterfaces' in parent ? parent.getFields()[name] : undefined;
}

function pageSize(first: unknown): number {
  if (typeof first !== 'number') return DEFAULT_PAGE_ROWS;
  if (first >= 0 && first <= LIMITS.pageRows) return first;
  throw badInput(`first must be from 0 to ${LIMITS.pageRows}.`, 'first');
}

function batchSize(inputs: unknown): number {
  if (!Array.isArray(inputs)) return 1;
  if (inputs.length <= LIMITS.batchItems) return inputs.length;
  throw badInput(`inputs can have at most ${LIMITS.batchItems} items.`, 'inputs');
}
