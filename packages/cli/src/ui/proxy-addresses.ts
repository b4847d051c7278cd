// Where each proxy's counts can be read: at an address from a flag, or by port-forward to its pod.
import { connect } from 'node:net';
import { forwardPort, PODS, type KubeObject } from '@holdfast/kube';
import type { FleetView } from '@holdfast/manager/inspection';
import type { ListenAddress } from '@holdfast/telemetry';
import { isHandRun } from '@holdfast/web/api';
import type { Cluster } from '../cluster.ts';
import type { Dial } from './proxy-reader.ts';

interface Pod extends KubeObject {
  readonly spec?: {
    readonly containers: readonly {
      readonly ports?: readonly { readonly name?: string; readonly containerPort: number }[];
    }[];
  };
}

export interface ProxyAddress {
  /** `HOST:PORT` or `NAMESPACE/POD`. */
  readonly name: string;
  /** Not known for an address from a flag. */
  readonly fleet?: FleetView['fleet'];
  readonly dial: Dial;
}

export function givenAddresses(addresses: readonly ListenAddress[]): ProxyAddress[] {
  return addresses.map(({ host: given, port }) => {
    const host = given || '127.0.0.1';
    return {
      name: `${host}:${port}`,
      dial: (signal) => Promise.resolve(connect({ host, port, signal })),
    };
  });
}

/** The pods that the leader names. Labels would not do, as any tenant can put them on a pod. */
export function podAddresses(
  cluster: Cluster,
  fleets: readonly FleetView[],
  managerNamespace: string,
): ProxyAddress[] {
  return fleets.flatMap(({ fleet, proxies }) => {
    const [api, ownerNamespace = ''] = fleet.split('/');
    const namespace = api === 'gateway' ? ownerNamespace : managerNamespace;
    return proxies
      .filter((proxy) => !isHandRun(proxy))
      .map(({ name }): ProxyAddress => ({
        name: `${namespace}/${name}`,
        fleet,
        async dial(signal) {
          // By a list, which is the right that finding the managers takes too.
          const selection = { namespace, fieldSelector: `metadata.name=${name}` };
          const [pod] = (await cluster.client.list<Pod>(PODS, selection, signal)).items;
          if (!pod) throw new Error('the pod is gone');
          const port = pod.spec?.containers
            .flatMap(({ ports = [] }) => ports)
            .find((one) => one.name === 'metrics');
          if (!port) throw new Error('the pod has no port named "metrics"');
          return forwardPort(cluster.access, pod.metadata, port.containerPort, signal);
        },
      }));
  });
}
