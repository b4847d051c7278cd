import type { V1Pod } from '@kubernetes/client-node';
import { kubectl, list } from './cluster.ts';

export interface Pod {
  readonly name: string;
  readonly namespace: string;
  readonly ip: string;
  readonly image: string;
  readonly ready: boolean;
  readonly restarts: number;
  /** Such as `CrashLoopBackOff`, while its container is not running. */
  readonly waiting: string | undefined;
  /** How its container last ended, if it ever did. */
  readonly exitCode: number | undefined;
}

function summarise({ metadata, spec, status }: V1Pod): Pod {
  const container = status?.containerStatuses?.[0];
  return {
    name: metadata?.name ?? '',
    namespace: metadata?.namespace ?? '',
    ip: status?.podIP ?? '',
    image: spec?.containers[0]?.image ?? '',
    ready: container?.ready ?? false,
    restarts: container?.restartCount ?? 0,
    waiting: container?.state?.waiting?.reason,
    exitCode: (container?.state?.terminated ?? container?.lastState?.terminated)?.exitCode,
  };
}

/** Those that match a label selector, terminating ones included. */
export async function pods(namespace: string, selector: string): Promise<Pod[]> {
  return (await list<V1Pod>(`pods -n ${namespace} -l ${selector}`)).map(summarise);
}

/** Runs a shell script in a pod. */
export function inPod({ namespace, name }: Pod, script: string): Promise<string> {
  return kubectl(['exec', '-n', namespace, name, '--', 'bash', '-c', script]);
}

/** A GET through the API server, since pod addresses need not be routable from here. */
export function fromPod({ namespace, name }: Pod, port: number, path: string): Promise<string> {
  return kubectl(`get --raw /api/v1/namespaces/${namespace}/pods/${name}:${port}/proxy${path}`);
}

/** A pod's spec with one container, which passes the restricted Pod Security level. */
export function restrictedPod(container: object, fields: object = {}): object {
  const securityContext = {
    runAsNonRoot: true,
    runAsUser: 65_532,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  return { containers: [{ name: 'main', securityContext, ...container }], ...fields };
}
