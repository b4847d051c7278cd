// `make bench`. docs/performance.md describes the method.
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { withCleanUp } from '@holdfast/envtest';
import { duration, startClock, table, type Figure, type Row } from './figures.ts';
import { readOptions, type Options, type RouteKind, type Scenario } from './options.ts';
import { cpu, growth, newRoute } from './scenarios/changes.ts';
import { check } from './scenarios/check.ts';
import { failover, lateCrd } from './scenarios/control-plane.ts';
import { coldStart, memory, status } from './scenarios/start.ts';
import { Site } from './site.ts';

function optionsOrExit(): Options {
  try {
    return readOptions(process.argv.slice(2));
  } catch (error) {
    console.error(`bench: ${(error as Error).message}`);
    process.exit(2);
  }
}

const { scenarios, kinds, sizes, samples, statusRoutes } = optionsOrExit();
const wanted = (...names: Scenario[]): boolean => names.some((name) => scenarios.has(name));
const elapsed = startClock();
const rows: Row[] = [];

function record({ kind, routes }: Pick<Site, 'kind' | 'routes'>, figures: readonly Figure[]): void {
  for (const { measure, value } of figures) {
    rows.push({ measure, value, kind, routes: routes.length });
    console.error(`[${duration(elapsed())}] ${kind} x ${routes.length}: ${measure}: ${value}`);
  }
}

/** One manager and one proxy live through every size, as they would in a growing cluster. */
async function whileGrowing(site: Site): Promise<void> {
  const product = await site.startProduct();
  for (const size of sizes) {
    const grown = await growth(site, product, size);
    if (wanted('growth')) record(site, grown);
    await site.untilAllHaveStatus();
    if (wanted('new-route')) record(site, await newRoute(site, product, samples));
    if (wanted('cpu')) record(site, await cpu(site, product, Math.ceil(samples / 2)));
    if (wanted('memory')) record(site, memory(product, 'after growing'));
  }
}

async function atScale(kind: RouteKind): Promise<void> {
  const site = await Site.start(kind);
  if (wanted('growth', 'new-route', 'cpu', 'memory')) await withCleanUp(() => whileGrowing(site));
  await site.growTo(Math.max(...sizes));
  if (wanted('cold-start')) record(site, await withCleanUp(() => coldStart(site)));
  if (wanted('failover') && kind === kinds[0]) record(site, await failover(site));
}

async function withGatewayApi(): Promise<void> {
  const site = await Site.start('HTTPRoute', { routeCrd: !wanted('crd') });
  if (wanted('crd')) record(site, await withCleanUp(() => lateCrd(site)));
  if (!wanted('status')) return;
  await site.growTo(statusRoutes);
  record(site, await status(site));
}

async function fromFiles(): Promise<void> {
  const largest = Math.max(...sizes);
  for (const kind of kinds) {
    for (const size of [largest, 10 * largest]) {
      const routes = Array.from({ length: size }, (_, index) => `route-${index}`);
      record({ kind, routes }, await check(kind, routes));
    }
  }
}

function machine(): string {
  const haproxy = /version (\S+)/.exec(execFileSync('haproxy', ['-v']).toString())?.[1] ?? '';
  const kubernetes = execFileSync('kube-apiserver', ['--version']).toString().trim();
  const load = loadavg()[0]?.toFixed(1) ?? '';
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model ?? 'an unknown CPU'}`;
  return `${hardware}, load ${load} at the start; Node ${process.version}, HAProxy ${haproxy}, ${kubernetes}`;
}

const conditions = machine();
if (wanted('growth', 'new-route', 'cpu', 'memory', 'cold-start', 'failover')) {
  for (const kind of kinds) await withCleanUp(() => atScale(kind));
}
if (wanted('crd', 'status')) await withCleanUp(withGatewayApi);
if (wanted('check')) await withCleanUp(fromFiles);
console.log(`\n${table(rows)}\n\n${conditions}.`);
