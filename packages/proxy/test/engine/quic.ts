// What the tests of HTTP/3 share.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { isIPv6 } from 'node:net';
import type { Change, SettingsEntry } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { backend, http, https, route, settings } from './entries.ts';

export const HAS_QUIC = env.haproxyAtLeast('3.0');
export const describeQuic = HAS_QUIC ? describe : describe.skip;

export const http3 = (more: SettingsEntry = {}) => settings({ http3: {}, ...more });
export const startCurl = (target: env.Http3Options, ...flags: string[]) =>
  new env.Child('curl', [...env.http3Command(target), ...flags], { quiet: true });

/** Carries one client's datagrams, but from the server's first flight on holds them until `release`. The proxy sees `from`. */
export async function startSlowPath(to: number, from = '127.0.0.1') {
  const socket = createSocket(isIPv6(from) ? 'udp6' : 'udp4');
  const held: Buffer[] = [];
  let [clientPort, phase] = [0, 'hello'];
  const send = (datagram: Buffer, port: number) =>
    socket.send(datagram, port, isIPv6(from) ? '::1' : '127.0.0.1');
  socket.on('message', (datagram, { port }) => {
    if (port === to) {
      if (phase === 'hello' && datagram.length >= 1200) phase = 'holding';
      send(datagram, clientPort);
      return;
    }
    clientPort = port;
    if (phase === 'holding') held.push(datagram);
    else send(datagram, to);
  });
  await once(socket.bind(0, from), 'listening');
  env.onCleanUp(() => socket.close());
  const release = () => {
    phase = 'open';
    for (const datagram of held) send(datagram, to);
  };
  return { door: { address: from, port: socket.address().port }, held, release };
}

/** Carries all that one client sends, and of the server's datagrams none after the second full one. */
export async function startDeafPath(to: number) {
  const socket = createSocket('udp4');
  let [clientPort, full] = [0, 0];
  socket.on('message', (datagram, { port }) => {
    if (port !== to) {
      clientPort = port;
      socket.send(datagram, to, '127.0.0.1');
    } else if (full < 2) {
      if (datagram.length >= 1200) full++;
      socket.send(datagram, clientPort, '127.0.0.1');
    }
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  env.onCleanUp(() => socket.close());
  return { port: socket.address().port };
}

/** Sends the datagrams of all its clients from one port. They get Retries, and no full datagram. */
export async function startSharedPath(to: number, from: string) {
  const socket = createSocket('udp4');
  const clientPorts = new Set<number>();
  socket.on('message', (datagram, { port }) => {
    if (port !== to) {
      clientPorts.add(port);
      socket.send(datagram, to, '127.0.0.1');
    } else if (datagram.length < 1200) {
      for (const one of clientPorts) socket.send(datagram, one, '127.0.0.1');
    }
  });
  await once(socket.bind(0, from), 'listening');
  env.onCleanUp(() => socket.close());
  return { address: from, port: socket.address().port };
}

/** A backend that keeps each request waiting, until the test ends its response. */
export async function startPatientBackend() {
  const waiting: ServerResponse[] = [];
  const at = env.place({});
  await env.listen(
    createServer((_, response) => waiting.push(response)),
    at.address,
    at.port,
  );
  return { waiting, changes: [backend('patient', [at]), route('patient.test', 'patient')] };
}

export const siteOf = (web: env.Backend): Change[] => [
  http(),
  https('**'),
  backend('web', [web]),
  route('**', 'web'),
];
