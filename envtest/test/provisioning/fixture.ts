import { renameSync, writeFileSync } from 'node:fs';
import * as env from '../../src/index.ts';

interface Made {
  metadata: env.Metadata & { ownerReferences: { name: string }[] };
  spec: { template: Record<string, object> };
  data: Record<string, string>;
}

export const IMAGE = 'example.test/holdfast:1';

/** A cluster with the Gateway API and our CRDs, and a provisioning leader behind a link. */
export async function startProvisioning(...args: string[]) {
  const controlPlane = await env.startControlPlane();
  const { api, access } = controlPlane;
  await env.installGatewayApi(api, { kinds: ['GatewayClass', 'Gateway', 'HTTPRoute'] });
  await env.installHoldfastCrds(api);
  await api.apply(env.gatewayClass(), env.ingressClass());
  const link = await env.startLink(controlPlane);
  const manager = await env.startManager({
    kubeconfig: link.kubeconfig(),
    args: ['--proxy-image', IMAGE, ...args],
  });
  await manager.until('/leaderz');

  /** Waits for the object of this kind that was made for the named Gateway or IngressClass. */
  const madeFor = (owner: string, kind: string) =>
    env.eventually(async () => {
      const objects = await api.list<Made>(kind, undefined, {
        labelSelector: 'holdfast.dev/fleet',
      });
      const found = objects.find(({ metadata }) =>
        metadata.annotations?.['holdfast.dev/fleet-id']?.endsWith(`/${owner}`),
      );
      return found ? { ...found, kind, apiVersion: env.apiVersionOf(kind) } : false;
    });

  /** Does a kubelet's part: runs a real agent with a fleet's Secret, as a pod with these labels. */
  async function runPod(owner: string, { credentialsOf = owner, nodeName } = {}) {
    const { metadata, spec } = await madeFor(owner, 'Deployment');
    const [address, port] = [env.freeAddress(), await env.freePort()];
    const tlsDir = env.scratchDirectory('admin');
    const mountSecret = async () => {
      const { data } = await madeFor(credentialsOf, 'Secret');
      for (const [name, value] of Object.entries(data)) {
        writeFileSync(`${tlsDir}/.new`, Buffer.from(value, 'base64'));
        renameSync(`${tlsDir}/.new`, `${tlsDir}/${name}`);
      }
    };
    await mountSecret();
    const portMap = new Map([[80, port]]).set(443, await env.freePort());
    const agent = new env.Proxy(env.scratchDirectory('proxy'), await env.freePort(), portMap, {
      args: ['--admin', `${address}:9901`, '--admin-tls-dir', tlsDir],
    });
    env.onCleanUp(() => agent.kill().then(() => agent.killHaproxy()));
    const pod = env.object('Pod', `${metadata.namespace}/pod-${port}`, {
      ...spec.template,
      spec: { ...spec.template.spec, nodeName },
    });
    await api.apply(env.object('ServiceAccount', `${metadata.namespace}/default`), pod);
    await api.patchStatus(pod, { phase: 'Running', podIP: address, hostIP: '192.0.2.7' });
    return { agent, pod, address, tlsDir, mountSecret };
  }

  return { api, access, link, manager, madeFor, runPod };
}
