import type { z } from 'zod';
import { LIMITS } from '../core/limits.js';
import { Refusal } from '../core/refusal.js';
import type { TenantRow } from '../db/rows.js';
import type { Authenticator } from '../features/access/authenticator.js';
import type { Caller } from '../features/access/caller.js';
import type { Secrets } from '../features/access/secrets.js';
import { readStanding, type Standing } from '../features/access/standing.js';
import { type HistoryTools, historyFor } from '../features/history/horizon.js';
import { check } from '../features/inputs.js';
import type { Reading } from '../features/live/hub.js';
import { readSettings } from '../features/settings/update-settings.js';
import type { StripeTools } from '../features/stripe/connection.js';
import type { Desk, UseCase } from '../features/use-case.js';
import type { Clock } from '../ledger/clock.js';
import type { Command } from '../ledger/command.js';
import { Overloaded } from '../ledger/errors.js';
import type { Ledger } from '../ledger/ledger.js';
import { badInput, errorOf } from './errors.js';
import type { Loaders } from './loaders.js';
import type { Streams } from './streams.js';

export interface Services {
  ledger: Ledger;
  clock: Clock;
  secrets: Secrets;
  authenticator: Authenticator;
  streams: Streams;
  stripeTools: StripeTools;
  history: HistoryTools;
  loadersOf(tenantId: number): Loaders;
}

/** An authenticated caller, and how they are connected. */
export interface Session {
  caller: Caller;
  authorization: string;
  /** Identifies the WebSocket, if there is one. */
  socket?: object;
  /** The client's network address, as far as trusted proxies tell it. */
  address(): string | null;
  /** Whether the request is a GET, whose text is in its URL. */
  inUrl?: boolean;
}

/** What resolvers get. Everything in it is bound to the caller's tenant. */
export class Context implements Desk {
  readonly caller: Caller;
  readonly secrets: Secrets;
  readonly load: Loaders;
  /** Set for a user token, before the operation runs and again before each push. */
  standing: Standing | null = null;
  /** Whether any command of this operation has run. */
  hasRun = false;
  /** Set for a subscription. */
  resend: (() => void) | undefined;
  #rowsLeft: number = LIMITS.listedRows;

  constructor(
    private readonly services: Services,
    private readonly session: Session,
  ) {
    this.caller = session.caller;
    this.load = services.loadersOf(this.caller.tenantId);
    this.secrets = services.secrets;
  }

  get cameInUrl(): boolean {
    return this.session.inUrl ?? false;
  }

  get stripeTools(): StripeTools {
    return this.services.stripeTools;
  }

  get history(): HistoryTools {
    return historyFor(this.services.history, this.caller);
  }

  address(): string | null {
    return this.session.address();
  }

  now(): Date {
    return this.services.clock.now();
  }

  /** Starts an answer: the operation's own, or one push of a subscription. */
  async refresh(): Promise<void> {
    this.#rowsLeft = LIMITS.listedRows;
    if (this.caller.userId) this.standing = await this.demand(readStanding(this.caller.userId));
  }

  async run<Result>(useCase: UseCase<Result>, input: unknown): Promise<Result | Refusal> {
    const command = useCase(input, this);
    return command instanceof Refusal ? command : this.submit(command);
  }

  async submit<Result>(command: Command<Result>): Promise<Result | Refusal> {
    const result = await this.services.ledger.submit(this.caller.tenantId, command);
    this.hasRun = true;
    return result;
  }

  /** Each item stands or falls alone. A fault in one is reported only once all are decided. */
  async runAll<Result>(useCase: UseCase<Result>, inputs: readonly unknown[]): Promise<(Result | Refusal)[]> {
    const items = inputs.map((input) => useCase(input, this));
    const commands = items.filter((item): item is Command<Result> => !(item instanceof Refusal));
    const outcomes = await Promise.allSettled(this.services.ledger.submitAll(this.caller.tenantId, commands));
    const results = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
    if (results.length > 0) this.hasRun = true;
    const faults = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
    // `Overloaded` promises that nothing ran, so any other fault speaks for the batch.
    if (faults.length > 0) throw faults.find((fault) => !(fault instanceof Overloaded)) ?? faults[0];
    let next = 0;
    return items.map((item) => (item instanceof Refusal ? item : (results[next++] as Result | Refusal)));
  }

  /** Decides without writing. */
  async ask<Result>(useCase: UseCase<Result>, input: unknown): Promise<Result | Refusal> {
    const command = useCase(input, this);
    return command instanceof Refusal ? command : this.services.ledger.read(this.caller.tenantId, command);
  }

  /** Like `ask`, for a field that turns a refusal into an error. */
  async read<Result>(useCase: UseCase<Result>, input: unknown): Promise<Result> {
    return this.accepted(await this.ask(useCase, input));
  }

  watch<Value>(useCase: UseCase<Reading<Value>>, input: unknown): AsyncIterable<Value | Refusal | Error> {
    const { stream, resend } = this.services.streams.open(this.session, this.accepted(useCase(input, this)));
    this.resend = resend;
    return stream;
  }

  settings(): Promise<TenantRow> {
    return this.demand(readSettings);
  }

  /** Checks the arguments of a read. */
  parse<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
    return this.accepted(check(schema, given));
  }

  accepted<Result>(result: Result | Refusal): Result {
    if (result instanceof Refusal) throw errorOf(result, this.caller.role === 'USER');
    return result;
  }

  /** Counts the rows of lists that have no pages, whose length the cost of a query can only estimate. */
  listed<Row>(rows: Row[]): Row[] {
    this.#rowsLeft -= rows.length;
    if (this.#rowsLeft < 0)
      throw badInput(`An answer can have at most ${LIMITS.listedRows} rows in its lists.`);
    return rows;
  }

  forgetCredentials(): void {
    this.services.authenticator.forget();
  }

  /** Reads a command that has no input to refuse. */
  async demand<Result>(command: Command<Result>): Promise<Result> {
    return this.accepted(await this.services.ledger.read(this.caller.tenantId, command));
  }
}
