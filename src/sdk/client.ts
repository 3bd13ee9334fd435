import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import { type DocumentNode, parse, print } from 'graphql';
import type { BilledStream } from './billed-stream.js';
import { type Accepted, Calls, type ConnectionOptions, type TaskResult } from './calls.js';
import * as api from './generated.js';
import {
  type Desk,
  type Finished,
  type GuardedTask,
  guard,
  type OnUnsettled,
  type Streaming,
  type Work,
} from './guard.js';
import { type Keyed, withKey } from './keys.js';
import { Wallet } from './wallet.js';
import { type Watcher, watch } from './watch.js';

export interface TollbookOptions extends ConnectionOptions {
  /** Takes over work that is done but couldn't be settled, such as to queue it. The work's result then goes on as usual. */
  onUnsettled?: OnUnsettled;
}

export interface RequestOptions {
  /** Sends it to the admin endpoint. */
  admin?: boolean;
  /** Says that a mutation is safe to repeat, so that it is retried where its outcome is unknown. */
  idempotent?: boolean;
}

type Result<Operation extends { payload: unknown }> = Promise<Accepted<Operation['payload']>>;

const READ = { effect: 'read' } as const;

/** A client of Tollbook. Share one, so that its calls can merge. Every method throws where it is refused. */
export class Tollbook {
  readonly wallet: Wallet;
  readonly onUnsettled: OnUnsettled | undefined;
  readonly #calls: Calls;
  readonly #reserve: Desk['reserve'];
  readonly #settle: (input: api.SettleInput) => Promise<{ result: TaskResult }>;

  constructor(options: TollbookOptions) {
    this.#calls = new Calls(options);
    this.#reserve = this.#calls.batched(api.ReserveManyDocument);
    this.#settle = this.#calls.batched(api.SettleManyDocument);
    this.wallet = new Wallet(this.#calls);
    this.onUnsettled = options.onUnsettled;
  }

  /** Reserves, runs the work while renewing the hold, and settles what it returns. If the work throws, the hold is released. */
  guard<Chunk>(task: GuardedTask, work: Work<Streaming<Chunk>>): Promise<BilledStream<Chunk>>;
  guard<Value>(task: GuardedTask, work: Work<Finished<Value>>): Promise<Value>;
  guard<Value, Chunk>(
    task: GuardedTask,
    work: Work<Finished<Value> | Streaming<Chunk>>,
  ): Promise<Value | BilledStream<Chunk>>;
  guard(task: GuardedTask, work: Work<Finished<unknown> | Streaming<unknown>>): Promise<unknown> {
    const desk: Desk = {
      reserve: this.#reserve,
      settle: this.#settle,
      extendReservation: (input) => this.extendReservation(input),
      release: (input) => this.release(input),
      onUnsettled: this.onUnsettled,
    };
    return guard(desk, task, work);
  }

  /** Throws unless the work could start now. It holds nothing. */
  async precheck(input: api.PrecheckInput): Promise<void> {
    await this.#calls.call(api.PrecheckDocument, input, READ);
  }

  async reserve(input: api.ReserveInput): Promise<TaskResult> {
    return (await this.#reserve(input)).result;
  }

  async settle(input: api.SettleInput): Promise<TaskResult> {
    return (await this.#settle(input)).result;
  }

  extendReservation(input: api.ExtendReservationInput): Promise<TaskResult> {
    return this.#calls.call(api.ExtendReservationDocument, input);
  }

  release(input: api.ReleaseInput): Promise<TaskResult> {
    return this.#calls.call(api.ReleaseDocument, input);
  }

  charge(input: Keyed<api.ChargeInput>): Promise<TaskResult> {
    return this.wallet.charge(input);
  }

  refund(input: Keyed<api.RefundInput>): Result<api.RefundMutation> {
    return this.#calls.call(api.RefundDocument, withKey(input));
  }

  redeem(input: api.RedeemInput): Result<api.RedeemMutation> {
    return this.#calls.call(api.RedeemDocument, input);
  }

  createOrder(input: Keyed<api.CreateOrderInput>): Result<api.CreateOrderMutation> {
    return this.#calls.call(api.CreateOrderDocument, withKey(input));
  }

  cancelOrder(input: api.CancelOrderInput): Result<api.CancelOrderMutation> {
    return this.#calls.call(api.CancelOrderDocument, input);
  }

  createCheckout(input: api.CreateCheckoutInput): Result<api.CreateCheckoutMutation> {
    return this.#calls.call(api.CreateCheckoutDocument, input);
  }

  saveUser(input: api.SaveUserInput): Result<api.SaveUserMutation> {
    return this.#calls.call(api.SaveUserDocument, input);
  }

  createUserToken(input: api.CreateUserTokenInput): Result<api.CreateUserTokenMutation> {
    return this.#calls.call(api.CreateUserTokenDocument, input);
  }

  /** What a user could spend. A user token needs no `userId`. Null until the account is opened. */
  async quota({
    userId,
    ...scope
  }: api.WatchBalanceSubscriptionVariables = {}): Promise<api.QuotaFragment | null> {
    const { user } = await (userId == null
      ? this.#calls.send(api.ViewerQuotaDocument, scope, READ)
      : this.#calls.send(api.UserQuotaDocument, { userId, ...scope }, READ));
    return user?.quota ?? null;
  }

  async task(id: string): Promise<api.FindTaskQuery['task']> {
    return (await this.#calls.send(api.FindTaskDocument, { id }, READ)).task;
  }

  async order(id: string): Promise<api.FindOrderQuery['order']> {
    return (await this.#calls.send(api.FindOrderDocument, { id }, READ)).order;
  }

  async packages(page: api.PackagesQueryVariables = {}): Promise<api.PackagesQuery['packages']> {
    return (await this.#calls.send(api.PackagesDocument, page, READ)).packages;
  }

  /** Follows a user's quota, through lost connections and lapsed tokens, until the returned function is called. */
  watchBalance(scope: api.WatchBalanceSubscriptionVariables, watcher: Watcher): () => void {
    return watch(this.#calls.connection, api.WatchBalanceDocument.toString(), scope, watcher);
  }

  /** The same for an organization's own funds. */
  watchOrganization(scope: api.WatchOrganizationSubscriptionVariables, watcher: Watcher): () => void {
    return watch(this.#calls.connection, api.WatchOrganizationDocument.toString(), scope, watcher);
  }

  /** Any other query or mutation, typed by its document or by you. A `refusal` comes back in the data. */
  async request<Data = unknown, Variables = Record<string, unknown>>(
    document: DocumentTypeDecoration<Data, Variables> | string,
    variables?: NoInfer<Variables>,
    { admin, idempotent }: RequestOptions = {},
  ): Promise<Data> {
    const query =
      typeof document === 'object' && 'kind' in document ? print(document as DocumentNode) : String(document);
    const mutations = parse(query).definitions.flatMap((part) =>
      'operation' in part && part.operation === 'mutation' ? part.selectionSet.selections : [],
    );
    // A fragment may hold any number of them.
    const writes = mutations.reduce((count, { kind }) => count + (kind === 'Field' ? 1 : 2), 0);
    const effect = writes ? (idempotent ? 'keyed' : 'unkeyed') : 'read';
    return this.#calls.send<Data, unknown>(query as never, variables, {
      effect,
      writes,
      endpoint: admin ? '/admin/graphql' : '/graphql',
    });
  }
}
