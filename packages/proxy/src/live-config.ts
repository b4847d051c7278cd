import { once } from 'node:events';
import {
  canonicalJson,
  entryId,
  ProxyConfig,
  readEntry,
  type Change,
  type ConfigOrigin,
  type ProxyFacts,
  type Push,
  type RawChange,
  type RefusedEntry,
} from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import type { Registry } from 'prom-client';
import type { DataPlane } from './haproxy/data-plane.ts';
import { isEmpty, isLive, wasEverLive, type State } from './haproxy/state.ts';
import { Refusal } from './refusal.ts';
import { SavedConfig } from './state/saved-config.ts';
import { CLUSTER_FILE, FACTS_FILE, SideFile } from './state/side-file.ts';
import { atMost, type Clock } from './system.ts';

const SETTLE_WAIT_MS = 1_000;
const EMPTY_HASH = new ProxyConfig().hash;

/** A delta against `base`, or with no base a snapshot. It names each entry at most once. */
export interface Update extends Pick<Push, 'base' | 'hash' | 'cluster' | 'facts'> {
  readonly changes: readonly RawChange[];
}

export interface LiveConfigOptions {
  readonly dataPlane: Pick<
    DataPlane,
    'state' | 'apply' | 'setFacts' | 'idle' | 'refused' | 'notReady'
  >;
  readonly stateDir: string;
  readonly logger: Logger;
  readonly registry: Registry;
  readonly clock: Clock;
}

/**
 * The config that this proxy holds, and its one way into HAProxy and then onto disk. Entries are
 * hashed and saved as they were sent, so a later release can serve what this one had to close.
 */
