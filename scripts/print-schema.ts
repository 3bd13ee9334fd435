import { writeFileSync } from 'node:fs';
import { printSchema } from 'graphql';
import { buildSchema } from '../src/graphql/schema.js';

for (const endpoint of ['public', 'admin'] as const) {
  writeFileSync(`schema/${endpoint}.graphql`, `${printSchema(buildSchema(endpoint))}\n`);
}
