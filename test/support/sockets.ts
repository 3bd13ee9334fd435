import { createClient } from 'graphql-ws';
import { onTestFinished } from 'vitest';
import WebSocket from 'ws';

export const socketUrl = (client) => client.url.replace('http', 'ws');

/** A graphql-ws client. `closed` resolves with the close code. */
export function openSocket(client) {
  let onClosed;
  const closed = new Promise((resolve) => {
    onClosed = resolve;
  });
  const socket = createClient({
    url: socketUrl(client),
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${client.secret}` },
    retryAttempts: 0,
    lazy: false,
    onNonLazyError: () => {},
    on: { closed: (event) => onClosed(event.code) },
  });
  onTestFinished(() => Promise.resolve(socket.dispose()).catch(() => {}));

  const subscribe = (query, variables?) => {
    const feed = newFeed();
    feed.stop = socket.subscribe(
      { query, variables },
      {
        next: (result) => feed.results.push(result),
        error(error) {
          feed.results.push(Array.isArray(error) ? { errors: error } : { closeCode: error.code });
          feed.end();
        },
        complete: feed.end,
      },
    );
    return feed;
  };
  const request = async (query, variables?) => {
    const feed = subscribe(query, variables);
    await feed.ended;
    return feed.results[0];
  };
  return { closed, subscribe, request };
}

function newFeed() {
  const feed = {
    results: [],
    last: () => feed.results.at(-1),
    ended: undefined,
    end: undefined,
    stop: undefined,
  };
  feed.ended = new Promise((resolve) => {
    feed.end = resolve;
  });
  return feed;
}

/** Runs an operation over server-sent events. */
export function openEvents(client, query, variables?) {
  const feed = newFeed();
  const abort = new AbortController();
  feed.stop = () => abort.abort();
  onTestFinished(feed.stop);
  const read = async () => {
    const response = await fetch(client.url, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${client.secret}`,
        'content-type': 'application/json',
        accept: 'text/event-stream',
      },
      body: JSON.stringify({ query, variables }),
      signal: abort.signal,
    });
    if (!response.headers.get('content-type').includes('event-stream'))
      return feed.results.push(await response.json());
    let unread = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const events = (unread + text).split('\n\n');
      unread = events.pop();
      for (const event of events) {
        if (event.startsWith('event: next'))
          feed.results.push(JSON.parse(event.slice(event.indexOf('data: ') + 6)));
      }
    }
  };
  read()
    .catch(() => {})
    .finally(feed.end);
  return feed;
}

export const TRANSPORTS = {
  'graphql-ws': (client, query, variables?) => openSocket(client).subscribe(query, variables),
  SSE: openEvents,
};
