import { type Command, Option } from 'commander';

export interface PeriodOptions {
  from?: string;
  to?: string;
  timeZone?: string;
  tenant?: string;
}

export interface AccountOptions {
  user?: string;
  organization?: string;
}

export const withPeriod = (command: Command): Command =>
  command
    .option('--from <date>', 'the start of the period: 2030-01-31, or 2030-01-31T12:00:00Z')
    .option('--to <date>', 'the period ends just before this, so a date is itself left out')
    .option('--time-zone <name>', `for dates without an offset (default: the tenant's)`)
    .option('--tenant <key>', 'the tenant (default: the first)');

export const withAccount = (command: Command): Command =>
  command.option('--user <id>', 'only this user').option('--organization <id>', 'only this organization');

export const withReport = (command: Command): Command =>
  command
    .option('--interval <length>', 'for a report: hour, day or month')
    .option(
      '--group-by <list>',
      'for a report: any of user, group, organization, api-key, model, resource-type, campaign, grant-source; or tenant',
    )
    .option('--top <count>', 'for a report: only the largest rows of each period')
    .option('--model <name>', 'for a report: only this requested model')
    .option('--resource-type <name>', 'for a report: only this resource type')
    .option('--api-key <id>', 'for a report: only this API key')
    .option('--group <name>', 'for a report: only users in this group')
    .option('--source <source>', 'for a report: only entitlements from this source, such as order')
    .option('--currency <name>', 'for a report: only this currency');

export const decimalOption = new Option(
  '--decimal <mark>',
  'the decimal mark, where the amounts leave it unclear',
).choices(['.', ',']);
