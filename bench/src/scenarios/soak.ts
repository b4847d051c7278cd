import { setTimeout as sleep } from 'node:timers/promises';
import * as env from '@holdfast/envtest';
import { startClock } from '../clock.ts';
import { hostOf, PATH } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import { startHoldfast } from '../contenders/holdfast.ts';
import { churnEndpoints, startChurn } from '../load/churn.ts';
import { Probe, requireServed } from '../load/probe.ts';
import type { Options } from '../options.ts';
import type { Outcome } from '../results.ts';
import { sum } from '../statistics.ts';

const READINGS = 120;
const ENDPOINT_CHANGES_PER_SECOND = 50;
const ROUTES_PER_SECOND = 5;

/** Reads each part's VmRSS while endpoints move, and routes with ever new names come and go. */
export async function soak(site: Site, { soakMinutes: minutes }: Options): Promise<Outcome> {
  const product = await startHoldfast(site);
  const { port } = product;
  await requireServed(product, site.routes);
  const target = { port, host: hostOf(site.routes[0] ?? ''), path: PATH };
  // However long the run, that many requests stay below the harness's limit.
  const traffic = env.startTraffic({ ...target, interval: Math.max(20, minutes) });
  const endpoints = churnEndpoints(site, ENDPOINT_CHANGES_PER_SECOND);
  const routes = startChurn(ROUTES_PER_SECOND, async (index) => {
    using probe = new Probe(port);
    await site.add(`brief-${index}`);
    await probe.untilAnswers(`brief-${index}`, 200, 5);
    await site.remove(`brief-${index}`);
  });

  const series: Record<string, number[]> = {};
  const elapsed = startClock();
  for (let reading = 1; reading <= READINGS; reading++) {
    await sleep(Math.max(0, (reading * minutes * 60_000) / READINGS - elapsed()));
    // A worker that a reload replaced may end between being listed and being read.
    const parts = await env.eventually(() =>
      Object.entries(product.parts()).map(([part, pids]) => {
        const resident = sum(pids.map(env.residentMebibytes));
        if (!(resident > 0)) throw new Error(`No ${part} is running.`);
        return { part, resident };
      }),
    );
    for (const { part, resident } of parts) (series[part] ??= []).push(resident);
  }
  const [endpointRate, routeRate] = await Promise.all([endpoints.stop(), routes.stop()]);
  const { sent, failures } = await traffic.stop();
  return { series, values: { minutes, endpointRate, routeRate, sent, failed: failures.length } };
}
