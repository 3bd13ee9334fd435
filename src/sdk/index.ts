export type { BilledStream } from './billed-stream.js';
export type { TaskResult } from './calls.js';
export { type RequestOptions, Tollbook, type TollbookOptions } from './client.js';
export type { Token } from './credentials.js';
export {
  OutcomeUnknownError,
  RefusedError,
  TollbookError,
  UnavailableError,
  UnsettledError,
} from './errors.js';
export type {
  ChargeInput,
  CreateOrderInput,
  ExtendReservationInput,
  LineInput,
  OrderFragment as Order,
  PrecheckInput,
  QuotaFragment as Quota,
  RedeemInput,
  RefundInput,
  RefusalCode,
  ReleaseInput,
  ReserveInput,
  SettleInput,
  TaskFragment as Task,
} from './generated.js';
export type { Cost, Finished, GuardedTask, Streaming, WorkContext } from './guard.js';
export { type HttpRefusal, httpRefusalOf } from './http-refusal.js';
export { type BillingOptions, withBilling } from './middleware.js';
export type { Decimal, PrecheckHookOptions, Wallet, WalletBalance, WalletResult } from './wallet.js';
export type { Watcher } from './watch.js';
