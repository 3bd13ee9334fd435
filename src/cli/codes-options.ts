import { type Command, InvalidArgumentError } from 'commander';

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function zonedTime(text: string): string {
  if (!/T.*(Z|[+-]\d\d:\d\d)$/.test(text))
    throw new InvalidArgumentError('It must be a time with its zone, like 2030-01-31T00:00:00Z.');
  return text;
}

/** The terms of `createRedeemCodes`, under the same names. */
export const withCodeTerms = (command: Command): Command =>
  command
    .requiredOption(
      '--expires-at <time>',
      'when the codes stop working, with a zone: 2030-01-31T00:00:00+08:00',
      zonedTime,
    )
    .option('--starts-at <time>', 'when they start to work (default: now)', zonedTime)
    .option('--package-key <key>', 'the package that each use grants')
    .option('--amount <decimal>', 'or the amount that each use grants, as a personal entitlement')
    .option('--unit <name>', 'the currency or unit of the amount (default: the default currency)')
    .option('--resource-type <name>', 'the one resource type that the amount pays for')
    .option('--validity-days <days>', 'for how long the amount lasts', wholeNumber)
    .option('--never-expires', 'or make it last for ever')
    .option('--price-paid <decimal>', 'what one use was sold for')
    .option('--price-currency <code>', 'the currency of that price')
    .option('--max-uses <count>', 'uses of each code in all (default: 1)', wholeNumber)
    .option('--per-user-limit <count>', 'uses of each code by one user (default: 1)', wholeNumber)
    .option('--groups <group...>', 'only for users in one of these groups')
    .option('--organization-ids <id...>', 'only for members of one of these organizations')
    .option('--channels <channel...>', 'only through one of these channels')
    .option('--signed-up-within-days <days>', 'only for new users', wholeNumber)
    .option('--campaign <name>', 'a name for listing and switching them together')
    .option('--tenant <key>', 'the tenant (default: the first)');
