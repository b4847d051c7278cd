// What traces and access logs cost: a proxy that makes them, beside one that does not.
import { createServer } from 'node:http';
import * as env from '@holdfast/envtest';
import { hostOf } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import { startHoldfast, type Product } from '../contenders/holdfast.ts';
import { divideCores } from '../machine.ts';
import type { Options } from '../options.ts';
import type { Values } from '../results.ts';
import { pidsOf, untilIdle } from '../usage.ts';
import { measureTraffic } from './traffic.ts';

const SCRAPE_EVERY_MS = 15_000;
const NAMESPACE = 'holdfast';

/** Its manager is stopped, so that the next may give another proxy other settings. */
async function startProxyAlone(site: Site): Promise<Product> {
  const product = await startHoldfast(site);
  await product.manager.stop();
  const alone = { ...product, parts: () => ({ ...product.parts(), manager: [] }) };
  await untilIdle(alone);
  return alone;
}

async function configure(site: Site, spec: object): Promise<void> {
  await site.api.apply(env.object('FleetConfig', `${NAMESPACE}/observed`, { spec }));
  const parameters = {
    apiGroup: 'holdfast.dev',
    kind: 'FleetConfig',
    name: 'observed',
    namespace: NAMESPACE,
    scope: 'Namespace',
  };
  await site.api.patch(`IngressClass/${site.namespace}`, { spec: { parameters } });
}

async function compare(
  site: Site,
  plain: Product,
  observed: Product,
  options: Options,
): Promise<Values> {
  divideCores([plain, observed].flatMap(pidsOf), site.backend.pids);
  const proxies = new Map([
    ['bare', plain],
    ['Holdfast', observed],
  ] as const);
  return (await measureTraffic('throughput', site, proxies, options))('Holdfast');
}

/** The share of a proxy that logs every request. */
export async function accessLog(site: Site, options: Options): Promise<Values> {
  const plain = await startProxyAlone(site);
  await configure(site, { accessLog: true });
  const logging = await startProxyAlone(site);
  const values = await compare(site, plain, logging, options);
  if (!logging.proxy.log.includes(hostOf(''))) throw new Error('No request was logged.');
  return values;
}

/** Returns how many batches of spans have arrived so far. */
async function switchTracingOn(site: Site): Promise<() => number> {
  const { address, port } = env.place({});
  let batches = 0;
  const collector = createServer((request, response) => {
    batches++;
    request.resume().on('end', () => response.end());
  });
  await env.listen(collector, address, port);
  const tracing = { endpoint: `http://${address}:${port}`, sampleRatio: 0.01 };
  await configure(site, { tracing });
  return () => batches;
}

/** The share of a proxy that is scraped and traces 1%, beside one that does neither. */
export async function tracing(site: Site, options: Options): Promise<Values> {
  const plain = await startProxyAlone(site);
  const batches = await switchTracingOn(site);
  const watched = await startProxyAlone(site);

  const scrapes: Promise<unknown>[] = [];
  const scraping = setInterval(() => scrapes.push(watched.proxy.metrics()), SCRAPE_EVERY_MS);
  // Each round has one scrape, so the median pays for it.
  const rounds = { ...options, seconds: SCRAPE_EVERY_MS / 1000 };
  const values = await compare(site, plain, watched, rounds).finally(() => clearInterval(scraping));
  await Promise.all(scrapes);
  if (batches() === 0) throw new Error('No span reached the collector.');
  return values;
}
