import { randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECONDS_A_DAY } from '../../core/time.js';
import { newAccessKeySecret } from '../../features/access/secrets.js';
import { Clock } from '../../ledger/clock.js';
import { Tollbook } from '../../sdk/index.js';
import { App } from '../../server/app.js';
import { readConfig } from '../../server/config.js';
import { createLogger } from '../../server/log.js';
import { Business } from './business.js';

const DAYS = 30;
const STEPS_A_DAY = 3;
const STEP_MS = (1000 * SECONDS_A_DAY) / STEPS_A_DAY;
/** The machine may be busy making the database. */
const DEADLINE_MS = 60_000;

/** Serves sample books until SIGTERM or SIGINT, and then deletes them. */
export async function demo(): Promise<void> {
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop.abort());
  const folder = mkdtempSync(join(tmpdir(), 'tollbook-demo-'));
  try {
    await serveDemo(folder, stop.signal);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function serveDemo(folder: string, stopped: AbortSignal): Promise<void> {
  // No other setting is read, so that sample data can never reach a real database.
  const config = readConfig({ PORT: process.env.PORT, HOST: process.env.HOST, TOLLBOOK_DATA_DIR: folder });
  const log = createLogger().child({}, { level: 'warn' });
  let stepsBehind = DAYS * STEPS_A_DAY;
  const clock = new Clock((time) => new Date(time.getTime() - stepsBehind * STEP_MS));
  console.error('Making a month of sample history…');
  const app = await App.open({ config, log, clock });
  try {
    const adminKey = newAccessKeySecret();
    await app.issueFirstAdminKey(adminKey);
    const url = await app.listen(config.host, config.port);
    const business = new Business(new Tollbook({ url, token: adminKey, deadlineMs: DEADLINE_MS }), () =>
      clock.now(),
    );
    await business.open();
    for (; stepsBehind > 0 && !stopped.aborted; stepsBehind--) {
      // It grows over the month, and rests at weekends.
      const isWeekend = clock.now().getUTCDay() % 6 === 0;
      const requests = (randomInt(10) + 30 - stepsBehind / 5) / (isWeekend ? 2 : 1);
      await Promise.all(Array.from({ length: requests }, () => business.serve()));
      if (stepsBehind % STEPS_A_DAY === 0) await business.buy();
      if (stepsBehind % (2 * STEPS_A_DAY) === 0) await business.redeem();
    }
    if (stopped.aborted) return;

    app.startJobs();
    console.log(
      greeting({ url, folder, adminKey, gatewayKey: await business.gatewayKey(), codes: business.codes }),
    );
    const pause = (): Promise<void> =>
      sleep(randomInt(300, 1500), undefined, { signal: stopped }).catch(() => {});
    for (await pause(); !stopped.aborted; await pause()) {
      // Whoever explores the demo may disable a user or a package.
      await business.serve(pause).catch((err) => log.warn({ err }, 'A sample request failed'));
    }
  } finally {
    await app.close();
  }
}

interface Greeting {
  url: string;
  folder: string;
  adminKey: string;
  gatewayKey: string;
  codes: string[];
}

const greeting = ({
  url,
  folder,
  adminKey,
  gatewayKey,
  codes,
}: Greeting): string => `The demo is listening on ${url}

It has three organizations, packs, codes, a month of history and a little live traffic.
Its data is deleted when you stop it. To use it from another terminal, paste:

  export TOLLBOOK_URL=${url}
  export TOLLBOOK_KEY=${gatewayKey}
  export TOLLBOOK_ADMIN_KEY=${adminKey}
  export TOLLBOOK_DATA_DIR=${folder}

Codes to redeem: ${codes.slice(0, 3).join(' ')}

Try it, or open ${url}/admin/graphql in a browser with the admin key:

  npx tollbook export report --interval day --group-by model
  npx tollbook audit
`;
