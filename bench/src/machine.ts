import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { onCleanUp } from '@holdfast/envtest';

function version(program: string, flag: string): string {
  return /\d+\.\d+\.\d+/.exec(execFileSync(program, [flag]).toString())?.[0] ?? 'unknown';
}

export function describeMachine(): string {
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model ?? 'an unknown CPU'}`;
  const software = [
    `Node ${process.versions.node}`,
    `HAProxy ${version('haproxy', '-v')}`,
    `Traefik ${version('traefik', 'version')}`,
    `Kubernetes ${version('kube-apiserver', '--version')}`,
    `etcd ${version('etcd', '--version')}`,
  ];
  return `${hardware}, ${Math.round(totalmem() / 2 ** 30)} GiB; ${software.join(', ')}`;
}

function allowedCores(): number[] {
  const status = readFileSync('/proc/self/status', 'utf8');
  const ranges = /^Cpus_allowed_list:\s*(\S+)/m.exec(status)?.[1]?.split(',') ?? [];
  return ranges.flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });
}

const CORES = allowedCores();

function pin(pids: readonly number[], cores: readonly number[]): void {
  for (const pid of pids) execFileSync('taskset', ['-a', '-p', '-c', cores.join(), String(pid)]);
}

/**
 * Gives the proxies one core, and the rest to the backend and to this process, whose children
 * make the load. Clean-up frees the last two.
 */
export function divideCores(proxies: readonly number[], backend: number): void {
  if (CORES.length < 2) throw new Error('Measuring traffic takes at least 2 cores.');
  pin(proxies, CORES.slice(-1));
  pin([backend, process.pid], CORES.slice(0, -1));
  onCleanUp(() => pin([backend, process.pid], CORES));
}
