import { randomUUID } from 'node:crypto';
import * as env from '@holdfast/envtest';
import { until } from '../clock.ts';
import type { Running } from '../contenders/running.ts';
import { startBackend, type Backend } from '../load/haproxy.ts';
import type { ControllerName, RouteKind } from '../options.ts';
import { selfSigned } from './certificates.ts';
import type { Cluster } from './cluster.ts';
import { limitsPolicy, requireLogin, type Credentials } from './policies.ts';
import * as routes from './routes.ts';

const WRITERS = 16;
/** Where the API server keeps each kind, under /registry. */
const FOLDERS = {
  Secret: 'secrets',
  Service: 'services/specs',
  EndpointSlice: 'endpointslices',
  Ingress: 'ingress',
  HTTPRoute: 'gateway.networking.k8s.io/httproutes',
  RoutePolicy: 'holdfast.dev/routepolicies',
};
type StoredKind = keyof typeof FOLDERS;

interface Stored {
  readonly metadata: env.Metadata & { readonly uid: string };
  readonly status?: {
    loadBalancer?: { ingress?: unknown[] };
    parents?: unknown[];
    ancestors?: unknown[];
  };
}

function hasStatus({ status }: Stored): boolean {
  return Boolean((status?.parents ?? status?.ancestors ?? status?.loadBalancer?.ingress)?.length);
}

export interface StartOptions {
  /** The route that tells when it serves. By default the site's last. */
  readonly awaited?: string;
}

export interface Contender {
  readonly name: ControllerName;
  readonly controllers: Readonly<Record<RouteKind, string>>;
  /** Set if each change takes it seconds: the most changes that a scenario may ask of it. */
  readonly mostSamples?: number;
  /** Starts it with nothing saved, and resolves once it serves the site. Clean-up stops it. */
  start(site: Site, options?: StartOptions): Promise<Running>;
}

/** One contender's namespace, with routes of one kind. Each has its own host, Service and slice. */
export class Site implements routes.RouteStyle {
  /** The names of the standing routes. */
  readonly routes: string[] = [];
  readonly api: env.Api;
  readonly namespace: string;
  credentials: Credentials = () => Promise.resolve({});

  private constructor(
    readonly cluster: Cluster,
    readonly backend: Backend,
    readonly contender: Contender,
    readonly kind: RouteKind,
    readonly shape: routes.Shape,
  ) {
    this.api = cluster.controlPlane.api;
    this.namespace = `for-${contender.name.toLowerCase()}`;
  }

