// What a listener that comes while routes are still on their way must wait for. Say that a tenant is
// creating /admin among thousands of routes, that another has /, and that port 81 is added:
//
//   / gets its host on port 81        at once, as no request reaches that table yet
//   /admin and the others arrive      step by step
//   they get their hosts on port 81
//   port 81 opens                     any sooner, and / would take the requests for /admin
import { isDeepStrictEqual } from 'node:util';
import { hostId, patternsMatching, type PathMatch, type Route } from '@holdfast/config';
import { Batch, idOf, tablesOnly, type Edit } from './batch.ts';

type Hosts = Route['hosts'];

function routesOf(batch: Batch): Edit<Route>[] {
  return [...batch.edits.values()].filter(({ table }) => table === 'routes') as Edit<Route>[];
}

/** With those of its list, if the batch edits that. */
function hostsOf(batch: Batch, edit: Edit<Route>, side: 'before' | 'after'): Hosts {
  const { hosts = [], hostList } = edit[side]?.entry ?? {};
  if (hostList === undefined) return hosts;
  const list = batch.edits.get(idOf({ table: 'hostLists', key: hostList }));
  return [...hosts, ...((list as Edit<{ hosts: Hosts }> | undefined)?.[side]?.entry.hosts ?? [])];
}

const ANY_SEGMENT = '/';

/** Paths that differ in this have no request in common. */
function firstSegment(path: PathMatch): string {
  if (path.type === 'exact') return path.value.split('/')[1] ?? '';
  return (path.type === 'prefix' && path.value.split('/')[1]) || ANY_SEGMENT;
}

/**
 * Whether a change of listeners gives a host to a route that is still to come, where another route
 * may take its requests meanwhile. `creatorOf` finds the waiting batch that creates an entry. Routes
 * of the same one are no danger to each other, since its steps put the narrower in first.
 */
export function mayFallThrough(change: Batch, creatorOf: (id: string) => unknown): boolean {
  const opened = tablesOnly('after', change);
  const routes = routesOf(change).map((edit) => ({
    edit,
    creator: creatorOf(idOf(edit)),
    segments: new Set(edit.after?.entry.matches.map(({ path }) => firstSegment(path))),
    hosts: hostsOf(change, edit, 'after'),
  }));
  if (routes.every(({ creator }) => !creator)) return false;

  /** By host, and then by creator. */
  const taken = new Map<string, Map<unknown, Set<string>>>();
  for (const { creator, segments, hosts } of routes) {
    for (const id of hosts.filter(({ table }) => opened.has(table)).map(hostId)) {
      const byCreator = taken.get(id) ?? new Map<unknown, Set<string>>();
      const all = byCreator.get(creator) ?? new Set();
      for (const segment of segments) all.add(segment);
      taken.set(id, byCreator.set(creator, all));
    }
  }
  return routes.some(({ edit, creator, segments, hosts }) => {
    if (!creator) return false;
    const overlaps = ([other, all]: [unknown, Set<string>]): boolean =>
      other !== creator &&
      (all.has(ANY_SEGMENT) || [...segments].some((one) => one === ANY_SEGMENT || all.has(one)));
    const isContested = ({ table, pattern: own }: Hosts[number]): boolean =>
      // The change has all the routes of a new table. Any other may have a broader one.
      !opened.has(table) ||
      patternsMatching(own).some((pattern) =>
        [...(taken.get(hostId({ table, pattern })) ?? [])].some(overlaps),
      );
    const old = new Set(hostsOf(change, edit, 'before').map(hostId));
    return hosts.some((host) => !old.has(hostId(host)) && isContested(host));
  });
}

/**
 * Parts a change whose listeners must wait. The edits that only give routes hosts on those listeners
 * change no answer yet. They go ahead, so that later edits of those routes need not wait too.
 */
export function partBeforeListeners(
  change: Batch,
  isWaiting: (id: string) => boolean,
): [ahead: Batch, behind: Batch] {
  const opened = tablesOnly('after', change);
  const served = (edit: Edit<Route>, side: 'before' | 'after'): unknown => ({
    ...edit[side]?.entry,
    hostList: undefined,
    hosts: hostsOf(change, edit, side).filter(({ table }) => !opened.has(table)),
  });
  const changesNoAnswer = (edit: Edit<Route>): boolean =>
    [undefined, edit.after?.entry.hostList].includes(edit.before?.entry.hostList) &&
    isDeepStrictEqual(served(edit, 'before'), served(edit, 'after'));
  const listsOf = ({ before, after }: Edit<Route>): string[] =>
    [before, after].flatMap((version) => version?.entry.hostList ?? []);

  const routes = routesOf(change);
  const free = new Set(routes.filter((edit) => !isWaiting(idOf(edit)) && changesNoAnswer(edit)));
  // A list and its routes stay together.
  const heldLists = new Set(routes.filter((edit) => !free.has(edit)).flatMap(listsOf));
  const early = new Set(
    [...free]
      .filter((edit) => !listsOf(edit).some((key) => heldLists.has(key)))
      .flatMap((edit) => [
        idOf(edit),
        ...listsOf(edit).map((key) => idOf({ table: 'hostLists', key })),
      ]),
  );
  const [ahead, behind] = [new Batch(change.namespaces), new Batch(change.namespaces)];
  for (const [id, edit] of change.edits) (early.has(id) ? ahead : behind).add(edit);
  return [ahead, behind];
}

/** Whether a batch puts a route on these tables alone, or moves one to them from another. */
export function reliesOn(batch: Batch, tables: ReadonlySet<string>): boolean {
  if (tables.size === 0) return false;
  return routesOf(batch).some((edit) => {
    const fresh = new Set(hostsOf(batch, edit, 'after').map(({ table }) => table));
    const count = [...fresh].filter((table) => tables.has(table)).length;
    const leavesOne = hostsOf(batch, edit, 'before').some(({ table }) => !fresh.has(table));
    return count > 0 && (count === fresh.size || leavesOne);
  });
}

/** Whether a batch writes a route on one of these tables that refuses some clients, or all. */
export function protectsAny(batch: Batch, tables: ReadonlySet<string>): boolean {
  if (tables.size === 0) return false;
  return routesOf(batch).some((edit) => {
    const { guarded, action } = edit.after?.entry ?? {};
    return (
      (guarded !== undefined || action?.type === 'respond') &&
      hostsOf(batch, edit, 'after').some(({ table }) => tables.has(table))
    );
  });
}
