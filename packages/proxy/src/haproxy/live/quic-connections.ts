// HAProxy has no counter for unfinished handshakes, nor for the clients that it ignores at the limit.
// Its `quic_half_open_conn` leaves out those that have proven their address. So they are listed.
// A handshake that its client has closed keeps its slot while it drains. Only `all` lists those, and
// the one-line format does not tell them from finished connections.
export const SHOW_QUIC = 'show quic sock all';

const CONNECTION = / st=(\w+) +mux=(\w+).*\n.* local_addr=(\S+):(\d+) foreign_addr=(\S+):(\d+)/g;

export interface QuicConnection {
  readonly local: string;
  readonly bound: number;
  readonly family: 'ipv4' | 'ipv6';
  readonly client: string;
  readonly clientPort: number;
  /** Whether it holds one of its port's handshake slots. */
  readonly isHandshake: boolean;
}

export function readQuicConnections(reply: string): QuicConnection[] {
  return [...reply.matchAll(CONNECTION)].map(
    ([, state, mux, local = '', bound, client = '', clientPort]) => ({
      local,
      bound: Number(bound),
      family: local.includes(':') ? 'ipv6' : 'ipv4',
      client,
      clientPort: Number(clientPort),
      // A connection gets its multiplexer once the handshake is done.
      isHandshake: mux === 'null' && state !== 'opened',
    }),
  );
}
