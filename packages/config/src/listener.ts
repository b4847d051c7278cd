import { z } from 'zod';
import { weight } from './backend.ts';
import { hostPattern } from './hosts.ts';
import { entryKey, portNumber, source } from './values.ts';

const termination = z.strictObject({
  /** Presented for this listener's SNI names. When empty, the fleet's default certificate is. */
  certificates: z.array(entryKey).max(64),
  /** `optional` asks for a certificate, and admits a client with none or with an invalid one. */
  clientValidation: z
    .strictObject({ authority: entryKey, mode: z.enum(['required', 'optional']) })
    .optional(),
});

/** Connections are shared by weight. A share with no backend, or an empty list, closes them. */
const streams = z.array(z.strictObject({ weight, backend: entryKey.optional() })).max(64);

const address = { source, port: portNumber, hostname: hostPattern };

/**
 * What one port does for one host pattern. A connection's SNI, and then each request's Host, picks
 * the port's most specific listener, and only that listener's route table is searched.
 *
 * A request gets 421 when its Host picks another listener than its SNI did, unless the two share
 * a table and neither validates clients. Only `https` and `tls` listeners may share a port across
 * protocols; a `tcp` listener is alone on its port. UDP has port numbers of its own.
 */
export const listener = z.discriminatedUnion('protocol', [
  z.strictObject({ ...address, protocol: z.literal('http'), table: entryKey }),
  z.strictObject({ ...address, protocol: z.literal('https'), table: entryKey, termination }),
  /** Without `termination`, the TLS stream is passed through unopened. */
  z.strictObject({
    ...address,
    protocol: z.literal('tls'),
    termination: termination.optional(),
    streams,
  }),
  z.strictObject({
    ...address,
    protocol: z.literal('tcp'),
    streams,
    /** Whether clients send a PROXY header, in place of the fleet's `proxyProtocol`. */
    proxyProtocol: z.boolean().optional(),
  }),
  /** Each client address and port is one flow, which keeps its share and its endpoint. */
  z.strictObject({ ...address, protocol: z.literal('udp'), streams }),
]);
export type Listener = z.infer<typeof listener>;

/** The key under which a listener is stored, so that no two can claim one port and pattern. */
export function listenerKey(
  address: Pick<Listener, 'port' | 'hostname'> & Partial<Pick<Listener, 'protocol'>>,
): string {
  const { port, hostname, protocol } = address;
  return protocol === 'udp' ? `udp/${port}` : `${port}/${hostname}`;
}

/** Those that HAProxy serves. */
export type TcpBasedListener = Exclude<Listener, { protocol: 'udp' }>;
