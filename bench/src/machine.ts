import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { inRepository, onCleanUp } from '@holdfast/envtest';

function version(program: string, flag: string): string {
  const { output } = spawnSync(program, [flag], { encoding: 'utf8' });
  return /\d+\.\d+\.\d+/.exec(String(output))?.[0] ?? 'unknown';
}

/** The commit, since the package's version changes only with a release. */
function holdfastVersion(): string {
  const git = (...args: string[]): string => {
    const { status, stdout } = spawnSync('git', args, { cwd: inRepository('.'), encoding: 'utf8' });
    return status === 0 ? stdout.trim() : '';
  };
  const commit = git('rev-parse', '--short', 'HEAD');
  if (!commit) return 'of an unknown commit';
  const changed = git('status', '--porcelain', '--', 'packages');
  return `at commit ${commit}${changed ? ' with uncommitted changes' : ''}`;
}

export function describeMachine(): string {
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model ?? 'an unknown CPU'}`;
  return `${hardware}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
}

export function describeSoftware(): string {
  return [
    `Holdfast ${holdfastVersion()}`,
    `HAProxy ${version('haproxy', '-v')}`,
    `Node ${process.versions.node}`,
    `nginx ${version('nginx', '-v')}`,
    `Traefik ${version('traefik', 'version')}`,
    `Kubernetes ${version('kube-apiserver', '--version')}`,
    `etcd ${version('etcd', '--version')}`,
  ].join(', ');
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
export function divideCores(proxies: readonly number[], backends: readonly number[] = []): void {
  if (CORES.length < 2) throw new Error('Measuring traffic takes at least 2 cores.');
  pin(proxies, CORES.slice(-1));
  pin([...backends, process.pid], CORES.slice(0, -1));
  onCleanUp(() => pin([...backends, process.pid], CORES));
}
