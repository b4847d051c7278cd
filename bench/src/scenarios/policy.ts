import * as env from '@holdfast/envtest';
import { startClock } from '../clock.ts';
import { routePolicy } from '../cluster/policies.ts';
import { GATEWAY } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import { startHoldfast } from '../contenders/holdfast.ts';
import { Probe } from '../load/probe.ts';
import type { Options } from '../options.ts';
import type { Values } from '../results.ts';
import { evenly, median, percentile } from '../statistics.ts';
import { untilIdle } from '../usage.ts';
import { requireEqual } from './proofs.ts';

const ASKED_ROUTES = 3;

/** Puts an allow-list on the Gateway, and then has it refuse and admit the client in turn. */
export async function policyChange(site: Site, { samples }: Options): Promise<Values> {
  const product = await startHoldfast(site);
  await untilIdle(product);
  using probe = new Probe(product.port);
  const reloads = (): Promise<number | undefined> =>
    product.proxy.metric('holdfast_proxy_reloads_total');
  // Each list is a new one, so that the proxy has nothing left over to use again.
  const timeVersion = async (version: number, asked: readonly string[]): Promise<number> => {
    const admits = version % 2 === 1;
    const allow = [`10.${version >> 8}.${version % 256}.0/24`, ...(admits ? ['127.0.0.1'] : [])];
    const elapsed = startClock();
    await site.api.apply(routePolicy(site, 'Gateway', GATEWAY, { addresses: { allow } }));
    for (const name of asked) await probe.untilAnswers(name, admits ? 200 : 403);
    return elapsed();
  };
  env.onCleanUp(() => site.api.delete(site.ref('RoutePolicy', GATEWAY)));

  const before = await reloads();
  const attach = await timeVersion(0, site.routes);
  // Every route's status now names the policy, and writing those would slow the API server.
  await untilIdle(product);
  const times: number[] = [];
  while (times.length < samples)
    times.push(await timeVersion(times.length + 1, evenly(site.routes, ASKED_ROUTES)));
  for (const name of site.routes)
    requireEqual(
      `The status of ${name}`,
      await probe.statusOf(name),
      samples % 2 === 1 ? 200 : 403,
    );
  requireEqual('The number of reloads', await reloads(), before);
  return { attach, samples, edit: median(times), 'edit.p99': percentile(times, 99) };
}
