import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as env from '@holdfast/envtest';
import { until } from './clock.ts';
import type { Running } from './contenders/running.ts';
import type { Values } from './results.ts';
import { sum } from './statistics.ts';

/** Garbage collectors give back what a burst of work took only some seconds after it. */
export function rest(): Promise<void> {
  return sleep(20_000);
}

export function pidsOf(running: Pick<Running, 'parts'>): number[] {
  return Object.values(running.parts()).flat();
}

export function cpuOf(pids: readonly number[]): number {
  return sum(pids.map(env.cpuMilliseconds));
}

/** The time that all threads of these processes have run, which the scheduler counts exactly. */
export function runMicroseconds(pids: readonly number[]): number {
  const files = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}/schedstat`),
  );
  return sum(files.map((file) => parseInt(readFileSync(file, 'utf8')))) / 1000;
}

/** Waits for half a second in which the contender uses at most a tenth of a core. */
export function untilIdle(running: Pick<Running, 'parts'>): Promise<void> {
  return until('the contender is idle', async () => {
    const before = cpuOf(pidsOf(running));
    await sleep(500);
    return cpuOf(pidsOf(running)) - before <= 50;
  });
}

function peakMebibytes(pid: number): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(/^VmHWM:\s*(\d+) kB$/m.exec(status)?.[1]) / 1024;
}

/** For each part, such as `agent`, the values `agent.rss` and `agent.peak`, after a rest. */
export async function memoryOf(running: Running): Promise<Values> {
  await rest();
  return Object.fromEntries(
    Object.entries(running.parts()).flatMap(([part, pids]) => [
      [`${part}.rss`, sum(pids.map(env.residentMebibytes))],
      [`${part}.peak`, sum(pids.map(peakMebibytes))],
    ]),
  );
}
