#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Argument, Command, Option } from 'commander';
import { SetupError } from '../db/setup-error.js';
import { EXPORT_NAMES } from '../features/exports/names.js';
import { decimalOption, withAccount, withPeriod, withReport } from './books-options.js';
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
  .command('demo')
  .description('serve sample books with live traffic from a temporary folder, which is deleted afterwards')
  .action(async () => (await import('./demo/demo.js')).demo());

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

let failureCode = 1;

/** A command whose exit code 1 is its answer, so that a failure to run must be told apart by 2. */
const verdictCommand = (name: string): Command =>
  program
    .command(name)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .hook('preAction', () => {
      failureCode = 2;
    });

withPeriod(withAccount(verdictCommand('audit')))
  .description('check that the books add up, and exit with 1 if not; works while the server runs')
  .option('--last', 'show the last full audit, and run none')
  .option('--json', 'print the result as JSON')
  .action(async (options) => (await import('./audit.js')).audit(options));

withPeriod(
  verdictCommand('compare').argument('<file>', 'a UTF-8 CSV file with the columns "task id" and "amount"'),
)
  .description(`print how a gateway's log differs from the books, as CSV, and exit with 1 if it does`)
  .option('--id-column <heading>', 'the column that has the task ids')
  .option('--amount-column <heading>', 'the column that has the amounts')
  .addOption(decimalOption)
  .option('--net-of-refunds', 'compare with what is left after refunds')
  .option('--tolerance <amount>', 'accept differences up to this, and round amounts to 9 places')
  .action(async (file, options) => (await import('./compare.js')).compare(file, options));

withReport(
  withPeriod(withAccount(program.command('export').addArgument(new Argument('<what>').choices(EXPORT_NAMES))))
    .description('print records or a report as CSV or JSON Lines; works while the server runs')
    .addOption(
      new Option('--format <format>', `(default: csv, or as the output's name says)`).choices([
        'csv',
        'jsonl',
      ]),
    )
    .option('-o, --output <file>', 'write to this file, which appears only once it is whole')
    .option('--campaign <name>', 'for codes, redemptions and reports: only this campaign')
    .option(
      '--by <time>',
      'for tasks: whether the period goes by when they were created (default) or settled',
    ),
).action(async (name, options) => (await import('./export.js')).exportData(name, options));

try {
  await program.parseAsync();
} catch (error) {
  // A reader such as `head` has had enough.
  if ((error as NodeJS.ErrnoException).code === 'EPIPE') process.exit(failureCode);
  // A failed system call, such as one on a folder that can't be written, names its path and cause.
  const isExplained = error instanceof SetupError || (error instanceof Error && 'syscall' in error);
  console.error(isExplained ? error.message : error);
  process.exit(failureCode);
}
