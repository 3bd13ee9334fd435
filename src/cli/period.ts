import { parseMoment } from '../core/calendar.js';
import { Refusal } from '../core/refusal.js';
import { SetupError } from '../db/setup-error.js';
import { check, timeZone } from '../features/inputs.js';
import type { PeriodOptions } from './books-options.js';
import { TimeZoneDocument } from './generated.js';
import type { Request } from './operator.js';

/** The options' dates, as moments for the API. */
export async function momentsOf(
  request: Request,
  options: PeriodOptions,
): Promise<{ from?: string; to?: string }> {
  const zone = check(timeZone, options.timeZone ?? (await request(TimeZoneDocument, {})).settings.timeZone);
  if (zone instanceof Refusal) throw new SetupError(zone.message.replace('input', '--time-zone'));
  const moments: { from?: string; to?: string } = {};
  for (const name of ['from', 'to'] as const) {
    const text = options[name];
    if (text === undefined) continue;
    moments[name] = parseMoment(text, zone)?.toISOString();
    if (!moments[name])
      throw new SetupError(
        `--${name} must be a date like 2030-01-31, or a moment like 2030-01-31T12:00:00Z.`,
      );
  }
  return moments;
}
