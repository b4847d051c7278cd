// Scenarios that compare the contenders with a bare HAProxy, all on one core.
import { createHash } from 'node:crypto';
import * as env from '@holdfast/envtest';
import { startClock } from '../clock.ts';
import { hasTls } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import type { Running } from '../contenders/running.ts';
import { startHoldfast } from '../contenders/holdfast.ts';
import { startNginx } from '../contenders/nginx.ts';
import { startPrototype } from '../contenders/prototype.ts';
import { startTraefikFromFile } from '../contenders/traefik.ts';
import { h2load, largeBodies, newConnections, wrk, type StartLoad } from '../load/closed-loop.ts';
import { startBareHaproxy } from '../load/haproxy.ts';
import { latenciesAtRate } from '../load/open-loop.ts';
import { divideCores } from '../machine.ts';
import type { ContenderName, Options } from '../options.ts';
import type { Values } from '../results.ts';
import { evenly, median, medians, percentile, sum } from '../statistics.ts';
import { pidsOf, rest, runMicroseconds, untilIdle } from '../usage.ts';
import { proveRateLimit, provePolicies } from './proofs.ts';

const HOSTS = 100;
/** Among more routes than this, `throughput` asks for every host. */
const FEW_ROUTES = 1000;
const HTTP2_HOSTS = 8;
const PROVEN_ROUTES = 3;
const FIXED_RATE = 1000;

const STARTS = {
  Holdfast: startHoldfast,
  Prototype: startPrototype,
  nginx: startNginx,
  Traefik: startTraefikFromFile,
};

type Entrant = ContenderName | 'bare';
type Proxies = ReadonlyMap<Entrant, Running>;
type Scores = ReadonlyMap<Entrant, Values>;
/** Gives the scores of one round for each length, which is in seconds. */
type Method = (site: Site, proxies: Proxies, lengths: readonly number[]) => Promise<Scores[]>;

/** Runs `work` for all at once, and lets each finish, so that clean-up finds all that was started. */
async function forAll<T, R>(
  items: Iterable<readonly [Entrant, T]>,
  work: (item: T) => Promise<R>,
): Promise<Map<Entrant, R>> {
  const runs = [...items].map(async ([name, item]) => {
    try {
      return [name, await work(item)] as const;
    } catch (cause) {
      throw new Error(`${name}: ${String(cause)}${env.recentLogs()}`, { cause });
    }
  });
  await Promise.allSettled(runs);
  return new Map(await Promise.all(runs));
}

/** In a fixed, scattered order, so that a proxy too slow to get through them all has a fair sample. */
function scattered(names: readonly string[]): string[] {
  const keyed = names.map((name) => `${createHash('sha256').update(name).digest('hex')} ${name}`);
  return keyed.sort().map((line) => line.slice(line.indexOf(' ') + 1));
}

/** Loads all proxies at the same time, so that a slow spell of the machine hits all alike. */
function simultaneously(startLoad: StartLoad, hostsAmong: (routes: number) => number): Method {
  return async ({ routes, credentials, backend }, proxies, lengths) => {
    const names = scattered(evenly(routes, hostsAmong(routes.length)));
    const seenBefore = await backend.requestsSoFar();
    const loaded = await forAll(proxies, async (proxy) => ({
      proxy,
      pids: pidsOf(proxy),
      load: await startLoad(proxy, names, sum(lengths), credentials),
    }));

    const rounds: Scores[] = [];
    for (const seconds of lengths) {
      const elapsed = startClock();
      const runs = await forAll(loaded, async ({ pids, load }) => {
        const before = runMicroseconds(pids);
        const requests = await load.round(seconds);
        if (requests === 0) throw new Error('No request was answered in a whole round.');
        return { requests, used: runMicroseconds(pids) - before };
      });
      const busy = sum([...runs.values()].map(({ used }) => used)) / 1000 / elapsed();
      const hosts = names.length;
      rounds.push(
        new Map(
          [...runs].map(([name, { requests, used }]) => [
            name,
            { microseconds: used / requests, busy, hosts },
          ]),
        ),
      );
    }

    const totals = await forAll(loaded, ({ proxy, pids, load }) => {
      // The time of a worker that a reload started would have gone uncounted.
      if (pidsOf(proxy).join() !== pids.join())
        throw new Error('Its processes changed under load.');
      return load.stop();
    });
    if (!((await backend.requestsSoFar()) - seenBefore >= sum([...totals.values()])))
      throw new Error('A proxy answered requests that the backend never saw.');
    return rounds;
  };
}

