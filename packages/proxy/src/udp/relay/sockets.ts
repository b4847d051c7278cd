import { createSocket, type Socket } from 'node:dgram';
import { isIPv4 } from 'node:net';
import { networkInterfaces } from 'node:os';

/** A socket of this address's family, which must be given only IP addresses. */
export function socketFor(address: string): Socket {
  const family = isIPv4(address) ? 4 : 6;
  return createSocket({
    type: `udp${family}`,
    // Node's own look-up would put off each datagram by a tick, even for an IP address.
    lookup: (host, _options, done) => done(null, host, family),
  });
}

/** Whether the kernel's buffer is full. Node would queue further datagrams without any limit. */
export function isCongested(socket: Socket): boolean {
  return socket.getSendQueueCount() > 0;
}

/** Those of this host's interfaces, but for link-local IPv6 addresses, which no Service leads to. */
export function ownAddresses(): Set<string> {
  const all = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  return new Set(all.filter(({ scopeid }) => !scopeid).map(({ address }) => address));
}

export function addressKey(host: string, port: number): string {
  return `${host} ${port}`;
}
