import { DateTime, Info } from 'luxon';
import { LAST_MOMENT_MS, type Period } from './time.js';

export type Interval = 'HOUR' | 'DAY' | 'MONTH';

const HOUR_MS = 3_600_000;

/** The starts of the hours, days or months that a period touches in a time zone, and then the end of the last. */
export function* boundariesOf({ from, to }: Period, interval: Interval, timeZone: string): Generator<Date> {
  const next = stepOf(interval, timeZone);
  // Coming from the one before finds the first of two midnights, where clocks go back at one o'clock.
  let start = firstBefore(from, interval, timeZone);
  while (next(start) <= from.getTime()) start = next(start);
  for (; start < to.getTime(); start = next(start)) yield new Date(start);
  yield new Date(start);
}

function firstBefore(time: Date, interval: Interval, zone: string): number {
  const unit = UNITS[interval];
  return DateTime.fromJSDate(time, { zone })
    .minus({ [unit]: 1 })
    .startOf(unit)
    .toMillis();
}

const UNITS = { HOUR: 'hour', DAY: 'day', MONTH: 'month' } as const;

function stepOf(interval: Interval, timeZone: string): (start: number) => number {
  const zone = Info.normalizeZone(timeZone);
  const unit = UNITS[interval];
  if (unit !== 'hour') {
    return (start) =>
      DateTime.fromMillis(start, { zone })
        .plus({ [unit]: 1 })
        .startOf(unit)
        .toMillis();
  }
  // Luxon's own step would never leave an hour in which clocks go back by half an hour.
  return (start) => {
    const later = start + HOUR_MS;
    const local = later + Math.round(zone.offset(later) * 60_000);
    return later - (((local % HOUR_MS) + HOUR_MS) % HOUR_MS);
  };
}

/** An hour has its offset, since one in a year comes twice. */
const LABELS = { HOUR: `yyyy-MM-dd'T'HH:mmZZ`, DAY: 'yyyy-MM-dd', MONTH: 'yyyy-MM' };

export const labelOf = (start: Date, interval: Interval, zone: string): string =>
  DateTime.fromJSDate(start, { zone }).toFormat(LABELS[interval], { locale: 'en-US' });

/** A date, a date with a time, or a moment with its own offset, as ISO 8601 spells them. Null for anything else. */
export function parseMoment(text: string, zone: string): Date | null {
  // Luxon would also take a time alone, as today's.
  const time = /^\d{4}-\d\d/.test(text) ? DateTime.fromISO(text.replace(/^(.{10}) /, '$1T'), { zone }) : null;
  return time?.isValid && time.toMillis() >= 0 && time.toMillis() <= LAST_MOMENT_MS ? time.toJSDate() : null;
}
