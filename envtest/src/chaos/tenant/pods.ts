import * as http from 'node:http';
import * as net from 'node:net';
import { listen } from '../../listening.ts';
import { place, type Endpoint } from '../../traffic/backends.ts';
import type { Run } from '../run.ts';

export interface Pods {
  /** Reads any request, keeps nothing, and answers 200. It accepts any offer to upgrade. */
  readonly sinks: readonly [Endpoint, Endpoint];
  /** Accepts connections, and never answers. */
  readonly mute: Endpoint;
  readonly failing: Endpoint;
  /** Nothing listens there. */
  readonly gone: Endpoint;
}

async function start(server: net.Server): Promise<Endpoint> {
  const endpoint = place({});
  await listen(server, endpoint.address, endpoint.port);
  return endpoint;
}

function answering(run: Run, status: number): http.Server {
  const server = http.createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    run.count("requests that reached the tenant's pods");
    request.resume().on('end', () => response.writeHead(status).end());
  });
  return server.on('upgrade', ({ headers: { upgrade = '' } }, socket) => {
    if (upgrade === 'h2c') run.fail(new Error('An offer of h2c reached a pod.'));
    run.count("WebSockets that reached the tenant's pods");
    socket.write(`HTTP/1.1 101 OK\r\nconnection: upgrade\r\nupgrade: ${upgrade}\r\n\r\n`);
    socket.resume().on('end', () => socket.destroy());
  });
}

export async function startPods(run: Run): Promise<Pods> {
  const mute = net.createServer((socket) => {
    run.count("connections that reached the tenant's mute pod");
    socket.resume();
  });
  return {
    sinks: [await start(answering(run, 200)), await start(answering(run, 200))],
    mute: await start(mute),
    failing: await start(answering(run, 500)),
    gone: place({}),
  };
}
