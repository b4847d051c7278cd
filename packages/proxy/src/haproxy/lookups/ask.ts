import type { Answer, OpenLookup } from '../wanted/open-lookups.ts';
import { inspectCertificate } from './backend-identity.ts';
import { addressesOf, usableAddresses } from './dns.ts';
import { takesExtendedConnect } from './extended-connect.ts';
import { checkHealth } from './health.ts';
import { StreamLoops, type StreamPort } from './stream-loops.ts';

/** Rejects when there is no answer to be had just now. The last one then stands. */
export type Answerer = (open: OpenLookup) => Promise<Answer>;

export function askNetwork(
  streamPortsOf: (backend: string) => StreamPort[],
  serviceHost: string | undefined,
): Answerer {
  const loops = new StreamLoops(serviceHost);
  return async (open) => {
    const { lookup, asker } = open;
    switch (lookup.kind) {
      case 'addresses':
        return usableAddresses(await addressesOf(lookup.name));
      case 'certificate':
        return inspectCertificate(lookup, lookup.identity);
      case 'extendedConnect':
        return (await takesExtendedConnect(lookup)) || undefined;
      case 'health':
        return checkHealth(open, lookup);
      case 'streamLoop':
        return loops.find(lookup.endpoints, streamPortsOf(asker.backend));
    }
  };
}
