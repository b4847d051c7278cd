import * as env from '@holdfast/envtest';
import { duration, startClock, type Figure } from '../figures.ts';
import type { Site } from '../site.ts';

/**
 * The clock starts as the leader is signalled. A route is created once it has exited, so that
 * only the standby can apply it, and the clock stops at that route's first 200.
 */
export async function failover(site: Site): Promise<Figure[]> {
  const { proxy, manager } = await site.startProduct();
  let leader = manager;
  const figures: Figure[] = [];
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    const name = `after-${signal.toLowerCase()}`;
    await site.addService(name);
    const standby = await site.startManager(proxy);
    await standby.until('/readyz');

    const elapsed = startClock();
    leader.signal(signal);
    await leader.exited;
    await site.api.create(site.route(name));
    await site.untilAnswers(proxy, name, 200, 5);
    figures.push({
      measure: `Failover, ${signal} to a new route served`,
      value: duration(elapsed()),
    });
    leader = standby;
  }
  return figures;
}

/** The clock starts when the CRD is first seen Established, and includes writing the route. */
export async function lateCrd(site: Site): Promise<Figure[]> {
  const { proxy } = await site.startProduct();
  await site.addService('late');
  await env.installGatewayApi(site.api, { kinds: ['HTTPRoute'] });
  const elapsed = startClock();
  // Unlike a create, an apply is not held back while its CRD is young.
  await env.eventually(() => site.api.apply(site.route('late')), { interval: 5 });
  await site.untilAnswers(proxy, 'late', 200, 5);
  return [{ measure: 'CRD Established to its first route served', value: duration(elapsed()) }];
}
