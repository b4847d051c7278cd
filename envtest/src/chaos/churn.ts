import { makeCa, makeCertificate, type Certificate } from '../certificates.ts';
import type { KubeObject } from '../cluster/kinds.ts';
import {
  endpointSlice,
  gateway,
  secret,
  service,
  serviceFor,
  tlsSecret,
} from '../cluster/objects.ts';
import { INGRESS_FLEET } from '../product/stack.ts';
import { startBackend, type Backend } from '../traffic/backends.ts';
import type { Model } from './backups.ts';
import type { Random } from './random.ts';
import {
  AUTH_URL,
  BASIC_AUTH,
  bcryptHash,
  CERTIFICATE,
  DOMAIN,
  GATEWAY,
  GUARDED,
  LIMITED,
  METERED,
  PASSWORD,
  PASSWORDS,
  ROLLING,
  routeNames,
  routesFor,
  siteAt,
  SLOW_USER,
  STEADY,
  STREAMS,
  USER,
  type Site,
} from './sites.ts';
import { startStreamsPod } from './streams.ts';
import { MANY_PORTS, SPARE_PORT, type World } from './world.ts';

export const GUESTS = ['bob', 'cy', 'di'];

const SERVICES = ['red', 'green', 'blue', 'grey'];
/** Every other one is a path on the steady host, beside the route that must not be disturbed. */
const SITES = Array.from({ length: 12 }, (_, n) =>
  n % 2 === 0 ? siteAt(`site-${n}`) : siteAt(`site-${n}`, STEADY, `/site-${n}`),
);
const UNTOUCHED_POLICIES = {
  [GUARDED]: BASIC_AUTH,
  [AUTH_URL]: { 'auth-url': `http://${STEADY}.default.svc.cluster.local/` },
  [METERED]: { 'proxy-body-size': '1m' },
  [LIMITED]: { 'limit-rpm': '1', 'limit-burst-multiplier': '1' },
};

/** For each URL, its set of answers: the names of backends, or a status. */
export type Answers = Map<string, string[]>;

/** What the churn has asked of the cluster. */
interface Asked {
  /** `guarded` puts the Ingress behind a password. */
  readonly routes: Map<Site, { readonly service: string; readonly guarded: boolean }>;
  readonly pods: Map<string, readonly Backend[]>;
  certificate?: Certificate;
  guest?: string;
  hasSparePort: boolean;
}

/** Changes routes, endpoints, Secrets and listeners, and knows what should come of it. */
export class Churn implements Model {
  readonly ca = makeCa();
  readonly #certificates = [1, 2, 3].map(() => makeCertificate(`*.${DOMAIN}`, { issuer: this.ca }));
  readonly #pods: Backend[] = [];
  #asked: Asked = { routes: new Map(), pods: new Map(), hasSparePort: false };

  constructor(
    private readonly world: World,
    private readonly random: Random,
  ) {}

  get asked(): Readonly<Asked> {
    return this.#asked;
  }

