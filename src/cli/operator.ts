import { existsSync } from 'node:fs';
import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { print } from 'graphql';
import { addSeconds } from '../core/time.js';
import { SetupError } from '../db/setup-error.js';
import { Secrets } from '../features/access/secrets.js';
import { signToken } from '../features/access/tokens.js';
import { App } from '../server/app.js';
import { type Config, readConfig } from '../server/config.js';
import { DataFolder, FolderInUse } from '../server/data-folder.js';
import { ENDPOINT_PATHS } from '../server/graphiql.js';
import { createLogger } from '../server/log.js';

const TOKEN_SECONDS = 60;

export type Request = <Data, Variables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: Variables,
) => Promise<Data>;

interface Target {
  url: string;
  secrets: Secrets;
  now(): Date;
  close(): Promise<void>;
}

/** Runs `work` as an admin, on the server that holds the data folder, or else on one in this process. */
export async function asOperator<Result>(
  tenantKey: string | null,
  work: (operator: { request: Request; secrets: Secrets }) => Promise<Result>,
): Promise<Result> {
  const config = readConfig(process.env);
  const target = await startOwn(config).catch((error) => {
    if (error instanceof FolderInUse) return findRunning(config);
    throw error;
  });
  try {
    const request: Request = (document, variables) => send(target, tenantKey, print(document), variables);
    return await work({ request, secrets: target.secrets });
  } finally {
    await target.close();
  }
}

async function startOwn(config: Config): Promise<Target> {
  if (!config.databaseUrl && !existsSync(config.dataDir)) {
    console.error(
      `Making a new database in ${config.dataDir}. For an existing one, set TOLLBOOK_DATA_DIR or DATABASE_URL.`,
    );
  }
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

interface Answer<Data> {
  data: Data;
  errors?: { message: string }[];
}

async function send<Data>(
  target: Target,
  tenantKey: string | null,
  query: string,
  variables: unknown,
): Promise<Data> {
  const token = await signToken(
    target.secrets,
    { kind: 'operator', tenantKey },
    addSeconds(target.now(), TOKEN_SECONDS),
  );
  const response = await fetch(target.url + ENDPOINT_PATHS.admin, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query, variables }),
  }).catch(() => {
    throw new SetupError(`The server at ${target.url} doesn't answer. Try again shortly.`);
  });
  const { data, errors } = (await response.json()) as Answer<Data>;
  if (response.status === 401) {
    if (tenantKey === null) throw new SetupError(`TOLLBOOK_SECRET is not the running server's.`);
    // If the first tenant lets us in, the secret is right.
    await send(target, null, '{ __typename }', {});
    throw new SetupError(`There is no tenant "${tenantKey}".`);
  }
  if (errors) throw new SetupError(errors.map(({ message }) => message).join('\n'));
  return data;
}
