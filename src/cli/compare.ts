import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { formatAmount, parseAmount } from '../core/amount.js';
import { LIMITS } from '../core/limits.js';
import { SetupError } from '../db/setup-error.js';
import { textOf } from '../features/exports/sheet.js';
import type { PeriodOptions } from './books-options.js';
import { readText } from './csv-table.js';
import { CompareLogDocument } from './generated.js';
import { type LogColumns, type LogRow, readLog } from './log-csv.js';
import { asOperator, type Operator } from './operator.js';
import { momentsOf } from './period.js';
import { requestParts } from './request-parts.js';

interface Options extends PeriodOptions, LogColumns {
  netOfRefunds?: boolean;
}

type Kind = 'missing' | 'different' | 'extra';
type Cell = string | number | null;
type Difference = [
  kind: Kind,
  taskId: string,
  logged: Cell,
  billed: Cell,
  currency: Cell,
  status: Cell,
  line: Cell,
];

const HEADINGS = ['difference', 'taskId', 'logged', 'billed', 'currency', 'status', 'line'].map((name) => ({
  name,
  isAmount: name === 'logged' || name === 'billed',
}));

/** Prints the differences as CSV, and exits with 1 if there are any. */
export async function compare(file: string, options: Options): Promise<void> {
  if (!/^\d+(\.\d{1,9})?$/.test(options.tolerance ?? '0'))
    throw new SetupError('--tolerance must be an amount, such as 0.01.');
  const { log, columns } = readLog(await readText(file), options);
  console.error(`Reading the columns ${columns.map((heading) => JSON.stringify(heading)).join(', ')}.`);
  const counts = { missing: 0, different: 0, extra: 0 };
  await asOperator(options.tenant ?? null, async (operator) => {
    const period = await momentsOf(operator.request, options);
    async function* parts(): AsyncGenerator<Difference[]> {
      for (const differences of [
        amongLogged(operator, log, options),
        notLogged(operator, log, period, options),
      ]) {
        for await (const part of differences) {
          for (const [kind] of part) counts[kind]++;
          yield part;
        }
      }
    }
    await pipeline(textOf({ headings: HEADINGS, parts: parts() }, 'csv'), process.stdout, { end: false });
  });
  console.error(
    `Tasks in the log: ${log.size}. Missing here: ${counts.missing}. Different: ${counts.different}. Extra here: ${counts.extra}.`,
  );
  if (counts.missing + counts.different + counts.extra > 0) process.exitCode = 1;
}

async function* amongLogged(
  { request }: Operator,
  log: Map<string, LogRow>,
  { netOfRefunds, tolerance }: Options,
): AsyncGenerator<Difference[]> {
  const tasks = [...log.values()].map(({ taskId, amount, currency }) => ({ taskId, amount, currency }));
  for (const part of requestParts(tasks, (task) => task, LIMITS.loggedTasks)) {
    const lineOf = (taskId = ''): Cell => log.get(taskId)?.line ?? null;
    const { compareLog } = await request(CompareLogDocument, {
      input: { tasks: part, netOfRefunds, tolerance },
    }).catch((error: Error) => {
      throw new SetupError(
        error.message.replace(
          /^tasks\.(\d+)\./,
          (_, index) => `Line ${lineOf(part[Number(index)]?.taskId)}: `,
        ),
      );
    });
    yield (['missing', 'different'] as const).flatMap((kind) =>
      compareLog[kind].map(
        ({ taskId, logged, billed, currency, task }): Difference => [
          kind,
          taskId,
          logged,
          billed,
          currency,
          task?.simulated ? 'SIMULATED' : (task?.status ?? null),
          lineOf(taskId),
        ],
      ),
    );
  }
}

interface ExportedTask {
  id: string;
  amount: string;
  refundedAmount: string;
  currency: string;
  simulated: boolean;
}

/** A log can be larger than any request, so the period's tasks come here instead. */
async function* notLogged(
  { download }: Operator,
  log: Map<string, LogRow>,
  period: Record<string, string>,
  { netOfRefunds }: Options,
): AsyncGenerator<Difference[]> {
  for await (const line of createInterface(await download('tasks.jsonl', { ...period, by: 'settled' }))) {
    const task = JSON.parse(line) as ExportedTask;
    if (log.has(task.id) || task.simulated) continue;
    const billed = parseAmount(task.amount) - (netOfRefunds ? parseAmount(task.refundedAmount) : 0n);
    if (billed > 0n) yield [['extra', task.id, null, formatAmount(billed), task.currency, 'SETTLED', null]];
  }
}
