// The stack of `make dev` runs in a private network. A door leads into it from a port on the
// host's loopback, by way of a unix socket, which both sides can see.
import { connect, createServer, type NetConnectOpts, type Server } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';

/** The host's port for each door, if it is free. */
export const PREFERRED_PORTS = {
  api: 16443,
  http: 8080,
  https: 8443,
  gateway: 8081,
  manager: 8090,
  ingressMetrics: 8091,
  gatewayMetrics: 8092,
};
export type Door = keyof typeof PREFERRED_PORTS;

export interface Doors {
  readonly directory: string;
  readonly ports: Readonly<Record<Door, number>>;
}

export function socketPath(directory: string, door: string): string {
  return join(directory, `${door}.sock`);
}

export function relayTo(destination: NetConnectOpts): Server {
  return createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const server = connect({ ...destination, allowHalfOpen: true });
    pipeline(client, server, client, () => server.destroy());
  });
}
