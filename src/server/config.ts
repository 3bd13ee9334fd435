import { resolve } from 'node:path';
import { z } from 'zod';
import { SetupError } from '../db/setup-error.js';
import { TOKEN_PREFIX } from '../features/access/tokens.js';

export interface Config {
  port: number;
  host: string;
  databaseUrl: string | undefined;
  dataDir: string;
  secret: string | undefined;
  adminKey: string | undefined;
}

const PORT_PROBLEM = 'must be a number from 0 to 65535';

const variables = z.object({
  PORT: z
    .string()
    .regex(/^\d+$/, PORT_PROBLEM)
    .transform(Number)
    .pipe(z.number().max(65_535, PORT_PROBLEM))
    .default(4000),
  HOST: z.string().default('127.0.0.1'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must start with postgresql://')
    .optional(),
  TOLLBOOK_DATA_DIR: z.string().default('./tollbook-data'),
  TOLLBOOK_SECRET: z.string().min(32, 'must have at least 32 characters').optional(),
  TOLLBOOK_ADMIN_KEY: z
    .string()
    .regex(/^[!-~]{24,1000}$/, 'must have 24 to 1000 ASCII characters, and no spaces')
    .refine((key) => !key.startsWith(TOKEN_PREFIX), `must not start with ${TOKEN_PREFIX}`)
    .optional(),
});

export function readConfig(environment: NodeJS.ProcessEnv): Config {
  // Compose files and shells often leave a variable set but empty.
  const parsed = variables.safeParse(
    Object.fromEntries(Object.entries(environment).filter(([, value]) => value)),
  );
  if (!parsed.success) {
    throw new SetupError(
      parsed.error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join('\n'),
    );
  }
  const { PORT, HOST, DATABASE_URL, TOLLBOOK_DATA_DIR, TOLLBOOK_SECRET, TOLLBOOK_ADMIN_KEY } = parsed.data;
  return {
    port: PORT,
    host: HOST,
    databaseUrl: DATABASE_URL,
    dataDir: resolve(TOLLBOOK_DATA_DIR),
    secret: TOLLBOOK_SECRET,
    adminKey: TOLLBOOK_ADMIN_KEY,
  };
}
