import type { ExecutionResult, GraphQLError } from 'graphql';
import { mapAsyncIterator } from 'graphql-yoga';
import type { Caller } from '../../features/access/caller.js';
import type { Endpoint } from '../builder.js';
import { Context, type Services, type Session } from '../context.js';
import { ApiError, forbidden, unauthenticated } from '../errors.js';
import { buildSchema } from '../schema.js';
import type { Variables } from './cost.js';
import type { Answer, Operation } from './operation.js';
import { Operations } from './operations.js';
import { presentErrors } from './present.js';

export interface Request {
  query: string;
  operationName?: string | null | undefined;
  variables?: Variables | null | undefined;
}

/** One endpoint. HTTP, SSE and WebSocket all come through here, so their limits and errors are the same. */
export class Api {
  readonly #operations: Operations;

  constructor(
    readonly endpoint: Endpoint,
    private readonly services: Services,
    private readonly logFault: (fault: unknown) => void,
  ) {
    this.#operations = new Operations(buildSchema(endpoint));
  }

  /** Who is calling, or why they can't use this endpoint. */
  async admit(authorization: string): Promise<Caller | GraphQLError> {
    try {
      const caller = await this.services.authenticator.authenticate(authorization);
      if (!caller) return unauthenticated();
      const admitted = this.endpoint === 'public' || caller.role === 'ADMIN' || caller.role === 'AUDITOR';
      return admitted ? caller : forbidden('This endpoint needs an ADMIN or AUDITOR key.');
    } catch (fault) {
      this.logFault(fault);
      return new ApiError('OVERLOADED', `The database doesn't answer. Nothing ran; try again shortly.`);
    }
  }

  /** Parses, validates and checks limits. Nothing has run if this returns errors. */
  prepare({ query, operationName, variables }: Request): Operation | GraphQLError[] {
    try {
      const operation = this.#operations.get(query, operationName || undefined);
      if (!('run' in operation)) return presentErrors(operation, false, this.logFault);
      operation.checkCost(variables ?? {});
      return operation;
    } catch (error) {
      return presentErrors([error], false, this.logFault);
    }
  }

  async run(operation: Operation, { variables }: Request, session: Session): Promise<Answer> {
    const context = new Context(this.services, session);
    const present = (result: ExecutionResult): ExecutionResult => {
      if (!result.errors) return result;
      const errors = presentErrors(result.errors, context.hasRun, this.logFault);
      // A subscriber is promised the last state, so a fault doesn't count as having sent it.
      if (errors.some(({ extensions }) => extensions.code === 'INTERNAL')) context.resend?.();
      return { ...result, errors };
    };
    try {
      if (session.caller.userId && operation.type !== 'subscription') await context.refresh();
      const answer = await operation.run(context, variables ?? {});
      return Symbol.asyncIterator in answer ? (mapAsyncIterator(answer, present) as Answer) : present(answer);
    } catch (fault) {
      return { errors: presentErrors([fault], context.hasRun, this.logFault) };
    }
  }
}
