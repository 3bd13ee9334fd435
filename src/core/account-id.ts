export type OwnerType = 'USER' | 'ORGANIZATION';

/** The caller's own id behind a prefix, since a user and an organization may have the same one. */
export type AccountId = `u:${string}` | `o:${string}`;

export const userAccount = (id: string): AccountId => `u:${id}`;
export const organizationAccount = (id: string): AccountId => `o:${id}`;

export const ownerTypeOf = (account: AccountId): OwnerType => (account[0] === 'u' ? 'USER' : 'ORGANIZATION');

/** The id as the caller knows it. */
export const publicId = (account: AccountId): string => account.slice(2);
