export const EXPORT_NAMES = [
  'wallet-transactions',
  'usage-records',
  'tasks',
  'entitlements',
  'orders',
  'codes',
  'redemptions',
  'report',
] as const;

export type ExportName = (typeof EXPORT_NAMES)[number];

export const EXPORT_PATH = '/admin/export/';
