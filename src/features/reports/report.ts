import type { AccountId } from '../../core/account-id.js';
import { boundariesOf, labelOf } from '../../core/calendar.js';
import { LIMITS } from '../../core/limits.js';
import { invalid, Refusal } from '../../core/refusal.js';
import { knownCurrency, knownResourceType } from '../../core/settings.js';
import { earliest, latest, type Period } from '../../core/time.js';
import type { TenantRow } from '../../db/rows.js';
import { sql } from '../../db/sql.js';
import * as tables from '../../db/tables.js';
import type { HistoryTools } from '../history/horizon.js';
import { periodOf } from '../history/period.js';
import { Groups } from './groups.js';
import { isRolledUp, readRollups } from './read-rollups.js';
import { readSums } from './read-sums.js';
import { DIMENSIONS, type Question, type ReportInput } from './request.js';
import type { Sum } from './sums.js';

export interface ReportPeriod extends Period {
  label(): string | null;
}

export interface ReportRow extends Sum {
  /** Set where the report is by tenant. */
  tenant: string | null;
  time: ReportPeriod;
}

/** The report runs up to what has happened, with room for clocks that differ a little. */
const AHEAD_MS = 60_000;

/** Usage and spend over a period. Nothing is read until rows are asked for. */
export class Report {
  readonly timeZone: string;
  readonly periods: ReportPeriod[];
  readonly #question: Question;
  readonly #byTenant: boolean;

  /** Throws a refusal for an input that it can't answer. */
  constructor(
    private readonly tools: HistoryTools,
    private readonly tenant: TenantRow,
    private readonly given: ReportInput,
    organizationFunds = false,
  ) {
    const groupBy = [...new Set(given.groupBy)].flatMap((name) =>
      name === 'TENANT' ? [] : DIMENSIONS[name],
    );
    const filter = filterOf(tenant, given);
    this.#byTenant = given.groupBy?.includes('TENANT') ?? false;
    if (this.#byTenant && groupBy.length + Object.keys(filter).length > 0) {
      throw invalid(
        'groupBy',
        'can have TENANT only alone and with no filter, since only totals cross tenants',
      );
    }
    this.#question = {
      tenantId: tenant.id,
      groupBy,
      filter,
      ...(organizationFunds && { paidBy: 'organizations' }),
    };
    this.timeZone = given.timeZone ?? tenant.timeZone;
    const happened = { from: tenant.createdAt, to: new Date(tools.clock.now().getTime() + AHEAD_MS) };
    this.periods = periodsOf(given, happened, this.timeZone);
  }

  /** The rows of all its periods, or of some consecutive ones. */
  rows(periods: ReportPeriod[] = this.periods): Promise<ReportRow[]> {
    return this.#read(this.#question, periods, this.given.top);
  }

  /** Read apart, since a task or a user can be in several rows. */
  totals(): Promise<ReportRow[]> {
    return this.#read(
      { ...this.#question, groupBy: [] },
      [{ ...periodOf(this.given), label: () => null }],
      null,
    );
  }

  /** The rows in parts that fit in memory. Parts cover more periods while these have few rows. */
  async *parts(): AsyncGenerator<ReportRow[]> {
    for (let start = 0, size = 1; start < this.periods.length; ) {
      const rows = await this.rows(this.periods.slice(start, start + size)).catch((thrown) => {
        if (thrown instanceof Refusal && size > 1) return null;
        throw thrown;
      });
      if (rows) {
        yield rows;
        start += size;
      }
      size = rows && rows.length < LIMITS.reportRows ? 2 * size : Math.ceil(size / 2);
    }
  }

  /** The units that its rows can have. */
  async units(): Promise<string[]> {
    return [...new Set((await this.#tenants()).flatMap(({ units }) => units))];
  }

  async #tenants(): Promise<TenantRow[]> {
    return this.#byTenant
      ? this.tools.scanner.rows(tables.tenants, sql`SELECT * FROM tenants ORDER BY id`)
      : [this.tenant];
  }

  /** An organization's funds also pay for the tasks of those below it. */
  async #forDescendants(question: Question): Promise<Question[]> {
    if (!question.paidBy) return [];
    const paidBy = question.filter.organizationId as AccountId;
    const descendants = await this.tools.scanner.rows(
      tables.accounts,
      sql`WITH RECURSIVE below AS (
          SELECT * FROM accounts WHERE tenant_id = ${question.tenantId} AND parent_id = ${paidBy}
          UNION ALL
          SELECT child.* FROM below JOIN accounts child ON child.tenant_id = below.tenant_id AND child.parent_id = below.id)
        TABLE below`,
    );
    return descendants.map(({ id }) => ({
      ...question,
      paidBy,
      filter: { ...question.filter, organizationId: id },
    }));
  }

  async #read(question: Question, periods: ReportPeriod[], top: ReportInput['top']): Promise<ReportRow[]> {
    const { scanner } = this.tools;
    const [first, last] = [periods[0], periods.at(-1)];
    if (!first || !last) return [];
    const starts = periods.map(({ from }) => from);
    const rows: ReportRow[][] = [];
    for (const tenant of await this.#tenants()) {
      const own = { ...question, tenantId: tenant.id };
      const groups = new Groups(own.groupBy);
      const unread = isRolledUp(own)
        ? await readRollups(scanner, own, periods, groups.add)
        : [{ from: first.from, to: last.to }];
      for (const part of [own, ...(await this.#forDescendants(own))]) {
        for (const period of unread) await readSums(scanner, part, period, starts, groups.add);
      }
      const placed = (group: Sum): ReportRow =>
        Object.assign(group, {
          tenant: this.#byTenant ? tenant.key : null,
          time: periods[group.period] as ReportPeriod,
        });
      rows.push(groups.sorted(top).map(placed));
    }
    return rows.flat().sort((a, b) => a.period - b.period);
  }
}

function filterOf(tenant: TenantRow, given: ReportInput): Question['filter'] {
  const { userId, group, organizationId, apiKeyId, model, campaign, source } = given;
  const values = {
    ...{ userId, userGroup: group, organizationId, apiKeyId, model, campaign, source },
    resourceType: knownResourceType(tenant, given.resourceType),
    currency: given.currency == null ? null : knownCurrency(tenant, given.currency),
  };
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value != null));
}

function periodsOf(given: ReportInput, happened: Period, timeZone: string): ReportPeriod[] {
  const { interval } = given;
  const whole = periodOf(given);
  if (!interval) return [{ ...whole, label: () => null }];
  const active = { from: latest(whole.from, happened.from), to: earliest(whole.to, happened.to) };
  if (active.from >= active.to) return [];
  const periods: ReportPeriod[] = [];
  let before: Date | undefined;
  for (const end of boundariesOf(active, interval, timeZone)) {
    const start = before;
    before = end;
    if (!start) continue;
    if (periods.length === LIMITS.reportPeriods) {
      throw invalid(
        'interval',
        `makes more than ${LIMITS.reportPeriods} periods. Give a shorter time with from and to`,
      );
    }
    let label: string | undefined;
    periods.push({
      from: latest(start, whole.from),
      to: earliest(end, whole.to),
      label: () => (label ??= labelOf(start, interval, timeZone)),
    });
  }
  return periods;
}
