import { setTimeout as sleep } from 'node:timers/promises';
import * as env from '@holdfast/envtest';
import { startClock } from '../clock.ts';
import type { Site } from '../cluster/site.ts';
import { startHoldfast, startManager } from '../contenders/holdfast.ts';
import { Probe } from '../load/probe.ts';
import type { Values } from '../results.ts';
import { untilIdle } from '../usage.ts';

const REST_MINUTES = 1 / 3;

/**
 * The clock starts as the leader is signalled. A route is created once it has exited, so that
 * only the standby can apply it, and the clock stops at that route's first 200.
 */
export async function failover(site: Site): Promise<Values> {
  const { port, proxy, manager } = await startHoldfast(site);
  let leader = manager;
  const times: Values = {};
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    const name = `after-${signal.toLowerCase()}`;
    env.onCleanUp(() => site.remove(name));
    await site.addService(name);
    const standby = await startManager(site, [proxy]);
    await standby.until('/readyz');
    await untilIdle({ parts: () => ({ standby: [standby.pid] }) });

    using probe = new Probe(port);
    const elapsed = startClock();
    leader.signal(signal);
    await leader.exited;
    await site.api.create(site.route(name));
    await probe.untilAnswers(name, 200, 5);
    times[signal] = elapsed();
    leader = standby;
  }
  return times;
}

/** The clock starts when the CRD is first seen Established, and includes writing the route. */
export async function lateCrd(site: Site): Promise<Values> {
  using probe = new Probe((await startHoldfast(site)).port);
  await site.addService('late');
  await env.installGatewayApi(site.api, { kinds: ['HTTPRoute'] });
  const elapsed = startClock();
  // Unlike a create, an apply is not held back while its CRD is young.
  await env.eventually(() => site.api.apply(site.route('late')).then(() => true), { interval: 5 });
  await probe.untilAnswers('late', 200, 5);
  return { served: elapsed() };
}

/** What one leader asks of the API server while nothing changes, counted on the link between them. */
export async function atRest(site: Site): Promise<Values> {
  const perMinute: Values = {};
  for (const mode of ['auto', 'watch', 'poll']) {
    await env.withCleanUp(async () => {
      const link = await env.startLink(site.cluster.controlPlane);
      const args = ['--sync-mode', mode];
      await untilIdle(await startHoldfast(site, { kubeconfig: link.kubeconfig(), args }));
      const before = link.requests.length;
      await sleep(REST_MINUTES * 60_000);
      const requests = link.requests.slice(before);
      const leases = requests.filter(({ path }) => path.includes('/leases'));
      perMinute[mode] = requests.length / REST_MINUTES;
      perMinute[`${mode}.lease`] = leases.length / REST_MINUTES;
    });
  }
  return perMinute;
}
