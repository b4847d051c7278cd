import { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { createAgent } from './connections.ts';
import { ApiError, networkError, responseError } from './errors.ts';
import type { ClusterAccess } from './kubeconfig.ts';
import { pathOf, type ObjectKey, type Resource } from './resource.ts';
import { onAbort, unlessAborted } from './waiting.ts';

export const PODS: Resource = { group: '', version: 'v1', kind: 'Pod', plural: 'pods' };

/** A message's first byte is its channel, and each channel's first two bytes repeat the port. */
const PROTOCOL = 'v4.channel.k8s.io';
const DATA_CHANNEL = 0;
const PORT_BYTES = 2;
const IDLE_MS = 30_000;

function streamOver(socket: WebSocket, request: string): Duplex {
  const stream = new Duplex({
    read: () => socket.resume(),
    write: (chunk: Buffer, _, done) =>
      socket.send(Buffer.concat([Buffer.of(DATA_CHANNEL), chunk]), done),
    destroy(error, done) {
      socket.terminate();
      done(error);
    },
  });
  const begun = new Set<number | undefined>();
  socket.on('message', (message: Buffer) => {
    const [channel] = message;
    const payload = message.subarray(begun.has(channel) ? 1 : 1 + PORT_BYTES);
    if (message.length > 1) begun.add(channel);
    if (payload.length === 0) return;
    if (channel !== DATA_CHANNEL)
      stream.destroy(new ApiError('network', `${request}: ${payload.toString()}`));
    else if (!stream.push(payload)) socket.pause();
  });
  socket.on('close', () => stream.push(null));
  socket.on('error', (error) => stream.destroy(networkError(request, error)));
  return stream;
}

/** One TCP connection to a port on a pod's loopback, by way of the API server. Aborting ends it. */
export async function forwardPort(
  access: ClusterAccess,
  pod: ObjectKey,
  port: number,
  signal: AbortSignal,
): Promise<Duplex> {
  const path = `${pathOf(PODS, pod)}/portforward`;
  const request = `get ${path}`;
  const credentials = await unlessAborted(access.credentials(), signal);
  const url = `${access.server.href.replace(/\/$/, '')}${path}?ports=${port}`;
  const socket = new WebSocket(url, PROTOCOL, {
    ...credentials,
    agent: createAgent(access, IDLE_MS),
  });
  const stream = streamOver(socket, request);
  stream.on(
    'close',
    onAbort(signal, () => stream.destroy()),
  );

  const opened = new Promise<Duplex>((resolve, reject) => {
    socket.on('open', () => resolve(stream));
    stream.on('error', reject);
    socket.on('unexpected-response', (_, response) => {
      text(response).then(
        (body) =>
          stream.destroy(
            responseError(request, { code: response.statusCode ?? 0, body }, new Date()),
          ),
        (error: unknown) => stream.destroy(networkError(request, error)),
      );
    });
  });
  return unlessAborted(opened, signal);
}
