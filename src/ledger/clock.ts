/** The database's time, which all processes share. Tests move it through `shift`. */
export class Clock {
  #offsetMs = 0;
  #latestMs = 0;

  constructor(private readonly shift: (time: Date) => Date = (time) => time) {}

  /** Takes a reading of the database's clock, which decisions use as it is. */
  observe(databaseTime: Date): Date {
    this.#offsetMs = databaseTime.getTime() - Date.now();
    this.#latestMs = Math.max(this.#latestMs, databaseTime.getTime());
    return this.shift(databaseTime);
  }

  /** An estimate for reads. It is never before a decision that this process has made. */
  now(): Date {
    return this.shift(new Date(Math.max(this.#latestMs, Date.now() + this.#offsetMs)));
  }
}
