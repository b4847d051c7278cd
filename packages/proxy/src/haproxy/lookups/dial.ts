// Connects to an endpoint as HAProxy does: a PROXY header first if the backend takes one, and then TLS.
import { once } from 'node:events';
import { connect as connectHttp2, type ClientHttp2Session } from 'node:http2';
import { connect, type Socket } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { connect as connectTls, createSecureContext, TLSSocket } from 'node:tls';
import { onceEach } from '../wanted/collections.ts';
import { SYSTEM_AUTHORITIES, type Pem } from '../wanted/pem.ts';
import type { Identity, Target } from '../wanted/open-lookups.ts';

/**
 * Of version 1, as HAProxy's is. That has no LOCAL command, and some servers refuse `PROXY UNKNOWN`,
 * so the header names the two ends of the connection itself.
 */
function proxyHeader(socket: Socket): string {
  const { remoteFamily, localAddress, remoteAddress, localPort, remotePort } = socket;
  const protocol = remoteFamily === 'IPv6' ? 'TCP6' : 'TCP4';
  return `${['PROXY', protocol, localAddress, remoteAddress, localPort, remotePort].join(' ')}\r\n`;
}

/** An error reaches whoever reads or waits, and must not end the agent in between. */
function endedBy<S extends Socket>(signal: AbortSignal, socket: S): S {
  return addAbortSignal(signal, socket).on('error', () => undefined);
}

async function dialTcp({ endpoint, proxyProtocol }: Target, signal: AbortSignal): Promise<Socket> {
  const socket = endedBy(signal, connect(endpoint.port, endpoint.host));
  await once(socket, 'connect');
  if (proxyProtocol)
    await new Promise<void>((resolve, reject) => {
      socket.write(proxyHeader(socket), (error) => (error ? reject(error) : resolve()));
    });
  return socket;
}

const ANONYMOUS = {};

/** Reading a bundle of authorities takes many times as long as a handshake. */
const contextsTrusting = onceEach((authority: Pem) =>
  onceEach(({ text }: Partial<Pem>) =>
    createSecureContext({
      ca: authority === SYSTEM_AUTHORITIES ? undefined : authority.text,
      cert: text,
      key: text,
    }),
  ),
);

/** It admits any certificate: `authorized` has the verdict. */
export async function dialTls(
  target: Target,
  { serverName, authority, clientCertificate }: Identity,
  signal: AbortSignal,
  protocols?: string[],
): Promise<TLSSocket> {
  const socket = connectTls({
    socket: await dialTcp(target, signal),
    servername: serverName,
    ALPNProtocols: protocols,
    secureContext: contextsTrusting(authority ?? SYSTEM_AUTHORITIES)(
      clientCertificate ?? ANONYMOUS,
    ),
    // The caller reads the verdict, to tell a bad certificate from an endpoint that is down.
    rejectUnauthorized: false,
    checkServerIdentity: () => undefined,
  });
  await once(endedBy(signal, socket), 'secureConnect', { signal });
  return socket;
}

/** An HTTP/2 session on an open socket. Each request names its own `:authority`. */
export function http2Over(socket: Socket): ClientHttp2Session {
  // Not the real host, since a name such as `web.1` cannot be in a URL.
  const origin = `${socket instanceof TLSSocket ? 'https' : 'http'}://endpoint`;
  // The error of a pushed stream would have no listener, and end the agent.
  const options = { createConnection: () => socket, settings: { enablePush: false } };
  return connectHttp2(origin, options).on('stream', (pushed) =>
    pushed.on('error', () => undefined),
  );
}

/** The signal destroys the socket, also after it has connected. `alpn` is offered if there is TLS. */
export function dial(target: Target, signal: AbortSignal, alpn: string): Promise<Socket> {
  const { identity } = target;
  return identity ? dialTls(target, identity, signal, [alpn]) : dialTcp(target, signal);
}
