import { ProxyConfig, type ProxyState } from '@holdfast/config';
import { isApiError } from '@holdfast/kube';
import type { Fleet } from '@holdfast/parser';
import type { Context, ProxyOrigin } from '../context.ts';
import { SYSTEM_NAMESPACE, type ClusterIdentity } from '../pinned-client.ts';
import { hasConfig, type ProxyTarget } from './admin-client.ts';

/** On a Namespace. Its value is this cluster's id, so a copy of it in another cluster does nothing. */
const ACCEPT_ANNOTATION = 'holdfast.dev/accept-cluster';
const REREAD_AFTER_MS = 1_000;
const EMPTY_HASH = new ProxyConfig().hash;

export interface Hold {
  /** Why, and the command that goes ahead. */
  readonly message: string;
  /** The Namespace that the command annotates. */
  readonly namespace: string;
}

function routesNothing({ config }: Fleet): boolean {
  const hasStreams = [...config.table('listeners').values()].some(
    (listener) => 'streams' in listener && listener.streams.length > 0,
  );
  return config.table('routes').size === 0 && !hasStreams;
}

/** Keeps this cluster's config from replacing another cluster's, until an operator asks for that. */
export class ClusterGuard {
  private accepted = false;
  private namespace = SYSTEM_NAMESPACE;
  private lastRead: { readonly at: number; readonly done: Promise<void> } | undefined;

  constructor(private readonly context: Context) {}

  /** Whether the proxy must be left as it is, going by the annotation as it was last read. */
  forbids(target: ProxyTarget, proxy: ProxyState, fleet: Fleet | undefined): boolean {
    return this.foreignOrigin(target, proxy, fleet) !== undefined;
  }

  /** The same, after a look for the annotation, and with what to tell the operator. */
  async holdOn(
    target: ProxyTarget,
    proxy: ProxyState,
    fleet: Fleet | undefined,
    signal: AbortSignal,
  ): Promise<Hold | undefined> {
    const origin = this.foreignOrigin(target, proxy, fleet);
    if (!origin) return undefined;
    await this.readAnnotation(signal);
    if (this.accepted) return undefined;
    const { namespace } = this;
    const why =
      origin.type === 'cluster'
        ? `its config came from another cluster (${origin.id})`
        : 'its config seems to have come from another cluster';
    const annotation = `${ACCEPT_ANNOTATION}=${this.context.client.cluster?.id ?? ''}`;
    const command = `kubectl annotate --overwrite namespace ${namespace} ${annotation}`;
    return { namespace, message: `${why}. Once this cluster has all its routes, run: ${command}` };
  }

  /** The proxy has this cluster's config now. A 0.1 proxy cannot remember that, so we do. */
  adopt(target: ProxyTarget): void {
    const { client, proxyOrigins } = this.context;
    if (client.cluster && target.handRun)
      proxyOrigins.set(target.name, { type: 'cluster', id: client.cluster.id });
  }

  private foreignOrigin(
    target: ProxyTarget,
    proxy: ProxyState,
    fleet: Fleet | undefined,
  ): ProxyOrigin | undefined {
    const { cluster } = this.context.client;
    // A provisioned pod was found in this cluster, and its certificate names its owner's UID.
    if (!cluster || this.accepted || !target.handRun) return undefined;
    const { hash } = proxy;
    const nothingToLose = hash === EMPTY_HASH || hash === fleet?.config.hash;
    if (nothingToLose) return undefined;
    const origin = this.originOf(target, proxy, fleet, cluster);
    return origin?.type === 'cluster' && origin.id === cluster.id ? undefined : origin;
  }

  /** Undefined for a proxy with no config, and when nothing speaks against this cluster. */
  private originOf(
    { name }: ProxyTarget,
    proxy: ProxyState,
    fleet: Fleet | undefined,
    cluster: ClusterIdentity,
  ): ProxyOrigin | undefined {
    const { origin } = proxy;
    if (origin?.cluster !== undefined) return { type: 'cluster', id: origin.cluster };
    const { proxyOrigins } = this.context;
    if (hasConfig(proxy) !== 'yes') return undefined;
    const known = proxyOrigins.get(name);
    if (known) return known;
    const predatesCluster = (origin?.savedAtMs ?? Infinity) < cluster.createdAtMs;
    if (!predatesCluster && !(fleet && routesNothing(fleet))) return undefined;
    // Remembered, or the first route that is applied again would take all the others away.
    proxyOrigins.set(name, { type: 'elsewhere' });
    return { type: 'elsewhere' };
  }

  /** Held proxies share one read a second. */
  private readAnnotation(signal: AbortSignal): Promise<void> {
    const now = this.context.clock.now();
    if (!this.lastRead || now - this.lastRead.at >= REREAD_AFTER_MS)
      this.lastRead = { at: now, done: this.read(signal) };
    return this.lastRead.done;
  }

  /** Some providers let nobody write to kube-system, and an empty cluster lacks our own Namespace. */
  private async read(signal: AbortSignal): Promise<void> {
    const { client, options, logger } = this.context;
    try {
      for (const name of [SYSTEM_NAMESPACE, options.namespace]) {
        const metadata = (await client.namespace(name, signal))?.metadata;
        if (!metadata) continue;
        this.namespace = name;
        this.accepted ||= metadata.annotations?.[ACCEPT_ANNOTATION] === client.cluster?.id;
      }
    } catch (error) {
      if (!isApiError(error)) throw error;
      logger.debug('cannot tell whether this cluster has been accepted', { error });
    }
  }
}
