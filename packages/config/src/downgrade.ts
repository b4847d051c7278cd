import type { RefusedEntry } from './admin-protocol.ts';
import { EndpointFolder } from './endpoint-folder.ts';
import { FEATURES, type Feature } from './features.ts';
import { Inliner, SHARED_TABLES } from './inliner.ts';
import { entryId, type Change } from './proxy-config.ts';
import { closedRoute } from './read-entry.ts';
import type { Route } from './route.ts';
import { SpellingRefusals } from './spelling-refusals.ts';

/** For the copies of large entries. Hashing and writing out this much takes a manager under a second. */
const MAX_COPIED_BYTES = 32 * 2 ** 20;

/** A copy of `value` without the field at `path`, or `value` itself if it has no such field. A list loses it in each item. */
function without<T>(value: T, path: readonly string[]): T {
  if (Array.isArray(value)) {
    const items = value.map((item: unknown) => without(item, path));
    return items.every((item, index) => item === value[index]) ? value : (items as T);
  }
  const [field = '', ...deeper] = path;
  const inner = (value as Record<string, unknown> | undefined)?.[field];
  if (inner === undefined) return value;
  const rest = deeper.length === 0 ? undefined : without(inner, deeper);
  return rest === inner ? value : { ...value, [field]: rest };
}

function routeWithout(route: Route, path: readonly string[]): Route {
  const stripped = without(route, ['policies', ...path]);
  const { action } = route;
  if (action.type !== 'forward') return stripped;
  const shares = action.shares
    .filter(({ weight }) => weight > 0 || path[0] !== 'sessionPersistence')
    .map((share) => without(share, ['changes', ...path]));
  const isSame = action.shares.every((share, index) => share === shares[index]);
  return isSame ? stripped : { ...stripped, action: { ...action, shares } };
}

/** The same change, or another if its entry uses the feature. */
function changeWithout(change: Change, feature: Feature): Change {
  const [home, ...path] = feature.split('.');
  const [table, key, entry] = change;
  if (entry === null) return change;
  if (feature === 'udp') {
    const isUdp = (table === 'listeners' || table === 'backends') && entry.protocol === 'udp';
    return isUdp ? [table, key, null] : change;
  }
  let stripped = entry;
  if (table === home) stripped = without(entry, path);
  else if (table === 'routes' && home === 'policies') stripped = routeWithout(entry, path);
  return stripped === entry ? change : ([table, key, stripped] as Change);
}

/** A route answers 503 when its policy or its backend is not in the config. */
function closed([table, key, entry]: Change): Change {
  return table === 'routes' && entry ? [table, key, closedRoute(entry)] : [table, key, null];
}

/** Turns the changes of a config into those of the form that a proxy without some features can read. */
export class Downgrade {
  readonly #inliner: Inliner;
  readonly #folder: EndpointFolder | undefined;
  readonly #refusals: SpellingRefusals | undefined;
  readonly #missingFields: readonly Feature[];
  readonly #closed = new Map<string, RefusedEntry>();
  readonly #omitted = new Map<string, RefusedEntry>();

  constructor(missing: readonly Feature[]) {
    const fold = SHARED_TABLES.filter((table) => missing.includes(table));
    this.#inliner = new Inliner({ fold, maxCopiedBytes: MAX_COPIED_BYTES });
    this.#folder = missing.includes('endpointLists') ? new EndpointFolder() : undefined;
    this.#refusals = missing.includes('routes.guarded') ? new SpellingRefusals() : undefined;
    this.#missingFields = missing.filter((feature) => FEATURES[feature] !== 'inline');
  }

  apply(changes: Iterable<Change>): Change[] {
    const inlined = this.#inliner.apply(this.#folder?.apply(changes) ?? changes);
    const all = this.#refusals?.apply(inlined) ?? inlined;
    return this.#missingFields.length === 0 ? all : all.map((one) => this.#adapt(one));
  }

  /** The entries that are closed or withheld in this form. */
  closed(): RefusedEntry[] {
    return [...this.#inliner.refused(), ...this.#closed.values()];
  }

  /** The entries that are served without a convenience. */
  omitted(): RefusedEntry[] {
    return [...this.#omitted.values()];
  }

  #adapt(change: Change): Change {
    const [table, key] = change;
    const id = entryId(change);
    this.#closed.delete(id);
    this.#omitted.delete(id);
    const used = this.#missingFields.filter((name) => changeWithout(change, name) !== change);
    if (used.length === 0) return change;
    const protections = used.filter((name) => FEATURES[name] === 'close');
    const closes = protections.length > 0;
    const reason = `this release does not have ${(closes ? protections : used).join(' or ')}`;
    (closes ? this.#closed : this.#omitted).set(id, { table, key, reason });
    return closes ? closed(change) : used.reduce(changeWithout, change);
  }
}
