import { SetupError } from '../db/setup-error.js';
import type { AccountOptions, PeriodOptions } from './books-options.js';
import { type AuditResultFragment, LastReconciliationDocument, ReconciliationDocument } from './generated.js';
import { asOperator, type Request } from './operator.js';
import { momentsOf } from './period.js';

interface Options extends PeriodOptions, AccountOptions {
  last?: boolean;
  json?: boolean;
}

/** Exits with 1 on a fault. */
export async function audit(options: Options): Promise<void> {
  const result = await asOperator(options.tenant ?? null, ({ request }) => resultOf(request, options));
  const { findings, ...summary } = result;
  console.log(options.json ? JSON.stringify({ ...summary, findings: findings.nodes }) : textOf(result));
  if (!result.ok) process.exitCode = 1;
}

async function resultOf(request: Request, options: Options): Promise<AuditResultFragment> {
  const { user, organization, from, to } = options;
  if (user !== undefined && organization !== undefined)
    throw new SetupError('Give --user or --organization, not both.');
  if (options.last) {
    if ((user ?? organization ?? from ?? to) !== undefined)
      throw new SetupError(`--last shows a full audit, and can't be narrowed.`);
    const { lastReconciliation } = await request(LastReconciliationDocument, {});
    if (!lastReconciliation) throw new SetupError('No full audit has run yet.');
    return lastReconciliation;
  }
  const id = user ?? organization;
  const account =
    id === undefined
      ? null
      : { id, type: user === undefined ? ('ORGANIZATION' as const) : ('USER' as const) };
  return (await request(ReconciliationDocument, { account, ...(await momentsOf(request, options)) }))
    .reconciliation;
}

function textOf({ ok, startedAt, checked, counts, findings }: AuditResultFragment): string {
  const unlisted = counts.reduce((total, { count }) => total + count, 0) - findings.nodes.length;
  const amounts = Object.entries(checked).map(([rows, count]) => `${count} ${rows}`);
  return [
    ...findings.nodes.map(({ kind, fault, message }) => `${fault ? 'fault' : 'notice'} ${kind}: ${message}`),
    ...(unlisted > 0
      ? [`... and ${unlisted} more. Narrow the audit, or page through lastReconciliation in the API.`]
      : []),
    `Checked ${amounts.join(', ')}. This audit began at ${startedAt}.`,
    ...(counts.length > 0
      ? [`Found ${counts.map(({ kind, count }) => `${count} ${kind}`).join(', ')}.`]
      : []),
    ok ? 'The books add up.' : `The books don't add up.`,
  ].join('\n');
}
