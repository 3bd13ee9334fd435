import { resolve } from 'node:path';
import proxyAddress from 'proxy-addr';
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
  /** Whether a forwarded address can be believed from this one. */
  trustsProxy: (address: string, hop: number) => boolean;
  stripeUrl: URL | undefined;
}

const PORT_PROBLEM = 'must be a number from 0 to 65535';

const proxies = z.string().transform((list, context) => {
  try {
    return proxyAddress.compile(list.split(',').map((range) => range.trim()));
  } catch {
    context.addIssue('must be addresses or ranges between commas, like 127.0.0.1,10.0.0.0/8');
    return z.NEVER;
  }
});

const variables = z.object({
  TOLLBOOK_TRUSTED_PROXIES: proxies.optional(),
  TOLLBOOK_STRIPE_URL: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
    .transform((url) => new URL(url))
    .optional(),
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
  const given = parsed.data;
  return {
    port: given.PORT,
    host: given.HOST,
    databaseUrl: given.DATABASE_URL,
    dataDir: resolve(given.TOLLBOOK_DATA_DIR),
    secret: given.TOLLBOOK_SECRET,
    adminKey: given.TOLLBOOK_ADMIN_KEY,
    trustsProxy: given.TOLLBOOK_TRUSTED_PROXIES ?? (() => false),
    stripeUrl: given.TOLLBOOK_STRIPE_URL,
  };
}
