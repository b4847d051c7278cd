import type { Api } from '../cluster/api.ts';
import { startControlPlane, type ControlPlane } from '../cluster/control-plane.ts';
import { startLink, type Link, type SeenRequest } from '../cluster/link.ts';
import { installGatewayApi } from '../cluster/manifests.ts';
import { startManager } from '../product/manager.ts';
import { spawnProxy, type Proxy } from '../product/proxy.ts';
import { INGRESS_FLEET, PUBLISH_ADDRESS } from '../product/stack.ts';
import { Disk } from './disk.ts';
import { Fence } from './fence.ts';
import { Gate } from './gate.ts';
import { Pod } from './pod.ts';
import type { Run } from './run.ts';
import { CLASSES, GATEWAY } from './sites.ts';
import { Succession } from './succession.ts';
import { Tap } from './tap.ts';
import { Clients } from './traffic.ts';

export const GATEWAY_FLEET = `gateway/default/${GATEWAY}`;
/** A listener on this port comes and goes, which reloads HAProxy. */
export const SPARE_PORT = 8080;
/** With this many more listeners, HAProxy's program is too large for its own listing of maps. */
export const MANY_PORTS = Array.from({ length: 44 }, (_, n) => 9000 + n);
/** Of each proxy. It is low, so that the tenant's clients can reach it cheaply. */
export const MAX_CONNECTIONS = 1_000;
const MANAGERS = 3;
const PROXY_FLEETS = [INGRESS_FLEET, GATEWAY_FLEET, GATEWAY_FLEET];

const LEADERSHIP_LOST = 4;
const MANAGER_FLAGS = [
  ...['--lease-duration=4s', '--renew-deadline=3500ms', '--retry-period=500ms'],
  ...['--poll-interval=3s', `--publish-address=${PUBLISH_ADDRESS}`],
  '--allow-external-name',
  // Restores and restarts in a row can keep the API server away for longer than the default minute.
  '--startup-timeout=10m',
];
const PROXY_FLAGS = [`--max-connections=${MAX_CONNECTIONS}`];
const API_SERVER_FLAGS = [
  '--storage-media-type=application/json',
  // A compaction shows only in watches that are served by etcd itself.
  '--watch-cache-sizes=ingresses.networking.k8s.io#0,endpointslices.discovery.k8s.io#0,secrets#0',
];

export interface ProxyNode {
  readonly fleet: string;
  readonly pod: Pod<Proxy>;
  readonly disk: Disk;
  readonly fence: Fence;
  readonly clients: Clients;
}

export interface ManagerNode {
  readonly pod: Pod;
  readonly link: Link;
  /** One for each proxy. */
  readonly taps: readonly Tap[];
}

/** The names by which faults take parts of the world. A manager or an agent goes by its pod's name. */
export const PARTS = {
  etcd: 'etcd',
  apiServer: 'the API server',
  crds: 'the CRDs',
  leader: 'the leader',
  linkOf: ({ pod }: ManagerNode): string => `the link of ${pod.name}`,
  haproxyOf: ({ pod }: ProxyNode): string => `the HAProxy of ${pod.name}`,
  diskOf: ({ pod }: ProxyNode): string => `the disk of ${pod.name}`,
};

function writesLease({ method, path }: SeenRequest): boolean {
  return method !== 'GET' && path.includes('/leases');
}

/** The cluster and the product that a storm breaks over. */
export class World {
  readonly proxies: ProxyNode[] = [];
  readonly managers: ManagerNode[] = [];
  /** Changes to the cluster pass this, so that a backup or a restore never falls inside one. */
  readonly edits = new Gate();
  #apiServerIsUp = true;

  private constructor(
    readonly run: Run,
    readonly plane: ControlPlane,
    readonly succession: Succession,
  ) {}

  static async start(run: Run): Promise<World> {
    const plane = await startControlPlane(API_SERVER_FLAGS);
    await installGatewayApi(plane.api, { kinds: ['GatewayClass', 'Gateway', 'HTTPRoute'] });
    await plane.api.apply(CLASSES);
    const world = new World(run, plane, new Succession(run, plane));
    await world.succession.follow();
    for (const fleet of PROXY_FLEETS) await world.#addProxy(fleet);
    for (let n = 1; n <= MANAGERS; n++) await world.#addManager(n === MANAGERS ? 'poll' : 'auto');
    return world;
  }

  get ingressProxy(): ProxyNode {
    const node = this.proxies.find(({ fleet }) => fleet === INGRESS_FLEET);
    if (!node) throw new Error('No proxy has been started yet.');
    return node;
  }

  /** The manager that holds the Lease, is awake, and has claimed a proxy. */
  leader(): ManagerNode | undefined {
    const { holder } = this.succession;
    return this.managers.find(
      ({ pod, taps }) => holder && pod.awake && taps.some((tap) => tap.holder === holder),
    );
  }

  /** Repeats `work` until the API server has done it. One that is starting may answer anything. */
  async ask(what: string, work: (api: Api) => Promise<unknown>): Promise<void> {
    await this.run.until(`the API server can ${what}`, async () => {
      if (!this.#apiServerIsUp) return false;
      await work(this.plane.api);
      return true;
    });
  }

  /** `outage` takes the API server down and brings it back. */
  async withoutApiServer(outage: () => Promise<unknown>): Promise<void> {
    this.#apiServerIsUp = false;
    await outage();
    this.#apiServerIsUp = true;
  }

  /** Counts what the links have seen, and forgets it. */
  tally(links = this.managers.map(({ link }) => link)): void {
    const requests = links.flatMap((link) => link.requests.splice(0));
    this.run.count('watches that had expired', requests.filter(({ expired }) => expired).length);
  }

  async #addProxy(fleet: string): Promise<void> {
    const name = `proxy-${this.proxies.length}`;
    const disk = new Disk();
    const ports = [80, 443, SPARE_PORT, ...MANY_PORTS];
    const proxy = await spawnProxy({ ports, stateDir: disk.path, args: PROXY_FLAGS });
    const fence = new Fence(this.run, this.succession, name);
    const pod = new Pod(this.run, name, proxy);
    this.proxies.push({ fleet, disk, fence, pod, clients: new Clients(this.run, pod, fleet) });
  }

  async #addManager(syncMode: string): Promise<void> {
    const link = await startLink(this.plane);
    const taps: Tap[] = [];
    const args = [...MANAGER_FLAGS, `--sync-mode=${syncMode}`];
    for (const { fleet, pod, fence } of this.proxies) {
      const tap = await new Tap(this.run, pod.process, fence).listen();
      taps.push(tap);
      args.push(`--proxy=${fleet}=${tap.admin}`);
    }
    const manager = await startManager({ kubeconfig: link.kubeconfig(), args });
    const pod = new Pod(this.run, `manager-${this.managers.length}`, manager, {
      excuses: (exit) => exit === LEADERSHIP_LOST && link.requests.some(writesLease),
      onExit: () => {
        this.tally([link]);
        for (const tap of taps) tap.holder = undefined;
      },
    });
    this.managers.push({ pod, link, taps });
  }
}
