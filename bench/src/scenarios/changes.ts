import * as env from '@holdfast/envtest';
import { startClock } from '../clock.ts';
import { hostOf, PATH } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import type { Running } from '../contenders/running.ts';
import { doorOf, startHoldfast, startManager, untilReady } from '../contenders/holdfast.ts';
import { asInImage } from '../contenders/image.ts';
import { churnEndpoints } from '../load/churn.ts';
import { Probe } from '../load/probe.ts';
import type { Options } from '../options.ts';
import type { Values } from '../results.ts';
import { median, percentile } from '../statistics.ts';
import { cpuOf, memoryOf, pidsOf, untilIdle } from '../usage.ts';

const ENDPOINT_CHANGES_PER_SECOND = 100;

/** Names are never used twice, so that no sample finds anything left by another. */
let namesTaken = 0;

/** Clean-up removes the route, unless that was done before. */
function passingName(site: Site): string {
  const name = `passing-${namesTaken++}`;
  env.onCleanUp(() => site.remove(name));
  return name;
}

function samplesFor({ contender }: Site, wanted: number): number {
  return Math.min(wanted, contender.mostSamples ?? Infinity);
}

/**
 * The clock starts just before the route's POST is sent to the API server, its Service and
 * EndpointSlice having just been created. It stops when the client has read the first 200 from
 * every port. The route counts as created at the API server's reply.
 */
async function timeNewRoutes(
  site: Site,
  ports: readonly number[],
  samples: number,
): Promise<Values> {
  const probes = ports.map((port) => new Probe(port));
  env.onCleanUp(() => probes.forEach((probe) => probe[Symbol.dispose]()));
  // In turn, since asking 20 proxies at once every millisecond would take a core from them.
  const untilAllAnswer = async (name: string, status: number): Promise<void> => {
    for (const probe of probes) await probe.untilAnswers(name, status);
  };
  const clocks = { created: [] as number[], sent: [] as number[], write: [] as number[] };
  for (let left = samples; left > 0; left--) {
    const name = `passing-${namesTaken++}`;
    try {
      await site.addService(name);
      const elapsed = startClock();
      await site.api.create(site.route(name));
      const write = elapsed();
      await untilAllAnswer(name, 200);
      const sent = elapsed();
      clocks.created.push(sent - write);
      clocks.sent.push(sent);
      clocks.write.push(write);
    } finally {
      await site.remove(name);
    }
    if (left > 1) await untilAllAnswer(name, 404);
  }
  const spreads = Object.entries(clocks).flatMap(([clock, times]): [string, number][] => [
    [`${clock}.median`, median(times)],
    [`${clock}.p99`, percentile(times, 99)],
  ]);
  return { samples, ...Object.fromEntries(spreads) };
}

/** Node compiles what it runs often, so a process just started is not what a cluster lives with. */
async function startWarm(site: Site, samples: number): Promise<Running> {
  const running = await site.contender.start(site);
  if (!site.contender.mostSamples) await timeNewRoutes(site, [running.port], samples);
  await untilIdle(running);
  return running;
}

export async function newRoute(site: Site, { samples }: Options): Promise<Values> {
  const { port } = await startWarm(site, samples);
  return timeNewRoutes(site, [port], samplesFor(site, samples));
}

export async function newRouteInChurn(site: Site, { samples }: Options): Promise<Values> {
  const { port } = await startWarm(site, samples);
  const churn = churnEndpoints(site, ENDPOINT_CHANGES_PER_SECOND);
  const times = await timeNewRoutes(site, [port], samplesFor(site, samples));
  return { ...times, rate: await churn.stop() };
}

export async function tenfold(site: Site, { samples }: Options): Promise<Values> {
  const elapsed = startClock();
  const product = await startHoldfast(site);
  const start = elapsed();
  await timeNewRoutes(site, [product.port], samples);
  await untilIdle(product);
  return {
    start,
    ...(await timeNewRoutes(site, [product.port], samples)),
    ...(await memoryOf(product)),
  };
}

export async function fanOut(site: Site, options: Options): Promise<Values> {
  const proxies: env.Proxy[] = [];
  while (proxies.length < options.proxies) proxies.push(await env.startProxy(asInImage()));
  const manager = await startManager(site, proxies);
  for (const proxy of proxies) await untilReady(proxy, manager);
  const ports = proxies.map((proxy) => doorOf(site, proxy).port);
  const samples = Math.ceil(options.samples / 2);
  await timeNewRoutes(site, ports, samples);
  return { proxies: proxies.length, ...(await timeNewRoutes(site, ports, samples)) };
}

/** Adds routes one at a time, so that no two share a batch. */
export async function cpu(site: Site, options: Options): Promise<Values> {
  const running = await startWarm(site, options.samples);
  using probe = new Probe(running.port);
  const samples = samplesFor(site, Math.ceil(options.samples / 2));
  const names = Array.from({ length: samples }, () => passingName(site));
  const before = cpuOf(pidsOf(running));
  for (const name of names) {
    await site.add(name);
    await probe.untilAnswers(name, 200, 5);
  }
  for (const name of names) await site.untilHasStatus(name);
  await untilIdle(running);
  return { samples, each: (cpuOf(pidsOf(running)) - before) / samples };
}

/** Grows an empty site under traffic. Reloads are counted since the proxy started. */
export async function growth(site: Site, size: number): Promise<Values> {
  const product = await startHoldfast(site);
  const { port, proxy } = product;
  const untilAllServed = async (): Promise<void> => {
    using probe = new Probe(port);
    for (const name of site.routes) await probe.untilAnswers(name, 200);
  };
  await site.growTo(1);
  await untilAllServed();
  const traffic = env.startTraffic({ port, host: hostOf(site.routes[0] ?? ''), path: PATH });
  await site.growTo(size);
  await untilAllServed();
  const { sent, failures } = await traffic.stop();
  await site.untilAllHaveStatus();

  const reloads = await proxy.metric('holdfast_proxy_reloads_total');
  if (reloads === undefined) throw new Error('The proxy does not report its reloads.');
  return { reloads, sent, failed: failures.length, ...(await memoryOf(product)) };
}
