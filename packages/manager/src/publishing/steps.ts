// Cuts a large batch into steps, so that other changes can go between them. After each step, a
// request gets its old answer or its new one. As in a proxy's own edits, new routes go in from the
// first tried to the last, and then old ones go out from the last to the first.
//
// For that, an entry's old and new route must be there side by side. Say that the entry `0` changes
// from the path /a to /b, and that the entry `1` is new and has /a:
//
//   move the old route aside    interim/0 = /a (old)
//   add the new ones            0 = /b, 1 = /a
//   remove the old one          interim/0 is gone
//
// A route has one place in that order for each match. Its hosts count as the narrowest of them.
import { byPrecedence, hostBreadth, type Listener, type Route, type Table } from '@holdfast/config';
import {
  Batch,
  COST_OF_NEW_ENDPOINT,
  costOf,
  endpointsNotIn,
  holdsEndpoints,
  idOf,
  tablesOnly,
  type Edit,
  type Version,
  type WithEndpoints,
} from './batch.ts';

/** Each refers only to those before it. */
const REFERRED_TABLES: readonly Table[] = [
  'authorities',
  'certificates',
  'backends',
  'endpointLists',
  'secrets',
  'policies',
  'hostLists',
];

/** Counts on from batch to batch, since a proxy may be midway through several. */
let interimKeys = 0;

/** In the other tables, such a key could be that of an object in a namespace called `interim`. */
export function isInterim({ table, key }: { table: string; key: string }): boolean {
  return ['routes', 'policies', 'hostLists'].includes(table) && /^interim\/\d+$/.test(key);
}

/** Edits that must be in one step. */
type Unit = readonly Edit[];

/** A route under a key: its entry's own, or an interim one. */
interface Placed {
  readonly key: string;
  readonly version: Version<Route>;
}

const addition = ({ key, version }: Placed): Edit => ({
  table: 'routes',
  key,
  before: undefined,
  after: version,
});
const removal = ({ key, version }: Placed): Edit => ({
  table: 'routes',
  key,
  before: version,
  after: undefined,
});

/** A refusal may come early for its lesser matches. Any other route would take requests that are not its own. */
function hasOnePlace({ matches, action }: Route): boolean {
  return matches.length === 1 || action.type === 'respond';
}

function inTurn(routes: readonly Placed[]): Placed[] {
  const firstTried = ({ matches, rank }: Route): Parameters<typeof byPrecedence>[0] =>
    matches.map((match) => ({ match, rank })).reduce((a, b) => (byPrecedence(a, b) <= 0 ? a : b));
  return routes
    .map((placed) => ({ placed, first: firstTried(placed.version.entry) }))
    .sort(
      (a, b) =>
        a.placed.version.breadth - b.placed.version.breadth || byPrecedence(a.first, b.first),
    )
    .map(({ placed }) => placed);
}

/** Hosts in `unserved` tables take none. */
function takeSameRequests(a: Route, b: Route, unserved: ReadonlySet<string>): boolean {
  const claimOf = ({ hostList, matches }: Route, hosts: Route['hosts']): string =>
    JSON.stringify([hosts, hostList, matches]);
  const served = (hosts: Route['hosts']): Route['hosts'] =>
    hosts.filter(({ table }) => !unserved.has(table));
  return a.rank === b.rank && claimOf(a, served(a.hosts)) === claimOf(b, served(b.hosts));
}

/** The phases of a batch's routes, in the order of these fields. */
class RoutePhases {
  /** Old routes move aside, and take copies of the policies and host lists that are about to change. */
  readonly asides: Unit[] = [];
  readonly added: Placed[] = [];
  /** Routes that take the same requests as before, or would but for listeners that are still to come. */
  readonly swaps: Unit[] = [];
  /** The listeners change here. Then follow the routes that only lose the hosts of those that have gone. */
  readonly lateSwaps: Unit[] = [];
  readonly removed: Placed[] = [];
  /** New routes that went in match by match get their own entries, and the copies go. */
  readonly endings: Unit[] = [];
  private readonly copies = new Map<string, string>();
  private readonly coming: ReadonlySet<string>;
  private readonly going: ReadonlySet<string>;

  constructor(private readonly batch: Batch) {
    [this.coming, this.going] = [tablesOnly('after', batch), tablesOnly('before', batch)];
    for (const edit of batch.edits.values())
      if (edit.table === 'routes') this.place(edit as Edit<Route>);
  }

  private place(edit: Edit<Route>): void {
    const { key, before, after } = edit;
    const old = before && this.withCopies(before);
    const swaps = before && after && old === before && this.swapsFor(before.entry, after.entry);
    if (swaps) {
      swaps.push([edit]);
      return;
    }
    if (before && old) {
      const stays = !after && old === before && hasOnePlace(old.entry);
      const pieces = stays ? [{ key, version: old }] : this.piecesOf(old);
      if (!stays) this.asides.push([removal({ key, version: before }), ...pieces.map(addition)]);
      this.removed.push(...pieces);
    }
    if (!after) return;
    const isWhole = hasOnePlace(after.entry);
    const pieces = isWhole ? [{ key, version: after }] : this.piecesOf(after);
    this.added.push(...pieces);
    if (!isWhole) this.endings.push([addition({ key, version: after }), ...pieces.map(removal)]);
  }

