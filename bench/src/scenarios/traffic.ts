import * as env from '@holdfast/envtest';
import { startClock } from '../clock.ts';
import { ADDED_HEADER } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import type { Running } from '../contenders/contender.ts';
import { h2load, wrk, type Load } from '../load/closed-loop.ts';
import { ECHO_PATH, startCeiling } from '../load/haproxy.ts';
import { latenciesAtRate } from '../load/open-loop.ts';
import { ask, requireServed } from '../load/probe.ts';
import { divideCores } from '../machine.ts';
import type { Options } from '../options.ts';
import type { Values } from '../results.ts';
import { evenly, median, medians, percentile } from '../statistics.ts';
import { cpuOf, pidsOf, untilIdle } from '../usage.ts';

const HOSTS = 100;
const TLS_HOSTS = 8;
const FIXED_RATE = 1000;

/** One spell of load on one proxy. */
type Round = (site: Site, proxy: Running, seconds: number) => Promise<Values>;

function saturate(load: Load, hosts: number): Round {
  return async ({ routes, cluster: { backend } }, proxy, seconds) => {
    const [seen, cpu] = [await backend.requestsSoFar(), cpuOf(pidsOf(proxy))];
    const elapsed = startClock();
    const { requests, perSecond } = await load(proxy.port, evenly(routes, hosts), seconds);
    const busy = (cpuOf(pidsOf(proxy)) - cpu) / elapsed();
    // wrk takes a redirect for a success, but the backend answers nothing but 200.
    if (!((await backend.requestsSoFar()) - seen >= requests))
      throw new Error('The proxy answered requests that the backend never saw.');
    return { perSecond, busy };
  };
}

const atFixedRate: Round = async ({ routes }, { port }, seconds) => {
  const schedule = { perSecond: FIXED_RATE, seconds };
  const latencies = await latenciesAtRate(port, evenly(routes, HOSTS), schedule);
  return { rate: FIXED_RATE, median: median(latencies), p99: percentile(latencies, 99) };
};

export const ROUNDS = {
  throughput: saturate(wrk, HOSTS),
  'every-host': saturate(wrk, Infinity),
  latency: atFixedRate,
  headers: saturate(wrk, HOSTS),
  tls: saturate(h2load('http/1.1'), TLS_HOSTS),
  http2: saturate(h2load('h2'), TLS_HOSTS),
};

export interface Entrant {
  readonly site: Site;
  readonly proxy: Running;
}

/** Starts a site's contender, and checks that it does the work that is about to be timed. */
export async function enter(site: Site): Promise<Entrant> {
  const proxy = await site.contender.start(site, { oneCore: true });
  await requireServed(proxy, evenly(site.routes, HOSTS));
  if (site.shape === 'headers') {
    const [name = ''] = site.routes;
    const added = (await ask(proxy, name, { path: ECHO_PATH })).body;
    const unmatched = (await ask(proxy, name, { headers: {} })).status;
    if (added !== ADDED_HEADER.value || unmatched !== 404)
      throw new Error(
        `The backend saw "${added}", and a request without the header got ${unmatched}.`,
      );
  }
  await untilIdle(proxy);
  return { site, proxy };
}

function beside(own: Values, ceiling: Values): Values {
  return Object.fromEntries(
    Object.entries(own).flatMap(([name, value]) => [
      [name, value],
      [`ceiling.${name}`, ceiling[name] ?? NaN],
      [`ratio.${name}`, value / (ceiling[name] ?? NaN)],
    ]),
  );
}

/**
 * The ceiling and the entrants take turns, so that a slow spell of the machine hits all alike.
 * Gives for each entrant the medians of its rounds, or else why it dropped out.
 */
export async function race(
  entrants: readonly [Entrant, ...Entrant[]],
  round: Round,
  { rounds, seconds }: Options,
): Promise<Map<Entrant, Values | Error>> {
  const [{ site, proxy }] = entrants;
  const { backend } = site.cluster;
  const ceiling = await startCeiling(backend, proxy.tls);
  divideCores([ceiling, ...entrants.map((each) => each.proxy)].flatMap(pidsOf), backend.pid);

  const scores = new Map<Entrant, Values[] | Error>(entrants.map((entrant) => [entrant, []]));
  // Round 0 is a short warm-up.
  for (let turn = 0; turn <= rounds; turn++) {
    const spell = turn === 0 ? 1 : seconds;
    const best = await round(site, ceiling, spell);
    for (const [entrant, score] of scores) {
      if (score instanceof Error) continue;
      try {
        const own = await round(entrant.site, entrant.proxy, spell);
        if (turn > 0) score.push(beside(own, best));
      } catch (error) {
        scores.set(entrant, new Error(`${String(error)}${env.recentLogs()}`, { cause: error }));
      }
    }
  }
  return new Map([...scores].map(([who, all]) => [who, all instanceof Error ? all : medians(all)]));
}
