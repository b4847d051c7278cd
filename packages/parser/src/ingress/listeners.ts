import { ANY_HOST, listenerKey, type Listener, type Source } from '@holdfast/config';
import type { FleetWriter } from '../translation/index.ts';

/** An Ingress's paths are served over HTTP and HTTPS alike, so a fleet needs only one table. */
export const ROUTE_TABLE = 'ingress';

type Https = Extract<Listener, { protocol: 'https' }>;

function add(fleet: FleetWriter, listener: Listener): void {
  fleet.set('listeners', listenerKey(listener), listener);
}

export function addHttpsListener(
  fleet: FleetWriter,
  { source, hostname, ...termination }: Pick<Https, 'source' | 'hostname'> & Https['termination'],
): void {
  add(fleet, { source, hostname, protocol: 'https', port: 443, table: ROUTE_TABLE, termination });
}

/** With no backend, it closes connections. */
export function addPassthroughListener(
  fleet: FleetWriter,
  { backend, ...listener }: { source: Source; hostname: string; backend: string | undefined },
): void {
  const streams = backend === undefined ? [] : [{ weight: 1, backend }];
  add(fleet, { ...listener, protocol: 'tls', port: 443, streams });
}

/** Both ports are always open, so that the first TLS host needs no reload. */
export function addSharedListeners(fleet: FleetWriter, source: Source): void {
  add(fleet, { source, protocol: 'http', port: 80, hostname: ANY_HOST, table: ROUTE_TABLE });
  addHttpsListener(fleet, { source, hostname: ANY_HOST, certificates: [] });
}
