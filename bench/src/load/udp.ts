// Datagrams through a proxy and back. Each flow has one in flight, which bounds the load.
import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import * as env from '@holdfast/envtest';

/** About the size of a DNS query. */
const PAYLOAD = Buffer.alloc(64, 'x');
const REPLY_WAIT_MS = 2_000;

function openSocket(): Socket {
  // Node's own look-up would cost the load a tick for each datagram.
  const socket = createSocket({ type: 'udp4', lookup: (host, _, done) => done(null, host, 4) });
  env.onCleanUp(() => socket[Symbol.asyncDispose]());
  return socket;
}

export async function startUdpEcho(): Promise<env.Endpoint> {
  const endpoint = env.place({});
  const socket = openSocket();
  socket.on('message', (datagram, from) => socket.send(datagram, from.port, from.address));
  const listening = once(socket, 'listening');
  socket.bind(endpoint.port, endpoint.address);
  await listening;
  return endpoint;
}

export async function openFlow(port: number, address = '127.0.0.1'): Promise<Socket> {
  const socket = openSocket();
  const connected = once(socket, 'connect');
  socket.connect(port, address);
  await connected;
  return socket;
}

/** In milliseconds. Rejects if the datagram is lost. */
export async function roundTrip(flow: Socket): Promise<number> {
  const reply = once(flow, 'message', { signal: AbortSignal.timeout(REPLY_WAIT_MS) });
  const start = performance.now();
  flow.send(PAYLOAD);
  await reply;
  return performance.now() - start;
}

/** Keeps every flow busy for `seconds`, and gives the number of round trips. Rejects on a loss. */
export async function saturate(flows: readonly Socket[], seconds: number): Promise<number> {
  const end = performance.now() + seconds * 1000;
  let trips = 0;
  const keepBusy = (flow: Socket): Promise<void> =>
    new Promise((resolve, reject) => {
      const lost = setTimeout(
        () => reject(new Error('A datagram was lost.')),
        seconds * 1000 + REPLY_WAIT_MS,
      );
      const onReply = (): void => {
        trips++;
        if (performance.now() < end) {
          flow.send(PAYLOAD);
          return;
        }
        flow.off('message', onReply).off('error', reject);
        clearTimeout(lost);
        resolve();
      };
      flow.on('message', onReply).on('error', reject).send(PAYLOAD);
    });
  await Promise.all(flows.map(keepBusy));
  return trips;
}
