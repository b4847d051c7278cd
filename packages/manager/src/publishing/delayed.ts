import { referencesIn } from '../inspection/needed-entries.ts';
import { Batch, idOf, tablesOnly, type Edit } from './batch.ts';
import { mayFallThrough, partBeforeListeners, protectsAny, reliesOn } from './new-listeners.ts';

function referencesOf(entry: unknown): string[] {
  return [...referencesIn(entry)].map(([table, key]) => idOf({ table, key }));
}

/** What can tie a batch to earlier ones, besides the entries that it edits. */
interface Ties {
  /** The entries that its new versions refer to. */
  readonly referred: ReadonlySet<string>;
  /** Those that it removes, and that others could refer to. */
  readonly removed: ReadonlySet<string>;
  readonly onlyMovesEndpoints: boolean;
  readonly changesListeners: boolean;
  /** The route tables that its listeners begin to serve. */
  readonly opened: ReadonlySet<string>;
}

/** Worked out once, however many batches wait and however many proxies get it. */
const knownTies = new WeakMap<Batch, Ties>();

function tiesOf(batch: Batch): Ties {
  let ties = knownTies.get(batch);
  if (ties) return ties;
  const edits = [...batch.edits.values()];
  const isRemoved = ({ table, after }: Edit): boolean =>
    !after && table !== 'routes' && table !== 'listeners';
  ties = {
    referred: new Set(edits.flatMap(({ after }) => referencesOf(after?.entry))),
    removed: new Set(edits.filter(isRemoved).map(idOf)),
    onlyMovesEndpoints: edits.every(
      ({ table, before, after }) =>
        table === 'endpointLists' || (table === 'backends' && before && after),
    ),
    changesListeners: edits.some(({ table }) => table === 'listeners'),
    opened: tablesOnly('after', batch),
  };
  knownTies.set(batch, ties);
  return ties;
}

type Ids = ReadonlySet<string> | ReadonlyMap<string, unknown>;

/** Walks only the smaller. */
function common(a: Ids, b: Ids): string[] {
  return a.size > b.size ? common(b, a) : [...a.keys()].filter((id) => b.has(id));
}

/** A batch that one proxy has not been sent in full yet. */
export class Delayed {
  /** The earlier ones that must be sent in full before this begins. */
  readonly blockers = new Set<Delayed>();
  /** Once it has begun, those that are left, with the next one last. */
  steps: Batch[] | undefined;
  /** The turn that took its latest step, or else the last one before it came. */
  lastTurn = 0;
  /** The batch that it began with may be other proxies' too, and is not to be changed. */
  private isShared = true;
  /** The entries that its old versions refer to. */
  private needed: Set<string> | undefined;
  /** As in `Ties`, but a merge changes it. */
  private opened: Set<string> | undefined;

  /** The proxy has every change from before `since`, as far as this batch goes. */
  constructor(
    public batch: Batch,
    readonly since: number,
  ) {}

  /** Only before it has begun. */
  merge(later: Batch): void {
    if (this.isShared) this.batch = new Batch().append(this.batch);
    this.isShared = false;
    this.batch.append(later);
    this.needed = this.opened = undefined;
  }

  sharesNamespaceWith({ namespaces }: Batch): boolean {
    return [...namespaces].some((namespace) => this.batch.namespaces.has(namespace));
  }

  /** The batches of a list, and those for older proxies, do not say whose they are. */
  mayShareNamespaceWith(later: Batch): boolean {
    const isUnknown = later.namespaces.size === 0 || this.batch.namespaces.size === 0;
    return isUnknown || this.sharesNamespaceWith(later);
  }

  /**
   * Whether a later batch must stay behind this one. Endpoints never wait for their own namespace,
   * and only a large batch waits for one that merely may be of its own.
   */
  holdsBack(later: Batch, isLarge = false): boolean {
    const { referred, removed, onlyMovesEndpoints, opened } = tiesOf(later);
    const isOwn = isLarge ? this.mayShareNamespaceWith(later) : this.sharesNamespaceWith(later);
    return (
      (isOwn && !onlyMovesEndpoints) ||
      common(this.batch.edits, later.edits).length > 0 ||
      common(this.batch.edits, referred).some((id) => this.creates(id)) ||
      this.needsAny(removed) ||
      protectsAny(this.batch, opened) ||
      reliesOn(later, (this.opened ??= tablesOnly('after', this.batch)))
    );
  }

  /**
   * A change of listeners touches every route of its Gateway, so as a whole it would wait for all of
   * `queue`, and later edits of any route for it. Returns its parts, in their order.
   */
  static partsOf(later: Batch, queue: readonly Delayed[]): Batch[] {
    if (queue.length === 0 || !tiesOf(later).changesListeners) return [later];
    const creatorOf = (id: string): Delayed | undefined => queue.find((each) => each.creates(id));
    if (later.namespaces.size > 0 && mayFallThrough(later, creatorOf)) {
      const [ahead, behind] = partBeforeListeners(later, (id) => creatorOf(id) !== undefined);
      // It edits their routes. This also keeps it from being merged with the part that goes ahead.
      for (const { batch } of queue) {
        if (common(batch.edits, behind.edits).length === 0) continue;
        for (const namespace of batch.namespaces) behind.namespaces.add(namespace);
      }
      return [ahead, behind];
    }
    const followUps: Batch[] = [];
    let rest = later;
    for (const earlier of queue) {
      const parts = earlier.partAfterListeners(rest, queue);
      if (!parts) continue;
      [rest] = parts;
      followUps.unshift(parts[1]);
    }
    return [rest, ...followUps];
  }

  /**
   * The edits of routes that this batch is still creating can follow a change of listeners, as if
   * those routes had come after it. Returns the change without them and those edits, or undefined
   * if it cannot be parted so.
   */
  private partAfterListeners(
    later: Batch,
    queue: readonly Delayed[],
  ): [rest: Batch, followUp: Batch] | undefined {
    if (this.mayShareNamespaceWith(later)) return undefined;
    const shared = common(this.batch.edits, later.edits);
    if (!shared.some((id) => this.creates(id)) || this.mayReplaceRoutes(queue)) return undefined;
    const [rest, followUp] = [new Batch(later.namespaces), new Batch(this.batch.namespaces)];
    for (const [id, edit] of later.edits) {
      const isNewRoute = ['routes', 'hostLists'].includes(edit.table) && this.creates(id);
      (isNewRoute ? followUp : rest).add(edit);
    }
    const canPart =
      followUp.edits.size > 0 &&
      !this.holdsBack(rest) &&
      !new Delayed(followUp, this.since).holdsBack(rest);
    return canPart ? [rest, followUp] : undefined;
  }

  /**
   * Whether its new routes may stand in for old ones that the proxy still serves. On a new listener
   * there would be neither, and their requests would fall through to a broader route.
   */
  private mayReplaceRoutes(queue: readonly Delayed[]): boolean {
    const own = queue.filter((each) => each.mayShareNamespaceWith(this.batch));
    const seen = new Set<string>();
    for (const { batch } of own) {
      for (const [id, { table, before }] of batch.edits) {
        if (table === 'routes' && before && !seen.has(id)) return true;
        seen.add(id);
      }
    }
    return false;
  }

  private creates(id: string): boolean {
    const edit = this.batch.edits.get(id);
    return edit !== undefined && !edit.before;
  }

  private needsAny(ids: ReadonlySet<string>): boolean {
    if (ids.size === 0) return false;
    this.needed ??= new Set(
      [...this.batch.edits.values()].flatMap(({ before }) => referencesOf(before?.entry)),
    );
    return common(this.needed, ids).length > 0;
  }
}
