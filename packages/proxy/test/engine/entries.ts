// Short ways to write the changes that the data plane takes.
import {
  listenerKey,
  SETTINGS_KEY,
  type Backend,
  type Change,
  type Listener,
  type Route,
  type SettingsEntry,
  type Table,
} from '@holdfast/config';
import type { Certificate, Endpoint } from '@holdfast/envtest';
import type { Termination } from '../../src/haproxy/program/entrance.ts';

const source = (name: string) => ({ kind: 'Test', namespace: 'default', name: name.slice(0, 253) });

export const removed = (table: Table, key: string) => [table, key, null] as Change;

export const settings = (entry: SettingsEntry): Change => ['settings', SETTINGS_KEY, entry];

export function backend(key: string, at: readonly Endpoint[], more: Partial<Backend> = {}): Change {
  const endpoints = at.map(({ address, port }) => ({ host: address, port }));
  return ['backends', key, { source: source(key), protocol: 'http1', endpoints, ...more }];
}

/** Sends all of a host to one backend. Its key is the host. */
export function route(host: string, to: string, more: Partial<Route> = {}): Change {
  const entry: Route = {
    source: source(host),
    hosts: [{ table: 'main', pattern: host }],
    matches: [{ path: { type: 'prefix', value: '/' } }],
    rank: host,
    action: { type: 'forward', shares: [{ weight: 1, backend: to }] },
    ...more,
  };
  return ['routes', host, entry];
}

export function certificate(key: string, pair: Pick<Certificate, 'cert' | 'key'>): Change {
  return ['certificates', key, { source: source(key), chain: pair.cert, privateKey: pair.key }];
}

export function authority(key: string, ...cas: Pick<Certificate, 'cert'>[]): Change {
  return ['authorities', key, { bundle: cas.map(({ cert }) => cert).join('') }];
}

const listener = (entry: Listener): Change => ['listeners', listenerKey(entry), entry];
const at = (port: number, hostname: string) => ({ source: source(hostname), port, hostname });

export const http = (port = 80) => listener({ ...at(port, '**'), protocol: 'http', table: 'main' });

export function https(
  hostname: string,
  certificates: string[] = [],
  { port = 443, ...more }: Partial<Termination> & { port?: number } = {},
) {
  const termination = { certificates, ...more };
  return listener({ ...at(port, hostname), protocol: 'https', table: 'main', termination });
}

type Streams = Extract<Listener, { protocol: 'tcp' }>['streams'];
const streamsTo = (to: string | Streams) =>
  typeof to === 'string' ? [{ weight: 1, backend: to }] : to;

export function tls(hostname: string, to: string | Streams, termination?: Termination) {
  return listener({ ...at(443, hostname), protocol: 'tls', streams: streamsTo(to), termination });
}

export function udp(port: number, to: string | Streams) {
  return listener({ ...at(port, '**'), protocol: 'udp', streams: streamsTo(to) });
}

export function tcp(port: number, to: string | Streams, more: { proxyProtocol?: boolean } = {}) {
  return listener({ ...at(port, '**'), protocol: 'tcp', streams: streamsTo(to), ...more });
}
