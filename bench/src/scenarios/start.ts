import { rmSync } from 'node:fs';
import * as env from '@holdfast/envtest';
import { startClock, until } from '../clock.ts';
import { selfSigned } from '../cluster/certificates.ts';
import { hostOf } from '../cluster/routes.ts';
import type { Site } from '../cluster/site.ts';
import { doorOf, startHoldfast, untilReady } from '../contenders/holdfast.ts';
import { asInImage } from '../contenders/image.ts';
import type { Running } from '../contenders/running.ts';
import { ask, requireServed } from '../load/probe.ts';
import type { Options } from '../options.ts';
import type { Values } from '../results.ts';
import { evenly, median } from '../statistics.ts';
import { memoryOf, untilIdle } from '../usage.ts';

const STARTS = 3;
const ROTATIONS = 20;

async function timedStart(site: Site): Promise<[Running, number]> {
  const elapsed = startClock();
  return [await site.contender.start(site), elapsed()];
}

/** Once the clock has stopped, every route must answer at the first try. Memory is read after that. */
export async function coldStart(site: Site, { rounds }: Options): Promise<Values> {
  const starts: number[] = [];
  let memory: Values = {};
  for (let left = Math.min(rounds, STARTS); left > 0; left--) {
    await env.withCleanUp(async () => {
      const [running, start] = await timedStart(site);
      await requireServed(running, site.routes);
      starts.push(start);
      if (left === 1) memory = await memoryOf(running);
    });
  }
  return { start: median(starts), ...memory };
}

/** A proxy with nothing saved takes the place of one that a running leader has lost. */
export async function newProxy(site: Site, { rounds }: Options): Promise<Values> {
  const { manager, ...first } = await startHoldfast(site);
  let { proxy } = first;
  const starts: number[] = [];
  while (starts.length < Math.min(rounds, STARTS)) {
    await untilIdle({ parts: () => ({ all: [manager.pid, proxy.pid] }) });
    await proxy.kill();
    await proxy.killHaproxy();
    rmSync(proxy.stateDir, { recursive: true });
    const elapsed = startClock();
    proxy = await env.replaceProxy(proxy, asInImage());
    await untilReady(proxy, manager);
    starts.push(elapsed());
    await requireServed(doorOf(site, proxy), site.routes);
  }
  return { start: median(starts) };
}

/** A cold start among routes that no controller has seen yet. */
export async function status(site: Site): Promise<Values> {
  const elapsed = startClock();
  const [running, start] = await timedStart(site);
  const [withStatus] = await Promise.all([
    site.untilAllHaveStatus().then(elapsed),
    requireServed(running, site.routes),
  ]);
  return { start, withStatus };
}

/** Each route has its own certificate. A rotation runs from the Secret's write to a new handshake. */
export async function certificates(site: Site): Promise<Values> {
  const [running, start] = await timedStart(site);
  for (const name of site.routes.toReversed()) {
    const { status, certificate } = await ask(running, name);
    if (status !== 200 || certificate?.subject.CN !== hostOf(name))
      throw new Error(`${hostOf(name)} answers ${status} as ${certificate?.subjectaltname ?? ''}.`);
  }
  const memory = await memoryOf(running);

  const rotations: number[] = [];
  for (const name of evenly(site.routes, site.contender.mostSamples ?? ROTATIONS)) {
    const next = await selfSigned(hostOf(name));
    const presented = async (): Promise<boolean> =>
      (await ask(running, name)).certificate?.fingerprint256 === next.fingerprint;
    const elapsed = startClock();
    await site.api.apply(env.tlsSecret(`${site.namespace}/${name}`, next));
    await until(`${name} has its new certificate`, presented);
    rotations.push(elapsed());
  }
  return { start, rotation: median(rotations), samples: rotations.length, ...memory };
}
