import { expect, test } from 'vitest';
import { readCodes } from '../../src/cli/codes-csv.js';

const read = (text, options = {}) => readCodes(text, { header: true, ...options }).map(({ code }) => code);

test.each([
  ['a clean file', 'code\nAAAA-1\nBBBB-2\n'],
  ['other columns', 'name,code,note\nAda,AAAA-1,"a, b"\nBob,BBBB-2,\n'],
  ['semicolons and CRLF', 'Name;CODE\r\nAda, Jr.;AAAA-1\r\nBob;BBBB-2\r\n'],
  ['tabs', 'name\tRedeem Code\nAda\tAAAA-1\nBob\tBBBB-2'],
  [
    'a title, empty rows and a total',
    'Spring codes,\n,\n\nname,code\nAda, AAAA-1 \n,\nBob,"BBBB-2"\nTotal,2\n',
  ],
  ['a title that is also a heading', 'Codes\n\ncode,name\nAAAA-1,Ada\nBBBB-2,Bob\n'],
  [`Excel's separator line`, 'sep=;\n兑换码;姓名\nAAAA-1;张\nBBBB-2;李\n'],
  ['a repeated heading', 'code\nAAAA-1\ncode\nBBBB-2\n'],
  ['a plain list', '\nAAAA-1\r\n\r\nBBBB-2', { header: false }],
  ['a named column beside terms', 'key,amount\nAAAA-1,5\nBBBB-2,5', { column: 'Key' }],
])('%s', (_, text, options?) => {
  expect(read(text, options)).toEqual(['AAAA-1', 'BBBB-2']);
});

test.each([
  ['PRIVATE-1\nPRIVATE-2', /No column is headed "code".*--no-header/],
  ['code\n"PRIVATE-1\nPRIVATE-2', /unclosed quote/],
  ['code\n', /no codes/],
  ['code,amount\nPRIVATE-1,5', /"amount" would be ignored/],
  ['code,promo code\nPRIVATE-1,PRIVATE-2', /several columns/],
  ['code\nPRIVATE-1\n\nprivate 1', /Line 4 repeats the code of line 2/],
  ['code\nPRIVATE-1\nAB', /Line 3: a code must have 4 to 64/],
  ['code\n1.23457E+15', /Line 2: a spreadsheet has rounded/],
  ['code\n****WXYZ', /Line 2: a code must have no star/],
  ['code\n#N/A', /Line 2: a spreadsheet/],
  ['code\n#REF!', /Line 2: a spreadsheet/],
  ['name,code\nAda,', /Line 2 has no code/],
  ['name,code\nLovelace, Ada,PRIVATE-1', /Line 2 has more cells/],
  ['code\nPRIVATE-1', /Line 1 is a heading/, { header: false }],
  ['PRIVATE-1;Ada', /Line 1 has several cells/, { header: false }],
])('%j is refused with its cause, and no code', (text, cause, options?) => {
  expect(() => read(text, options)).toThrow(cause);
  expect(() => read(text, options)).not.toThrow(/PRIVATE/);
});

test('codes that look like headings or totals are kept, and leading zeros are unwrapped', () => {
  expect(read(`code\nPROMO-CODE\nTOTAL\n="00123"\n'00124\nTOTAL-50\nTotal: 5\n`)).toEqual([
    'PROMO-CODE',
    'TOTAL',
    '00123',
    '00124',
    'TOTAL-50',
  ]);
});
