import { freePort } from '../addresses.ts';
import { NAMESPACE } from '../cluster/control-plane.ts';
import { HoldfastProcess, type ProcessOptions } from './holdfast-process.ts';

export type Manager = HoldfastProcess;

interface HandRun {
  readonly admin: string;
}

export interface ManagerOptions extends ProcessOptions {
  readonly kubeconfig: string;
  /** By fleet, such as `ingress/holdfast` or `gateway/default/edge`. */
  readonly proxies?: Readonly<Record<string, HandRun | readonly HandRun[]>>;
}

/** Starts `holdfast manager` and waits for nothing: follow it with `until` or `exited`. */
export async function startManager(options: ManagerOptions): Promise<Manager> {
  const proxies = Object.entries(options.proxies ?? {}).flatMap(([fleet, members]) =>
    [members].flat().flatMap(({ admin }) => ['--proxy', `${fleet}=${admin}`]),
  );
  const flags = ['--kubeconfig', options.kubeconfig, '--namespace', NAMESPACE, ...proxies];
  return new HoldfastProcess('manager', await freePort(), flags, options);
}
