import { expect, test } from 'vitest';
import { readLog } from '../../src/cli/log-csv.js';

const read = (text, options = {}) =>
  [...readLog(text, options).log.values()].map(({ taskId, amount }) => `${taskId}=${amount}`).join(' ');

test.each([
  'task_id,amount\na,1234.5\nb,0.002',
  'id,amount\na,1234.5 USD\nb,0.002元\n,1234.502',
  'id|amount\na|1234.5\nb|0.002\n(2 rows)',
  'Task ID;Amount\r\na;1.234,50\r\nb;0,002\r\n',
  'Usage in January\n\nid\tmodel\tCost (USD)\na\tm\t$1,234.50\n\nb\tm\t2e-3\nTotal\t\t1234.502',
  'sep=;\n任务ID;金额\n="a";￥1 234,5\n\'b;2E-03',
  'id,taskId,cost,amount\n1,a,9,"1,234.5"\nid,taskId,cost,amount\n2,b,9,.002',
  `ID|AMOUNT\na|1'234.500000000000\nb|+0.002`,
])('%j is the same log', (text) => {
  expect(read(text)).toBe('a=1234.5 b=0.002');
});

test('takes named columns, a stated decimal mark, and rounding where a tolerance allows it', () => {
  expect(read('job,usd\na,1.234', { idColumn: 'Job', amountColumn: 'USD' })).toBe('a=1.234');
  expect(read('id,amount\na, $-   ')).toBe('a=0');
  expect(read('id;amount\na;1.234', { decimal: ',' })).toBe('a=1234');
  expect(read('id,amount\na,0.30000000000000004\nb,2.5e-9', { tolerance: '0' })).toBe('a=0.3 b=0.000000002');
});

test.each([
  ['job,usd\na,1', 'No line has both the headings'],
  ['id;amount\na;1.234\nb;5', 'Line 2: "1.234" may have decimals or thousands'],
  ['id,amount\na,"1,234"', 'Line 2: "1,234" may have decimals or thousands'],
  ['id;amount\na;1.5\nb;2,5', 'Line 3 has "2,5", which is no amount'],
  ['id,amount\na,1,5', 'Line 2 has more cells'],
  ['id,amount\na,-1', 'Line 2 has "-1", which is no amount'],
  ['id,amount\na,', 'Line 2 has no amount'],
  ['id,amount\n,1', 'Line 2 has no task id'],
  ['id,amount\na,1\na,1', 'Line 3 repeats the task of line 2'],
  ['id,amount\n1.23457E+17,1', 'Line 2: a spreadsheet has left'],
  ['id,amount\na,0.30000000000000004', 'more than 9 decimal places'],
  ['id,amount\na,1e30', 'Line 2: amount must be smaller'],
  ['id,cost,spend\na,1,2', 'several columns of amounts'],
  ['id,amount\na,1\n"b,2\nc,3', 'unclosed quote or a stray one, from line 3'],
])('%j is refused', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
