// Settlements a second through the whole API, beside pgbench's TPC-B on the same cluster in the same run.

import { parseArgs } from 'node:util';
import type { Cluster } from '../scripts/throwaway-postgres.js';
import { ask, newDatabase, withCluster } from './cluster.js';
import { MODES, measure } from './load.js';
import { measureSdk, SDK_MODES } from './sdk-load.js';
import { newEnvironment, startServer } from './server.js';
import { measureTpcb } from './tpcb.js';
import { type Shape, Workload } from './workload.js';

const { values: options } = parseArgs({
  options: {
    seconds: { type: 'string', default: '10' },
    shape: { type: 'string', multiple: true, default: ['spread', 'hot'] },
    mode: { type: 'string', multiple: true, default: [...MODES, ...SDK_MODES].map(({ name }) => name) },
    embedded: { type: 'boolean', default: false },
    profile: { type: 'boolean', default: false },
  },
});

const SECONDS = Number(options.seconds);
const WARM_UP_SECONDS = 3;
const TPCB_SCALE: Record<Shape, number> = { spread: 20, hot: 1 };
const TARGETS: Record<string, Record<Shape, number>> = {
  settle: { spread: 0.5, hot: 0.9 },
  settleMany: { spread: 1.1, hot: 2.5 },
};

interface Row {
  shape: Shape;
  call: string;
  'a second': number;
  'over TPC-B': number;
  target?: number | undefined;
}

async function benchShape(cluster: Cluster, shape: Shape): Promise<Row[]> {
  const tpcb = measureTpcb(await newDatabase(cluster, `tpcb_${shape}`), TPCB_SCALE[shape], SECONDS);
  console.log(
    `${shape}: TPC-B makes ${Math.round(tpcb.rate)} transactions a second, with ${tpcb.clients} clients`,
  );

  const databaseUrl = await newDatabase(cluster, `tollbook_${shape}`);
  const server = await startServer(
    newEnvironment(options.embedded ? undefined : databaseUrl),
    options.profile ? ['--cpu-prof', `--cpu-prof-name=${shape}.cpuprofile`] : [],
  );
  try {
    const workload = new Workload(server, shape);
    await workload.setUp();
    const { key } = await server.admin<{ key: { secret: string } }>(
      'mutation { key: createAccessKey(input: { name: "bench", role: GATEWAY }) { secret } }',
    );
    const sizeOnDisk = async (): Promise<number> =>
      Number(await ask(databaseUrl, 'SELECT pg_database_size(current_database())'));
    const sizeBefore = await sizeOnDisk();
    const bytesASettlement = async (): Promise<number> =>
      Math.round(((await sizeOnDisk()) - sizeBefore) / workload.settlements);

    const rows: Row[] = [];
    let bytes: number | undefined;
    for (const mode of [...MODES, ...SDK_MODES].filter(({ name }) => options.mode.includes(name))) {
      // A hold has rows of its own, which are no part of a settlement's size.
      if (mode.name === 'sdk.guard') bytes = await bytesASettlement();
      const run = (seconds: number): Promise<number> =>
        'call' in mode
          ? measureSdk(server, key.secret, workload, mode, seconds)
          : measure(server, key.secret, workload, mode, seconds);
      await run(WARM_UP_SECONDS);
      const rate = await run(SECONDS);
      const ratio = Number((rate / tpcb.rate).toFixed(2));
      const target = options.embedded ? {} : { target: TARGETS[mode.name]?.[shape] };
      rows.push({ shape, call: mode.name, 'a second': Math.round(rate), 'over TPC-B': ratio, ...target });
    }
    await workload.check();
    console.log(`${shape}: every balance is right after ${workload.settlements} settlements`);
    if (!options.embedded) {
      console.log(`${shape}: ${bytes ?? (await bytesASettlement())} bytes on disk a settlement`);
    }
    return rows;
  } finally {
    await server.stop();
  }
}

await withCluster(async (cluster) => {
  const rows: Row[] = [];
  for (const shape of options.shape) rows.push(...(await benchShape(cluster, shape as Shape)));
  console.table(rows);
  if (rows.some((row) => row['over TPC-B'] < (row.target ?? 0))) process.exitCode = 1;
});
