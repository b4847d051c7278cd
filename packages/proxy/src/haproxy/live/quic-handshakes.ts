// HAProxy has no counter for unfinished handshakes, nor for the clients that it ignores at the limit.
// Its `quic_half_open_conn` leaves out those that have proven their address. So they are listed.
export const SHOW_QUIC = 'show quic oneline';

/** After the state come three numbers, and then the local address and port. */
const HANDSHAKE = / HDSHK +\d+ +\d+ +\d+ +(\S+):(\d+) /g;

export interface Handshake {
  readonly bound: number;
  readonly family: 'ipv4' | 'ipv6';
}

export function readHandshakes(reply: string): Handshake[] {
  return [...reply.matchAll(HANDSHAKE)].map(([, address = '', port]) => ({
    bound: Number(port),
    family: address.includes(':') ? 'ipv6' : 'ipv4',
  }));
}
