import * as env from '@holdfast/envtest';
import { deployBackend, type BackendOptions } from './backend.ts';
import { apply, createNamespace, kubectl, rolledOut, soon } from './cluster.ts';
import { pods, type Pod } from './pods.ts';
import type { Release } from './release.ts';

const HOST = 'shop.test';

/** A backend in a namespace of its own, served on port 80 by one fleet. */
export class Site {
  private constructor(
    readonly namespace: string,
    readonly address: string,
    /** The fleet's Deployment, whose name its Service shares. */
    readonly fleet: { readonly namespace: string; readonly name: string },
  ) {}

  /** Behind the Ingress `shop`, of the release's class. */
  static async behindIngress(release: Release, backend?: BackendOptions): Promise<Site> {
    const namespace = await createNamespace('shop');
    const options = { className: release.name, tls: { [HOST]: 'shop' } };
    await apply(
      env.tlsSecret(`${namespace}/shop`, env.makeCertificate(HOST)),
      env.ingress(`${namespace}/shop`, { host: HOST, service: 'web' }, options),
    );
    await deployBackend(namespace, backend);
    const address = 'ingress/shop -o jsonpath={.status.loadBalancer.ingress[0].ip}';
    return Site.#onceServed(namespace, address, release.namespace);
  }

  /** Behind the HTTPRoute `shop` of a new Gateway, `edge`, of the release's class. */
  static async behindGateway(release: Release, backend?: BackendOptions): Promise<Site> {
    const namespace = await createNamespace('shop');
    const listeners = [{ name: 'http', protocol: 'HTTP', port: 80 }];
    await apply(
      env.object('Gateway', `${namespace}/edge`, {
        spec: { gatewayClassName: release.name, listeners },
      }),
      env.httpRoute(`${namespace}/shop`, { gateway: 'edge', host: HOST, service: 'web' }),
    );
    await deployBackend(namespace, backend);
    const address = 'gateway/edge -o jsonpath={.status.addresses[0].value}';
    return Site.#onceServed(namespace, address, namespace);
  }

  static async #onceServed(namespace: string, query: string, home: string): Promise<Site> {
    const address = await soon(
      async () => (await kubectl(`get -n ${namespace} ${query}`)) || false,
    );
    const name = await kubectl(
      `get deployments -n ${home} -l app.kubernetes.io/component=proxy -o jsonpath={.items[0].metadata.name}`,
    );
    const site = new Site(namespace, address, { namespace: home, name });
    await site.rolledOut();
    // Several in a row, since each connection goes to a replica of kube-proxy's choosing.
    await soon(async () => {
      for (let sent = 0; sent < 20; sent++) if ((await site.request()).status !== 200) return false;
      return true;
    });
    return site;
  }

  get #target(): env.RequestOptions {
    return { address: this.address, port: 80, host: HOST };
  }

  request(options: Partial<env.RequestOptions> = {}): Promise<env.Reply> {
    return env.request({ ...this.#target, timeout: 2000, ...options });
  }

  proxies(): Promise<Pod[]> {
    return pods(this.fleet.namespace, `holdfast.dev/fleet=${this.fleet.name}`);
  }

  rolledOut(): Promise<void> {
    return rolledOut(this.fleet.namespace, this.fleet.name);
  }

  /**
   * Sends requests while `work` runs, over a kept connection and over new ones, with no retries.
   * Each of `requests` has clients of its own. Gives a line for each request that failed.
   */
  async failuresDuring(
    work: () => Promise<unknown>,
    requests: readonly Partial<env.RequestOptions>[] = [{}],
  ): Promise<string[]> {
    const clients = requests.flatMap((request) =>
      [true, false].map((keepAlive) =>
        env.startTraffic({ ...this.#target, ...request, keepAlive }),
      ),
    );
    await work();
    const stopped = await Promise.all(clients.map((client) => client.stop()));
    return stopped.flatMap(({ failures }) => failures);
  }
}
