import * as env from '@holdfast/envtest';
import { startClock } from '../clock.ts';
import { GATEWAY, hostOf, standingName } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import { startHoldfast } from '../contenders/holdfast.ts';
import { Probe, requireServed } from '../load/probe.ts';
import type { Options } from '../options.ts';
import type { Values } from '../results.ts';
import { median } from '../statistics.ts';
import { untilIdle } from '../usage.ts';

const WRITERS = 16;
const SAMPLES = 10;
const SERVICE = 'shared';

/** A ListenerSet with one HTTP listener for its own host, and a route on it. */
async function addSet({ api, namespace }: Site, name: string): Promise<void> {
  const listeners = [{ name: 'http', protocol: 'HTTP', port: 80, hostname: hostOf(name) }];
  const parentRefs = [{ kind: 'ListenerSet', name }];
  const rules = [{ backendRefs: [{ name: SERVICE, port: 80 }] }];
  const spec = { parentRef: { name: GATEWAY }, listeners };
  await api.create(
    env.object('HTTPRoute', `${namespace}/${name}`, { spec: { parentRefs, rules } }),
  );
  await api.create(env.object('ListenerSet', `${namespace}/${name}`, { spec }));
}

/** A first start among many ListenerSets of one Gateway, and then one more, from its creation. */
export async function listenerSets(site: Site, options: Options): Promise<Values> {
  const allowedListeners = { namespaces: { from: 'Same' } };
  await site.api.patch(`Gateway/${site.namespace}/${GATEWAY}`, { spec: { allowedListeners } });
  await site.addService(SERVICE);
  const names = Array.from({ length: options.listenerSets }, (_, index) => standingName(index));
  const queue = names.values();
  const writer = async (): Promise<void> => {
    for (const name of queue) await addSet(site, name);
  };
  await Promise.all(Array.from({ length: WRITERS }, writer));

  const sinceStart = startClock();
  const running = await startHoldfast(site);
  const start = sinceStart();
  await requireServed(running, names);
  await site.untilAllHaveStatus();
  await untilIdle(running);

  using probe = new Probe(running.port);
  const times: number[] = [];
  while (times.length < SAMPLES) {
    const name = `added-${times.length}`;
    await addSet(site, name);
    const elapsed = startClock();
    await probe.untilAnswers(name, 200);
    times.push(elapsed());
  }
  return { start, added: median(times) };
}
