import {
  DEFAULT_SETTINGS,
  settings as settingsSchema,
  SETTINGS_KEY,
  type Change,
  type RefusedEntry,
  type Settings,
  type Table,
} from '@holdfast/config';
import { crtListPath, type Binding } from '../names.ts';
import type { Resources } from '../program/capacity.ts';
import { tlsEntrances } from '../program/entrance.ts';
import { buildProgram, type Program } from '../program/program.ts';
import { whyNoHttp3 } from '../program/quic.ts';
import { Routing, type MapEdit } from '../routing/index.ts';
import { Backends } from './backends.ts';
import { Credentials, dependency } from './credentials.ts';
import { Deferrals, type Need } from './deferrals.ts';
import { Listeners } from './listeners.ts';
import type { KeyPair, Pem } from './pem.ts';
import { UdpListeners } from './udp-listeners.ts';

export interface WantedOptions extends Resources {
  readonly portMap: ReadonlyMap<number, number>;
  readonly hasQuic: () => boolean;
}

/**
 * The config in HAProxy's terms. Each part is kept up to date at the cost of what changed. Nothing
 * here does I/O: its caller supplies DNS answers, port checks and the self-signed certificate.
 */
export class Wanted {
  readonly routing = new Routing();
  readonly backends: Backends;
  readonly listeners: Listeners;
  readonly udp: UdpListeners;
  readonly #credentials = new Credentials();
  readonly #deferrals: Deferrals;
  readonly #resources: Resources;
  readonly #hasQuic: () => boolean;
  /** They have `http3` only if it can be served. */
  #settings: Settings = DEFAULT_SETTINGS;
  #whyNoHttp3: string | undefined;
  #program: Program | undefined;
  #edits: MapEdit[] = [];
  /** Those of the latest `update`, which wait for `finishUpdate`. */
  #routeEdits: MapEdit[] = [];

