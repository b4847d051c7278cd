import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { InvalidArgumentError, type Option } from 'commander';
import { EXIT, ExitError } from '../exit.ts';
import { flag, integer, listFlag } from '../flags.ts';

/** HAProxy's limit for one group of threads. */
const MAX_THREADS = 64;
/** A container sees all of its node's cores, however few it may use. */
const DEFAULT_THREADS = Math.min(availableParallelism(), 4);

type PortPair = readonly [listener: number, bound: number];

export interface HaproxyFlags {
  readonly threads: number;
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

export const HAPROXY_FLAGS: readonly Option[] = [
  flag('--threads <count>', "HAProxy's threads", integer(1, MAX_THREADS), String(DEFAULT_THREADS)),
  listFlag('--port-map <port=port>', "bind another port than a listener's own", portPair),
];
