import { referencesIn } from '../inspection/needed-entries.ts';
import { Batch, idOf, type Edit } from './batch.ts';

function referencesOf(entry: unknown): string[] {
  return [...referencesIn(entry)].map(([table, key]) => idOf({ table, key }));
}

/** A batch that one proxy has not been sent in full yet. */
export class Delayed {
  /** The earlier ones that must be sent in full before this begins. */
  readonly blockers = new Set<Delayed>();
  /** Once it has begun, those that are left, with the next one last. */
  steps: Batch[] | undefined;
  /** The number of the push that took its latest step. */
  lastTurn = 0;
  /** The batch that it began with may be other proxies' too, and is not to be changed. */
  private isShared = true;
  /** The entries that its old versions refer to. */
  private needed: Set<string> | undefined;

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
    this.needed = undefined;
  }

  sharesNamespaceWith({ namespaces }: Batch): boolean {
    return [...namespaces].some((namespace) => this.batch.namespaces.has(namespace));
  }

  /** Whether a later batch must stay behind this one. Endpoints never wait for their own namespace. */
  holdsBack(later: Batch): boolean {
    const isOwn = this.sharesNamespaceWith(later);
    return [...later.edits.values()].some((edit) => {
      const { table, before, after } = edit;
      if (this.batch.edits.has(idOf(edit))) return true;
      const movesEndpoints = table === 'endpointLists' || (table === 'backends' && before && after);
      if (isOwn && !movesEndpoints) return true;
      return after ? referencesOf(after.entry).some((id) => this.creates(id)) : this.needs(edit);
    });
  }

  /**
   * A change of listeners touches every route of its Gateway. Its edits of routes that this batch is
   * still creating can follow later, as if those routes had come after the listeners. Returns the
   * change without them and those edits, or undefined if it cannot be parted so.
   */
  partListenerChange(later: Batch): [rest: Batch, followUp: Batch] | undefined {
    const edits = [...later.edits.values()];
    if (!edits.some(({ table }) => table === 'listeners') || this.sharesNamespaceWith(later))
      return undefined;
    const [rest, followUp] = [new Batch(later.namespaces), new Batch(this.batch.namespaces)];
    for (const edit of edits) {
      const isNewRoute = ['routes', 'hostLists'].includes(edit.table) && this.creates(idOf(edit));
      (isNewRoute ? followUp : rest).add(edit);
    }
    const canPart =
      followUp.edits.size > 0 &&
      !this.holdsBack(rest) &&
      !new Delayed(followUp, this.since).holdsBack(rest);
    return canPart ? [rest, followUp] : undefined;
  }

  private creates(id: string): boolean {
    const edit = this.batch.edits.get(id);
    return edit !== undefined && !edit.before;
  }

  private needs(edit: Edit): boolean {
    if (edit.table === 'routes' || edit.table === 'listeners') return false;
    this.needed ??= new Set(
      [...this.batch.edits.values()].flatMap(({ before }) => referencesOf(before?.entry)),
    );
    return this.needed.has(idOf(edit));
  }
}
