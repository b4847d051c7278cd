import { makeCa, makeCertificate, type Certificate } from '../certificates.ts';
import type { KubeObject } from '../cluster/kinds.ts';
import { endpointSlice, gateway, service, serviceFor, tlsSecret } from '../cluster/objects.ts';
import { startBackend, type Backend } from '../traffic/backends.ts';
import type { Random } from './random.ts';
import { CERTIFICATE, DOMAIN, routeNames, routesFor, siteAt, STEADY, type Site } from './sites.ts';
import { GATEWAY, SPARE_PORT, type World } from './world.ts';

/** A route that nothing touches, to a Service whose endpoints change but are never none. */
export const ROLLING = 'rolling';

const SERVICES = ['red', 'green', 'blue', 'grey'];
/** Every other one is a path on the steady host, beside the route that must not be disturbed. */
const SITES = Array.from({ length: 12 }, (_, n) =>
  n % 2 === 0 ? siteAt(`site-${n}`) : siteAt(`site-${n}`, STEADY, `/site-${n}`),
);

/** For each URL, its set of answers: the names of backends, or a status. */
export type Answers = Map<string, string[]>;

/** Changes routes, endpoints, certificates and listeners, and knows what should come of it. */
export class Churn {
  readonly ca = makeCa();
  readonly #certificates = [1, 2, 3].map(() => makeCertificate(`*.${DOMAIN}`, { issuer: this.ca }));
  readonly #pods: Backend[] = [];
  readonly #serviceOf = new Map<Site, string>();
  readonly #podsOf = new Map<string, Backend[]>();
  certificate: Certificate | undefined;
  hasSparePort = false;

  constructor(
    private readonly world: World,
    private readonly random: Random,
  ) {}

  async begin(): Promise<void> {
    for (let n = 0; n < 5; n++) this.#pods.push(await startBackend(`pod-${n}`));
    await this.#apply(
      this.#gateway(),
      ...serviceFor(STEADY, await startBackend(STEADY)),
      ...[ROLLING, ...SERVICES].map((name) => service(name)),
      ...[STEADY, ROLLING].flatMap((name) => routesFor(siteAt(name), name)),
    );
    await this.#rotateCertificate();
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
    this.world.run.count('changes');
  }

  /** Worked out from what was asked for, with no help from the parser. */
  answers(): Answers {
    const from = (name: string): string[] => {
      const pods = this.#podsOf.get(name)?.map((pod) => pod.name) ?? [];
      return pods.length > 0 ? pods.sort() : ['503'];
    };
    const answers: Answers = new Map([[siteAt(ROLLING).host, from(ROLLING)]]);
    for (const site of SITES) {
      const name = this.#serviceOf.get(site);
      const otherwise = site.path === '/' ? '404' : STEADY;
      answers.set(site.host + site.path, name === undefined ? [otherwise] : from(name));
    }
    return answers;
  }

  async #setRoute(site: Site, serviceName: string): Promise<void> {
    this.#serviceOf.set(site, serviceName);
    await this.#apply(...routesFor(site, serviceName));
  }

  async #removeRoute(site: Site): Promise<void> {
    this.#serviceOf.delete(site);
    await this.world.ask('delete routes', (api) => api.delete(routeNames(site)));
  }

  async #moveEndpoints(name: string): Promise<void> {
    const count = this.random.between(name === ROLLING ? 1 : 0, 3);
    const pods = this.random.shuffled(this.#pods).slice(0, count);
    this.#podsOf.set(name, pods);
    await this.#apply(endpointSlice(name, pods));
  }

  async #rotateCertificate(): Promise<void> {
    this.certificate = this.random.pick(
      this.#certificates.filter((one) => one !== this.certificate),
    );
    await this.#apply(tlsSecret(CERTIFICATE, this.certificate));
  }

  async #toggleSparePort(): Promise<void> {
    this.hasSparePort = !this.hasSparePort;
    await this.#apply(this.#gateway());
  }

  #gateway(): KubeObject {
    const tls = { certificateRefs: [{ name: CERTIFICATE }] };
    return gateway(GATEWAY, [
      { name: 'http', protocol: 'HTTP', port: 80 },
      { name: 'https', protocol: 'HTTPS', port: 443, tls },
      ...(this.hasSparePort ? [{ name: 'spare', protocol: 'HTTP', port: SPARE_PORT }] : []),
    ]);
  }

  #apply(...objects: KubeObject[]): Promise<void> {
    return this.world.ask('apply a change', (api) => api.apply(objects));
  }
}