  async begin(): Promise<void> {
    for (let n = 0; n < 5; n++) this.#pods.push(await startBackend(`pod-${n}`));
    await this.#apply(
      this.#gateway(),
      ...serviceFor(STEADY, await startBackend(STEADY)),
      ...serviceFor(STREAMS, [await startStreamsPod(), await startStreamsPod()], {
        appProtocol: 'kubernetes.io/h2c',
      }),
      ...[ROLLING, ...SERVICES].map((name) => service(name)),
      ...[STEADY, ROLLING, STREAMS].flatMap((name) => routesFor(siteAt(name), name)),
      ...Object.entries(UNTOUCHED_POLICIES).flatMap(([name, annotations]) =>
        routesFor(siteAt(name), STEADY, annotations),
      ),
    );
    await this.#rotateCertificate();
    await this.#changeGuest();
    for (const name of [ROLLING, ...SERVICES]) await this.#moveEndpoints(name);
  }

  async step(): Promise<void> {
    const { random } = this;
    const roll = random.between(1, 100);
    if (roll <= 35) await this.#setRoute(random.pick(SITES), random.pick(SERVICES));
    else if (roll <= 50) await this.#removeRoute(random.pick(SITES));
    else if (roll <= 90) await this.#moveEndpoints(random.pick([ROLLING, ...SERVICES]));
    else if (roll <= 97) await this.#rotateCertificate();
    else await this.#toggleSparePort();
    if (random.oneIn(10)) await this.#changeGuest();
    this.world.run.count('changes');
  }

  checkpoint(): () => void {
    const copy = (asked: Asked): Asked => ({
      ...asked,
      routes: new Map(asked.routes),
      pods: new Map(asked.pods),
    });
    const saved = copy(this.#asked);
    return () => (this.#asked = copy(saved));
  }

  /** For requests with no password. Worked out from what was asked for, with no help from the parser. */
  answers(fleet: string): Answers {
    const from = (name: string): string[] => {
      const pods = this.#asked.pods.get(name)?.map((pod) => pod.name) ?? [];
      return pods.length > 0 ? pods.sort() : ['503'];
    };
    const answers: Answers = new Map([[siteAt(ROLLING).host, from(ROLLING)]]);
    for (const site of SITES) {
      const route = this.#asked.routes.get(site);
      const url = site.host + site.path;
      if (!route) answers.set(url, [site.path === '/' ? '404' : STEADY]);
      else if (route.guarded && fleet === INGRESS_FLEET) answers.set(url, ['401']);
      else answers.set(url, from(route.service));
    }
    return answers;
  }

  async #setRoute(site: Site, service: string): Promise<void> {
    const guarded = this.random.oneIn(4);
    this.#asked.routes.set(site, { service, guarded });
    await this.#apply(...routesFor(site, service, guarded ? BASIC_AUTH : {}));
  }

  async #removeRoute(site: Site): Promise<void> {
    this.#asked.routes.delete(site);
    await this.world.ask('delete routes', (api) => api.delete(routeNames(site)));
  }

  async #moveEndpoints(name: string): Promise<void> {
    const count = this.random.between(name === ROLLING ? 1 : 0, 3);
    const pods = this.random.shuffled(this.#pods).slice(0, count);
    this.#asked.pods.set(name, pods);
    await this.#apply(endpointSlice(name, pods));
  }

  async #rotateCertificate(): Promise<void> {
    const others = this.#certificates.filter((one) => one !== this.#asked.certificate);
    const certificate = (this.#asked.certificate = this.random.pick(others));
    await this.#apply(tlsSecret(CERTIFICATE, certificate));
  }

  async #changeGuest(): Promise<void> {
    const others = GUESTS.filter((one) => one !== this.#asked.guest);
    const guest = (this.#asked.guest = this.random.pick(others));
    const plain = [USER, guest].map((user) => `${user}:{PLAIN}${PASSWORD}\n`);
    const auth = `${plain.join('')}${SLOW_USER}:${bcryptHash(4, this.random)}\n`;
    await this.#apply(secret(PASSWORDS, { auth }));
  }

  async #toggleSparePort(): Promise<void> {
    this.#asked.hasSparePort = !this.#asked.hasSparePort;
    await this.#apply(this.#gateway());
  }

  #gateway(): KubeObject {
    const tls = { certificateRefs: [{ name: CERTIFICATE }] };
    const ports = [80, ...MANY_PORTS, ...(this.#asked.hasSparePort ? [SPARE_PORT] : [])];
    const allowedRoutes = { namespaces: { from: 'All' } };
    return gateway(GATEWAY, [
      { name: 'https', protocol: 'HTTPS', port: 443, tls, allowedRoutes },
      ...ports.map((port) => ({ name: `http-${port}`, protocol: 'HTTP', port, allowedRoutes })),
    ]);
  }

  #apply(...objects: KubeObject[]): Promise<void> {
    return this.world.ask('apply a change', (api) => api.apply(objects));
  }
}
