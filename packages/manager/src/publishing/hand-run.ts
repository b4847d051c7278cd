import type { FleetId } from '@holdfast/parser';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from '../context.ts';
import type { ManagerOptions } from '../options.ts';
import { describeAddress, type AdminCredentials, type ProxyTarget } from './admin-client.ts';
import type { FleetObserver } from './fleet-observer.ts';
import type { Publisher } from './publisher.ts';

async function readCredentials(directory: string): Promise<AdminCredentials> {
  const read = (name: string): Promise<string> => readFile(join(directory, name), 'utf8');
  return { ca: await read('ca.crt'), cert: await read('tls.crt'), key: await read('tls.key') };
}

/** The proxies given by `--proxy`, by fleet. */
export function handRunFleets(options: ManagerOptions): Map<FleetId, ProxyTarget[]> {
  const { handRunProxies, proxyTlsDir } = options;
  const credentials = proxyTlsDir === undefined ? undefined : () => readCredentials(proxyTlsDir);
  const fleets = new Map<FleetId, ProxyTarget[]>();
  for (const { fleet, address } of handRunProxies) {
    const target = { name: describeAddress(address), address, credentials, handRun: true };
    fleets.set(fleet, [...(fleets.get(fleet) ?? []), target]);
  }
  return fleets;
}

/** Does for fleets run by hand what provisioning does for the rest: finds proxies and addresses. */
export function attendHandRunFleets(
  { options, translation }: Context,
  publisher: Publisher,
  observer: FleetObserver,
  signal: AbortSignal,
): Promise<void> {
  const fleets = handRunFleets(options);
  for (const [id, targets] of fleets) publisher.setProxies(id, targets);

  const addresses = options.publishAddresses;
  const publishAddresses = (ids: Iterable<FleetId>): void => {
    for (const id of ids) {
      const owner = fleets.has(id) && translation.outputs.fleet(id).owner;
      if (owner && addresses.length > 0) observer.report(id, owner.uid, { addresses });
    }
  };
  publishAddresses(fleets.keys());
  return translation.follow(signal, (changed) => publishAddresses(changed.fleets.keys()));
}
