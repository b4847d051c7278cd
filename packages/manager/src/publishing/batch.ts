// Changes to a config, with what each replaces and roughly what it costs a proxy to apply. The unit
// of cost is one match of a route on one host, which takes a proxy about a tenth of a millisecond.
import { isDeepStrictEqual } from 'node:util';
import {
  entryId,
  hostBreadth,
  hostId,
  revealedJson,
  type Change,
  type Endpoint,
  type Listener,
  type ProxyConfig,
  type Route,
  type Table,
  type Tables,
} from '@holdfast/config';

type Entry = Tables[Table];

/** An entry on one side of an edit. */
export interface Version<E = Entry> {
  readonly entry: E;
  /** For a route: how many hosts it has with those of its list, and the breadth of the narrowest. */
  readonly hosts: number;
  readonly breadth: number;
  /** For a listener: its route table, if no other listener had that once the edit was made. */
  readonly ownTable?: string;
}

export interface Edit<E = Entry> {
  readonly table: Table;
  readonly key: string;
  readonly before: Version<E> | undefined;
  readonly after: Version<E> | undefined;
}

export const COST_OF_NEW_ENDPOINT = 2.5;
/** A proxy compiles such a match again, but sends HAProxy nothing for it. */
const COST_OF_KEPT_MATCH = 0.4;
/** A proxy checks and rewrites a regex, and has HAProxy compile it, once for all of a route's hosts. */
const COST_OF_REGEX = 2;

export type WithEndpoints = Tables['backends' | 'endpointLists'];

export function holdsEndpoints(table: Table): boolean {
  return table === 'backends' || table === 'endpointLists';
}

export function idOf({ table, key }: Pick<Edit, 'table' | 'key'>): string {
  return entryId([table, key, null]);
}

function routeTableOf(listener: Listener): string | undefined {
  return 'table' in listener ? listener.table : undefined;
}

function changeOf({ table, key, after }: Edit): Change {
  return [table, key, after?.entry ?? null] as Change;
}

/** Those of `endpoints` that `others` lacks. */
export function endpointsNotIn(
  others: readonly Endpoint[],
  endpoints: readonly Endpoint[],
): Endpoint[] {
  const known = new Set(others.map(({ host, port }) => `${host} ${port}`));
  return endpoints.filter(({ host, port }) => !known.has(`${host} ${port}`));
}

function costOfVersion(table: Table, version: Version | undefined): number {
  if (!version) return 0;
  const { entry, hosts } = version;
  if (table !== 'routes')
    return (table === 'certificates' ? 10 : 1) + revealedJson(entry).length / 200;
  const { matches } = entry as Route;
  const regexes = matches.filter(({ path }) => path.type === 'regex').length;
  return Math.max(hosts, 1) * matches.length + COST_OF_REGEX * regexes;
}

/** Undefined unless the route only gains or loses hosts, as all do when their Gateway's listeners change. */
function costOfRehosting({ before, after }: Edit<Route>): number | undefined {
  if (!before || !after || before.hosts === after.hosts) return undefined;
  const [{ hosts: old, ...restOfOld }, { hosts: fresh, ...rest }] = [before.entry, after.entry];
  if (rest.hostList || !isDeepStrictEqual(restOfOld, rest)) return undefined;
  const all = new Set([...old, ...fresh].map(hostId)).size;
  const kept = old.length + fresh.length - all;
  return (all - kept + COST_OF_KEPT_MATCH * kept) * rest.matches.length;
}

export function costOf(edit: Edit): number {
  const { table, before, after } = edit;
  const rehosting = table === 'routes' ? costOfRehosting(edit as Edit<Route>) : undefined;
  if (rehosting !== undefined) return rehosting;
  if (!holdsEndpoints(table)) return costOfVersion(table, before) + costOfVersion(table, after);
  const [old = [], fresh = []] = [before, after].map(
    (one) => (one?.entry as WithEndpoints | undefined)?.endpoints,
  );
  return (
    1 + (old.length + fresh.length) / 50 + COST_OF_NEW_ENDPOINT * endpointsNotIn(old, fresh).length
  );
}

/** Edits that are applied as one. It has at most one for each entry. */
export class Batch {
  readonly edits = new Map<string, Edit>();
  /** The namespaces whose objects led to it, as far as that is known. */
  readonly namespaces: Set<string>;
  /** Edits of one entry that were merged count in full. */
  cost = 0;

