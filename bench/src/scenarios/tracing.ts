import { createServer } from 'node:http';
import * as env from '@holdfast/envtest';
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
  await site.api.apply(env.object('FleetConfig', `${NAMESPACE}/traced`, { spec: { tracing } }));
  const parameters = {
    apiGroup: 'holdfast.dev',
    kind: 'FleetConfig',
    name: 'traced',
    namespace: NAMESPACE,
    scope: 'Namespace',
  };
  await site.api.patch(`IngressClass/${site.namespace}`, { spec: { parameters } });
  return () => batches;
}

/** The share of a proxy that is scraped and traces 1%, beside one that does neither. */
export async function tracing(site: Site, options: Options): Promise<Values> {
  const plain = await startProxyAlone(site);
  const batches = await switchTracingOn(site);
  const watched = await startProxyAlone(site);
  divideCores([plain, watched].flatMap(pidsOf), site.cluster.backend.pid);

  const scrapes: Promise<unknown>[] = [];
  const scraping = setInterval(() => scrapes.push(watched.proxy.metrics()), SCRAPE_EVERY_MS);
  const proxies = new Map([
    ['bare', plain],
    ['Holdfast', watched],
  ] as const);
  // Each round has one scrape, so the median pays for it.
  const rounds = { ...options, seconds: SCRAPE_EVERY_MS / 1000 };
  const valuesOf = await measureTraffic('throughput', site, proxies, rounds).finally(() =>
    clearInterval(scraping),
  );
  await Promise.all(scrapes);
  if (batches() === 0) throw new Error('No span reached the collector.');
  return valuesOf('Holdfast');
}
