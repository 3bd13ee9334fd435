// Audits, reports, lists and exports on a month of history, at two sizes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { Cluster } from '../scripts/throwaway-postgres.js';
import { parseAmount, sumOf } from '../src/core/amount.js';
import { ask, newDatabase, withCluster } from './cluster.js';
import { type History, MONTH_MS, makeHistory } from './history.js';
import { median, timeLists } from './lists.js';
import { newEnvironment, type Server, startServer } from './server.js';

const { values: options } = parseArgs({
  options: {
    tasks: { type: 'string', multiple: true, default: ['100000', '1000000'] },
    embedded: { type: 'boolean', default: false },
  },
});

const LIMITS: Record<string, number> = {
  'full audit, s': 30,
  'report by day and model, s': 1,
  'task by request id, ms': 20,
  'slowest list, ms a page': 20,
  'export of tasks, server MB': 300,
  'export of tasks, command MB': 300,
};

type Figures = Record<string, number>;

async function seconds(work: () => Promise<unknown>, runs = 1): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) {
    const start = performance.now();
    await work();
    times.push((performance.now() - start) / 1000);
  }
  return median(times);
}

function check(holds: boolean, what: string): void {
  if (!holds) throw new Error(`${what} is wrong.`);
}

/** The most memory that a process has had, which only Linux tells. */
const peakMegabytes = (pid: number): number =>
  Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;

async function countLines(text: AsyncIterable<Uint8Array>, onPiece = () => {}): Promise<number> {
  let lines = 0;
  for await (const piece of text) {
    for (let at = piece.indexOf(10); at >= 0; at = piece.indexOf(10, at + 1)) lines++;
    onPiece();
  }
  return lines;
}

async function timeExports(server: Server, tasks: number): Promise<Figures> {
  const download = async (file: string): Promise<number> => {
    const headers = { authorization: `Bearer ${server.env.TOLLBOOK_ADMIN_KEY}` };
    return countLines((await fetch(`${server.url}/admin/export/${file}`, { headers })).body as never);
  };
  let commandMegabytes = 0;
  const byCommand = async (): Promise<void> => {
    const child = spawn(process.execPath, ['dist/cli/main.js', 'export', 'tasks', '--format=jsonl'], {
      env: server.env,
    });
    const watch = setInterval(() => {
      if (child.exitCode === null) commandMegabytes = peakMegabytes(child.pid as number) || commandMegabytes;
    }, 100);
    const [lines] = await Promise.all([countLines(child.stdout), once(child, 'exit')]).finally(() =>
      clearInterval(watch),
    );
    check(lines === tasks, 'The export by the command');
  };
  return {
    'export of tasks as CSV, s': await seconds(async () =>
      check((await download('tasks.csv')) === tasks + 1, 'The export'),
    ),
    'export of wallet transactions as CSV, s': await seconds(() => download('wallet-transactions.csv')),
    'export of tasks, server MB': peakMegabytes(server.pid),
    'export of tasks as JSON Lines by the command, s': await seconds(byCommand),
    'export of tasks, command MB': commandMegabytes,
  };
}

