import { setImmediate as nextTurn } from 'node:timers/promises';
import { startClock } from '../clock.ts';
import { Probe } from './probe.ts';

const CONNECTIONS = 64;

/**
 * Sends on a fixed schedule, whatever the proxy does, and gives each request's latency from the
 * moment when it was due. A stall is thus charged to every request that it held up.
 */
export async function latenciesAtRate(
  port: number,
  names: readonly string[],
  { perSecond, seconds }: { perSecond: number; seconds: number },
): Promise<number[]> {
  const probes = Array.from({ length: CONNECTIONS }, () => new Probe(port));
  const send = async (probe: Probe, index: number): Promise<void> => {
    const status = await probe.statusOf(names[index % names.length] ?? '');
    if (status !== 200) throw new Error(`A request was answered ${status}.`);
  };
  try {
    await Promise.all(probes.map(send));
    const idle = [...probes];
    const latencies: number[] = [];
    const failures: unknown[] = [];
    const total = perSecond * seconds;
    const elapsed = startClock();
    // It spins, since a timer can be late by more than a request takes.
    for (let sent = 0; latencies.length < total;) {
      await nextTurn();
      if (failures.length > 0) throw failures[0];
      const due = (sent * 1000) / perSecond;
      const probe = sent < total && elapsed() >= due ? idle.shift() : undefined;
      if (!probe) continue;
      send(probe, sent++).then(
        () => {
          latencies.push(elapsed() - due);
          idle.push(probe);
        },
        (error: unknown) => failures.push(error),
      );
    }
    return latencies;
  } finally {
    for (const probe of probes) probe[Symbol.dispose]();
  }
}
