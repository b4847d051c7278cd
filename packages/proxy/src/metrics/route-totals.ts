// Sums HAProxy's counters by object, across the object's rules and across reloads.
import type { RouteTraffic, Source } from '@holdfast/config';
import type { Counters, RouteCounts } from '../haproxy/live/route-counts.ts';
import { COUNTED_STATUSES, FIRST_DURATION, NO_ROUTE } from '../haproxy/program/http/count.ts';
import { LINGER_MS } from './service-labels.ts';

export interface Totals {
  readonly route: RouteTraffic['route'];
  readonly all: Counters;
  /** What it has counted since it got series of its own. */
  series?: { readonly place: Place; readonly counters: Counters };
  seenAt: number;
}

/** The first objects to get a request have series, and as many again that answer with a 5xx. */
type Place = 'first' | 'failing';

export const OTHER: Totals['route'] = { kind: '', namespace: '', name: '(other)' };

export function keyOf({ kind, namespace, name }: Source): string {
  return `${kind}/${namespace}/${name}`;
}

/** HAProxy's counters have 32 bits, and wrap. One that seems to have shrunk was read late. */
function growth(before: Counters, now: Counters): Counters {
  const added: Counters = new Map();
  for (const [index, count] of now) {
    const more = (count - (before.get(index) ?? 0)) | 0;
    if (more <= 0) continue;
    added.set(index, more);
    before.set(index, count);
  }
  return added;
}

function addTo(sum: Counters, added: Counters): void {
  for (const [index, count] of added) sum.set(index, (sum.get(index) ?? 0) + count);
}

function hasFailures(counters: Counters): boolean {
  return [...counters.keys()].some(
    (index) => index < FIRST_DURATION && String(COUNTED_STATUSES[index]).startsWith('5'),
  );
}

export class RouteTotals {
  readonly #limit: number;
  readonly #sourceOf: (id: string) => Source | undefined;
  /** By worker and then by route's id. */
  readonly #lastRead = new Map<string, Map<string, Counters>>();
  /** The worker that was read last, of those that have not been replaced. */
  #current: string | undefined;
  readonly #objects = new Map<string, Totals>();
  readonly #taken: Record<Place, number> = { first: 0, failing: 0 };
  readonly #unrouted: Counters = new Map();
  readonly #other: Counters = new Map();

  constructor(limit: number, sourceOf: (id: string) => Source | undefined) {
    this.#limit = limit;
    this.#sourceOf = sourceOf;
  }

  /** Takes a reading for the zero that later ones are measured from. */
  startFrom(counts: RouteCounts): void {
    const last = this.#lastReadOf(counts);
    for (const [id, counters] of counts.routes) last.set(id, counters);
  }

  /** Returns the ids of the routes that are long gone, whose counters are of no more use. */
  record(counts: RouteCounts, now: number): string[] {
    const last = this.#lastReadOf(counts);
    const forgotten: string[] = [];
    for (const [id, counters] of counts.routes) {
      const before = last.get(id) ?? new Map<number, number>();
      const [source, added] = [this.#sourceOf(id), growth(before, counters)];
      last.set(id, before);
      if (id === NO_ROUTE) addTo(this.#unrouted, added);
      else if (!source) forgotten.push(id);
      else if (added.size > 0) this.#credit(source, added, now);
    }
    // An old worker's counters are never cleared, so their last reading must stay.
    if (counts.isOld) return [];
    for (const id of forgotten) last.delete(id);
    return forgotten;
  }

  /** For an old worker that will not be read again. */
  forget(worker: string): void {
    this.#lastRead.delete(worker);
  }

  /** Forgets the objects that have been gone for a while, and frees their places. */
  retire(present: Iterable<Source>, now: number): void {
    for (const source of present) {
      const totals = this.#objects.get(keyOf(source));
      if (totals) totals.seenAt = now;
    }
    for (const [key, { seenAt, series }] of this.#objects) {
      if (now - seenAt <= LINGER_MS) continue;
      this.#objects.delete(key);
      if (series) this.#taken[series.place]--;
    }
  }

  *all(): Iterable<[Totals['route'], Counters]> {
    if (this.#unrouted.size > 0) yield [null, this.#unrouted];
    for (const { route, all } of this.#objects.values()) yield [route, all];
  }

  /** As `all`, but bounded: the objects that have no series are summed under `OTHER`. */
  *series(): Iterable<[Totals['route'], Counters]> {
    if (this.#unrouted.size > 0) yield [null, this.#unrouted];
    if (this.#other.size > 0) yield [OTHER, this.#other];
    for (const { route, series } of this.#objects.values())
      if (series) yield [route, series.counters];
  }

  #lastReadOf({ worker, isOld }: RouteCounts): Map<string, Counters> {
    if (!isOld) {
      // A worker that has a successor and was never read as an old one has died.
      if (this.#current !== undefined && this.#current !== worker) this.forget(this.#current);
      this.#current = worker;
    } else if (this.#current === worker) {
      this.#current = undefined;
    }
    const last = this.#lastRead.get(worker) ?? new Map<string, Counters>();
    this.#lastRead.set(worker, last);
    return last;
  }

  #credit({ kind, namespace, name }: Source, added: Counters, now: number): void {
    const route = { kind, namespace, name };
    const totals: Totals = this.#objects.get(keyOf(route)) ?? {
      route,
      all: new Map(),
      seenAt: now,
    };
    this.#objects.set(keyOf(route), totals);
    totals.series ??= this.#newSeries(added);
    addTo(totals.all, added);
    addTo(totals.series?.counters ?? this.#other, added);
  }

  #newSeries(added: Counters): Totals['series'] {
    const places: Place[] = hasFailures(added) ? ['first', 'failing'] : ['first'];
    const place = places.find((one) => this.#taken[one] < this.#limit);
    if (!place) return undefined;
    this.#taken[place]++;
    return { place, counters: new Map() };
  }
}
