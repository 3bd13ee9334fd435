// How long large batches of codes take, and how fast codes are redeemed, through the whole API.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startPostgres } from '../scripts/throwaway-postgres.js';
import { newEnvironment, type Server, startServer } from './server.js';

const { values: options } = parseArgs({ options: { embedded: { type: 'boolean', default: false } } });

const CODES = 100_000;
const TARGET_SECONDS = 10;
const REDEMPTIONS = 5000;
const CONNECTIONS = 64;
const EXPIRES_AT = '2999-01-01T00:00:00Z';

const CREATE = `mutation ($input: CreateRedeemCodesInput!) {
  made: createRedeemCodes(input: $input) { codes { code redeemCode { id maskedCode } } refusal { code } } }`;
const REDEEM =
  'mutation ($input: RedeemInput!) { redeem(input: $input) { redemption { id } refusal { code } } }';

async function secondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return Number(((performance.now() - start) / 1000).toFixed(2));
}

async function create(server: Server, terms: object): Promise<string[]> {
  const input = { amount: '10', validityDays: 30, expiresAt: EXPIRES_AT, ...terms };
  const { made } = await server.admin<{ made: { codes: { code: string }[] } }>(CREATE, { input });
  return made.codes.map(({ code }) => code);
}

/** Redemptions a second, each by a new user. */
async function redeemRate(server: Server, codeFor: (index: number) => string | undefined): Promise<number> {
  let next = 0;
  const connection = async (): Promise<void> => {
    while (next < REDEMPTIONS)
      await server.admin(REDEEM, { input: { code: codeFor(next++), userId: randomUUID() } });
  };
  return Math.round(
    REDEMPTIONS / (await secondsOf(() => Promise.all(Array.from({ length: CONNECTIONS }, connection)))),
  );
}

async function bench(server: Server): Promise<void> {
  const batch = { idempotencyKey: 'batch', count: CODES };
  let codes: string[] = [];
  const generating = await secondsOf(async () => {
    codes = await create(server, batch);
  });
  if (new Set(codes).size !== CODES) throw new Error('The codes are not all there.');
  const retrying = await secondsOf(async () => {
    if ((await create(server, batch)).join() !== codes.join()) throw new Error('A retry gave other codes.');
  });

  const file = join(server.folder, 'codes.csv');
  writeFileSync(file, ['code', ...Array.from({ length: CODES }, () => randomUUID().slice(9))].join('\n'));
  const command = [
    'dist/cli/main.js',
    'codes',
    'import',
    file,
    '--amount',
    '1',
    '--never-expires',
    '--expires-at',
    EXPIRES_AT,
  ];
  const importing = await secondsOf(() => execFileSync(process.execPath, command, { env: server.env }));

  const [shared] = await create(server, { idempotencyKey: 'shared', maxUses: REDEMPTIONS });
  console.table({
    [`generate ${CODES}, seconds`]: generating,
    'retry of that call, seconds': retrying,
    [`import ${CODES} by the CLI, seconds`]: importing,
    'single-use codes redeemed a second': await redeemRate(server, (index) => codes[index]),
    'one shared code redeemed a second': await redeemRate(server, () => shared),
  });
  if (generating > TARGET_SECONDS) process.exitCode = 1;
}

const cluster = options.embedded ? undefined : await startPostgres(['fsync=on']);
try {
  const server = await startServer(newEnvironment(cluster?.url('postgres')));
  await bench(server).finally(server.stop);
} finally {
  cluster?.stop();
}
