import { readConfig } from '../server/config.js';
import { createLogger } from '../server/log.js';
import { openStorage } from '../server/storage.js';

export async function migrate(): Promise<void> {
  const storage = await openStorage(readConfig(process.env), createLogger());
  await storage.close();
  for (const name of storage.migrated) console.log(`Applied ${name}`);
  console.log('The database is up to date.');
}
