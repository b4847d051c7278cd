import { Backoff, jitter } from './backoff.ts';
import type { ApiClient } from './client.ts';
import { foreignAnswer, FutureVersionError, isApiError } from './errors.ts';
import type { Sighting } from './history.ts';
import { NAMESPACES } from './namespaces.ts';
import { pathOf, qualifiedName } from './resource.ts';
import { describeRequest, type ApiRequest } from './transport.ts';
import { sleep, untilAborted } from './waiting.ts';

const INTERVAL_MS = 10_000;
/** Kubernetes calls resource versions opaque. Those of etcd are its revisions; others are left out. */
const REVISION = /^\d+$/;

type Collection = Pick<Sighting, 'resource' | 'namespace'>;

const ALL_NAMESPACES: Collection = {
  resource: NAMESPACES,
  namespace: undefined,
};

/**
 * Tells `client.history` of restores that break no watch: etcd was restored under a running API
 * server, or a load balancer moved us to another one between two watches. Either way we have seen a
 * revision that etcd has not reached. At rest, looking for that takes two one-object lists a round.
 */
export class RestoreDetector {
  /** A kind whose watch cache in the API server is ahead of etcd. */
  private outdated: Collection | undefined;

  constructor(private readonly client: ApiClient) {}

  /** Outlasts every API error, and resolves when the signal aborts. */
  run(signal: AbortSignal): Promise<void> {
    const { clock, logger } = this.client;
    const backoff = new Backoff(1_000);
    return untilAborted(signal, async () => {
      for (;;) {
        let waitMs = jitter(INTERVAL_MS, 0.1);
        try {
          await this.check(signal);
          backoff.reset();
        } catch (error) {
          if (!isApiError(error)) throw error;
          logger.debug("cannot read the cluster's revision", { error });
          waitMs = backoff.next(error);
        }
        await sleep(clock, waitMs, signal);
      }
    });
  }

  private async check(signal: AbortSignal): Promise<void> {
    const { clock, history, logger } = this.client;
    const rewound = this.outdated ?? (await this.findRewound(signal));
    if (!rewound) return;
    const fields = { resource: qualifiedName(rewound.resource) };
    if (!(await this.isWatchCacheAhead(rewound, signal))) {
      logger.warn('etcd was restored; listing everything again', fields);
      this.outdated = undefined;
      history.replaced();
    } else if (!this.outdated) {
      logger.warn(
        'etcd was restored, but the API server still has what it cached before; polling until every kube-apiserver is restarted',
        fields,
      );
      this.outdated = rewound;
      history.replaced(clock.now());
    }
  }

  private async findRewound(signal: AbortSignal): Promise<Collection | undefined> {
    const newestFirst = this.client.history.sightings
      .filter(({ resourceVersion }) => REVISION.test(resourceVersion))
      .map((sighting) => ({ ...sighting, revision: BigInt(sighting.resourceVersion) }))
      .sort((a, b) => Number(b.revision - a.revision));
    for (const { revision, ...collection } of newestFirst) {
      if (!(await this.isAhead(ALL_NAMESPACES, revision, signal))) return undefined;
      // A cluster may keep some kinds in another etcd, which counts its own revisions.
      if (await unlessGone(this.isAhead(collection, revision, signal))) return collection;
    }
    return undefined;
  }

  private isWatchCacheAhead(collection: Collection, signal: AbortSignal): Promise<boolean> {
    const cached = this.revision(collection, { resourceVersion: '0' }, signal);
    return unlessGone(cached.then((revision) => this.isAhead(collection, revision, signal)));
  }

  /** Whether etcd has yet to reach this revision. */
  private async isAhead(
    collection: Collection,
    revision: bigint,
    signal: AbortSignal,
  ): Promise<boolean> {
    if (revision > (await this.revision(collection, {}, signal))) return true;
    // Newer API servers answer that from their watch cache, which may itself be ahead. An exact
    // version of one named object is always read from etcd.
    const exact = { resourceVersion: String(revision), resourceVersionMatch: 'Exact' };
    try {
      await this.revision(collection, exact, signal);
      return false;
    } catch (error) {
      if (error instanceof FutureVersionError) return true;
      // Compacted, and so in the past.
      if (isApiError(error, 'expired')) return false;
      throw error;
    }
  }

  /** The revision of a list that is cheap, since it can hold only the object with one name. */
  private async revision(
    { resource, namespace }: Collection,
    version: ApiRequest['query'],
    signal: AbortSignal,
  ): Promise<bigint> {
    const query = { fieldSelector: 'metadata.name=kube-system', ...version };
    const request: ApiRequest = { verb: 'list', path: pathOf(resource, { namespace }), query };
    const list: { metadata?: { resourceVersion?: string } } = await this.client.json(
      request,
      signal,
    );
    const text = list.metadata?.resourceVersion ?? '';
    if (!REVISION.test(text)) throw foreignAnswer(describeRequest(request));
    return BigInt(text);
  }
}

/** A restore may have taken a kind's CRD away, or our permission to list it. */
function unlessGone(answer: Promise<boolean>): Promise<boolean> {
  return answer.catch((error: unknown) => {
    if (isApiError(error, 'absent', 'forbidden')) return false;
    throw error;
  });
}
