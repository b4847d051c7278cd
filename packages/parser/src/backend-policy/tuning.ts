import type { Backend } from '@holdfast/config';
import { portOf, services } from '../core/services.ts';
import { index, memo, type Reader } from '../engine/index.ts';
import { objectKey } from '../translation/index.ts';
import { backendPolicies, type BackendPolicy } from './spec.ts';

interface PortRef {
  readonly namespace: string;
  readonly name: string;
  readonly port: number;
  readonly protocol?: Backend['protocol'];
}

const policiesByService = index(
  backendPolicies,
  ({ namespace, targets }) =>
    new Set(
      targets.flatMap((target) => (target ? objectKey({ namespace, name: target.name }) : [])),
    ),
  ({ rank }) => rank,
);

/** The policies whose target is exactly this Service and section, the oldest first. */
export function backendPoliciesAt(
  read: Reader,
  service: Omit<PortRef, 'port'>,
  section: string | undefined,
): BackendPolicy[] {
  return read
    .list(policiesByService, objectKey(service))
    .filter(({ targets }) =>
      targets.some((target) => target?.name === service.name && target.sectionName === section),
    );
}

/** Field by field, a policy for the port wins over one for the whole Service, and then the oldest. */
export function tuningOf(read: Reader, ref: PortRef): Backend['tuning'] {
  // A BackendPolicy is about requests and connections, and UDP has neither.
  if (ref.protocol === 'udp') return undefined;
  const service = read.get(services, objectKey(ref));
  const port = service && portOf(service, ref)?.name;
  const best = [
    ...(port ? backendPoliciesAt(read, ref, port) : []),
    ...backendPoliciesAt(read, ref, undefined),
  ];
  let tuning: Backend['tuning'];
  for (const policy of best.reverse()) {
    for (const part of Object.values(policy.tunings)) {
      const [field = ''] = Object.keys(part);
      tuning = { ...tuning, ...part, origins: { ...tuning?.origins, [field]: objectKey(policy) } };
    }
  }
  return tuning;
}

const originsOf = memo(
  (ref: PortRef) => `${objectKey(ref)}/${ref.port}`,
  (read, ref) => [...new Set(Object.values(tuningOf(read, ref)?.origins ?? {}))].sort(),
);

/** The keys of the policies that act on a port. An edit of their values does not reach the caller. */
export function policiesTuning(read: Reader, ref: PortRef): string[] {
  if (ref.protocol === 'udp') return [];
  return read.has(policiesByService, objectKey(ref)) ? originsOf(read, ref) : [];
}
