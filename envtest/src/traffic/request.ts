import { once } from 'node:events';
import * as http from 'node:http';
import * as http2 from 'node:http2';
import * as https from 'node:https';
import * as net from 'node:net';
import { text } from 'node:stream/consumers';
import * as tls from 'node:tls';
import { hostAndPort } from '../addresses.ts';
import type { Echo } from './backends.ts';

export interface Target {
  readonly port: number;
  /** By default 127.0.0.1. */
  readonly address?: string;
  /** The Host header, and the SNI unless `tls.servername` says otherwise. */
  readonly host?: string;
  /** The server's certificate is verified only if `ca` is given. */
  readonly tls?: boolean | tls.ConnectionOptions;
  /** In milliseconds. */
  readonly timeout?: number;
}

export interface RequestOptions extends Target {
  /** Sent as it is, without normalisation. */
  readonly path?: string;
  readonly method?: string;
  readonly headers?: http.OutgoingHttpHeaders;
  readonly body?: string | Buffer;
  /** By ALPN with `tls`, by prior knowledge without. */
  readonly http2?: boolean;
  /** For HTTP/1.1. By default each request has a new connection. */
  readonly agent?: http.Agent;
}

export interface Reply {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: string;
  /** The name of the echo backend that answered, if one did. */
  readonly backend: string | undefined;
  /** The request as that backend saw it. */
  readonly echo: Echo | undefined;
  readonly certificate: tls.PeerCertificate | undefined;
}

export const TIMEOUT = 20_000;

export function tlsOptions(target: Target): tls.ConnectionOptions {
  const given = typeof target.tls === 'object' ? target.tls : {};
  const name = target.host?.replace(/:\d+$/, '') ?? '';
  const servername = net.isIP(name) ? '' : name;
  return { servername, rejectUnauthorized: given.ca !== undefined, ...given };
}

function peerCertificate(socket: net.Socket): tls.PeerCertificate | undefined {
  return (socket as Partial<tls.TLSSocket>).getPeerCertificate?.();
}

export function toReply(
  head: Pick<Reply, 'status' | 'headers' | 'certificate'>,
  body: string,
): Reply {
  const echo = body.startsWith('{"backend":') ? (JSON.parse(body) as Echo) : undefined;
  const backend = echo?.backend ?? head.headers['x-backend']?.toString();
  return { ...head, headers: { ...head.headers }, body, backend, echo };
}

async function overHttp1(options: RequestOptions, signal: AbortSignal): Promise<Reply> {
  const { address = '127.0.0.1', port, host, path, method, agent = false } = options;
  const headers = { ...(host !== undefined && { host }), ...options.headers };
  const settings = {
    host: address,
    port,
    path,
    method,
    headers,
    agent,
    signal,
    maxHeaderSize: 2 ** 17,
  };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const outgoing = options.tls
      ? https.request({ ...tlsOptions(options), ...settings }, resolve)
      : http.request(settings, resolve);
    outgoing.on('error', reject).end(options.body);
  });
  const certificate = peerCertificate(response.socket);
  const head = { status: response.statusCode ?? 0, headers: response.headers, certificate };
  return toReply(head, await text(response));
}

async function overHttp2(options: RequestOptions, signal: AbortSignal): Promise<Reply> {
  const { address = '127.0.0.1', port, host, path = '/', method = 'GET' } = options;
  const origin = `${options.tls ? 'https' : 'http'}://${hostAndPort(address, port)}`;
  const session = http2.connect(origin, options.tls ? tlsOptions(options) : {});
  // A session's error also fails its stream, which reports it.
  session.on('error', () => undefined);
  try {
    const pseudo = { ':path': path, ':method': method, ...(host && { ':authority': host }) };
    const stream = session.request({ ...pseudo, ...options.headers }, { signal });
    stream.end(options.body);
    const headers = await new Promise<http2.IncomingHttpHeaders>((resolve, reject) => {
      stream.on('response', resolve).on('error', reject);
      stream.on('close', () => reject(new Error(`Stream closed with code ${stream.rstCode}`)));
    });
    const certificate = peerCertificate(session.socket);
    return toReply(
      { status: Number(headers[':status']), headers, certificate },
      await text(stream),
    );
  } finally {
    session.destroy();
  }
}

/** Sends one request, with no retry and no redirect. Rejects only if no whole answer comes. */
export function request(options: RequestOptions): Promise<Reply> {
  const signal = AbortSignal.timeout(options.timeout ?? TIMEOUT);
  return options.http2 ? overHttp2(options, signal) : overHttp1(options, signal);
}

/** Opens a TCP or TLS connection. The caller closes it. */
export async function connect(target: Target): Promise<net.Socket> {
  const settings = { host: target.address ?? '127.0.0.1', port: target.port };
  const socket = target.tls
    ? tls.connect({ ...tlsOptions(target), ...settings })
    : net.connect(settings);
  const signal = AbortSignal.timeout(target.timeout ?? TIMEOUT);
  try {
    await once(socket, target.tls ? 'secureConnect' : 'connect', { signal });
  } catch (error) {
    socket.destroy();
    throw error;
  }
  return socket;
}

/** Writes `bytes`, and gives all that comes back until the peer closes or `until` matches it. */
export async function sendRaw(
  target: Target,
  bytes: string | Buffer,
  until?: RegExp,
): Promise<string> {
  const socket = await connect(target);
  socket.setTimeout(target.timeout ?? TIMEOUT, () =>
    socket.destroy(new Error('The peer is silent')),
  );
  socket.write(bytes);
  let received = '';
  for await (const chunk of socket.setEncoding('latin1')) {
    received += chunk as string;
    if (until?.test(received)) break;
  }
  return received;
}
