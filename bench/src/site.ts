import { Agent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import * as env from '@holdfast/envtest';
import type { RouteKind } from './options.ts';

const GATEWAY = 'edge';
const FLEETS = { Ingress: env.INGRESS_FLEET, HTTPRoute: `gateway/default/${GATEWAY}` };
const WRITERS = 16;
/** The API server holds each create for 2 s while a CRD is younger than this. */
const YOUNG_CRD_MILLISECONDS = 5000;

export interface Product {
  readonly manager: env.Manager;
  readonly proxy: env.Proxy;
}

interface StoredRoute {
  readonly metadata: env.Metadata;
  readonly status?: { loadBalancer?: { ingress?: unknown[] }; parents?: unknown[] };
}

export function hostOf(name: string): string {
  return `${name}.bench.test`;
}

/** A cluster of its own, with routes of one kind. Each has its own host, Service and EndpointSlice. */
export class Site {
  /** The names of the standing routes. */
  readonly routes: string[] = [];
  readonly api: env.Api;
  readonly #agent = new Agent({ keepAlive: true });

  private constructor(
    readonly kind: RouteKind,
    private readonly controlPlane: env.ControlPlane,
    private readonly backend: env.Backend,
  ) {
    this.api = controlPlane.api;
    env.onCleanUp(() => this.#agent.destroy());
  }

  static async start(kind: RouteKind, { routeCrd = true } = {}): Promise<Site> {
    const site = new Site(kind, await env.startControlPlane(), await env.startBackend('web'));
    if (kind === 'Ingress') {
      await site.api.apply(env.ingressClass());
      return site;
    }
    const kinds = ['GatewayClass', 'Gateway', ...(routeCrd ? ['HTTPRoute'] : [])];
    await env.installGatewayApi(site.api, { kinds });
    await site.api.apply(env.gatewayClass(), env.gateway(GATEWAY));
    if (routeCrd) await sleep(YOUNG_CRD_MILLISECONDS);
    return site;
  }

  startManager(proxy: env.Proxy): Promise<env.Manager> {
    return env.startManager({
      kubeconfig: this.controlPlane.kubeconfig(),
      proxies: { [FLEETS[this.kind]]: proxy },
      args: ['--publish-address', env.PUBLISH_ADDRESS],
    });
  }

  /** Starts a manager and a proxy with no saved config, and waits until the proxy is Ready. */
  async startProduct(): Promise<Product> {
    const proxy = await env.spawnProxy();
    const manager = await this.startManager(proxy);
    // Unlike a kill, this releases the Lease, so the next manager need not wait it out.
    env.onCleanUp(() => manager.stop());
    await proxy.until('/readyz');
    return { manager, proxy };
  }

  route(name: string): env.KubeObject {
    const rule = { host: hostOf(name), service: name };
    if (this.kind === 'Ingress') return env.ingress(name, rule);
    return env.httpRoute(name, { ...rule, gateway: GATEWAY });
  }

  async addService(name: string): Promise<void> {
    // Headless, since the API server takes longer to allocate an address than to do all the rest.
    const objects = env.serviceFor(name, this.backend, { spec: { clusterIP: 'None' } });
    for (const object of objects) await this.api.create(object);
  }

  async add(name: string): Promise<void> {
    await this.addService(name);
    await this.api.create(this.route(name));
  }

  async remove(name: string): Promise<void> {
    await this.api.delete(this.route(name), env.serviceFor(name, this.backend));
  }

  /** Adds standing routes as fast as the API server takes them. */
  async growTo(size: number): Promise<void> {
    const write = async (): Promise<void> => {
      while (this.routes.length < size) {
        const name = `route-${this.routes.length}`;
        this.routes.push(name);
        await this.add(name);
      }
    };
    await Promise.all(Array.from({ length: WRITERS }, write));
  }

  async statusOf(proxy: env.Proxy, name: string): Promise<number> {
    return (await proxy.request(hostOf(name), { agent: this.#agent })).status;
  }

  /** Asks on one kept-alive connection, with a pause of `interval` after each miss. */
  async untilAnswers(proxy: env.Proxy, name: string, status = 200, interval = 1): Promise<void> {
    await env.eventually(async () => (await this.statusOf(proxy, name)) === status, { interval });
  }

  /** Asks for each standing route once, with no second try. */
  async requireAllServed(proxy: env.Proxy): Promise<void> {
    // The newest come first, since they are the likeliest to be missing.
    for (const name of this.routes.toReversed()) {
      const status = await this.statusOf(proxy, name);
      if (status !== 200) throw new Error(`${hostOf(name)} answers ${status}.${env.recentLogs()}`);
    }
  }

  async untilAllHaveStatus(): Promise<void> {
    const hasStatus = ({ status }: StoredRoute): boolean =>
      Boolean((status?.parents ?? status?.loadBalancer?.ingress)?.length);
    // A list takes CPU from what is being timed, so each one picks a straggler to wait for.
    for (;;) {
      const straggler = (await this.api.list<StoredRoute>(this.kind)).findLast(
        (route) => !hasStatus(route),
      );
      if (!straggler) return;
      const ref = `${this.kind}/${straggler.metadata.name}`;
      await env.eventually(async () => hasStatus(await this.api.get(ref)), { timeout: 600_000 });
    }
  }
}