  constructor(namespaces: Iterable<string> = []) {
    this.namespaces = new Set(namespaces);
  }

  /** Without the routes that are only there because their host list is edited. */
  get changes(): Change[] {
    return [...this.edits.values()]
      .filter(({ before, after }) => before?.entry !== after?.entry)
      .map(changeOf);
  }

  add(edit: Edit, cost = costOf(edit)): void {
    const id = idOf(edit);
    const earlier = this.edits.get(id);
    // What comes and goes must not pile up while a fleet cannot be published.
    if (earlier && !earlier.before && !edit.after) this.edits.delete(id);
    else this.edits.set(id, earlier ? { ...edit, before: earlier.before } : edit);
    this.cost += cost;
  }

  append({ edits, namespaces, cost }: Batch): this {
    for (const edit of edits.values()) this.add(edit, 0);
    for (const namespace of namespaces) this.namespaces.add(namespace);
    this.cost += cost;
    return this;
  }
}

/** The route tables that the batch's listeners serve on one side of it, and that none does on the other. */
export function tablesOnly(side: 'before' | 'after', batch: Batch): Set<string> {
  const edits = [...batch.edits.values()].filter(({ table }) => table === 'listeners');
  const tables = new Set(edits.flatMap((edit) => edit[side]?.ownTable ?? []));
  for (const { [side === 'before' ? 'after' : 'before']: other } of edits as Edit<Listener>[])
    if (other) tables.delete(routeTableOf(other.entry) ?? '');
  return tables;
}

/** Knows which listeners of a config serve each route table. */
class ListenerTables {
  private readonly users = new Map<string | undefined, Listener[]>();

  constructor(config: ProxyConfig) {
    for (const listener of config.table('listeners').values()) {
      const table = routeTableOf(listener);
      if (!this.users.get(table)?.push(listener)) this.users.set(table, [listener]);
    }
  }

  /** The listener's route table, unless another listener serves it too. */
  ownTableOf(listener: Listener): string | undefined {
    const table = routeTableOf(listener);
    return (this.users.get(table) ?? []).every((one) => one === listener) ? table : undefined;
  }
}

/** `config` already has the changes, and `replaced` has what they replaced. */
export function batchOf(
  config: ProxyConfig,
  changes: readonly Change[],
  replaced: ReadonlyMap<Change, Change[2]>,
  namespace?: string,
): Batch {
  const batch = new Batch(namespace === undefined ? [] : [namespace]);
  const oldLists = new Map<string, Tables['hostLists'] | undefined>();
  for (const change of changes) {
    if (change[0] === 'hostLists')
      oldLists.set(change[1], replaced.get(change) as Tables['hostLists'] | undefined);
  }
  let listeners: ListenerTables | undefined;
  const versionOf = (
    table: Table,
    entry: Entry | null | undefined,
    side: 'before' | 'after',
  ): Version | undefined => {
    if (!entry) return undefined;
    if (table === 'listeners') {
      const ownTable = (listeners ??= new ListenerTables(config)).ownTableOf(entry as Listener);
      return { entry, hosts: 0, breadth: 0, ownTable };
    }
    if (!('matches' in entry)) return { entry, hosts: 0, breadth: 0 };
    const { hosts, hostList: key = '' } = entry;
    const lists = side === 'before' && oldLists.has(key) ? oldLists : config.table('hostLists');
    const listed = lists.get(key)?.hosts ?? [];
    const breadth = Math.min(narrowest(hosts), narrowest(listed));
    return { entry, hosts: hosts.length + listed.length, breadth };
  };
  const add = (table: Table, key: string, old: Change[2] | undefined, fresh: Change[2]): void =>
    batch.add({
      table,
      key,
      before: versionOf(table, old, 'before'),
      after: versionOf(table, fresh, 'after'),
    });

  for (const change of changes) add(change[0], change[1], replaced.get(change), change[2]);
  // A proxy makes every route of an edited list anew.
  if ([...oldLists.values()].some(Boolean)) {
    for (const [key, route] of config.table('routes')) {
      if (oldLists.get(route.hostList ?? '') && !batch.edits.has(idOf({ table: 'routes', key })))
        add('routes', key, route, route);
    }
  }
  return batch;
}

function narrowest(hosts: Route['hosts']): number {
  return hosts.reduce(
    (least, { pattern }) => Math.min(least, hostBreadth(pattern)),
    Number.MAX_SAFE_INTEGER,
  );
}
