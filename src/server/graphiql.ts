import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import type { Endpoint } from '../graphql/builder.js';

export const ENDPOINT_PATHS: Record<Endpoint, string> = { public: '/graphql', admin: '/admin/graphql' };

/** The page holds all of its scripts, so it works with no internet. It has no data and needs no key. */
export class Graphiql {
  #page: Promise<Buffer> | undefined;

  constructor(private readonly endpoint: Endpoint) {}

  async serve(response: ServerResponse): Promise<void> {
    this.#page ??= render(this.endpoint);
    const page = await this.#page;
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': `default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'`,
    });
    response.end(page);
  }
}

async function render(endpoint: Endpoint): Promise<Buffer> {
  // The renderer takes about 50 MB, so a server that nobody browses never loads it.
  const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
  const examples = new URL(`../../schema/examples/${endpoint}.graphql`, import.meta.url);
  return Buffer.from(
    renderGraphiQL({
      title: 'Tollbook',
      endpoint: ENDPOINT_PATHS[endpoint],
      defaultQuery: await readFile(examples, 'utf8'),
      defaultHeaders: JSON.stringify({ Authorization: 'Bearer <paste your key here>' }, null, 2),
      defaultEditorToolsVisibility: 'headers',
      // A key in the browser's storage would outlive the visit.
      shouldPersistHeaders: false,
    }),
  );
}
