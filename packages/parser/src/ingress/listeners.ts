import { ANY_HOST, listenerKey, type Listener, type Source } from '@holdfast/config';
import type { FleetWriter } from '../translation/index.ts';

/** An Ingress's paths are served over HTTP and HTTPS alike, so a fleet needs only one table. */
export const ROUTE_TABLE = 'ingress';

function add(fleet: FleetWriter, listener: Listener): void {
  fleet.set('listeners', listenerKey(listener), listener);
}

export function addHttpsListener(
  fleet: FleetWriter,
  { certificates, ...listener }: { source: Source; hostname: string; certificates: string[] },
): void {
  const termination = { certificates };
  add(fleet, { ...listener, protocol: 'https', port: 443, table: ROUTE_TABLE, termination });
}

/** Both ports are always open, so that the first TLS host needs no reload. */
export function addSharedListeners(fleet: FleetWriter, source: Source): void {
  add(fleet, { source, protocol: 'http', port: 80, hostname: ANY_HOST, table: ROUTE_TABLE });
  addHttpsListener(fleet, { source, hostname: ANY_HOST, certificates: [] });
}
