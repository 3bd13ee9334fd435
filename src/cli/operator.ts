import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { addSeconds } from '../core/time.js';
import { SetupError } from '../db/setup-error.js';
import { Secrets } from '../features/access/secrets.js';
import { signToken } from '../features/access/tokens.js';
import { EXPORT_PATH } from '../features/exports/names.js';
import { App } from '../server/app.js';
import { type Config, readConfig } from '../server/config.js';
import { DataFolder, FolderInUse } from '../server/data-folder.js';
import { ENDPOINT_PATHS } from '../server/graphiql.js';
import { createLogger } from '../server/log.js';
import type { TypedDocumentString } from './generated.js';

const TOKEN_SECONDS = 60;

export type Request = <Data, Variables>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
) => Promise<Data>;

export interface Operator {
  request: Request;
  /** Starts an export, such as `tasks.csv`. Reading it fails if it breaks off. */
  download(file: string, parameters: Record<string, string>): Promise<Readable>;
  secrets: Secrets;
}

interface Target {
  url: string;
  secrets: Secrets;
  now(): Date;
  close(): Promise<void>;
}

/** Runs `work` as an admin, on the server that holds the data folder, or else on one in this process. */
export async function asOperator<Result>(
  tenantKey: string | null,
  work: (operator: Operator) => Promise<Result>,
  { mayCreate = false } = {},
): Promise<Result> {
  const config = readConfig(process.env);
  if (!config.databaseUrl && !existsSync(config.dataDir)) {
    const advice = 'For an existing one, set TOLLBOOK_DATA_DIR or DATABASE_URL.';
    // New books would pass any audit.
    if (!mayCreate) throw new SetupError(`There is no database in ${config.dataDir}. ${advice}`);
    console.error(`Making a new database in ${config.dataDir}. ${advice}`);
  }
  const target = await startOwn(config).catch((error) => {
    if (error instanceof FolderInUse) return findRunning(config);
    throw error;
  });
  try {
    const request: Request = async (document, variables) => {
      const body = JSON.stringify({ query: document.toString(), variables });
      return dataOf(await call(target, tenantKey, ENDPOINT_PATHS.admin, body));
    };
    const download: Operator['download'] = async (file, parameters) => {
      const response = await call(
        target,
        tenantKey,
        `${EXPORT_PATH}${file}?${new URLSearchParams(parameters)}`,
      );
      return response.statusCode === 200 ? response : dataOf(response);
    };
    return await work({ request, download, secrets: target.secrets });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ECONNRESET') throw error;
    throw new SetupError(`The server at ${target.url} broke off its answer. What came of it is not whole.`);
  } finally {
    await target.close();
  }
}

async function startOwn(config: Config): Promise<Target> {
  const app = await App.open({ config, log: createLogger().child({}, { level: 'warn' }) });
  const { secrets, clock } = app.services;
  return { url: await app.listen('127.0.0.1', 0), secrets, now: () => clock.now(), close: () => app.close() };
}

function findRunning(config: Config): Target {
  const folder = new DataFolder(config.dataDir);
  const url = folder.readAddress();
  if (!url)
    throw new SetupError(
      `Another Tollbook process is starting or stopping in ${folder.path}. Try again shortly.`,
    );
  const secret = config.secret ?? folder.readSecret();
  if (!secret) throw new SetupError('Set TOLLBOOK_SECRET to the secret that the running server has.');
  return { url, secrets: new Secrets(secret), now: () => new Date(), close: async () => {} };
}

async function dataOf<Data>(response: IncomingMessage): Promise<Data> {
  const { data, errors } = (await json(response)) as { data: Data; errors?: { message: string }[] };
  if (errors) throw new SetupError(errors.map(({ message }) => message).join('\n'));
  return data;
}

/** Not with `fetch`, which gives up on an audit that takes more than five minutes. */
async function call(
  target: Target,
  tenantKey: string | null,
  path: string,
  body?: string,
): Promise<IncomingMessage> {
  const token = await signToken(
    target.secrets,
    { kind: 'operator', tenantKey },
    addSeconds(target.now(), TOKEN_SECONDS),
  );
  const request = httpRequest(target.url + path, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    agent: false,
  });
  const [response] = (await once(request.end(body), 'response').catch(() => {
    throw new SetupError(`The server at ${target.url} doesn't answer. Try again shortly.`);
  })) as [IncomingMessage];
  // The response tells of any later failure.
  request.on('error', () => {});
  if (response.statusCode !== 401) return response;
  if (tenantKey === null) throw new SetupError(`TOLLBOOK_SECRET is not the running server's.`);
  // If the first tenant lets us in, the secret is right.
  await dataOf(await call(target, null, ENDPOINT_PATHS.admin, '{"query":"{ __typename }"}'));
  throw new SetupError(`There is no tenant "${tenantKey}".`);
}
