// `Programmed` is the one condition that needs news from the proxies.
import type { Source } from '@holdfast/config';
import type { FleetObservation } from '../../contract.ts';
import { fails, holds, type Verdict } from './conditions.ts';

const TYPE = 'Programmed';
const LIVE = holds(TYPE, 'A proxy has acknowledged the config.');
const FLEET_FAILURES = ['NoResources', 'AddressNotAssigned', 'AddressNotUsable'];

function pending(...yieldsTo: string[]): Verdict {
  return {
    ...fails(
      TYPE,
      'Pending',
      'No proxy is known to serve the current config. `holdfast status` says why.',
    ),
    yieldsTo,
  };
}

export function notProgrammed(reason: string, message: string): Verdict {
  return fails(TYPE, reason, message);
}

/** For a valid listener, of a Gateway that has reached `generation`. With 0, any will do. */
export function acknowledged(
  { acknowledgedGeneration }: FleetObservation,
  generation: number,
): Verdict {
  if (acknowledgedGeneration === undefined) return pending(LIVE.reason);
  // 0 says that no proxy serves the fleet any longer. A higher one was undone by an etcd restore.
  const isCurrent = generation === 0 || acknowledgedGeneration === generation;
  return acknowledgedGeneration > 0 && isCurrent ? LIVE : pending();
}

/** Undefined unless a proxy cannot serve this listener, as when its port is taken. */
export function refusedByProxy(
  { refusedListeners = [] }: FleetObservation,
  { kind, namespace, name, section }: Source,
): Verdict | undefined {
  const refusal = refusedListeners.find(
    ({ source }) =>
      source.kind === kind &&
      source.namespace === namespace &&
      source.name === name &&
      source.section === section,
  );
  return refusal && notProgrammed('Invalid', `A proxy cannot serve it: ${refusal.message}.`);
}

/** One address has several spellings in IPv6. */
export function canonicalAddress(address: string): string {
  const url = `http://[${address}]`;
  return URL.canParse(url) ? new URL(url).hostname : address;
}

/** For an accepted Gateway, which also needs its addresses. */
export function gatewayProgrammed(
  observation: FleetObservation,
  generation: number,
  requested: readonly string[],
): Verdict {
  const { failure, addresses, acknowledgedGeneration } = observation;
  if (failure) return notProgrammed(failure.reason, failure.message);
  const assigned = addresses?.map(({ value }) => canonicalAddress(value));
  const missing = requested.filter((address) => !assigned?.includes(canonicalAddress(address)));
  if (assigned && missing.length > 0) {
    return notProgrammed(
      'AddressNotUsable',
      `spec.addresses: The load balancer has not assigned ${missing.join(', ')}. Ask for an address that it can give, or for none.`,
    );
  }
  if (assigned?.length === 0) {
    return notProgrammed(
      'AddressNotAssigned',
      "The Gateway's Service has no address yet. Check the cluster's load balancer.",
    );
  }
  // A ListenerSet's listener is another tenant's, and must not fail the Gateway.
  const refusal = observation.refusedListeners?.find(({ source }) => source.kind === 'Gateway');
  if (refusal) {
    const { source, message } = refusal;
    return notProgrammed(
      'Invalid',
      `A proxy cannot serve the listener ${source.section ?? ''}: ${message}.`,
    );
  }
  // A failure that an earlier leader stored stands only until this one has seen the addresses.
  return acknowledgedGeneration === undefined || missing.length > 0
    ? pending(LIVE.reason, ...(assigned ? [] : FLEET_FAILURES))
    : acknowledged(observation, generation);
}
