// A copy of the cluster that stays current as a manager's does: by watches and the incremental
// translator. Through an outage it keeps what it has.
import {
  Backoff,
  childController,
  Notifier,
  isApiError,
  RestoreDetector,
  sleep,
  type ApiError,
  type KubeObject,
} from '@holdfast/kube';
import {
  CrdWatch,
  KindCache,
  runTogether,
  type CacheContext,
  type KindSink,
} from '@holdfast/manager/caches';
import { ALL_KINDS, KINDS } from '@holdfast/manager/kinds';
import { noObjects, surveyTranslator, type Survey } from '@holdfast/model';
import { some } from '@holdfast/model/words';
import { createTranslator, type Kind, type ParserOptions, type Translator } from '@holdfast/parser';
import type { Trouble } from '@holdfast/web/api';
import { References } from './references.ts';

/** A person is looking, so changes may gather for this long. */
const GATHER_MS = 100;
/** An API server that is starting refuses everyone for a moment. */
const REFUSALS_TO_BELIEVE = 5;
/** Most objects of these kinds are nothing to Holdfast, and the translator says when one matters. */
const BUSY_KINDS: readonly Kind[] = ['EndpointSlice'];

interface Failure {
  readonly error: ApiError;
  readonly since: number;
}

export class Mirror {
  private readonly translator: Translator;
  private readonly references: References;
  private readonly changed: Notifier;
  private readonly crds: CrdWatch;
  private readonly listed: readonly KindCache[];
  private readonly objects = new Map<Kind, Map<string, KubeObject>>();
  /** Kinds whose changes the user may not watch. */
  private readonly unwatched = new Set<Kind>();
  private fetchFailure: Failure | undefined;
  private isWarm = false;
  private latest: Survey | undefined;

  constructor(
    private readonly context: CacheContext,
    private readonly options: ParserOptions,
  ) {
    const notify = (): void => this.changed.notify();
    this.changed = new Notifier(context.clock);
    this.translator = createTranslator(options);
    this.references = new References(context, this.translator, notify);
    this.crds = new CrdWatch(context);
    this.listed = ALL_KINDS.filter((kind) => KINDS[kind].source !== 'referenced').map(
      (kind) => new KindCache(context, kind, this.sinkFor(kind), this.crds, notify),
    );
  }

  run(signal: AbortSignal): Promise<void> {
    const referenced = ALL_KINDS.filter((kind) => KINDS[kind].source === 'referenced');
    return runTogether(signal, {
      ...Object.fromEntries(this.listed.map((cache) => [cache.kind, cache.run.bind(cache)])),
      ...Object.fromEntries(referenced.map((kind) => [kind, this.watchMetadata.bind(this, kind)])),
      crds: (signal) => this.crds.run(signal),
      restores: (signal) => new RestoreDetector(this.context.client).run(signal),
      translation: (signal) => this.translate(signal),
    });
  }

  survey(): Survey | undefined {
    if (!this.isWarm) return undefined;
    this.flush();
    return (this.latest ??= surveyTranslator(
      this.translator,
      {
        ...noObjects(),
        ...Object.fromEntries([...this.objects].map(([kind, all]) => [kind, [...all.values()]])),
      },
      this.options,
      this.notJudged(),
      { watchedNamespaces: this.context.options.watchNamespaces },
    ));
  }

  troubles(): Trouble[] {
    const failures = (isUnknown: boolean): (Failure & { kind: string })[] =>
      this.listed.flatMap(({ kind, state, failure }) =>
        failure && (state.type === 'unknown') === isUnknown ? { kind, ...failure } : [],
      );
    const ofFetches = this.fetchFailure ? [{ kind: 'Secrets', ...this.fetchFailure }] : [];
    const byType = { unlisted: failures(true), stale: [...failures(false), ...ofFetches] };
    return (['unlisted', 'stale'] as const).flatMap((type) => {
      const [first] = byType[type].toSorted((a, b) => a.since - b.since);
      if (!first) return [];
      const sinceMs = Date.now() - (this.context.clock.now() - first.since);
      const kinds = byType[type].map(({ kind }) => kind);
      return { type, kinds, sinceMs, error: first.error.message };
    });
  }

  private notJudged(): string[] {
    const withheld = some([...this.references.withheld].sort());
    const watched = some(this.context.options.watchNamespaces);
    return [
      ...(watched ? [`Namespaces other than ${watched}, which are not watched.`] : []),
      ...(withheld ? [`Whatever needs ${withheld}, which you may not read.`] : []),
      ...[...this.unwatched].map((kind) => `Later changes to ${kind}s, which you may not watch.`),
    ];
  }

  private sinkFor(kind: Kind): KindSink {
    const all = new Map<string, KubeObject>();
    this.objects.set(kind, all);
    const keyOf = ({ metadata }: KubeObject): string =>
      `${metadata.namespace ?? ''}/${metadata.name}`;
    const touch = (): void => {
      if (!BUSY_KINDS.includes(kind)) this.latest = undefined;
      this.changed.notify();
    };
    return {
      replace: (objects) => {
        all.clear();
        for (const object of objects) all.set(keyOf(object), object);
        this.translator.replace(kind, objects);
        touch();
      },
      set: (object) => {
        all.set(keyOf(object), object);
        this.translator.set(kind, object);
        touch();
      },
      remove: (object) => {
        const { namespace, name } = object.metadata;
        all.delete(keyOf(object));
        this.translator.remove({ kind, namespace, name });
        touch();
      },
    };
  }

  /** Many who may look at routes may not list Secrets. The view then does without, and says so. */
  private async watchMetadata(kind: Kind, signal: AbortSignal): Promise<void> {
    const watch = childController(signal);
    let refusals = 0;
    const cache: KindCache = new KindCache(
      this.context,
      kind,
      this.references.sink(kind),
      this.crds,
      () => {
        refusals = isApiError(cache.failure?.error, 'forbidden') ? refusals + 1 : 0;
        if (refusals < REFUSALS_TO_BELIEVE) return;
        this.unwatched.add(kind);
        this.latest = undefined;
        watch.abort();
      },
    );
    await cache.run(watch.signal);
  }

  private flush(): void {
    const translation = this.translator.flush();
    this.references.follow(translation);
    if (translation.fleets.size + translation.problems.length > 0) this.latest = undefined;
    if (translation.referenced.length > 0) this.changed.notify();
  }

  /** One kind that fails must not hide the rest, but with none listed there is nothing to show. */
  private isSettled(): boolean {
    return (
      this.listed.every(({ state, failure }) => state.type !== 'unknown' || failure) &&
      this.listed.some(({ state }) => state.type === 'synced')
    );
  }

  private async translate(signal: AbortSignal): Promise<never> {
    const { clock } = this.context;
    const backoff = new Backoff();
    for (;;) {
      await this.changed.wait(signal);
      await sleep(clock, GATHER_MS, signal);
      if (!this.isWarm && !this.isSettled()) continue;
      try {
        this.flush();
        // A ConfigMap may name a Secret in turn.
        while (!this.references.areFetched) {
          await this.references.fetch(signal);
          this.flush();
          this.latest = undefined;
        }
        this.fetchFailure = undefined;
        backoff.reset();
      } catch (error) {
        if (!isApiError(error)) throw error;
        this.fetchFailure = { error, since: this.fetchFailure?.since ?? clock.now() };
        await sleep(clock, backoff.next(error), signal);
        this.changed.notify();
      }
      this.isWarm = true;
    }
  }
}
