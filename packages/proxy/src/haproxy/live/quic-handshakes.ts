// HAProxy has no counter for unfinished handshakes, nor for the clients that it ignores at the limit.
// Its `quic_half_open_conn` leaves out those that have proven their address. So they are listed.
export const SHOW_QUIC = 'show quic oneline';

/** After the state come three numbers, the local and the client's address, each with its port. */
const HANDSHAKE = / HDSHK +\d+ +\d+ +\d+ +(\S+):(\d+) +(\S+):\d+/g;

export interface Handshake {
  readonly local: string;
  readonly bound: number;
  readonly family: 'ipv4' | 'ipv6';
  readonly client: string;
}

export function readHandshakes(reply: string): Handshake[] {
  return [...reply.matchAll(HANDSHAKE)].map(([, local = '', port, client = '']) => ({
    local,
    bound: Number(port),
    family: local.includes(':') ? 'ipv6' : 'ipv4',
    client,
  }));
}
