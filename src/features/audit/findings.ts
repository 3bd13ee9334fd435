import { compare } from '../../core/compare.js';
import { LIMITS } from '../../core/limits.js';

/** In the order in which findings are listed. The schema shows these descriptions. */
export const FINDING_KINDS = {
  BALANCE_MISMATCH: 'A wallet or an entitlement differs from its entries.',
  BROKEN_CHAIN: `An entry doesn't start where the one before it ended.`,
  SEQUENCE_GAP: 'Entries are missing from a wallet or an entitlement.',
  FROZEN_MISMATCH:
    'What is frozen differs from the open reservations, or a task that has ended still has one.',
  OVERDUE_HOLD: 'A hold is still open well past its deadline.',
  PAYMENTS_MISMATCH: `A task's payments or lines don't sum to its amount.`,
  CHARGED_TWICE: 'A task was paid for more than once.',
  OVER_REFUNDED: 'More was given back for a task than it cost.',
  REFUNDS_MISMATCH: 'What a task or an order says was refunded differs from its refunds.',
  CODE_COUNT_MISMATCH: `A code's counts differ from its redemptions, or pass its limit.`,
  MISSING_GRANT: 'A redemption or a paid order granted nothing.',
  GRANT_MISMATCH: `An order's grant or payment differs from its terms.`,
  ORPHAN_ROW: `A row names another that doesn't exist.`,
  ROLLUP_MISMATCH: 'A stored sum that reports read differs from the tasks. `rebuildReports` puts it right.',
  OUT_OF_ORDER: `An entry is dated before the one that it follows, as when a clock is set back. Balances as of the moments between may be off. This is a notice.`,
  DEBT: 'A wallet is below zero. This is a notice, and no fault.',
} as const;

export type FindingKind = keyof typeof FINDING_KINDS;

export const isFault = (kind: FindingKind): boolean => kind !== 'DEBT' && kind !== 'OUT_OF_ORDER';

export const LINKS = [
  'accountId',
  'sourceId',
  'sequence',
  'taskId',
  'orderId',
  'codeId',
  'redemptionId',
] as const;

/** The ids of the rows that a finding is about, as text so that it can be stored as JSON. */
export type Links = Partial<Record<(typeof LINKS)[number], string | null>>;

export interface Finding extends Links {
  kind: FindingKind;
  /** Such as `task "t-1"`. */
  subject: string;
  /** What of the subject was compared. */
  what: string;
  expected: string;
  actual: string;
}

export const messageOf = ({ kind, subject, what, expected, actual }: Finding): string =>
  isFault(kind)
    ? `${subject}: ${what} is ${actual}, and should be ${expected}.`
    : `${subject}: ${what} is ${actual}.`;

export interface KindCount {
  kind: FindingKind;
  count: number;
}

const KINDS = Object.keys(FINDING_KINDS) as FindingKind[];

const inOrder = (a: Finding, b: Finding): number => compare(a.subject, b.subject) || compare(a.what, b.what);

/** Counts every finding, and keeps the first of each kind, so that a flood of one can't hide another. */
export class Findings {
  readonly #byKind = new Map(KINDS.map((kind) => [kind, { count: 0, kept: [] as Finding[] }]));

  readonly add = (finding: Finding): void => {
    const own = this.#byKind.get(finding.kind) as { count: number; kept: Finding[] };
    own.count++;
    // Slices end in no fixed order, but two audits of the same books must keep the same findings.
    if (own.kept.push(finding) === 2 * LIMITS.findingsOfAKind) own.kept = first(own.kept);
  };

  summary(): { counts: KindCount[]; findings: Finding[] } {
    const found = [...this.#byKind].filter(([, { count }]) => count > 0);
    return {
      counts: found.map(([kind, { count }]) => ({ kind, count })),
      findings: found.flatMap(([, { kept }]) => first(kept)),
    };
  }
}

const first = (findings: Finding[]): Finding[] => findings.sort(inOrder).slice(0, LIMITS.findingsOfAKind);
