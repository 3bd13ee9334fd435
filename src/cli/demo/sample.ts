// The made-up business that the demo shows.
import type { CreatePackageInput, SaveOrganizationInput } from '../generated.js';

export const ORGANIZATIONS: SaveOrganizationInput[] = [
  { id: 'acme', name: 'Acme' },
  { id: 'acme-research', name: 'Acme Research', parentId: 'acme' },
  { id: 'studio', name: '样例工作室' },
];

export interface SampleUser {
  id: string;
  groups: string[];
  organizationId?: string;
  manages?: boolean;
}

/** The first is the one that the docs use. */
export const USERS: SampleUser[] = [
  { id: 'ada', groups: ['pro'], organizationId: 'acme', manages: true },
  ...Array.from({ length: 23 }, (_, n) => ({
    id: `user-${n + 1}`,
    groups: [n % 3 === 0 ? 'pro' : 'free'],
    organizationId: n < 12 ? ORGANIZATIONS[n % ORGANIZATIONS.length]?.id.toString() : undefined,
    manages: n === 1 || n === 2,
  })),
];

export const PACKAGES: CreatePackageInput[] = [
  {
    key: 'starter',
    name: 'Starter',
    paidAmount: '500',
    bonusAmount: '50',
    price: '5',
    validityDays: 14,
    redeemEnabled: true,
  },
  {
    key: 'tokens',
    name: '200,000 tokens',
    unit: 'token',
    resourceType: 'text',
    paidAmount: '200000',
    price: '6',
    validityDays: 30,
  },
  {
    key: 'images',
    name: '50 images',
    unit: 'image',
    resourceType: 'image',
    paidAmount: '50',
    price: '1.5',
    validityDays: 10,
  },
];

/** Prices are in millionths of a credit for one unit. A model that is listed twice is used twice as often. */
export const MODELS = [
  { model: 'chat-small', resourceType: 'text', unit: 'token', most: 6000, price: 200n },
  { model: 'chat-small', resourceType: 'text', unit: 'token', most: 2000, price: 200n },
  { model: 'chat-large', resourceType: 'text', unit: 'token', most: 3000, price: 5000n },
  { model: 'painter', resourceType: 'image', unit: 'image', most: 4, price: 4_000_000n },
  { model: 'narrator', resourceType: 'audio', unit: 'second', most: 90, price: 30_000n },
] as const;
