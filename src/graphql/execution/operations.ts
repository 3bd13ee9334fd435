import {
  type DocumentNode,
  GraphQLError,
  type GraphQLSchema,
  getOperationAST,
  parse,
  validate,
} from 'graphql';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '../../core/limits.js';
import { badInput } from '../errors.js';
import { Operation } from './operation.js';
import { checkShape } from './shape.js';

const MAX_CACHED_DOCUMENTS = 500;
/** A parsed document takes about a hundred times the memory of its text. */
const MAX_CACHED_CHARACTERS = 1_000_000;
const MAX_VALIDATION_ERRORS = 10;

interface Parsed {
  document: DocumentNode;
  /** By name. Compiled code belongs to one operation, never to its whole document. */
  operations: Map<string | undefined, Operation>;
}

/** The valid operations of one schema, remembered by their text. */
export class Operations {
  readonly #parsed = new LRUCache<string, Parsed>({
    max: MAX_CACHED_DOCUMENTS,
    maxSize: MAX_CACHED_CHARACTERS,
    maxEntrySize: MAX_CACHED_CHARACTERS / 20,
    sizeCalculation: (_, query) => query.length,
  });

  constructor(private readonly schema: GraphQLSchema) {}

  /** Returns the errors of a document that can't run. */
  get(query: string, name: string | undefined): Operation | readonly GraphQLError[] {
    const parsed = this.#parsed.get(query) ?? this.#parse(query);
    if (!('document' in parsed)) return parsed;
    const known = parsed.operations.get(name);
    if (known) return known;

    const definition = getOperationAST(parsed.document, name);
    if (!definition) {
      return [
        badInput(name ? 'operationName names no operation.' : 'operationName is needed.', 'operationName'),
      ];
    }
    const operation = new Operation(this.schema, parsed.document, definition, query.length);
    parsed.operations.set(name, operation);
    return operation;
  }

  #parse(query: string): Parsed | readonly GraphQLError[] {
    try {
      const document = parse(query, { maxTokens: LIMITS.queryTokens });
      checkShape(document);
      const errors = validate(this.schema, document, undefined, { maxErrors: MAX_VALIDATION_ERRORS });
      if (errors.length > 0) return errors;
      const parsed: Parsed = { document, operations: new Map() };
      this.#parsed.set(query, parsed);
      return parsed;
    } catch (error) {
      if (error instanceof GraphQLError) return [error];
      // The parser is recursive, so thousands of brackets overflow the stack.
      if (error instanceof RangeError) return [badInput('The document nests too deep.')];
      throw error;
    }
  }
}
