// The check that memory stays bounded, whatever the tenant does.
import { readFileSync } from 'node:fs';
import { residentMebibytes } from '../product/usage.ts';
import type { Pod } from './pod.ts';
import type { World } from './world.ts';

const SAMPLE_EVERY_MS = 500;
/** Resident memory, in MiB. */
const BOUNDS = {
  'a manager': 400,
  'an agent with its helper': 400,
  'an HAProxy with its old workers': 400,
};

/** A process may end at any moment, and then takes nothing. */
function resident(pid: number): number {
  try {
    return residentMebibytes(pid) || 0;
  } catch {
    return 0;
  }
}

function helpersOf(pid: number): number[] {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    // Between fork and exec, a child has its parent's command line and seems to have its memory too.
    const isHelper = (child: string): boolean =>
      readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('helper');
    return children.filter(isHelper).map(Number);
  } catch {
    return [];
  }
}

export function watchMemory({ run, managers, proxies }: World): void {
  const measure = (what: keyof typeof BOUNDS, { name }: Pod, pids: readonly number[]): void => {
    const mebibytes = Math.round(pids.reduce((sum, pid) => sum + resident(pid), 0));
    run.peak(`MiB at most for ${what}`, mebibytes);
    if (mebibytes > BOUNDS[what])
      throw new Error(`In ${name}, ${what} takes ${mebibytes} MiB, over ${BOUNDS[what]} MiB.`);
  };
  run.keep(async () => {
    for (const { pod } of managers) measure('a manager', pod, [pod.process.pid]);
    for (const { pod } of proxies) {
      const { pid } = pod.process;
      const haproxy = pod.process.haproxyPids();
      measure('an agent with its helper', pod, [pid, ...helpersOf(pid)]);
      measure('an HAProxy with its old workers', pod, haproxy);
      run.peak('processes at most in an HAProxy', haproxy.length);
    }
    await run.sleep(SAMPLE_EVERY_MS);
  });
}