async function timeReports({ admin }: Server, history: History): Promise<Figures> {
  const from = new Date(Date.now() - MONTH_MS - 3_600_000).toISOString();
  const report = (input: string) => async (): Promise<void> => {
    const { report } = await admin<{ report: { rows: { amount: string }[] } }>(
      `{ report(input: {from: "${from}", ${input}}) { rows { period model tasks amount paid bonus usage { unit quantity } } } }`,
    );
    check(
      input.includes('top') || sumOf(report.rows, (row) => parseAmount(row.amount)) === history.spent,
      `The report ${input}`,
    );
  };
  const own = (account: string) => () =>
    admin(`{ ${account} { report(input: {interval: DAY}) { rows { amount } } } }`);
  const halfWay = new Date(Date.now() - MONTH_MS / 2).toISOString();
  return {
    'report by day and model, s': await seconds(report('interval: DAY, groupBy: MODEL'), 5),
    'the same in Asia/Kolkata, s': await seconds(
      report('interval: DAY, groupBy: MODEL, timeZone: "Asia/Kolkata"'),
      5,
    ),
    'report of the top 10 users, s': await seconds(report('groupBy: USER, top: 10')),
    'report by grant source, s': await seconds(report('groupBy: GRANT_SOURCE')),
    'report of one user by day, s': await seconds(own('user(id: "user-7")'), 5),
    'report of the busiest organization by day, s': await seconds(own('organization(id: "org-0")')),
    'finance with revenue, s': await seconds(() =>
      admin(`{ finance(from: "${halfWay}") { balances { closing { total } } revenue { earned } } }`),
    ),
    'statement of the busiest organization, s': await seconds(
      () =>
        admin(
          `{ organization(id: "org-0") { statement(from: "${halfWay}") { balances { consumed { total } } } } }`,
        ),
      5,
    ),
  };
}

/** Also finds how long a request waits at worst while the audit runs. */
async function timeAudit({ admin }: Server, tasks: number): Promise<Figures> {
  let running = true;
  let longestWait = 0;
  const asking = (async () => {
    while (running) {
      longestWait = Math.max(
        longestWait,
        await seconds(() => admin('{ precheck(input: {userId: "user-7"}) { allowed } }')),
      );
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  })();
  const audit = await seconds(async () => {
    const { it } = await admin<{ it: { ok: boolean; checked: { tasks: number } } }>(
      '{ it: reconciliation { ok checked { tasks } } }',
    );
    check(it.ok && it.checked.tasks === tasks, 'The audit');
  }).finally(() => {
    running = false;
  });
  await asking;
  return { 'full audit, s': audit, 'slowest precheck during it, ms': longestWait * 1000 };
}

async function benchSize(cluster: Cluster, tasks: number): Promise<{ figures: Figures; lists: Figures }> {
  const env = newEnvironment(options.embedded ? undefined : await newDatabase(cluster, `books_${tasks}`));
  const history = await makeHistory(env, tasks);
  // Autovacuum would have done this over the month.
  if (env.DATABASE_URL) await ask(env.DATABASE_URL, 'VACUUM ANALYZE');
  const server = await startServer(env);
  try {
    // First, since a process tells only the most memory that it has ever had.
    const exports = await timeExports(server, tasks);
    const audit = await timeAudit(server, tasks);
    const lists = await timeLists(server.admin);
    const findTask = async (): Promise<void> => {
      const query = 'query ($id: String) { tasks(filter: {requestId: $id}) { nodes { id amount } } }';
      const found = await server.admin<{ tasks: { nodes: unknown[] } }>(query, {
        id: history.requestIds.pop(),
      });
      check(found.tasks.nodes.length === 1, 'The search');
    };
    const figures = {
      ...audit,
      ...(await timeReports(server, history)),
      'rolling up the whole month, s': history.rollUpSeconds,
      'task by request id, ms': (await seconds(findTask, Math.min(200, history.requestIds.length))) * 1000,
      'slowest list, ms a page': Math.max(...Object.values(lists)),
      ...exports,
    };
    return { figures, lists };
  } finally {
    await server.stop();
  }
}

await withCluster(async (cluster) => {
  const tables = { lists: {} as Record<string, Figures>, figures: {} as Record<string, Figures> };
  for (const size of options.tasks) {
    const measured = await benchSize(cluster, Number(size));
    for (const table of ['lists', 'figures'] as const) {
      for (const [name, value] of Object.entries(measured[table])) {
        const limit = options.embedded ? undefined : LIMITS[name];
        tables[table][name] = {
          ...tables[table][name],
          [size]: Number(value.toPrecision(3)),
          ...(limit && { limit }),
        };
        if (limit && value > limit) process.exitCode = 1;
      }
    }
  }
  console.table(tables.lists);
  console.table(tables.figures);
});
