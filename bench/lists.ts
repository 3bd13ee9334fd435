import { MONTH_MS } from './history.js';
import type { Server } from './server.js';

const TASK = 'id status amount createdAt';
const ENTRY = 'id type amount createdAt';
const HALF_WAY = new Date(Date.now() - MONTH_MS / 2).toISOString();

/** The path to a list, its filter, and what is read of each row. */
const LISTS: [path: string[], args: string, fields: string][] = [
  [['tasks'], '', TASK],
  ...[
    `to: "${HALF_WAY}"`,
    'userId: "user-7"',
    'organizationId: "org-0"',
    'apiKeyId: "key-7-0"',
    'model: "model-39"',
    'model: "model-0", userId: "user-7"',
    'status: [RELEASED, TIMED_OUT]',
    'simulated: true',
  ].map((filter): [string[], string, string] => [['tasks'], `filter: {${filter}}`, TASK]),
  [['user(id: "user-7")', 'tasks'], '', TASK],
  [['user(id: "user-7000")', 'usageRecords'], '', ENTRY],
  [['user(id: "user-7000")', 'entitlements'], '', 'id remaining'],
  [['organization(id: "org-0")', 'tasks'], '', TASK],
  [['organization(id: "org-0")', 'members'], '', 'role user { id }'],
  [['organization(id: "org-0")', 'wallet', 'transactions'], '', ENTRY],
  [['organization(id: "org-0")', `statement(to: "${HALF_WAY}")`, 'lines'], '', 'at amount'],
  [['users'], '', 'id name'],
  [['users'], 'filter: {search: "nobody"}', 'id name'],
  [['organizations'], '', 'id name'],
  [['wallets'], '', 'balance'],
  [['wallets'], 'filter: {inDebt: true}', 'balance'],
  [['entitlements'], '', 'id remaining'],
  [['entitlements'], 'filter: {status: [EXPIRED]}', 'id remaining'],
  [['orders'], '', 'id status price'],
  [['orderPayments'], '', 'paymentId amount'],
  [['redeemCodes'], '', 'id maskedCode'],
  [['redeemCodes'], 'filter: {status: [USED_UP]}', 'id maskedCode'],
  [['redemptions'], '', 'id status'],
  [['adminLog'], '', 'id action'],
];

const PAGES = 50;

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] as number;

interface Page {
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

/** The median milliseconds for a page of 100 rows, of each list. It pages on, and starts again at a list's end. */
export async function timeLists(admin: Server['admin']): Promise<Record<string, number>> {
  const times: Record<string, number> = {};
  for (const [path, args, fields] of LISTS) {
    const opening = path.map((field) => `it: ${field}`).join(' { ');
    const query = `query ($after: String) { ${opening}(first: 100, after: $after, ${args})
      { nodes { ${fields} } pageInfo { hasNextPage endCursor } ${'}'.repeat(path.length)} }`;
    const pages: number[] = [];
    for (let after: string | undefined; pages.length < PAGES; ) {
      const start = performance.now();
      const data = await admin(query, { after });
      pages.push(performance.now() - start);
      const { pageInfo } = path.reduce((parent) => (parent as { it: unknown }).it, data) as Page;
      after = pageInfo.hasNextPage ? pageInfo.endCursor : undefined;
    }
    times[`${path.join('.')} ${args}`.replace(HALF_WAY, 'half way')] = Number(median(pages).toFixed(1));
  }
  return times;
}
