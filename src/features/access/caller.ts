import type { AccountId } from '../../core/account-id.js';
import type { AccessKeyRow } from '../../db/rows.js';

export const FIRST_TENANT_ID = 1;

export type KeyRole = AccessKeyRow['role'];

export const isFirstTenantAdmin = ({ role, tenantId }: Caller): boolean =>
  role === 'ADMIN' && tenantId === FIRST_TENANT_ID;

export interface Caller {
  tenantId: number;
  role: KeyRole | 'USER';
  /** The key that is used, or that made the user token. Null for the operator. */
  accessKeyId: bigint | null;
  /** Set for a user token. */
  userId: AccountId | null;
}
