import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import type { AgentOptions } from '@holdfast/proxy';
import { InvalidArgumentError, type Option } from 'commander';
import { EXIT, ExitError } from '../exit.ts';
import { flag, integer, listFlag } from '../flags.ts';
import { cpuLimit, defaultThreads, MAX_THREADS, memoryLimit } from './container.ts';

type PortPair = readonly [listener: number, bound: number];

export interface HaproxyFlags {
  readonly threads?: number;
  readonly maxConnections?: number;
  readonly portMap: readonly PortPair[];
}

export function directory(text: string): string {
  if (text === '') throw new InvalidArgumentError('Name a directory.');
  return resolve(text);
}

function portPair(text: string): PortPair {
  const [, listener, bound] = /^(\d+)=(\d+)$/.exec(text) ?? [];
  if (!listener || !bound) throw new InvalidArgumentError('Use PORT=PORT, such as 80=8080.');
  const port = integer(1, 65_535);
  return [port(listener), port(bound)];
}

export function portMap(pairs: readonly PortPair[]): Map<number, number> {
  const map = new Map(pairs);
  if (new Set(map.values()).size === pairs.length) return map;
  throw new ExitError(EXIT.usage, '--port-map names a port twice on the same side of "="');
}

export function resources({
  threads = defaultThreads(availableParallelism(), cpuLimit()),
  maxConnections,
}: HaproxyFlags): Pick<AgentOptions, 'threads' | 'maxConnections' | 'memoryBytes'> {
  return { threads, maxConnections, memoryBytes: memoryLimit() };
}

export const HAPROXY_FLAGS: readonly Option[] = [
  flag(
    '--threads <count>',
    "HAProxy's threads; else the container's CPU limit, or the cores up to 4",
    integer(1, MAX_THREADS),
  ),
  flag(
    '--max-connections <count>',
    "how many clients HAProxy takes at once; else what fits the container's memory limit",
    integer(64, 130_000),
  ),
  listFlag('--port-map <port=port>', "bind another port than a listener's own", portPair),
];
