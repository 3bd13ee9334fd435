import { createWriteStream } from 'node:fs';
import { access, constants, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { SetupError } from '../db/setup-error.js';
import type { ExportName } from '../features/exports/names.js';
import { asOperator } from './operator.js';

interface Options extends Record<string, string | undefined> {
  format?: string;
  output?: string;
  tenant?: string;
}

/** Options that are named otherwise in the URL. */
const PARAMETERS: Record<string, string> = {
  user: 'userId',
  organization: 'organizationId',
  apiKey: 'apiKeyId',
};

const flagOf = (parameter: string): string =>
  `--${parameter.replace(/Id$/, '').replace(/[A-Z]/g, '-$&').toLowerCase()}`;

/** The server's messages start with a parameter's name, and may list others. */
const withFlags = (message: string): string =>
  message
    .replace(/ In a URL.*/, '')
    .replace(/^([a-z]\w*)(\.\d+)?/, (_, name) => flagOf(name))
    .replace(/(?<=It has |given with ).*(?=\.$)/, (names) => names.split(', ').map(flagOf).join(', '));

export async function exportData(
  name: ExportName,
  { format, output, tenant, ...options }: Options,
): Promise<void> {
  const parameters = Object.entries(options).map(([option, value]) => [PARAMETERS[option] ?? option, value]);
  if (!format && /\.(json|xlsx?)$/i.test(output ?? '')) {
    throw new SetupError('An export is CSV or JSON Lines. Name the file .csv or .jsonl, or give --format.');
  }
  if (output !== undefined) await access(dirname(output), constants.W_OK);
  const extension = format ?? (/\.(jsonl|ndjson)$/i.test(output ?? '') ? 'jsonl' : 'csv');
  await asOperator(tenant ?? null, async ({ download }) => {
    const text = await download(`${name}.${extension}`, Object.fromEntries(parameters)).catch(
      (error: Error) => {
        throw error instanceof SetupError ? new SetupError(withFlags(error.message)) : error;
      },
    );
    await (output === undefined ? pipeline(text, process.stdout, { end: false }) : save(text, output));
  });
}

/** Writes beside the file and then renames, so that a download that breaks off neither passes for whole nor replaces one that was. */
async function save(text: Readable, file: string): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  try {
    await pipeline(text, createWriteStream(draft));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