export class LiveConfig {
  readonly #dataPlane: LiveConfigOptions['dataPlane'];
  readonly #logger: Logger;
  readonly #clock: Clock;
  readonly #saved: SavedConfig;
  readonly #clusterFile: SideFile<string>;
  readonly #factsFile: SideFile<ProxyFacts>;
  readonly #unreadable = new Map<string, RefusedEntry>();
  #held = new ProxyConfig<RawChange>();
  #origin: ConfigOrigin | undefined;
  #facts: ProxyFacts | undefined;
  /** Held but not live yet, and so not fit to be saved. */
  #unsaved = new Map<string, RawChange>();
  #start = (): void => undefined;
  readonly #loaded = new Promise<void>((resolve) => (this.#start = resolve)).then(() =>
    this.#load(),
  );
  /** Resolves once the config from disk is live, or has failed, or was found not to exist. */
  readonly restored = this.#loaded.then(() => this.#restore());

  constructor({ dataPlane, clock, ...rest }: LiveConfigOptions) {
    this.#dataPlane = dataPlane;
    this.#logger = rest.logger;
    this.#clock = clock;
    this.#saved = new SavedConfig({
      ...rest,
      snapshot: () =>
        isLive(dataPlane.state)
          ? { changes: this.#held.snapshot(), hash: this.#held.hash }
          : undefined,
    });
    this.#clusterFile = new SideFile(rest.stateDir, CLUSTER_FILE, rest.logger);
    this.#factsFile = new SideFile(rest.stateDir, FACTS_FILE, rest.logger);
  }

  /** Serves the config from disk, and then looks after the state file. */
  async run(signal: AbortSignal): Promise<void> {
    this.#start();
    await this.restored;
    const finished = new AbortController();
    await Promise.all([
      this.#saved.run(finished.signal),
      this.#lastUpdate(signal).then(() => finished.abort()),
    ]);
  }

  /** Null unless HAProxy serves exactly what is held, so that a manager assumes nothing wrong. */
  get hash(): string | null {
    return this.#isServed() ? this.#held.hash : null;
  }

  /** Undefined while no config is held. */
  get origin(): ConfigOrigin | undefined {
    return this.#origin;
  }

  /** Undefined until a manager has told it some. */
  get facts(): ProxyFacts | undefined {
    return this.#facts;
  }

  /** True while writes to the state directory fail. */
  get unsaved(): boolean {
    return this.#saved.failing || this.#clusterFile.failing || this.#factsFile.failing;
  }

  get draining(): boolean {
    return this.#dataPlane.state.phase === 'draining';
  }

  get empty(): boolean {
    return isEmpty(this.#dataPlane.state);
  }

  get everLive(): boolean {
    return wasEverLive(this.#dataPlane.state);
  }

  table(name: string): ReadonlyMap<string, unknown> {
    return this.#held.table(name);
  }

  *refused(): Generator<RefusedEntry> {
    yield* this.#unreadable.values();
    yield* this.#dataPlane.refused();
  }

  /**
   * Why no request can be served with this config, however well HAProxy runs. A Gateway with no
   * valid listener still sends its settings and is not idle, so that its pods can be rolled out.
   */
  whyIdle(): string | undefined {
    if (this.#held.hash === EMPTY_HASH) return 'no IngressClass or Gateway asks for this fleet';
    const listeners = this.#held.table('listeners').size;
    if (listeners === 0) return undefined;
    const refused = new Map<string, string>();
    for (const { table, key, reason } of this.refused())
      if (table === 'listeners') refused.set(key, reason);
    const [reason] = refused.values();
    return refused.size >= listeners ? `every listener is refused: ${reason ?? ''}` : undefined;
  }

  /** Waits until the disk has been read, and gives the updates under way a moment to finish. */
  async settled(): Promise<void> {
    // A proxy that looked empty meanwhile would be given any cluster's config.
    await this.#loaded;
    const idle = this.restored.then(() => this.#dataPlane.idle());
    await atMost(SETTLE_WAIT_MS, idle, this.#clock);
  }

  /** Resolves once the update is live. `admit` runs when its turn comes, and throws to refuse it. */
  async update(update: Update, admit?: () => void): Promise<void> {
    // No update may overtake the config from disk.
    await this.restored;
    if (this.draining) throw new Refusal('not-applied', 'the proxy is draining');
    let sideFilesSaved: Promise<void> | undefined;
    await this.#apply(() => {
      admit?.();
      const changes = this.#hold(update);
      this.#origin = { cluster: update.cluster };
      for (const change of changes) this.#unsaved.set(entryId(change), change);
      const hasNewFacts = this.#takeFacts(update.facts);
      if (changes.length > 0 || hasNewFacts || !this.#isServed()) return changes;
      sideFilesSaved = this.#saveSideFiles();
      return undefined;
    });
    await sideFilesSaved;
  }

  /** For the data plane to call whenever all that is held has gone live. */
  async onLive(before: State): Promise<void> {
    const { hash } = this.#held;
    const isRoutine = before.phase !== 'failed' && wasEverLive(before);
    this.#logger.log(isRoutine ? 'debug' : 'info', 'The config is live', { hash });
    const unsaved = [...this.#unsaved.values()];
    this.#unsaved = new Map();
    await this.#saved.save({ changes: unsaved, hash });
    await this.#saveSideFiles();
  }

  /** For the data plane to call at each tick. */
  retrySavingSideFiles(): void {
    if (this.#clusterFile.failing || this.#factsFile.failing) void this.#saveSideFiles();
  }

  /** An update that is under way when the signal comes must still be saved. */
  async #lastUpdate(signal: AbortSignal): Promise<void> {
    if (!signal.aborted) await once(signal, 'abort');
    await this.#dataPlane.idle();
  }

  /** A draining proxy keeps its hash, or a manager would send it snapshots until it exits. */
  #isServed(): boolean {
    if (!isLive(this.#dataPlane.state)) return false;
    return this.draining || this.#dataPlane.notReady() === undefined;
  }

  async #load(): Promise<void> {
    const savedAtMs = await this.#saved.lastWrittenMs();
    const cluster = await this.#clusterFile.read();
    this.#takeFacts(await this.#factsFile.read());
    const saved = await this.#saved.load();
    if (!saved) return;
    this.#held = saved;
    this.#origin = cluster === undefined ? { savedAtMs } : { cluster };
  }

  async #saveSideFiles(): Promise<void> {
    await Promise.all([
      this.#clusterFile.write(this.#origin?.cluster),
      this.#factsFile.write(this.#facts),
    ]);
  }

  /** Returns whether they are new. */
  #takeFacts(facts: ProxyFacts | undefined): boolean {
    if (!facts || canonicalJson(facts) === canonicalJson(this.#facts ?? null)) return false;
    this.#facts = facts;
    this.#dataPlane.setFacts(facts);
    return true;
  }

  async #restore(): Promise<void> {
    if (!this.#origin || this.draining) return;
    const saved = this.#held;
    this.#logger.info('Serving the last good config from disk', { hash: saved.hash });
    await this.#apply(() => saved.snapshot()).catch(tolerate);
  }

  /** Takes all of an update or none of it, and returns the changes that made a difference. */
  #hold({ base, hash, changes }: Update): RawChange[] {
    const held = this.#held;
    if (base !== null && this.empty) {
      throw new Refusal('hash-mismatch', 'this proxy has no config yet; send a snapshot');
    }
    // A repeat, after a lost answer or a failure to apply, has an old base and the hash held. Its
    // changes are still compared, since an equal hash does not prove that the entries are equal.
    if (base !== null && base !== held.hash && hash !== held.hash) {
      throw new Refusal('hash-mismatch', `this proxy holds ${held.hash}; send a snapshot`);
    }
    const all = base === null ? [...changes, ...held.removalsFor(changes)] : changes;
    // Undoing in the rare bad case is cheaper than hashing everything twice in the good one.
    const undo = all.map(([name, key]): RawChange => [
      name,
      key,
      held.table(name).get(key) ?? null,
    ]);
    const effective = held.apply(all);
    if (held.hash === hash) return effective;
    held.apply(undo);
    throw new Refusal('hash-mismatch', 'the changes do not lead to the hash that came with them');
  }

  /** `take` runs in the data plane's queue. What it throws is passed on as it is. */
  async #apply(take: () => readonly RawChange[] | undefined): Promise<void> {
    let failureLevel: 'debug' | 'error' | undefined;
    try {
      await this.#dataPlane.apply(() => {
        const changes = take()?.flatMap((change) => this.#read(change));
        failureLevel = this.#dataPlane.state.phase === 'failed' ? 'debug' : 'error';
        return changes;
      });
    } catch (error) {
      if (!failureLevel) throw error;
      this.#logger.log(failureLevel, 'The config is not live yet', { error });
      throw new Refusal('not-applied', 'the change did not go live', { cause: error });
    }
  }

  #read(raw: RawChange): Change[] {
    const { change, refusal } = readEntry(raw);
    if (refusal === undefined) {
      this.#unreadable.delete(entryId(raw));
    } else {
      const entry = { table: raw[0], key: raw[1], reason: refusal };
      this.#unreadable.set(entryId(raw), entry);
      this.#logger.warn('Closed an entry that this release cannot read', entry);
    }
    return change ? [change] : [];
  }
}

/** A failure to apply is logged where it happens, and is retried. Anything else is a bug. */
function tolerate(error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
}
