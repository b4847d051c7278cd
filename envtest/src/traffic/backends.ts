import * as http from 'node:http';
import * as http2 from 'node:http2';
import * as net from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as tls from 'node:tls';
import { WebSocketServer } from 'ws';
import { freeAddress } from '../addresses.ts';
import { listen, type Listening } from '../listening.ts';

export interface Endpoint {
  readonly address: string;
  readonly port: number;
}

export interface Placement extends Partial<Endpoint> {
  readonly family?: 'IPv4' | 'IPv6';
}

/** Like pods, backends each have an address of their own and all use one port. */
export function place({ family, address, port = 7080 }: Placement): Endpoint {
  return { address: address ?? freeAddress(family), port };
}

/** What an echo backend answers, as JSON. */
export interface Echo {
  readonly backend: string;
  readonly method: string;
  /** With its query, exactly as received. */
  readonly path: string;
  readonly host: string;
  readonly httpVersion: string;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: string;
  /** Tells one connection from another. */
  readonly remotePort: number | undefined;
  readonly sni?: string;
  /** The fingerprint of the client's certificate. */
  readonly clientCertificate?: string;
}

/** A request can also ask for each, with a header: `x-echo-delay`, `x-echo-status`, `x-echo-reset`. */
export interface Behaviour {
  /** In milliseconds. */
  readonly delay?: number;
  readonly status?: number;
  /** Cuts the request off without an answer. */
  readonly reset?: boolean;
  readonly headers?: http.OutgoingHttpHeaders;
}

export interface BackendOptions extends Placement {
  /** Speaks HTTP/2 without TLS, in place of HTTP/1.1. */
  readonly h2c?: boolean;
  /** Speaks TLS, with HTTP/2 and HTTP/1.1 by ALPN. A `Certificate` will do. */
  readonly tls?: tls.TlsOptions;
}

export interface Backend extends Endpoint, Listening {
  readonly name: string;
  /** The latest thousand. */
  readonly requests: Echo[];
  behaviour: Behaviour | ((request: Echo) => Behaviour);
}

type Incoming = http.IncomingMessage | http2.Http2ServerRequest;
type Outgoing = http.ServerResponse | http2.Http2ServerResponse;

async function describe(backend: string, request: Incoming): Promise<Echo> {
  const { method = '', url: path = '', httpVersion, headers } = request;
  const socket = request.socket as Partial<tls.TLSSocket>;
  return {
    backend,
    method,
    path,
    httpVersion,
    host: String(headers[':authority'] ?? headers.host),
    headers: { ...headers },
    remotePort: socket.remotePort,
    sni: socket.servername || undefined,
    clientCertificate: socket.getPeerCertificate?.().fingerprint256,
    body: await text(request),
  };
}

async function answer(backend: Backend, request: Incoming, response: Outgoing): Promise<void> {
  const echo = await describe(backend.name, request);
  if (backend.requests.push(echo) > 1000) backend.requests.shift();
  const { behaviour } = backend;
  const set = typeof behaviour === 'function' ? behaviour(echo) : behaviour;
  const delay = Number(echo.headers['x-echo-delay'] ?? set.delay ?? 0);
  if (delay > 0) await sleep(delay, undefined, { ref: false });
  if (echo.headers['x-echo-reset'] ?? set.reset) throw new Error('Reset on request');
  const body = `${JSON.stringify(echo)}\n`;
  response.writeHead(Number(echo.headers['x-echo-status'] ?? set.status ?? 200), {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(body),
    'x-backend': backend.name,
    ...set.headers,
  });
  response.end(body);
}

function createHttpServer(options: BackendOptions): net.Server {
  if (options.tls) return http2.createSecureServer({ ...options.tls, allowHTTP1: true });
  return options.h2c
    ? http2.createServer()
    : http.createServer({ keepAliveTimeout: 600_000, maxHeaderSize: 2 ** 17 });
}

/** An HTTP server that answers with an `Echo`. It also echoes WebSocket messages, on any path. */
export async function startBackend(name: string, options: BackendOptions = {}): Promise<Backend> {
  const { address, port } = place(options);
  const server = createHttpServer(options);
  const listening = await listen(server, address, port);
  const backend: Backend = { name, address, port, requests: [], behaviour: {}, ...listening };
  server.on('request', (request: Incoming, response: Outgoing) => {
    answer(backend, request, response).catch(() => response.destroy(new Error('No answer')));
  });
  const webSockets = new WebSocketServer({ noServer: true });
  server.on('upgrade', (request: http.IncomingMessage, socket: net.Socket, head: Buffer) => {
    webSockets.handleUpgrade(request, socket, head, (peer) => {
      peer.on('message', (data, binary) => peer.send(data, { binary }));
      peer.on('error', () => peer.terminate());
    });
  });
  return backend;
}

/** Greets each connection with its name and a newline, then echoes bytes. */
export async function startTcpBackend(
  name: string,
  options: Placement & { readonly tls?: tls.TlsOptions } = {},
): Promise<Endpoint & Listening> {
  const { address, port } = place(options);
  const serve = (socket: net.Socket): void => {
    socket.on('error', () => socket.destroy()).write(`${name}\n`);
    socket.pipe(socket);
  };
  const server = options.tls ? tls.createServer(options.tls, serve) : net.createServer(serve);
  return { address, port, ...(await listen(server, address, port)) };
}