/** One proxy after another, since on one core they would wait for each other. */
const atFixedRate: Method = async ({ routes }, proxies, lengths) => {
  const rounds: Scores[] = [];
  for (const seconds of lengths) {
    const scores = new Map<Entrant, Values>();
    for (const [name, { port }] of proxies) {
      const schedule = { perSecond: FIXED_RATE, seconds };
      const latencies = await latenciesAtRate(port, evenly(routes, HOSTS), schedule);
      scores.set(name, { median: median(latencies), p99: percentile(latencies, 99) });
    }
    rounds.push(scores);
  }
  return rounds;
};

/** Medians of a contender's rounds and of the bare HAProxy's, and shares taken round by round. */
export function summarise(rounds: readonly { own: Values; bare: Values }[]): Values {
  const bareMedians = Object.entries(medians(rounds.map(({ bare }) => bare)));
  const shares = rounds.flatMap(({ own, bare }) =>
    own.microseconds && bare.microseconds ? bare.microseconds / own.microseconds : [],
  );
  return {
    ...medians(rounds.map(({ own }) => own)),
    ...Object.fromEntries(bareMedians.map(([name, value]) => [`bare.${name}`, value])),
    ...(shares.length > 0 && {
      share: median(shares),
      'share.least': Math.min(...shares),
      'share.most': Math.max(...shares),
    }),
  };
}

const METHODS = {
  throughput: simultaneously(wrk, (routes) => (routes > FEW_ROUTES ? routes : HOSTS)),
  'one-host': simultaneously(wrk, () => 1),
  http2: simultaneously(h2load, () => HTTP2_HOSTS),
  connections: simultaneously(newConnections, () => 1),
  'large-bodies': simultaneously(largeBodies, () => 1),
  latency: atFixedRate,
};
export type TrafficScenario = keyof typeof METHODS;

/**
 * The site's routes must stand already. Holdfast then has every header name in its first program,
 * as it has after any reload, and none waits in Lua.
 */
export async function startContenders(
  site: Site,
  contenders: readonly ContenderName[],
): Promise<Proxies> {
  const { backend } = site;
  const proxies = await forAll(
    contenders.map((name) => [name, STARTS[name]] as const),
    async (start): Promise<Running> => {
      const proxy = await start(site);
      for (const name of evenly(site.routes, PROVEN_ROUTES)) await provePolicies(site, proxy, name);
      if (start === startHoldfast) await proveRateLimit(site, proxy);
      await untilIdle(proxy);
      return proxy;
    },
  );
  // Collecting the garbage of a start is no part of what a request costs.
  await rest();
  proxies.set('bare', await startBareHaproxy(backend, hasTls(site.shape)));
  divideCores([...proxies.values()].flatMap(pidsOf), backend.pids);
  return proxies;
}

export async function measureTraffic(
  scenario: TrafficScenario,
  site: Site,
  proxies: Proxies,
  { rounds, seconds }: Options,
): Promise<(contender: ContenderName) => Values> {
  // The first round is a shorter one, to warm them up.
  const lengths = [Math.ceil(seconds / 3), ...Array<number>(rounds).fill(seconds)];
  const scores = (await METHODS[scenario](site, proxies, lengths)).slice(1);
  return (name) =>
    summarise(
      scores.map((round) => ({ own: round.get(name) ?? {}, bare: round.get('bare') ?? {} })),
    );
}
