// One UDP listener in front of an echo backend, with the contenders on one core.
import type { Socket } from 'node:dgram';
import * as env from '@holdfast/envtest';
import { startClock } from '../clock.ts';
import type { Running } from '../contenders/running.ts';
import { startUdpTraefik } from '../contenders/traefik.ts';
import { openFlow, roundTrip, saturate, startUdpEcho } from '../load/udp.ts';
import { divideCores } from '../machine.ts';
import type { ControllerName, Options } from '../options.ts';
import type { Values } from '../results.ts';
import { median, medians, percentile, sum } from '../statistics.ts';
import { pidsOf, runMicroseconds, untilIdle } from '../usage.ts';

const FLOWS = 64;
const TRIPS_PER_ROUND = 1000;
const LISTENER_PORT = 53;

/** Only the relay counts as its processes: nothing else takes part in a datagram's way. */
async function startUdpHoldfast(backend: env.Endpoint): Promise<Running> {
  const { api, proxy, manager } = await env.startStack({
    gatewayApi: { kinds: ['GatewayClass', 'Gateway', 'UDPRoute'] },
    fleets: { 'gateway/default/edge': { ports: [LISTENER_PORT] } },
  });
  const rules = [{ backendRefs: [{ name: 'echo', port: 80 }] }];
  await api.apply(
    env.udpServiceFor('echo', backend),
    env.gateway('edge', [{ name: 'udp', protocol: 'UDP', port: LISTENER_PORT }]),
    env.object('UDPRoute', 'echo', { spec: { parentRefs: [{ name: 'edge' }], rules } }),
  );
  const port = proxy.port(LISTENER_PORT);
  await untilEchoes(port);
  await manager.stop();
  return { port, tls: false, parts: () => ({ relay: env.relayPids(proxy.stateDir) }) };
}

async function untilEchoes(port: number): Promise<void> {
  const flow = await openFlow(port);
  await env.eventually(() => roundTrip(flow));
}

const STARTS = { Holdfast: startUdpHoldfast, Traefik: startUdpTraefik };

interface Entrant {
  readonly name: ControllerName;
  readonly pids: readonly number[];
  readonly port: number;
  readonly flows: readonly Socket[];
  readonly rounds: Values[];
}

/** Loads all at the same time, so that a slow spell of the machine hits all alike. */
async function loadTogether(entrants: readonly Entrant[], seconds: number): Promise<Values[]> {
  const elapsed = startClock();
  const runs = await Promise.all(
    entrants.map(async ({ pids, flows }) => {
      const before = runMicroseconds(pids);
      const trips = await saturate(flows, seconds);
      return { trips, used: runMicroseconds(pids) - before };
    }),
  );
  const busy = sum(runs.map(({ used }) => used)) / 1000 / elapsed();
  // A round trip is two datagrams.
  return runs.map(({ trips, used }) => ({ perSecond: (2 * trips * 1e6) / used, busy }));
}

async function timeTrips(flow: Socket): Promise<number[]> {
  const times: number[] = [];
  while (times.length < TRIPS_PER_ROUND) times.push(await roundTrip(flow));
  return times;
}

export async function udp(
  contenders: readonly ControllerName[],
  { rounds, seconds }: Options,
): Promise<Map<ControllerName, Values>> {
  const backend = await startUdpEcho();
  const entrants: Entrant[] = [];
  for (const name of contenders) {
    const running = await STARTS[name](backend);
    await untilEchoes(running.port);
    await untilIdle(running);
    const flows = await Promise.all(Array.from({ length: FLOWS }, () => openFlow(running.port)));
    entrants.push({ name, port: running.port, pids: pidsOf(running), flows, rounds: [] });
  }
  divideCores(entrants.flatMap(({ pids }) => pids));
  const direct = await openFlow(backend.port, backend.address);

  await loadTogether(entrants, Math.ceil(seconds / 3));
  for (let round = 0; round < rounds; round++) {
    const loads = await loadTogether(entrants, seconds);
    const withoutProxy = median(await timeTrips(direct));
    // One after another, since on one core they would wait for each other.
    for (const [index, { port, pids, rounds: own }] of entrants.entries()) {
      const times = await timeTrips(await openFlow(port));
      own.push({
        ...loads[index],
        median: median(times),
        p99: percentile(times, 99),
        direct: withoutProxy,
        rss: sum(pids.map(env.residentMebibytes)),
      });
    }
  }
  return new Map(entrants.map(({ name, rounds: own }) => [name, medians(own)]));
}
