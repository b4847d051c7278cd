import { childController, Notifier, type Clock } from '@holdfast/kube';
import type { Kind, RawObject, Translation, Translator } from '@holdfast/parser';
import { expectHeavyWork, type Logger } from '@holdfast/telemetry';
import { setImmediate } from 'node:timers/promises';
import { Backlog, type ObjectChange } from './backlog.ts';
import type { Metrics } from './metrics.ts';
import { aborted } from './task-group.ts';

/** A translation stops this often, so that the Lease is renewed and proxies are answered. */
const SLICE_MS = 25;
/** A turn takes no further object after this long. Translating one takes up to thirty times as long as storing it. */
const STORING_MS = 2;
/** Storing that takes longer than this announces a long translation. */
const HEAVY_STORING_MS = 10;
const MAX_OBJECTS_PER_TURN = 256;

type Inputs = 'replace' | 'suspend' | 'doubt' | 'set' | 'remove' | 'observe';
export type TranslatorInputs = Pick<Translator, Inputs>;
export type TranslatorOutputs = Omit<Translator, Inputs | 'prepare' | 'flush'>;

/** `namespace` is the one whose changes were translated, if they were all of one. */
type Follower = (translation: Translation, namespace: string | undefined) => void;

interface Edit {
  readonly apply: (inputs: TranslatorInputs) => void;
  readonly namespace: string | undefined;
}

/**
 * Translates as soon as an input changes, and tells its followers what came of it. Changes to
 * watched objects are translated for one namespace at a time, so that a small one never has to
 * reach the proxies together with another namespace's large one.
 */
export class TranslationLoop {
  private readonly notifier: Notifier;
  private readonly backlog: Backlog;
  private readonly followers = new Set<Follower>();
  /** The changes that wait for no turn. A translation that is under way must not see them. */
  private edits: Edit[] = [];
  private turnsBegun = 0;
  private objectsHadTheirTurn = true;
  private translating = false;

  constructor(
    private readonly translator: Translator,
    private readonly metrics: Metrics,
    private readonly logger: Logger,
    private readonly clock: Clock,
  ) {
    this.notifier = new Notifier(clock);
    this.backlog = new Backlog(clock);
  }

  get outputs(): TranslatorOutputs {
    return this.translator;
  }

  /** True while a long translation has stopped half way. Statuses cannot be judged then. */
  get busy(): boolean {
    return this.translating;
  }

  /** Changes an input in the next translation. `namespace` is charged with what that costs. */
  change(apply: Edit['apply'], namespace?: string): void {
    this.edits.push({ apply, namespace });
    this.notifier.notify();
  }

  /** Changes a watched object when its namespace has its turn. */
  changeInTurn(change: ObjectChange): void {
    this.backlog.add(change);
    this.notifier.notify();
  }

  replace(kind: Kind, objects: Iterable<RawObject>): void {
    this.backlog.drop(kind);
    this.change((inputs) => inputs.replace(kind, objects));
  }

  /** How long a namespace that has made costly changes must wait before it makes another. */
  restMs(namespace: string): number {
    return this.backlog.restMs(namespace);
  }

  /** Calls `follower` after every translation, until the signal aborts. */
  async follow(signal: AbortSignal, follower: Follower): Promise<void> {
    this.followers.add(follower);
    await aborted(signal);
    this.followers.delete(follower);
  }

  /** Resolves once every change so far has been translated. */
  async settle(signal: AbortSignal): Promise<void> {
    const translated = childController(signal);
    const { turnsBegun } = this;
    const isTaken = this.backlog.hurry();
    this.change(() => undefined);
    await this.follow(translated.signal, () => {
      if (this.turnsBegun > turnsBegun && isTaken()) translated.abort();
    });
    signal.throwIfAborted();
  }

  async run(signal: AbortSignal): Promise<void> {
    const { clock } = this;
    for (let deadline = Infinity; ;) {
      const waitMs = Math.min(this.backlog.waitMs(), deadline - clock.now());
      if (waitMs <= 0) this.notifier.notify();
      await this.notifier.wait(signal, waitMs > 0 && waitMs < Infinity ? waitMs : undefined);
      // Watch events that have already arrived join this batch; nothing waits for later ones.
      await setImmediate();
      const isDue = this.edits.length > 0 || this.backlog.waitMs() === 0 || deadline <= clock.now();
      if (isDue) deadline = (await this.takeTurn(signal)).nextDeadline ?? Infinity;
    }
  }

  private async takeTurn(signal: AbortSignal): Promise<Translation> {
    const { clock, translator } = this;
    const began = clock.now();
    this.turnsBegun++;
    const namespace = this.giveInputs();
    if (clock.now() - began > HEAVY_STORING_MS) expectHeavyWork();
    this.translating = true;
    for (;;) {
      const now = clock.now();
      if (translator.prepare(now, () => clock.now() - now > SLICE_MS)) break;
      expectHeavyWork();
      await setImmediate();
      signal.throwIfAborted();
    }
    const translation = translator.flush(clock.now());
    this.translating = false;
    this.metrics.translationSeconds.observe((clock.now() - began) / 1000);
    for (const error of translation.errors)
      this.logger.error('translating an object failed', { error, stack: error.stack });
    for (const follower of this.followers) follower(translation, namespace);
    this.backlog.charge(namespace ?? '', clock.now() - began);
    return translation;
  }

  /** Returns the namespace that the inputs are of, if they are all of one. */
  private giveInputs(): string | undefined {
    const edits = this.edits;
    this.edits = [];
    for (const { apply } of edits) apply(this.translator);
    const namespaces = new Set(edits.flatMap(({ namespace }) => namespace ?? []));
    // Edits get a translation of their own, but not two in a row while objects wait.
    const served = edits.length > 0 && this.objectsHadTheirTurn ? undefined : this.giveObjects();
    this.objectsHadTheirTurn = served !== undefined || this.backlog.waitMs() > 0;
    if (served) namespaces.add(served);
    return namespaces.size === 1 ? [...namespaces][0] : undefined;
  }

  /** Returns the namespace whose turn it was. */
  private giveObjects(): string | undefined {
    const until = this.clock.now() + STORING_MS;
    let namespace: string | undefined;
    for (let count = 0; count < MAX_OBJECTS_PER_TURN; count++) {
      const change = this.backlog.take(namespace);
      if (!change) break;
      const { ref, object } = change;
      namespace = ref.namespace ?? '';
      if (object) this.translator.set(ref.kind, object);
      else this.translator.remove(ref);
      if (this.clock.now() > until) break;
    }
    return namespace;
  }
}
