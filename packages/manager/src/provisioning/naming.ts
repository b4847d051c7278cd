import type { ObjectKey } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import { hash } from 'node:crypto';
import type { ManagerOptions } from '../options.ts';

export const INSTANCE_LABEL = 'holdfast.dev/instance';
/** Holds the name that all of a fleet's objects share. */
export const FLEET_LABEL = 'holdfast.dev/fleet';
export const FLEET_ID_ANNOTATION = 'holdfast.dev/fleet-id';
/** On the Deployment or DaemonSet: the fleet's last settings, for a new leader that finds its FleetConfig gone. */
export const SETTINGS_ANNOTATION = 'holdfast.dev/settings';
export const STREAMS_ANNOTATION = 'holdfast.dev/streams';

export const ADMIN_PORT = 9901;
export const HEALTH_PORT = 9902;

export type Home = Required<ObjectKey>;

/** Where a fleet's objects live. The hash keeps them clear of each other and of anyone else's. */
export function homeOf(
  id: FleetId,
  { instance, namespace }: Pick<ManagerOptions, 'instance' | 'namespace'>,
): Home {
  const [type, first = '', second = ''] = id.split('/');
  const readable = `${instance}-${type === 'gateway' ? second : first}`
    .replaceAll('.', '-')
    .replace(/^(?=\d)/, 'h') // a Service's name starts with a letter
    .slice(0, 40)
    .replace(/-+$/, '');
  return {
    namespace: type === 'gateway' ? first : namespace,
    name: `${readable}-${hash('sha256', `${instance}/${id}`).slice(0, 8)}`,
  };
}
