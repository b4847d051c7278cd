// One Ingress with thousands of paths and the longest allow-list that Holdfast takes.
import { Agent } from 'node:http';
import * as env from '@holdfast/envtest';
import { until } from '../clock.ts';
import { hostOf } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import { entriesIn, startAdminRelay } from '../contenders/admin-relay.ts';
import { doorOf, startManager, untilReady } from '../contenders/holdfast.ts';
import { asInImage } from '../contenders/image.ts';
import { ask } from '../load/probe.ts';
import type { Options } from '../options.ts';
import type { Values } from '../results.ts';
import { medians, sum } from '../statistics.ts';
import { untilIdle } from '../usage.ts';
import { requireEqual } from './proofs.ts';

const NAME = 'large';
const ADDRESSES = 4096;
const RUNS = 3;
const [FIRST_CLIENT, SECOND_CLIENT] = ['127.0.0.2', '127.0.0.3'];

/** No two addresses are neighbours, so they cannot be merged into fewer ranges. */
function allowing(client: string): Record<string, string> {
  const others = Array.from(
    { length: ADDRESSES - 1 },
    (_, i) => `172.16.${i >> 7}.${(i % 128) * 2}/32`,
  );
  return env.nginxAnnotations({ 'allowlist-source-range': [...others, `${client}/32`].join() });
}

async function createAndEdit(site: Site, paths: readonly string[]): Promise<Values> {
  const proxy = await env.startProxy(asInImage());
  const relay = await startAdminRelay(proxy);
  const manager = await startManager(site, [relay]);
  await untilReady(proxy, manager);
  const product = { parts: () => ({ all: [manager.pid, proxy.pid, ...proxy.haproxyPids()] }) };
  await untilIdle(product);

  /** Times a write after which only `admitted` is let in, and counts the entries that it sends. */
  async function change(
    write: () => Promise<unknown>,
    admitted: string,
    refused: string,
  ): Promise<{ took: number; entries: number }> {
    const statusFrom = (localAddress: string): ((path?: string) => Promise<number>) => {
      const agent = new Agent({ keepAlive: true, localAddress });
      env.onCleanUp(() => agent.destroy());
      return async (path) => (await ask(doorOf(site, proxy), NAME, { path, agent })).status;
    };
    const [asAdmitted, asRefused] = [statusFrom(admitted), statusFrom(refused)];
    const earlier = relay.pushes.length;
    const start = performance.now();
    await write();
    await until('the Ingress is live', async () => (await asAdmitted(paths.at(-1))) === 200, 5);
    const servedAt = performance.now();
    await untilIdle(product);
    await until('every push is answered', () => relay.pushes.every(({ answeredAt }) => answeredAt));
    const pushes = relay.pushes.slice(earlier);
    for (const path of paths) {
      requireEqual(`The status of ${path} for ${admitted}`, await asAdmitted(path), 200);
      requireEqual(`The status of ${path} for ${refused}`, await asRefused(path), 403);
    }
    // One path's answer says nothing of the others, which are live by the last acknowledgement.
    const end = Math.max(servedAt, ...pushes.map(({ answeredAt = Infinity }) => answeredAt));
    return { took: end - start, entries: sum(pushes.map(entriesIn)) };
  }

  const backend = { service: { name: site.routes[0], port: { number: 80 } } };
  const http = { paths: paths.map((path) => ({ path, pathType: 'Prefix', backend })) };
  const ingress = env.object('Ingress', `${site.namespace}/${NAME}`, {
    metadata: { annotations: allowing(FIRST_CLIENT) },
    spec: { ingressClassName: site.namespace, rules: [{ host: hostOf(NAME), http }] },
  });
  const edit = { metadata: { annotations: allowing(SECOND_CLIENT) } };
  env.onCleanUp(() => site.api.delete(ingress));
  const created = await change(() => site.api.create(ingress), FIRST_CLIENT, SECOND_CLIENT);
  const edited = await change(() => site.api.patch(ingress, edit), SECOND_CLIENT, FIRST_CLIENT);
  return { live: created.took, edit: edited.took, entries: edited.entries };
}

export async function largeIngress(site: Site, { sizes, rounds }: Options): Promise<Values> {
  // This route gives the fleet its listener, and the large Ingress a Service.
  await site.growTo(1);
  const paths = Array.from({ length: Math.max(...sizes) }, (_, index) => `/path-${index}`);
  const runs: Values[] = [];
  while (runs.length < Math.min(rounds, RUNS))
    runs.push(await env.withCleanUp(() => createAndEdit(site, paths)));
  return { ...medians(runs), entries: Math.max(...runs.map(({ entries = NaN }) => entries)) };
}
