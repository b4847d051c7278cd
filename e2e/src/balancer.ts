// Stands in for a cloud's load balancer, which sends traffic straight to pods and is slow to follow them.
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer } from 'node:tls';
import * as env from '@holdfast/envtest';
import type { V1Pod, V1Service } from '@kubernetes/client-node';
import { get, kubectl, list } from './cluster.ts';

/** How long it takes to begin using a pod, and to stop. */
export const LAG_MS = 20_000;
/** It sets this condition on each pod that it has begun to use. */
export const READINESS_GATE = 'balancer.test/registered';
const POLL_MS = 1000;

interface Target {
  readonly from: number;
  until: number;
  isAnnounced: boolean;
}

function containersAreReady({ status }: V1Pod): boolean {
  return status?.containerStatuses?.every(({ ready }) => ready) ?? false;
}

/** Ends TLS for port 443 of a fleet's Service, and sends the PROXY header. Gives its own port. */
export async function startBalancer(namespace: string, fleet: string): Promise<number> {
  const { spec } = await get<V1Service>(`service/${fleet} -n ${namespace}`);
  const targetPort = Number(spec?.ports?.find(({ port }) => port === 443)?.targetPort);
  const targets = new Map<string, Target>();
  const isInUse = ({ from, until }: Target): boolean => from <= Date.now() && Date.now() < until;

  async function follow(): Promise<void> {
    const pods = await list<V1Pod>(`pods -n ${namespace} -l holdfast.dev/fleet=${fleet}`);
    const staying = pods.filter(
      (pod) => !pod.metadata?.deletionTimestamp && containersAreReady(pod),
    );
    for (const [address, target] of targets) {
      if (!staying.some(({ status }) => status?.podIP === address))
        target.until = Math.min(target.until, Date.now() + LAG_MS);
    }
    for (const { metadata, status } of staying) {
      const address = status?.podIP ?? '';
      const fresh = { from: Date.now() + LAG_MS, until: Infinity, isAnnounced: false };
      const target = targets.get(address) ?? fresh;
      targets.set(address, target);
      if (!isInUse(target) || target.isAnnounced) continue;
      const patch = JSON.stringify({
        status: { conditions: [{ type: READINESS_GATE, status: 'True' }] },
      });
      await kubectl(
        `patch pod/${metadata?.name ?? ''} -n ${namespace} --subresource status -p ${patch}`,
      );
      target.isAnnounced = true;
    }
  }

  let turn = 0;
  const server = createServer(env.makeCertificate('balancer.test'), (client) => {
    const inUse = [...targets].filter(([, target]) => isInUse(target));
    const [address] = inUse[turn++ % inUse.length] ?? [];
    if (!address) return void client.destroy();
    const pod = connect(targetPort, address);
    pod.write(
      `PROXY TCP4 ${client.remoteAddress ?? ''} 192.0.2.1 ${client.remotePort ?? 0} 443\r\n`,
    );
    pipeline(client, pod, client, () => undefined);
  });
  await env.listen(server, '127.0.0.1', 0);

  const stop = new AbortController();
  const following = (async (): Promise<void> => {
    while (!stop.signal.aborted) await Promise.all([follow(), sleep(POLL_MS)]);
  })();
  env.onCleanUp(() => {
    stop.abort();
    return following;
  });
  return (server.address() as AddressInfo).port;
}
