import type { FleetId } from '../contract.ts';
import { memo } from '../engine/index.ts';
import { observations, translator, type Writer } from '../translation/index.ts';
import { fleetOfClass, isAdopted } from './classes.ts';
import { ingresses } from './ingresses.ts';

type Addresses = readonly ({ readonly ip: string } | { readonly hostname: string })[];

const addressesOf = memo(String, (read, fleet: FleetId): Addresses =>
  (read.get(observations, fleet)?.addresses ?? [])
    .toSorted((a, b) => (a.value < b.value ? -1 : 1))
    .map(({ type, value }) => (type === 'IPAddress' ? { ip: value } : { hostname: value })),
);

/** Addresses are replaced but never cleared: external-dns would delete the records. */
export const ingressStatus = translator(
  ingresses,
  ({ className }, out: Writer<Addresses>, read) => {
    const fleet = fleetOfClass(read, className);
    if (!fleet || (isAdopted(read, fleet) && !read.options.adoptNginx?.writeStatus)) return;
    const addresses = addressesOf(read, fleet);
    if (addresses.length > 0) out.status(addresses);
  },
  (stored: object | undefined, ingress) => ingress && { ...stored, loadBalancer: { ingress } },
);