  /** The phase in which one route can take the other's place at once, if there is one. */
  private swapsFor(old: Route, fresh: Route): Unit[] | undefined {
    if (takeSameRequests(old, fresh, this.coming)) return this.swaps;
    const hasGone = this.going.size > 0 && takeSameRequests(old, fresh, this.going);
    return hasGone ? this.lateSwaps : undefined;
  }

  private piecesOf(version: Version<Route>): Placed[] {
    const { entry } = version;
    const routes = hasOnePlace(entry)
      ? [entry]
      : entry.matches.map((match) => ({ ...entry, matches: [match] }));
    return routes.map((route) => ({
      key: this.interimKey(),
      version: { ...version, entry: route },
    }));
  }

  /** The same version, unless it names an entry that the batch edits. */
  private withCopies(version: Version<Route>): Version<Route> {
    const { entry } = version;
    const uses = entry.uses?.map((key) => this.copyOf('policies', key));
    const hostList = entry.hostList && this.copyOf('hostLists', entry.hostList);
    const isSame =
      hostList === entry.hostList && (uses ?? []).every((key, at) => key === entry.uses?.[at]);
    return isSame ? version : { ...version, entry: { ...entry, uses, hostList } };
  }

  private copyOf(table: Table, original: string): string {
    const id = idOf({ table, key: original });
    const { before, after } = this.batch.edits.get(id) ?? {};
    if (!before || !after) return original;
    let key = this.copies.get(id);
    if (key === undefined) {
      this.copies.set(id, (key = this.interimKey()));
      this.asides.push([{ table, key, before: undefined, after: before }]);
      this.endings.push([{ table, key, before, after: undefined }]);
    }
    return key;
  }

  private interimKey(): string {
    return `interim/${interimKeys++}`;
  }
}

/** A backend takes its new endpoints some at a time, and gives up as many old ones. */
function gradually(edit: Edit<WithEndpoints>, stepCost: number): Edit[] {
  const { after } = edit;
  if (!after) return [edit];
  const atOnce = Math.ceil(stepCost / COST_OF_NEW_ENDPOINT);
  const [old, fresh] = [edit.before?.entry.endpoints ?? [], after.entry.endpoints];
  const coming = endpointsNotIn(old, fresh);
  if (coming.length <= atOnce) return [edit];
  const [kept, going] = [endpointsNotIn(coming, fresh), endpointsNotIn(fresh, old)];
  const edits: Edit[] = [];
  let { before } = edit;
  for (let done = atOnce; done < coming.length; done += atOnce) {
    const endpoints = [...kept, ...coming.slice(0, done), ...going.slice(done)];
    const partial = { ...after, entry: { ...after.entry, endpoints } };
    edits.push({ ...edit, before, after: partial });
    before = partial;
  }
  return [...edits, { ...edit, before }];
}

/** As with routes, the narrowest come first and go last. */
function listenersInTurn(edits: readonly Edit[]): Edit[] {
  const order = ({ before, after }: Edit): number => {
    const breadth = hostBreadth(((after ?? before)?.entry as Listener | undefined)?.hostname ?? '');
    return after ? breadth - Number.MAX_SAFE_INTEGER : -breadth;
  };
  return edits.toSorted((a, b) => order(a) - order(b));
}

function unitsOf(batch: Batch, stepCost: number): Unit[] {
  const edits = [...batch.edits.values()].filter(({ table }) => table !== 'routes');
  const of = (table: Table): Edit[] => edits.filter((edit) => edit.table === table);
  const alone = (some: readonly Edit[]): Unit[] => some.map((edit) => [edit]);
  const referred = REFERRED_TABLES.flatMap(of);
  // A backend that is in use gives up endpoints only after its lists have taken them.
  const isLate = ({ table, before }: Edit): number => Number(table === 'backends' && !!before);
  const written = referred
    .filter(({ after }) => after)
    .sort((a, b) => isLate(a) - isLate(b))
    .flatMap((edit) =>
      holdsEndpoints(edit.table) ? gradually(edit as Edit<WithEndpoints>, stepCost) : edit,
    );
  const routes = new RoutePhases(batch);
  return [
    ...routes.asides,
    ...alone(written),
    ...alone(inTurn(routes.added).map(addition)),
    ...routes.swaps,
    ...alone([...of('settings'), ...listenersInTurn(of('listeners'))]),
    ...routes.lateSwaps,
    ...alone(inTurn(routes.removed).reverse().map(removal)),
    ...routes.endings,
    ...alone(referred.filter(({ after }) => !after).reverse()),
  ];
}

/** Each step costs at most `stepCost`, unless one entry alone costs more. */
export function stepsOf(batch: Batch, stepCost: number): Batch[] {
  let step = new Batch();
  const steps = [step];
  for (const unit of unitsOf(batch, stepCost)) {
    const costs = unit.map(costOf);
    const cost = costs.reduce((sum, each) => sum + each, 0);
    if (step.cost > 0 && step.cost + cost > stepCost) steps.push((step = new Batch()));
    unit.forEach((edit, at) => step.add(edit, costs[at]));
  }
  return steps;
}
