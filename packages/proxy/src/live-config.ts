import {
  entryId,
  ProxyConfig,
  readEntry,
  type Change,
  type ConfigOrigin,
  type Push,
  type RawChange,
  type RefusedEntry,
} from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import type { Registry } from 'prom-client';
import type { DataPlane } from './haproxy/data-plane.ts';
import { Refusal } from './refusal.ts';
import { ClusterFile } from './state/cluster-file.ts';
import { SavedConfig } from './state/saved-config.ts';
import { atMost, everyInterval } from './system.ts';

const RETRY_INTERVAL_MS = 1_000;
const SETTLE_WAIT_MS = 1_000;
const EMPTY_HASH = new ProxyConfig().hash;

/** A delta against `base`, or with no base a snapshot. It names each entry at most once. */
export interface Update extends Pick<Push, 'base' | 'hash' | 'cluster'> {
  readonly changes: readonly RawChange[];
}

export interface LiveConfigOptions {
  readonly dataPlane: Pick<DataPlane, 'apply' | 'refused' | 'notReady'>;
  readonly stateDir: string;
  readonly logger: Logger;
  readonly registry: Registry;
  /** Awaited once HAProxy has been started or adopted, before anyone is told. */
  readonly onFirstLive: () => Promise<void>;
}

/**
 * The config that this proxy holds, and its one way into HAProxy and then onto disk. Entries are
 * hashed and saved as they were sent, so a later release can serve what this one had to close.
 */
export class LiveConfig {
  readonly #dataPlane: LiveConfigOptions['dataPlane'];
  readonly #logger: Logger;
  readonly #onFirstLive: () => Promise<void>;
  readonly #saved: SavedConfig;
  readonly #clusterFile: ClusterFile;
  readonly #unreadable = new Map<string, RefusedEntry>();
  #held = new ProxyConfig<RawChange>();
  #origin: ConfigOrigin | undefined;
  #phase: 'empty' | 'applying' | 'failed' | 'live' = 'empty';
  /** Held but not live yet, and so not fit to be saved. */
  #unsaved = new Map<string, RawChange>();
  #everLive = false;
  #stop: AbortSignal | undefined;
  #start = (): void => undefined;
  /** Shut until `run`, so that no update overtakes the config from disk. */
  #queue: Promise<unknown> = new Promise<void>((resolve) => (this.#start = resolve));
  readonly #loaded: Promise<void>;
  readonly #restored: Promise<void>;

  constructor({ dataPlane, onFirstLive, ...rest }: LiveConfigOptions) {
    this.#dataPlane = dataPlane;
    this.#logger = rest.logger;
    this.#onFirstLive = onFirstLive;
    this.#saved = new SavedConfig({
      ...rest,
      snapshot: () =>
        this.#phase === 'live'
          ? { changes: this.#held.snapshot(), hash: this.#held.hash }
          : undefined,
    });
    this.#clusterFile = new ClusterFile(rest.stateDir, rest.logger);
    this.#loaded = this.#enqueue(() => this.#load());
    this.#restored = this.#enqueue(() => this.#restore());
  }

  /** Serves the config from disk, then takes updates and retries those that HAProxy refused. */
  async run(signal: AbortSignal): Promise<void> {
    this.#stop = signal;
    this.#start();
    await this.#restored;
    const retrying = everyInterval(RETRY_INTERVAL_MS, signal, async () => {
      if (this.#phase === 'failed') await this.#enqueue(() => this.#goLive([])).catch(tolerate);
      if (this.#clusterFile.failing) await this.#enqueue(() => this.#saveOrigin());
    });
    // An update that is under way when the signal comes must still be saved.
    const finished = new AbortController();
    const updating = retrying.then(() => this.#queue).finally(() => finished.abort());
    await Promise.all([updating, this.#saved.run(finished.signal)]);
  }

  /** Null unless HAProxy serves exactly what is held, so that a manager assumes nothing wrong. */
  get hash(): string | null {
    return this.#isServed() ? this.#held.hash : null;
  }

  /** Undefined while no config is held. */
  get origin(): ConfigOrigin | undefined {
    return this.#origin;
  }

  /** True while writes to the state directory fail. */
  get unsaved(): boolean {
    return this.#saved.failing || this.#clusterFile.failing;
  }

  get draining(): boolean {
    return this.#stop?.aborted ?? false;
  }

  get empty(): boolean {
    return this.#phase === 'empty';
  }

  get everLive(): boolean {
    return this.#everLive;
  }

  /** Resolves once the config from disk is live, or has failed, or was found not to exist. */
  get restored(): Promise<void> {
    return this.#restored;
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
    await atMost(SETTLE_WAIT_MS, this.#queue);
  }

  /** Resolves once the update is live. `admit` runs when its turn comes, and throws to refuse it. */
  update(update: Update, admit?: () => void): Promise<void> {
    return this.#enqueue(async () => {
      admit?.();
      if (this.draining) throw new Refusal('not-applied', 'the proxy is draining');
      const changes = this.#hold(update);
      this.#origin = { cluster: update.cluster };
      if (changes.length === 0 && this.#isServed()) return this.#saveOrigin();
      for (const change of changes) this.#unsaved.set(entryId(change), change);
      await this.#goLive(changes);
    });
  }

  #enqueue(job: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(job);
    // A failure is for the job's caller to handle, and must not fail the next job.
    this.#queue = done.catch(() => undefined);
    return done;
  }

  /** A draining proxy keeps its hash, or a manager would send it snapshots until it exits. */
  #isServed(): boolean {
    if (this.#phase !== 'live') return false;
    return this.#stop?.aborted === true || this.#dataPlane.notReady() === undefined;
  }

  async #load(): Promise<void> {
    const savedAtMs = await this.#saved.lastWrittenMs();
    const cluster = await this.#clusterFile.read();
    const saved = await this.#saved.load();
    if (!saved) return;
    this.#held = saved;
    this.#origin = cluster === undefined ? { savedAtMs } : { cluster };
  }

  #saveOrigin(): Promise<void> {
    return this.#clusterFile.write(this.#origin?.cluster);
  }

  async #restore(): Promise<void> {
    await this.#loaded;
    if (!this.#origin) return;
    const saved = this.#held;
    this.#logger.info('Serving the last good config from disk', { hash: saved.hash });
    await this.#goLive(saved.snapshot()).catch(tolerate);
  }

  /** Takes all of an update or none of it, and returns the changes that made a difference. */
  #hold({ base, hash, changes }: Update): RawChange[] {
    const held = this.#held;
    if (base !== null && this.#phase === 'empty') {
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

  async #goLive(changes: readonly RawChange[]): Promise<void> {
    const recovering = this.#phase === 'failed';
    this.#phase = 'applying';
    try {
      await this.#dataPlane.apply(changes.flatMap((change) => this.#read(change)));
    } catch (error) {
      this.#phase = 'failed';
      this.#logger.log(recovering ? 'debug' : 'error', 'The config is not live yet', { error });
      throw new Refusal('not-applied', 'HAProxy did not take the change', { cause: error });
    }
    if (!this.#everLive) await this.#onFirstLive();
    this.#phase = 'live';
    const { hash } = this.#held;
    const level = recovering || !this.#everLive ? 'info' : 'debug';
    this.#logger.log(level, 'The config is live', { hash });
    this.#everLive = true;
    const unsaved = [...this.#unsaved.values()];
    this.#unsaved = new Map();
    await this.#saved.save({ changes: unsaved, hash });
    await this.#saveOrigin();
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
