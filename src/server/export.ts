import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { GraphQLError } from 'graphql';
import { LIMITS } from '../core/limits.js';
import { Refusal } from '../core/refusal.js';
import type { Caller } from '../features/access/caller.js';
import { openExport } from '../features/exports/export.js';
import { EXPORT_NAMES, EXPORT_PATH, type ExportName } from '../features/exports/names.js';
import { FORMATS, type Format, textOf } from '../features/exports/sheet.js';
import { historyFor } from '../features/history/horizon.js';
import { readSettings } from '../features/settings/update-settings.js';
import type { Services } from '../graphql/context.js';
import { badInput } from '../graphql/errors.js';
import type { Api } from '../graphql/execution/api.js';
import { presentErrors } from '../graphql/execution/present.js';
import { admitReport } from '../graphql/report-access.js';
import { Overloaded } from '../ledger/errors.js';
import { type Handler, pathOf, sendError } from './http.js';
import { keepHeapSmall } from './small-heap.js';

/** A client that reads nothing for this long gives up its place. */
const STALLED_MS = 300_000;

const FILES = new Map<string, { name: ExportName; format: Format }>(
  EXPORT_NAMES.flatMap((name) =>
    (Object.keys(FORMATS) as Format[]).map((format) => [`${name}.${format}`, { name, format }] as const),
  ),
);

const NO_SUCH_FILE = `There is no such export. There are ${EXPORT_NAMES.join(', ')}, each as .csv and .jsonl.`;

export function exportHandler(admin: Api, services: Services, logFault: (fault: unknown) => void): Handler {
  const running = new Map<number, number>();

  return async (request, response) => {
    const { authorization = '' } = request.headers;
    const caller = await admin.admit(authorization);
    if (caller instanceof GraphQLError) return sendError(response, caller);
    if (request.method !== 'GET')
      return sendError(response.setHeader('allow', 'GET'), badInput('An export needs GET.'), 405);

    const count = (change: number): number => {
      const now = (running.get(caller.tenantId) ?? 0) + change;
      running.set(caller.tenantId, now);
      return now;
    };
    // The command line's token is good for only a minute, and can't be revoked.
    const unwatch =
      caller.accessKeyId === null
        ? undefined
        : services.authenticator.watch(authorization, () => cut(response));
    const releaseHeap = keepHeapSmall();
    try {
      if (count(1) > LIMITS.exportsAtOnce)
        throw new Overloaded(`${LIMITS.exportsAtOnce} exports are running already.`);
      await send(services, caller, request, response);
    } catch (thrown) {
      if (response.destroyed) return;
      const [error] = presentErrors([thrown], false, logFault);
      if (response.headersSent || !error) cut(response);
      else sendError(response, error);
    } finally {
      count(-1);
      releaseHeap();
      unwatch?.();
    }
  };
}

/** With a reset, since over HTTP/1.0, which some proxies speak, a closed connection is how a whole file ends. */
function cut(response: ServerResponse): void {
  response.socket?.resetAndDestroy();
  response.destroy();
}

async function send(
  { ledger, history }: Services,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const path = pathOf(request);
  const fileName = path.slice(EXPORT_PATH.length);
  const file = FILES.get(fileName);
  if (!file) return sendError(response, badInput(NO_SUCH_FILE), 404);
  const tenant = await ledger.read(caller.tenantId, readSettings);
  if (tenant instanceof Refusal) throw tenant;

  const parameters = new URLSearchParams(request.url?.slice(path.length));
  const gone = new AbortController();
  response.once('close', () => gone.abort());
  if (response.destroyed) return;
  const sheet = await openExport(
    historyFor(history, { ...caller, signal: gone.signal }),
    tenant,
    file.name,
    parameters,
    (given) => admitReport(caller, given),
  );
  const text = textOf(sheet, file.format);
  const first = await text.next();
  if (response.destroyed) return;
  response.setTimeout(STALLED_MS, () => cut(response));
  response.writeHead(200, {
    'content-type': FORMATS[file.format],
    'content-disposition': `attachment; filename="${fileName}"`,
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  response.write(first.value ?? '');
  await pipeline(text, response, { end: false });
  response.end();
}
