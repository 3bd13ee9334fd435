// Roll-ups sum over buckets of three lengths. Every time zone's hours start on a quarter, so any
// report is a few long buckets, with short ones at its ends.
import type { Period } from './time.js';

export const SHORTEST_MINUTES = 15;
export const LONGEST_MINUTES = 24 * 60;
export const BUCKET_MINUTES = [LONGEST_MINUTES, 120, SHORTEST_MINUTES];

const msOf = (minutes: number): number => minutes * 60_000;

export const bucketStart = (time: Date, minutes: number): Date =>
  new Date(Math.floor(time.getTime() / msOf(minutes)) * msOf(minutes));

/** The first start of a bucket that isn't before `time`. */
export const bucketCeiling = (time: Date, minutes: number): Date =>
  new Date(Math.ceil(time.getTime() / msOf(minutes)) * msOf(minutes));

export const bucketEnd = (time: Date, minutes: number): Date =>
  new Date(bucketStart(time, minutes).getTime() + msOf(minutes));

/** A run of whole buckets of one length or, without a length, what no whole bucket covers. */
export interface Piece extends Period {
  minutes: number | null;
}

/** Covers a period exactly, with the fewest buckets. */
export function coverOf({ from, to }: Period, lengths: readonly number[] = BUCKET_MINUTES): Piece[] {
  if (from >= to) return [];
  const [minutes, ...shorter] = lengths;
  if (minutes === undefined) return [{ from, to, minutes: null }];
  const whole = { from: bucketCeiling(from, minutes), to: bucketStart(to, minutes), minutes };
  if (whole.from >= whole.to) return coverOf({ from, to }, shorter);
  return [...coverOf({ from, to: whole.from }, shorter), whole, ...coverOf({ from: whole.to, to }, shorter)];
}
