import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coverOf } from '../../src/core/buckets.js';
import { boundariesOf, parseMoment } from '../../src/core/calendar.js';
import { SEEDED } from '../support/arbitraries.js';

const between = (from, to, interval, zone) =>
  [...boundariesOf({ from: new Date(from), to: new Date(to) }, interval, zone)].map((time) =>
    time.toISOString().slice(5, 16),
  );

test.each([
  [
    'a day that has no midnight',
    '2024-09-08T12:00Z',
    '2024-09-08T13:00Z',
    'DAY',
    'America/Santiago',
    ['09-08T04:00', '09-09T03:00'],
  ],
  [
    'a day that has two',
    '2024-11-03T12:00Z',
    '2024-11-03T13:00Z',
    'DAY',
    'America/Havana',
    ['11-03T04:00', '11-04T05:00'],
  ],
  [
    'a day that was skipped',
    '2011-12-29T12:00Z',
    '2011-12-30T12:00Z',
    'DAY',
    'Pacific/Apia',
    ['12-29T10:00', '12-30T10:00', '12-31T10:00'],
  ],
  [
    'a leap February',
    '2024-02-29T00:00Z',
    '2024-02-29T16:00Z',
    'MONTH',
    'Asia/Shanghai',
    ['01-31T16:00', '02-29T16:00'],
  ],
  [
    'hours in Nepal',
    '2024-01-01T00:00Z',
    '2024-01-01T00:16Z',
    'HOUR',
    'Asia/Kathmandu',
    ['12-31T23:15', '01-01T00:15', '01-01T01:15'],
  ],
])('%s', (_, from, to, interval, zone, expected) => {
  expect(between(from, to, interval, zone)).toEqual(expected);
});

test.each(['2024-04-06', '2024-10-05'])('hours go on where clocks move by half of one, on %s', (day) => {
  const hours = between(`${day}T13:00Z`, `${day}T18:00Z`, 'HOUR', 'Australia/Lord_Howe');
  expect(hours).toEqual([...new Set(hours)].sort());
  expect(hours.length).toBeLessThanOrEqual(8);
});

test('buckets cover any period without a gap or an overlap, and leave only its ends', () => {
  const moment = fc.oneof(
    fc.nat(4 * 86_400_000),
    fc.nat(400).map((quarters) => quarters * 900_000),
  );
  fc.assert(
    fc.property(moment, moment, (a, b) => {
      let at = Math.min(a, b);
      const pieces = coverOf({ from: new Date(at), to: new Date(Math.max(a, b)) });
      for (const { from, to, minutes } of pieces) {
        expect(from.getTime()).toBe(at);
        if (minutes) expect([from % (minutes * 60_000), to % (minutes * 60_000)]).toEqual([0, 0]);
        else expect(to - from).toBeLessThan(30 * 60_000);
        at = to.getTime();
      }
      expect(at).toBe(Math.max(a, b));
    }),
    SEEDED,
  );
});

test.each([
  ['2030-01-31', '2030-01-30T16:00:00.000Z'],
  ['2030-01', '2029-12-31T16:00:00.000Z'],
  ['2030-01-31 09:30', '2030-01-31T01:30:00.000Z'],
  ['2030-01-31T09:30:00-05:00', '2030-01-31T14:30:00.000Z'],
  ['2030-02-30', undefined],
  ['01/02/2030', undefined],
  ['09:30', undefined],
  ['1969-01-01', undefined],
])('%s in Shanghai is %s', (text, expected) => {
  expect(parseMoment(text, 'Asia/Shanghai')?.toISOString()).toBe(expected);
});
