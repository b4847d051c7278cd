import { setTimeout as sleep } from 'node:timers/promises';
import { onCleanUp } from '@holdfast/envtest';
import { startClock } from '../clock.ts';
import type { Site } from '../cluster/site.ts';

const MOST_IN_FLIGHT = 8;

export interface Churn {
  /** Gives the changes made per second, or throws if one failed. */
  stop(): Promise<number>;
}

/** Makes changes on a fixed schedule, or as fast as the API server takes them if that is slower. */
export function startChurn(perSecond: number, change: (index: number) => Promise<unknown>): Churn {
  const elapsed = startClock();
  const inFlight = new Set<Promise<unknown>>();
  const failures: unknown[] = [];
  const stopping = new AbortController();

  async function run(): Promise<number> {
    let made = 0;
    while (!stopping.signal.aborted && failures.length === 0) {
      const pending: Promise<unknown> = change(made++)
        .catch((error: unknown) => failures.push(error))
        .finally(() => inFlight.delete(pending));
      if (inFlight.add(pending).size >= MOST_IN_FLIGHT) await Promise.race(inFlight);
      await sleep(Math.max(0, (made * 1000) / perSecond - elapsed()));
    }
    await Promise.all(inFlight);
    return (made * 1000) / elapsed();
  }

  const rate = run();
  const end = (): Promise<number> => {
    stopping.abort();
    return rate;
  };
  onCleanUp(end);
  return {
    async stop() {
      const achieved = await end();
      if (failures.length > 0) throw failures[0];
      return achieved;
    },
  };
}

/** The EndpointSlices that are at the backend's other address now. */
const moved = new WeakMap<Site, Set<string>>();

/** Moves the endpoint of one standing route after another to the address that it does not have. */
export function churnEndpoints(site: Site, perSecond: number): Churn {
  const { address, otherAddress } = site.backend;
  const away = moved.get(site) ?? new Set();
  moved.set(site, away);
  return startChurn(perSecond, (index) => {
    const name = site.routes[index % site.routes.length] ?? '';
    const returns = away.delete(name);
    if (!returns) away.add(name);
    const endpoint = { addresses: [returns ? address : otherAddress], conditions: { ready: true } };
    return site.api.patch(site.ref('EndpointSlice', name), { endpoints: [endpoint] });
  });
}
