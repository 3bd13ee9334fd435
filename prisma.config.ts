import { defineConfig } from 'prisma/config';

// The CLI only generates the client here, yet it would download a native engine for migrations and
// report its use. Naming any existing program as that engine lets an install work with the registry alone.
process.env.PRISMA_SCHEMA_ENGINE_BINARY ??= process.execPath;
process.env.CHECKPOINT_DISABLE ??= '1';

export default defineConfig({
  schema: 'prisma/schema.prisma',
  migrations: { path: 'prisma/migrations' },
});
