import { type Amount, formatAmount, parseAmount, sumOf } from '../core/amount.js';
import { Refusal } from '../core/refusal.js';
import { SetupError } from '../db/setup-error.js';
import { loggedTask } from '../features/audit/gateway-log.js';
import { check } from '../features/inputs.js';
import { type DecimalMark, decimalMarkOf, readAmount } from './csv-amounts.js';
import { type FileRow, findTable, headingName, MANGLED } from './csv-table.js';

export interface LogColumns {
  idColumn?: string;
  amountColumn?: string;
  decimal?: DecimalMark;
  tolerance?: string;
}

export interface LogRow {
  taskId: string;
  amount: string;
  currency: string | null;
  line: number;
}

/** The first of each list that a file has is taken. */
const ID_HEADINGS = [/^(TASK(ID)?|任务(ID|编号)?)$/, /^ID$/];
const AMOUNT_HEADINGS = [/^(AMOUNT|金额)(\(.*\))?$/, /^(COST|SPEND|CHARGE|费用)(\(.*\))?$/];
const CURRENCY_HEADINGS = [/^(CURRENCY|币种)$/];

/** The positions of the column with the given heading, or else with one of the usual ones. */
function columnsIn(cells: string[], given: string | undefined, usual: RegExp[]): number[] {
  const names = cells.map(headingName);
  const where = (matches: (name: string) => boolean): number[] =>
    names.flatMap((name, index) => (matches(name) ? index : []));
  if (given !== undefined) return where((name) => name === headingName(given));
  return usual.map((pattern) => where((name) => pattern.test(name))).find((found) => found.length > 0) ?? [];
}

function onlyColumn(heading: FileRow, given: string | undefined, usual: RegExp[], what: string): number {
  const [index = -1, second] = columnsIn(heading.cells, given, usual);
  if (second === undefined) return index;
  throw new SetupError(
    `Line ${heading.line} has several columns of ${what}: "${heading.cells[index]}" and "${heading.cells[second]}". Keep one, or name it.`,
  );
}

/** The tasks in a gateway's log, by id, and the headings that they were read under. A last row may be their sum. */
export function readLog(text: string, options: LogColumns): { log: Map<string, LogRow>; columns: string[] } {
  const { idColumn, amountColumn } = options;
  const table = findTable(
    text,
    (cells) =>
      columnsIn(cells, idColumn, ID_HEADINGS).length > 0 &&
      columnsIn(cells, amountColumn, AMOUNT_HEADINGS).length > 0,
  );
  if (!table) {
    throw new SetupError(
      `No line has both the headings "${idColumn ?? 'task id'}" and "${amountColumn ?? 'amount'}". Name the columns with --id-column and --amount-column.`,
    );
  }
  const { heading, separator, rows } = table;
  const idAt = onlyColumn(heading, idColumn, ID_HEADINGS, 'task ids');
  const amountAt = onlyColumn(heading, amountColumn, AMOUNT_HEADINGS, 'amounts');
  const currencyAt = onlyColumn(heading, undefined, CURRENCY_HEADINGS, 'currencies');
  const amountCell = ({ cells, line }: FileRow) => ({ text: cells[amountAt] ?? '', line });
  const mark = options.decimal ?? decimalMarkOf(rows.map(amountCell), separator);

  const amountOf = (row: FileRow): Amount =>
    readAmount(amountCell(row), mark, options.tolerance !== undefined);

  const log = new Map<string, LogRow>();
  for (const row of rows) {
    const { cells, line } = row;
    const taskId = cells[idAt];
    if (
      !taskId &&
      row === rows.at(-1) &&
      amountOf(row) === sumOf([...log.values()], ({ amount }) => parseAmount(amount))
    )
      break;
    if (!taskId) throw new SetupError(`Line ${line} has no task id.`);
    if (MANGLED.test(taskId)) {
      throw new SetupError(
        `Line ${line}: a spreadsheet has left "${taskId}" in place of a task id. Format the column as text and export it again.`,
      );
    }
    const earlier = log.get(taskId);
    if (earlier)
      throw new SetupError(
        `Line ${line} repeats the task of line ${earlier.line}. Keep one, or add the two up.`,
      );
    const task = {
      taskId,
      amount: amountOf(row),
      currency: cells[currencyAt] || null,
    };
    const checked = check(loggedTask, task);
    if (checked instanceof Refusal) throw new SetupError(`Line ${line}: ${checked.message}`);
    log.set(taskId, { ...task, amount: formatAmount(task.amount), line });
  }
  return { log, columns: [idAt, amountAt, currencyAt].flatMap((index) => heading.cells[index] ?? []) };
}
