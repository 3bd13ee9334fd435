import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ExecutionArgs, GraphQLError } from 'graphql';
import { CloseCode, handleProtocols, makeServer, type Server } from 'graphql-ws';
import { type WebSocket, WebSocketServer } from 'ws';
import { LIMITS } from '../core/limits.js';
import type { Authenticator } from '../features/access/authenticator.js';
import { shuttingDown } from '../graphql/errors.js';
import type { Api } from '../graphql/execution/api.js';
import type { Answer } from '../graphql/execution/operation.js';
import type { AddressOf } from './client-address.js';
import { ENDPOINT_PATHS } from './graphiql.js';
import { pathOf } from './http.js';

const PING_EVERY_MS = 15_000;
/** Past this many open operations a socket isn't read, so a client that never reads can't pile up answers. */
const MAX_OPEN_OPERATIONS = 2000;
const GOING_AWAY = 1001;
const TRY_AGAIN_LATER = 1013;

interface Connection {
  socket: WebSocket;
  authorization: string;
  address(): string | null;
}

/** Serves both endpoints over graphql-ws. */
export class WebSockets {
  readonly #sockets = new WebSocketServer({
    noServer: true,
    maxPayload: LIMITS.requestBytes,
    handleProtocols,
  });
  readonly #protocols: Map<string, Server<Connection>>;
  readonly #silent = new WeakSet<WebSocket>();
  readonly #pings = setInterval(() => this.#ping(), PING_EVERY_MS).unref();
  /** Queries and mutations that haven't answered yet. */
  readonly #running = new Set<Promise<Answer>>();
  #draining = false;

  constructor(
    apis: readonly Api[],
    private readonly authenticator: Authenticator,
    private readonly addressOf: AddressOf,
    private readonly logFault: (fault: unknown) => void,
  ) {
    this.#protocols = new Map(apis.map((api) => [ENDPOINT_PATHS[api.endpoint], this.#protocolFor(api)]));
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const protocol = this.#protocols.get(pathOf(request));
    if (protocol && !this.#draining) {
      this.#sockets.handleUpgrade(request, stream, head, (socket) => this.#serve(protocol, socket, request));
      return;
    }
    stream.on('error', () => stream.destroy());
    stream.end(
      `HTTP/1.1 ${protocol ? '503 Service Unavailable' : '404 Not Found'}\r\nconnection: close\r\n\r\n`,
      () => stream.destroy(),
    );
  }

  /** Lets running operations answer, then closes in a way that tells clients to reconnect. */
  async drain(): Promise<void> {
    this.#draining = true;
    clearInterval(this.#pings);
    await Promise.all(this.#running);
    await nextTurn();
    for (const socket of this.#sockets.clients) socket.close(GOING_AWAY, 'The server is shutting down.');
  }

  terminate(): void {
    for (const socket of this.#sockets.clients) socket.terminate();
  }

  #protocolFor(api: Api): Server<Connection> {
    const start = ({ rootValue }: ExecutionArgs): Promise<Answer> => (rootValue as () => Promise<Answer>)();
    return makeServer<Record<string, unknown>, Connection>({
      onConnect: async ({ connectionParams, extra }) => {
        const given = connectionParams?.authorization ?? connectionParams?.Authorization;
        if (typeof given === 'string') extra.authorization = given;
        const { socket, authorization } = extra;
        const caller = await api.admit(authorization);
        if (caller instanceof GraphQLError) {
          const code = caller.extensions.code as string;
          socket.close(code === 'OVERLOADED' ? TRY_AGAIN_LATER : CloseCode.Forbidden, code);
          return false;
        }
        if (socket.readyState !== socket.OPEN) return false;
        socket.once(
          'close',
          this.authenticator.watch(authorization, () => socket.close(CloseCode.Forbidden, 'UNAUTHENTICATED')),
        );
        return true;
      },
      onSubscribe: async ({ extra: { socket, authorization, address } }, _, request) => {
        const caller = await api.admit(authorization);
        if (caller instanceof GraphQLError) return [caller];
        const operation = api.prepare(request);
        if (Array.isArray(operation)) return operation;
        const rootValue = async (): Promise<Answer> =>
          this.#draining
            ? { errors: [shuttingDown()] }
            : api.run(operation, request, { caller, authorization, socket, address });
        return {
          schema: operation.schema,
          document: operation.document,
          operationName: operation.definition.name?.value,
          rootValue,
        };
      },
      subscribe: start,
      execute: (args) => {
        const answer = start(args).finally(() => this.#running.delete(answer));
        this.#running.add(answer);
        return answer;
      },
    });
  }

  /** graphql-ws has its own adapter for `ws`, but that prints errors, and messages with them, to the console. */
  #serve(protocol: Server<Connection>, socket: WebSocket, request: IncomingMessage): void {
    let open = 0;
    const closed = protocol.opened(
      {
        protocol: socket.protocol,
        // Waiting for the write makes a slow client skip to the newest state. A failed one closes the socket.
        send: (data) => new Promise((resolve) => socket.send(data, () => resolve())),
        close: (code, reason) => socket.close(code, reason),
        onMessage: (handle) =>
          socket.on('message', async (data) => {
            if (++open === MAX_OPEN_OPERATIONS) socket.pause();
            try {
              await handle(String(data));
            } catch (error) {
              this.#fail(socket, error);
            }
            if (open-- === MAX_OPEN_OPERATIONS) socket.resume();
          }),
      },
      { socket, authorization: request.headers.authorization ?? '', address: this.addressOf(request) },
    );
    // `ws` closes the socket itself after a bad or oversized frame.
    socket.on('error', () => {});
    socket.on('pong', () => this.#silent.delete(socket));
    socket.once('close', (code, reason) => closed(code, String(reason)).catch(this.logFault));
  }

  #fail(socket: WebSocket, error: unknown): void {
    // Operations never throw, so this is a message that a client has no business sending.
    this.logFault(error);
    socket.close(CloseCode.BadRequest, 'Invalid message received');
  }

  #ping(): void {
    for (const socket of this.#sockets.clients) {
      if (this.#silent.has(socket)) socket.terminate();
      else socket.ping();
      this.#silent.add(socket);
    }
  }
}
