import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { Tollbook } from '../../src/sdk/index.js';

/** A client whose requests are recorded, and pass through `through`, which may lose or replace them. */
export function sdkFor(client, { through = (send, _request) => send(), ...options } = {}) {
  const requests = [];
  const sdk = new Tollbook({
    url: client.base,
    token: client.secret,
    fetch(url, init) {
      const { query, variables } = JSON.parse(init.body);
      const request = {
        name: /^\s*\w+ (\w+)/.exec(query)?.[1],
        variables,
        signal: init.signal,
        number: requests.length + 1,
      };
      requests.push(request);
      return through(() => fetch(url, init), request);
    },
    ...options,
  });
  return { sdk, requests };
}

export const loseAnswer = (send) => send().then(() => Promise.reject(new TypeError('fetch failed')));

export const errorAnswer = (code, status = 200) =>
  Response.json({ errors: [{ message: code, extensions: { code } }] }, { status });

export const failureOf = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`It succeeded: ${JSON.stringify(value)}`)),
    (error) => error,
  );

/** Serves a Node.js server on loopback until the test ends, and returns its address. */
export async function listening(server) {
  if (!server.listening) await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections?.();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** The address of a server of our own that has just stopped. */
export async function closedPort() {
  const server = createServer();
  const url = await listening(server);
  await once(server.close(), 'close');
  return url;
}

/** A way to a server whose connections the test can cut. */
export async function cuttableLine(base) {
  const sockets = new Set();
  const line = {
    open: true,
    url: '',
    freeze: () => sockets.forEach((socket) => void socket.unpipe()),
    cut: () => sockets.forEach((socket) => void socket.destroy()),
  };
  const server = createServer((near) => {
    if (!line.open) return near.destroy();
    const far = connect(new URL(base).port, '127.0.0.1');
    for (const socket of [near, far])
      sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    near.pipe(far).pipe(near);
  });
  line.url = await listening(server);
  onTestFinished(line.cut);
  return Object.assign(line, { connections: () => sockets.size / 2 });
}
