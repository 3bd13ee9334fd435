// Compares prisma/schema.prisma with what the migrations build, using Prisma's own engine on PGlite.
// With a name it writes the difference as a new migration; without one it fails if there is any.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as engine from '@prisma/schema-engine-wasm/schema_engine_bg';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { readMigrations } from '../src/db/migration-files.js';

const wasmUrl = new URL('schema_engine_bg.wasm', import.meta.resolve('@prisma/schema-engine-wasm'));
const { instance } = await WebAssembly.instantiate(readFileSync(wasmUrl), {
  './schema_engine_bg.js': engine,
});
engine.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

const database = await PGlite.create();
for (const migration of readMigrations()) await database.exec(migration.script);

const path = 'prisma/schema.prisma';
const content = readFileSync(path, 'utf8');
const files = [{ path, content }];
const schemaEngine = await engine.SchemaEngine.new(
  { datamodels: [[path, content]] },
  () => {},
  bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database)),
);
const difference = await schemaEngine.diff({
  from: { tag: 'schemaDatasource', files, configDir: 'prisma' },
  to: { tag: 'schemaDatamodel', files },
  script: true,
  exitCode: null,
  filters: { externalTables: [], externalEnums: [] },
});
await database.close();

// These two foreign keys are left out; the first migration says why.
const LEFT_OUT = /ADD CONSTRAINT "entries_tenant_id_(source|task)_id_fkey"/;
const script = difference.stdout
  .split('\n\n')
  .filter((statement: string) => !LEFT_OUT.test(statement))
  .join('\n\n')
  .trim();

const name = process.argv[2];
if (script === '') {
  console.log('The migrations match prisma/schema.prisma.');
} else if (name === undefined) {
  console.error(`${script}\nThe migrations lack the above. Run: npm run migration -- <name>`);
  process.exitCode = 1;
} else {
  const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, `${script}\n`);
  console.log(`Wrote ${folder}/migration.sql`);
}
