import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as env from '@holdfast/envtest';
import { until } from './clock.ts';
import type { Running } from './contenders/contender.ts';
import type { Values } from './results.ts';
import { sum } from './statistics.ts';

export function pidsOf(running: Running): number[] {
  return Object.values(running.parts()).flat();
}

export function cpuOf(pids: readonly number[]): number {
  return sum(pids.map(env.cpuMilliseconds));
}

/** Waits for half a second in which the contender uses at most a tenth of a core. */
export function untilIdle(running: Running): Promise<void> {
  return until('the contender is idle', async () => {
    const before = cpuOf(pidsOf(running));
    await sleep(500);
    return cpuOf(pidsOf(running)) - before <= 50;
  });
}

function mebibytes(pid: number, file: string, field: string): number {
  const text = readFileSync(`/proc/${pid}/${file}`, 'utf8');
  return Number(new RegExp(`^${field}:\\s*(\\d+) kB$`, 'm').exec(text)?.[1]) / 1024;
}

/**
 * Pages that a process shares with its forks count once. Plain PSS would also divide a program's
 * code among the benchmark's own Node and HAProxy, so mapped files count in full.
 */
function sharedOnce(forks: readonly number[]): number {
  const own = (pid: number): number =>
    mebibytes(pid, 'smaps_rollup', 'Pss_Anon') + mebibytes(pid, 'smaps_rollup', 'Pss_Shmem');
  return sum(forks.map(own)) + Math.max(...forks.map((pid) => mebibytes(pid, 'status', 'RssFile')));
}

/** For each part, such as `agent`, the values `agent.rss` and `agent.pss`. */
export function memoryOf(running: Running): Values {
  return Object.fromEntries(
    Object.entries(running.parts()).flatMap(([part, pids]) => [
      [`${part}.rss`, sum(pids.map(env.residentMebibytes))],
      [`${part}.pss`, sharedOnce(pids)],
    ]),
  );
}
