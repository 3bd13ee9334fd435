import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openEmbedded } from '../../src/db/embedded.js';
import { migrate } from '../../src/db/migrate.js';

/** Making an embedded cluster takes seconds, so the tests copy this one. */
export default async function setUp(project) {
  const scratch = mkdtempSync(join(tmpdir(), 'tollbook-test-'));
  const database = await openEmbedded(join(scratch, 'template'));
  await migrate(database);
  await database.close();
  project.provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
