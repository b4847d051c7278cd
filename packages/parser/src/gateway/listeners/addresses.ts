// Where a listener listens.
import type { HostPattern } from '@holdfast/config';
import type { Listener } from './parents.ts';

export interface Port {
  readonly gateway: string;
  readonly port: number;
  /** UDP has port numbers of its own. */
  readonly isUdp?: true;
}

export interface Socket extends Port {
  readonly hostname: HostPattern;
}

export const portKey = ({ gateway, port, isUdp }: Port): string =>
  `${gateway} ${isUdp ? 'udp/' : ''}${port}`;
export const socketKey = (socket: Socket): string => `${portKey(socket)} ${socket.hostname}`;

export function socketOf({ gateway, spec, hostname }: Listener): Socket {
  return { gateway, port: spec.port, hostname, ...(spec.protocol === 'UDP' && { isUdp: true }) };
}
