#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { SetupError } from '../db/setup-error.js';
import { wholeNumber, withCodeTerms } from './codes-options.js';

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

const SETTINGS = `
Settings, from the environment:
  PORT, HOST          where to listen (default 4000 and 127.0.0.1)
  DATABASE_URL        a PostgreSQL server, 15 or later (default: an embedded database)
  TOLLBOOK_DATA_DIR   the embedded database and its secret (default ./tollbook-data)
  TOLLBOOK_SECRET     32+ characters; generated when embedded, else required
  TOLLBOOK_ADMIN_KEY  the first admin key, 24+ characters (default: generated and printed once)
  TOLLBOOK_TRUSTED_PROXIES  addresses or ranges whose X-Forwarded-For is believed (default: none)`;

// Each command loads its own code, so that --help answers at once.
const program = new Command('tollbook')
  .description('A GraphQL billing API for AI gateways and other prepaid services.')
  .version(version)
  .showHelpAfterError('Run it with --help to see what it takes.')
  .addHelpText('afterAll', SETTINGS);

program
  .command('serve')
  .description('migrate the database and serve the API until SIGTERM or SIGINT')
  .action(async () => (await import('./serve.js')).serve());

program
  .command('migrate')
  .description('bring the database up to date, and exit')
  .action(async () => (await import('./migrate.js')).migrate());

program
  .command('keys')
  .description('manage access keys')
  .command('create')
  .description('make an access key and print its secret; works while the server runs')
  .option('--name <name>', 'what the key is for', 'command line')
  .option('--role <role>', 'what the key may do: ADMIN, AUDITOR or GATEWAY', 'ADMIN')
  .option('--tenant <key>', 'the tenant (default: the first)')
  .action(async (options) => (await import('./keys-create.js')).createKey(options));

const codes = program.command('codes').description('make redeem codes; works while the server runs');

withCodeTerms(codes.command('generate').option('--count <count>', 'how many (default: 1)', wholeNumber))
  .description('make random codes, and print them as CSV')
  .action(async (options) => (await import('./codes.js')).generateCodes(options));

withCodeTerms(codes.command('import').argument('<file>', 'a UTF-8 CSV file with a column headed "code"'))
  .description('add your own codes, all on the same terms')
  .option('--column <heading>', 'the column that has the codes')
  .option('--no-header', 'the file is a plain list, with one code a line')
  .action(async (file, options) => (await import('./codes.js')).importCodes(file, options));

try {
  await program.parseAsync();
} catch (error) {
  // A failed system call, such as one on a folder that can't be written, names its path and cause.
  if (!(error instanceof SetupError || (error instanceof Error && 'syscall' in error))) throw error;
  console.error(error.message);
  process.exit(1);
}
