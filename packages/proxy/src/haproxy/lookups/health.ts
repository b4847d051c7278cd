// Active health checks. HAProxy's own are fixed in its config, so each edit of one would reload it.
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { type ClientHttp2Stream, type OutgoingHttpHeaders } from 'node:http2';
import { isIPv6, type Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import type { Answers, HealthLookup, OpenLookup } from '../wanted/open-lookups.ts';
import { nativeCheck } from '../wanted/servers.ts';
import { dial, http2Over } from './dial.ts';

const USER_AGENT = 'holdfast-health-check';

/** From grpc.health.v1. The request and the response each have one field, number 1. */
const GRPC = { path: '/grpc.health.v1.Health/Check', field: 1, serving: 1, frameBytes: 5 };

function authorityOf({ endpoint: { host, port }, identity }: HealthLookup): string {
  return identity?.serverName ?? `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function openStream(
  socket: Socket,
  lookup: HealthLookup,
  headers: OutgoingHttpHeaders,
): ClientHttp2Stream {
  return http2Over(socket)
    .on('error', () => undefined)
    .request({ ':authority': authorityOf(lookup), 'user-agent': USER_AGENT, ...headers })
    .on('error', () => undefined);
}

async function statusOf(
  socket: Socket,
  lookup: HealthLookup,
  path: string,
  host: string,
  signal: AbortSignal,
): Promise<number> {
  if (lookup.protocol === 'http2') {
    const stream = openStream(socket, lookup, { ':path': path, ':authority': host });
    const [headers] = (await once(stream, 'response', { signal })) as [{ ':status': number }];
    return headers[':status'];
  }
  const request = httpRequest({
    createConnection: () => socket,
    path,
    headers: { host, 'user-agent': USER_AGENT },
  });
  const [response] = (await once(request.on('error', () => undefined).end(), 'response', {
    signal,
  })) as [IncomingMessage];
  return response.statusCode ?? 0;
}

async function isServing(socket: Socket, lookup: HealthLookup, service: string): Promise<boolean> {
  const message = new BinaryWriter()
    .tag(GRPC.field, WireType.LengthDelimited)
    .string(service)
    .finish();
  const frame = Buffer.alloc(GRPC.frameBytes);
  frame.writeUInt32BE(message.length, 1);
  const headers = {
    ':method': 'POST',
    ':path': GRPC.path,
    'content-type': 'application/grpc',
    te: 'trailers',
  };
  let received = Buffer.alloc(0);
  for await (const chunk of openStream(socket, lookup, headers).end(
    Buffer.concat([frame, message]),
  )) {
    received = Buffer.concat([received, chunk as Buffer]);
    if (received.length < GRPC.frameBytes + 2) continue;
    const reader = new BinaryReader(received.subarray(GRPC.frameBytes));
    return reader.tag()[0] === GRPC.field && reader.int32() === GRPC.serving;
  }
  return false;
}

/** As HAProxy judges it. Where it cannot, backend-identity.ts keeps an impostor from being a server. */
function isTrusted(socket: Socket, { identity }: HealthLookup): boolean {
  if (!identity?.authority || !nativeCheck(identity)) return true;
  if (!(socket instanceof TLSSocket) || !socket.authorized) return false;
  const { serverName } = identity;
  return (
    serverName === undefined ||
    socket.getPeerX509Certificate()?.checkHost(serverName, { subject: 'always' }) !== undefined
  );
}

async function passes(lookup: HealthLookup): Promise<boolean> {
  const { protocol, check } = lookup;
  const { request } = check;
  const signal = AbortSignal.timeout(check.timeoutMs);
  const alpn = protocol === 'http2' || request.type === 'grpc' ? 'h2' : 'http/1.1';
  let socket: Socket | undefined;
  try {
    socket = await dial(lookup, signal, alpn);
    if (!isTrusted(socket, lookup)) return false;
    if (request.type === 'connect') return true;
    if (request.type === 'grpc') return await isServing(socket, lookup, request.service);
    const status = await statusOf(
      socket,
      lookup,
      request.path,
      request.host ?? authorityOf(lookup),
      signal,
    );
    return request.statuses?.includes(status) ?? (status >= 200 && status < 400);
  } catch {
    return false;
  } finally {
    socket?.destroy();
  }
}

/** How many checks in a row have contradicted the standing answer. Missing before the first. */
const contradictions = new WeakMap<OpenLookup, number>();

/** The first check decides at once, and after that it takes several in a row. */
export async function checkHealth(
  open: OpenLookup,
  lookup: HealthLookup,
): Promise<Answers['health']> {
  const found = (await passes(lookup)) ? 'passing' : 'failing';
  const standing = open.answer as Answers['health'] | undefined;
  const count = found === standing ? 0 : (contradictions.get(open) ?? Infinity) + 1;
  const { healthyAfter, unhealthyAfter } = lookup.check;
  const isDecided = count >= (found === 'failing' ? unhealthyAfter : healthyAfter);
  contradictions.set(open, isDecided ? 0 : count);
  return isDecided ? found : (standing ?? found);
}
