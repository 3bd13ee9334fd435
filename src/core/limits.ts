import { SECONDS_A_DAY } from './time.js';

/** The bounds on what a caller may send or keep. docs/reference.md lists them for users. */
export const LIMITS = {
  requestBytes: 1024 * 1024,
  batchItems: 500,
  taskLines: 100,
  idCharacters: 200,
  textCharacters: 2000,
  jsonBytes: 16 * 1024,
  jsonDepth: 32,
  listItems: 100,
  pageRows: 100,
  organizationDepth: 8,
  membershipsPerUser: 100,
  attemptsPerTask: 1000,
  refundsPerTask: 1000,
  holdSeconds: 7 * SECONDS_A_DAY,
  tokenSeconds: SECONDS_A_DAY,
  validityDays: 36_500,
  queryTokens: 50_000,
  queryDepth: 15,
  queryAliases: 100,
  queryFields: 1000,
  queryCost: 200_000,
  listedRows: 50_000,
  subscriptions: 100,
  queuedCommands: 20_000,
} as const;
