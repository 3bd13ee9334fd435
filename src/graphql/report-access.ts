import { type Caller, isFirstTenantAdmin } from '../features/access/caller.js';
import type { ReportInput } from '../features/reports/request.js';
import { forbidden } from './errors.js';

/** Refuses a report whose rows would show what the caller may not read. */
export function admitReport(caller: Caller, { groupBy, group, campaign }: ReportInput, isOwn = false): void {
  if (groupBy?.includes('TENANT') && !isFirstTenantAdmin(caller)) {
    throw forbidden('A report by TENANT needs an ADMIN key of the first tenant.');
  }
  if (caller.role !== 'USER') return;
  if (campaign != null || groupBy?.includes('CAMPAIGN'))
    throw forbidden('A report by campaign needs an access key.');
  if (!isOwn && (group != null || groupBy?.includes('GROUP')))
    throw forbidden(`A report by members' groups needs an access key.`);
}