  constructor(options: WantedOptions) {
    this.#resources = options;
    this.#hasQuic = options.hasQuic;
    this.backends = new Backends(this.#credentials);
    this.listeners = new Listeners(this.#credentials, options.portMap);
    this.udp = new UdpListeners(this.backends.udpTargets, options.portMap);
    this.#deferrals = new Deferrals(this.#credentials, this.listeners.ports);
  }

  get settings(): Settings {
    return this.#settings;
  }

  get hasSelfSigned(): boolean {
    return this.#credentials.selfSigned !== undefined;
  }

  /** Must be called before a listener that terminates TLS is taken in. */
  setSelfSigned(certificate: KeyPair): void {
    this.#credentials.selfSigned = certificate;
  }

  /** The first half of taking in changes. It may raise lookups. */
  update(changes: readonly Change[]): void {
    for (const change of changes) this.#set(change);
    const listeners = this.#deferrals.takeListeners();
    for (const [, key, listener] of listeners) this.listeners.set(key, listener);
    const taken = changes.filter(([table]) => table !== 'listeners').concat(listeners);
    this.#routeEdits = this.#routeEdits.concat(this.routing.apply(taken));
    for (const [key, use] of this.routing.takePoolUses()) this.backends.setRoute(key, use);
    this.listeners.settle();
    this.backends.settle();
  }

  /** The second half. It follows the first answers, since affinity's maps name the servers. */
  finishUpdate(): void {
    const { stickyServers } = this.backends;
    const serverEdits = [...stickyServers.takeChanged().keys()].flatMap((id) =>
      this.routing.setServers(id, stickyServers.current.get(id)),
    );
    this.#edits = this.#edits.concat(serverEdits, this.#routeEdits.splice(0));
  }

  /** The edits of the routing maps since the last call, in the order in which to make them. */
  takeEdits(): MapEdit[] {
    return this.#edits.splice(0);
  }

  /** For when HAProxy is given, or compared with, the whole instead. */
  forgetChanges(): void {
    this.takeEdits();
    this.backends.targets.takeChanged();
    this.listeners.crtLines.takeChanged();
    this.listeners.connections.takeChanged();
  }

  /** `bindFailures` has the outcome of trying the ports that `Ports.toCheck` named. */
  program(heldPorts: ReadonlySet<Binding>, bindFailures: ReadonlyMap<Binding, string>): Program {
    const ports = this.listeners.ports.open(heldPorts, bindFailures);
    if (this.#program?.ports !== ports || this.#program.settings !== this.#settings) {
      this.#program = buildProgram(this.#settings, ports, this.#resources);
    }
    return this.#program;
  }

  /** From now on, what this worker cannot be given at run time is deferred; see deferrals.ts. */
  limitTo(program: Program, whyNotAtRunTime: (pem: Pem) => string | undefined): void {
    this.#deferrals.limitTo(program);
    this.#credentials.whyNotAtRunTime = whyNotAtRunTime;
  }

  /**
   * Takes in all that was deferred, for a worker that is about to start. Returns how to defer it again
   * if HAProxy refuses the reload, unless that could stop something that the running worker serves.
   */
  liftLimits(): (() => void) | undefined {
    const { whyNotAtRunTime } = this.#credentials;
    const pemsWait = this.listeners.needs.size + this.backends.needs.size > 0;
    const restoreDeferrals = this.#deferrals.lift();
    this.#credentials.whyNotAtRunTime = () => undefined;
    this.listeners.retryNeeds();
    this.backends.retryNeeds();
    this.update([]);
    this.finishUpdate();
    if (!restoreDeferrals || pemsWait) return undefined;
    return () => {
      restoreDeferrals();
      this.#credentials.whyNotAtRunTime = whyNotAtRunTime;
      this.update([]);
      this.finishUpdate();
    };
  }

  /** Given the result of `program`: the one that a worker can go on with, and what is deferred. */
  withoutReload(program: Program): { program: Program; needs: Need[] } {
    const { listeners, backends } = this;
    return {
      program: this.#deferrals.runnable(program),
      needs: [
        ...this.#deferrals.needs(program),
        ...listeners.needs.values(),
        ...backends.needs.values(),
      ],
    };
  }

  /** The PEMs that a program names itself. */
  bindPems({ ports }: Program): Pem[] {
    return tlsEntrances(ports).flatMap((entrance) => this.listeners.bindPems(entrance));
  }

  /** Every PEM in use, by its path. */
  pems(program: Program): Map<string, Pem> {
    const lists = new Set(tlsEntrances(program.ports).map(({ name }) => crtListPath(name)));
    const pems = [
      ...this.bindPems(program),
      ...[...this.listeners.crtLines.current.values()]
        .filter(({ list }) => lists.has(list))
        .map(({ pem }) => pem),
      ...[...this.backends.pems.values()].flat(),
    ];
    return new Map(pems.map((pem) => [pem.path, pem]));
  }

  /** Refuses the certificate or authority that HAProxy's complaint names. False if it names none. */
  blame(complaint: string): boolean {
    const pems = this.#program ? [...this.pems(this.#program).values()] : [];
    // A refused command is quoted before its reply, and may name a sound authority too.
    const [culprit] = pems
      .filter(({ path }) => complaint.includes(path))
      .sort((a, b) => complaint.lastIndexOf(b.path) - complaint.lastIndexOf(a.path));
    if (!culprit) return false;
    const reason = 'HAProxy cannot load it; its key or its signature may be too weak';
    const certificates = this.#credentials.certificates.refuse(culprit, reason);
    const authorities = this.#credentials.authorities.refuse(culprit, reason);
    for (const key of certificates) this.#certificateChanged(key);
    for (const key of authorities) this.#dependencyChanged(dependency.authority(key));
    this.listeners.settle();
    this.backends.settle();
    return certificates.length + authorities.length > 0;
  }

  *refused(): Iterable<RefusedEntry> {
    const refusals: [Table, Iterable<[string, string]>][] = [
      ['listeners', this.listeners.ports.refusals()],
      ['listeners', this.listeners.refusals],
      ['listeners', this.udp.refusals()],
      ['certificates', this.#credentials.certificates.refusals],
      ['authorities', this.#credentials.authorities.refusals],
      ['backends', this.backends.refusals],
    ];
    for (const [table, reasons] of refusals) {
      for (const [key, reason] of reasons) yield { table, key, reason };
    }
    const why = this.#whyNoHttp3 ?? this.listeners.ports.quicRefusals.join('; ');
    if (why) yield { table: 'settings', key: SETTINGS_KEY, reason: `http3: ${why}` };
    yield* this.backends.unhealthy();
    yield* this.backends.routesOverLimit();
    yield* this.routing.refused();
  }

  #set([table, key, entry]: Change): void {
    switch (table) {
      case 'settings':
        if (key === SETTINGS_KEY) this.#setSettings(settingsSchema.parse(entry ?? {}));
        break;
      case 'authorities':
        this.#credentials.authorities.set(key, entry);
        this.#dependencyChanged(dependency.authority(key));
        break;
      case 'certificates':
        this.#credentials.certificates.set(key, entry);
        this.#certificateChanged(key);
        break;
      case 'backends':
        this.backends.set(key, entry);
        break;
      case 'endpointLists':
        this.backends.setList(key, entry);
        break;
      case 'listeners':
        this.udp.set(key, entry);
        this.listeners.ports.setRelayed(key, entry?.protocol === 'udp' ? entry.port : undefined);
        if (entry?.protocol !== 'udp') this.#deferrals.set(key, entry);
        break;
      default:
      // The other tables are the routing's.
    }
  }

  #setSettings(settings: Settings): void {
    this.#whyNoHttp3 = settings.http3 && whyNoHttp3(settings, this.#hasQuic());
    this.#settings = { ...settings, http3: this.#whyNoHttp3 ? undefined : settings.http3 };
    this.listeners.ports.setQuic(this.#settings.http3 !== undefined);
    if (this.#credentials.defaultKey === settings.defaultCertificate) return;
    this.#credentials.defaultKey = settings.defaultCertificate;
    this.#dependencyChanged(dependency.defaultCertificate);
  }

  #certificateChanged(key: string): void {
    this.#dependencyChanged(dependency.certificate(key));
    if (key === this.#credentials.defaultKey)
      this.#dependencyChanged(dependency.defaultCertificate);
  }

  #dependencyChanged(name: string): void {
    this.listeners.dependencyChanged(name);
    this.backends.dependencyChanged(name);
  }
}
