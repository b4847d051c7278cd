import {
  CRDS,
  Discovery,
  fingerprint,
  isApiError,
  qualifiedName,
  Reflector,
  childController,
  versionOnly,
  type Availability,
  type KubeObject,
  type Resource,
} from '@holdfast/kube';
import type { CacheContext } from '../context.ts';

type CustomKind = Pick<Resource, 'group' | 'plural'>;

interface Interest {
  readonly notify: () => void;
  /** Of the CRD as last seen; null before the first list. */
  version: string | undefined | null;
}

/** Says when a CRD is worth looking up again. It sees metadata only, and decides nothing. */
export class CrdWatch {
  private readonly discovery: Discovery;
  private readonly interests = new Map<string, Interest>();
  private healthy = false;

  constructor(private readonly context: CacheContext) {
    this.discovery = new Discovery(context.client);
  }

  /** While false, as without permission to watch CRDs, changes must be polled for. */
  get watching(): boolean {
    return this.healthy;
  }

  lookUp(kind: CustomKind, signal: AbortSignal): Promise<Availability> {
    return this.discovery.lookUp(kind, signal);
  }

  onChange(kind: CustomKind, notify: () => void): void {
    this.interests.set(qualifiedName(kind), { notify, version: null });
  }

  async run(signal: AbortSignal): Promise<void> {
    const { client, logger, options } = this.context;
    const watch = childController(signal);
    let refusals = 0;
    await new Reflector(client, {
      resource: CRDS,
      metadataOnly: true,
      transform: versionOnly,
      mode: options.syncMode,
      pollIntervalMs: options.pollIntervalMs,
      sink: {
        replace: (crds) => this.sawAll(crds),
        set: (crd) => this.saw(crd.metadata.name, fingerprint(crd)),
        remove: ({ metadata }) => this.saw(metadata.name, undefined),
      },
      onStatus: ({ failure }) => {
        if (this.healthy && failure) for (const { notify } of this.interests.values()) notify();
        this.healthy = !failure;
        // An API server that is starting refuses everyone for a moment.
        refusals = isApiError(failure?.error, 'forbidden') ? refusals + 1 : 0;
        if (refusals < 5) return;
        logger.info('not allowed to watch CRDs; polling discovery instead');
        watch.abort();
      },
    }).run(watch.signal);
  }

  private sawAll(crds: readonly KubeObject[]): void {
    const versions = new Map(crds.map((crd) => [crd.metadata.name, fingerprint(crd)]));
    for (const name of this.interests.keys()) this.saw(name, versions.get(name));
  }

  private saw(name: string, version: string | undefined): void {
    const interest = this.interests.get(name);
    if (!interest || interest.version === version) return;
    interest.version = version;
    interest.notify();
  }
}
