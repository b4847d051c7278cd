import type { Tuning } from '@holdfast/config';
import { put } from '../wanted/collections.ts';
import type { Content, Contents } from './contents.ts';
import { document } from './documents.ts';
import { backendId } from './ids.ts';
import type { Maps } from './maps.ts';

/** Whether the rules of program/tuning.ts have anything to do for a backend. */
export function needsRules({ balancing, maxRequests }: Tuning = {}): boolean {
  return balancing?.type === 'hash' || maxRequests !== undefined;
}

/** Keeps the `tunings` map. A value is a backend's `maxRequests`, a colon, and the document of its hash key. */
export class Tunings {
  readonly #maps: Maps;
  readonly #contents: Contents;
  readonly #hashKeys = new Map<string, Content>();

  constructor(maps: Maps, contents: Contents) {
    this.#maps = maps;
    this.#contents = contents;
  }

  set(key: string, tuning: Tuning = {}): void {
    const { balancing, maxRequests } = tuning;
    const previous = this.#hashKeys.get(key);
    const next = balancing?.type === 'hash' ? document({ key: balancing.key }) : undefined;
    if (next) this.#contents.hold([next]);
    put(this.#hashKeys, key, next);
    const value = needsRules(tuning) ? [maxRequests, next?.id].join(':') : undefined;
    this.#maps.write('tunings', backendId(key), value);
    if (previous) this.#contents.release([previous]);
  }
}