  /** It has no routes yet. */
  static async open(
    cluster: Cluster,
    contender: Contender,
    kind: RouteKind,
    shape: routes.Shape = 'plain',
  ): Promise<Site> {
    // Earlier connections keep their ports for a minute. With 5,000 pools to an earlier site's
    // backend, the kernel would spend its time looking for free ones, or find none.
    const site = new Site(cluster, await startBackend(), contender, kind, shape);
    await site.api.apply(env.object('Namespace', site.namespace), site.#parents);
    if (routes.hasTls(shape) && shape !== 'own-certificate')
      await site.certify(routes.WILDCARD_SECRET, '*');
    return site;
  }

  /** Has clean-up leave the cluster ready for the next site. */
  leaveNoTrace(): void {
    env.onCleanUp(async () => {
      await this.api.delete(this.#parents);
      for (const kind of [...this.#kinds, 'Secret'] as const) {
        await this.cluster.etcd.deleteFolder(this.#folder(kind));
        await env.eventually(async () => !(await this.#lastIsCached(kind)));
      }
    });
  }

  route(name: string): env.KubeObject {
    return routes.route(name, this);
  }

  ref(kind: StoredKind, name: string): string {
    return `${kind}/${this.namespace}/${name}`;
  }

  /** Writes a new certificate to the Secret of this name. */
  async certify(name: string, label = name): Promise<void> {
    const certificate = await selfSigned(routes.hostOf(label));
    await this.api.apply(env.tlsSecret(`${this.namespace}/${name}`, certificate));
  }

  async addService(name: string, address = this.backend.address): Promise<void> {
    const endpoint = { address, port: this.backend.port };
    // Headless, since the API server takes longer to allocate an address than to do all the rest.
    const objects = env.serviceFor(`${this.namespace}/${name}`, endpoint, {
      spec: { clusterIP: 'None' },
    });
    for (const object of objects) await this.api.create(object);
  }

  async add(name: string): Promise<void> {
    await this.addService(name);
    if (this.shape === 'weights')
      await this.addService(routes.secondService(name), this.backend.otherAddress);
    await this.api.create(this.route(name));
    if (this.shape === 'limits') await this.api.create(limitsPolicy(this, name));
  }

  async remove(name: string): Promise<void> {
    await this.api.delete(this.#kinds.toReversed().map((kind) => this.ref(kind, name)));
  }

  /** Adds standing routes as fast as the API server takes them. */
  growTo(size: number): Promise<void> {
    return this.#extend(size, (name) => this.add(name));
  }

  /**
   * Makes one route through the API server and lets the contender write its status. The others are
   * copies of what etcd then holds, which takes a tenth of the time that creating them would.
   */
  async seed(size: number, { withStatus = true } = {}): Promise<void> {
    const first = routes.standingName(0);
    await this.#extend(size, async (name) => {
      if (this.shape === 'own-certificate') await this.certify(name);
    });
    await this.add(first);
    // An adopted class's routes get no status.
    if (withStatus && !routes.isAdopted(this.shape)) {
      await env.withCleanUp(async () => {
        await this.contender.start(this, { awaited: first });
        await this.untilHasStatus(first);
        if (this.shape === 'limits') await this.untilHasStatus(first, 'RoutePolicy');
      });
    }
    const others = this.routes.slice(1);
    if (this.shape === 'weights') {
      for (const kind of ['Service', 'EndpointSlice'] as const)
        await this.#copy(kind, routes.secondService(first), others.map(routes.secondService));
    }
    for (const kind of this.#kinds) await this.#copy(kind, first, others);
    for (const kind of this.#kinds) await env.eventually(() => this.#lastIsCached(kind));
    this.credentials = await requireLogin(this);
  }

  /** As `seed`, with the names and Services of a site of the other kind, and with no status. */
  async seedBeside({ routes: names }: Site): Promise<void> {
    const [first = '', ...others] = names;
    for (const name of names) this.routes.push(name);
    await this.api.create(this.route(first));
    await this.#copy(this.kind, first, others);
    await env.eventually(() => this.#lastIsCached(this.kind));
  }

  untilHasStatus(name: string, kind: StoredKind = this.kind): Promise<void> {
    const ref = this.ref(kind, name);
    return until(`${ref} has a status`, async () => hasStatus(await this.api.get(ref)), 50);
  }

  async untilAllHaveStatus(): Promise<void> {
    // A list takes CPU from what is being timed, so each one picks a straggler to wait for.
    for (;;) {
      const all = await this.api.list<Stored>(this.kind, this.namespace);
      const straggler = all.findLast((route) => !hasStatus(route));
      if (!straggler) return;
      await this.untilHasStatus(straggler.metadata.name);
    }
  }

  get #parents(): env.KubeObject[] {
    return routes.parents(this, this.contender.controllers[this.kind]);
  }

  get #kinds(): StoredKind[] {
    return [
      'Service',
      'EndpointSlice',
      this.kind,
      ...(this.shape === 'limits' ? ['RoutePolicy' as const] : []),
    ];
  }

  #folder(kind: StoredKind): string {
    return `/registry/${FOLDERS[kind]}/${this.namespace}`;
  }

  async #extend(size: number, write: (name: string) => Promise<void>): Promise<void> {
    const writer = async (): Promise<void> => {
      while (this.routes.length < size) {
        const name = routes.standingName(this.routes.length);
        this.routes.push(name);
        await write(name);
      }
    };
    await Promise.all(Array.from({ length: WRITERS }, writer));
  }

  /** Names and UIDs keep their length, so protobuf stays valid without being parsed. */
  async #copy(kind: StoredKind, original: string, names: readonly string[]): Promise<void> {
    const { uid } = (await this.api.get<Stored>(this.ref(kind, original))).metadata;
    const { key, value } = await this.cluster.etcd.get(`${this.#folder(kind)}/${original}`);
    await this.cluster.etcd.put(
      names.map((name) => ({
        key: key.replace(original, name),
        value: value.replaceAll(original, name).replace(uid, randomUUID()),
      })),
    );
  }

  /** The API server's watch cache trails etcd, and takes its changes in order. */
  async #lastIsCached(kind: StoredKind): Promise<boolean> {
    const fieldSelector = `metadata.name=${this.routes.at(-1) ?? ''}`;
    const query = { fieldSelector, resourceVersion: '0' };
    return (await this.api.list(kind, this.namespace, query)).length > 0;
  }
}
