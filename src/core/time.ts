export const SECONDS_A_DAY = 86_400;

/** The last moment that has a four-digit year. */
export const LAST_MOMENT_MS = Date.UTC(10_000, 0) - 1;

export const addSeconds = (time: Date, seconds: number): Date =>
  new Date(Math.min(LAST_MOMENT_MS, time.getTime() + seconds * 1000));

export const addDays = (time: Date, days: number): Date => addSeconds(time, days * SECONDS_A_DAY);

/** A null deadline never comes. */
export const hasPassed = (deadline: Date | null, now: Date): boolean =>
  deadline !== null && deadline.getTime() <= now.getTime();

export const earliest = (a: Date, b: Date): Date => (a < b ? a : b);
export const latest = (a: Date, b: Date): Date => (a > b ? a : b);

/** It includes `from`, and ends just before `to`. */
export interface Period {
  from: Date;
  to: Date;
}

export const ALL_TIME: Period = { from: new Date(0), to: new Date(LAST_MOMENT_MS) };
