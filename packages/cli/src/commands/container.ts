// What a proxy can tell of the container that it runs in. None of it needs a field in the pod's template.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** HAProxy's limit for one group of threads. */
export const MAX_THREADS = 64;
/** Without a limit a container sees all of its node's cores, however few it will get. */
const THREADS_WITHOUT_LIMIT = 4;

/** In cores. Node 20's `availableParallelism` knows of no quota. */
export function cpuLimit(cgroup = '/sys/fs/cgroup'): number | undefined {
  const read = (file: string): string[] => {
    const path = join(cgroup, file);
    return existsSync(path) ? readFileSync(path, 'utf8').split(' ') : [];
  };
  // Version 2 has both numbers in one file, and `max` for no limit. Version 1 has -1.
  const [quota, period] = ['cpu.max', 'cpu/cpu.cfs_quota_us', 'cpu/cpu.cfs_period_us'].flatMap(
    read,
  );
  const cores = Number(quota) / Number(period);
  return cores > 0 ? cores : undefined;
}

export function defaultThreads(cores: number, limit: number | undefined): number {
  return Math.min(cores, Math.ceil(limit ?? THREADS_WITHOUT_LIMIT), MAX_THREADS);
}

/** Without a limit, Node gives zero, nothing, or a number beyond any memory, depending on its version. */
export function memoryLimit(): number | undefined {
  return process.constrainedMemory() || undefined;
}
