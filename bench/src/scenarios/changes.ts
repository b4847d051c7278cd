import * as env from '@holdfast/envtest';
import { duration, spread, startClock, type Figure } from '../figures.ts';
import { Probe } from '../probe.ts';
import { hostOf, type Product, type Site } from '../site.ts';

/** So that the smallest size is not also the one that meets every process just started. */
const WARM_UP_SAMPLES = 200;

/** Grows the site under traffic. Reloads are counted since the proxy started, with no routes. */
export async function growth(site: Site, { proxy }: Product, size: number): Promise<Figure[]> {
  await site.growTo(1);
  const [first = ''] = site.routes;
  await site.untilAnswers(proxy, first);
  const traffic = env.startTraffic(proxy.target(hostOf(first)));
  await site.growTo(size);
  for (const name of site.routes) await site.untilAnswers(proxy, name);
  const { sent, failures } = await traffic.stop();

  const reloads = await proxy.metric('holdfast_proxy_reloads_total');
  if (reloads === undefined) throw new Error('The proxy does not report its reloads.');
  const value = `${reloads}; ${failures.length} of ${sent} requests failed`;
  return [{ measure: 'Reloads while growing from none', value }];
}

/**
 * The clock starts just before the route's POST is sent to the API server, its Service and
 * EndpointSlice having just been created. It stops when the client has read the first 200. The
 * route counts as created at the API server's reply.
 */
export async function newRoute(site: Site, { proxy }: Product, samples: number): Promise<Figure[]> {
  using probe = new Probe(proxy.port());
  const served: number[] = [];
  const written: number[] = [];
  for (let i = -WARM_UP_SAMPLES; i < samples; i++) {
    const name = `sample${i}`;
    await site.addService(name);
    const elapsed = startClock();
    await site.api.create(site.route(name));
    const write = elapsed();
    await probe.untilAnswers(hostOf(name), 200);
    const serve = elapsed();
    if (i >= 0) {
      written.push(write);
      served.push(serve);
    }
    await site.remove(name);
    await probe.untilAnswers(hostOf(name), 404);
  }
  const sinceCreated = served.map((serve, at) => serve - (written[at] ?? 0));
  return [
    { measure: 'New route, created to first 200', value: spread(sinceCreated) },
    { measure: 'New route, POST sent to first 200', value: spread(served) },
    { measure: "The same POST, sent to the API server's reply", value: spread(written) },
  ];
}

/** Adds routes one at a time, so that no two share a batch. */
export async function cpu(
  site: Site,
  { manager, proxy }: Product,
  samples: number,
): Promise<Figure[]> {
  const used = (): number =>
    [manager.pid, proxy.pid, ...proxy.haproxyPids()].reduce(
      (sum, pid) => sum + env.cpuMilliseconds(pid),
      0,
    );
  const names = Array.from({ length: samples }, (_, i) => `extra-${i}`);
  const before = used();
  for (const name of names) {
    await site.add(name);
    await site.untilAnswers(proxy, name, 200, 5);
  }
  await site.untilAllHaveStatus();
  const value = duration((used() - before) / samples);
  for (const name of names) await site.remove(name);
  return [{ measure: 'CPU per new route and Service', value }];
}
