import { ANY_HOST, listenerKey, patternsMatching, type TcpBasedListener } from '@holdfast/config';
import { crtListPath } from '../names.ts';
import { connectionKey, connectionValue } from '../program/connection-map.ts';
import {
  clientAuthorityPath,
  defaultCertificatePath,
  entranceOf,
  terminationOf,
  type Entrance,
  type Termination,
} from '../program/entrance.ts';
import { Groups, put, TrackedMap, Uses } from './collections.ts';
import { dependency, type Credentials } from './credentials.ts';
import type { Need } from './deferrals.ts';
import type { KeyPair, Pem } from './pem.ts';
import { Ports } from './ports.ts';
import {
  certificatesFor,
  filterLines,
  PREFERRED_KEY_TYPES,
  preferredTo,
  wildcardOver,
} from './sni-filters.ts';

/** One line of a crt-list. */
export interface CrtLine {
  readonly list: string;
  readonly pem: Pem;
  readonly filters: string;
}

export function crtLineKey(list: string, path: string, filters: string): string {
  return `${list} ${path} ${filters}`;
}

/** Turns the config's listeners into ports, lines of crt-lists, and entries of the connection map. */
export class Listeners {
  readonly ports: Ports;
  readonly crtLines = new TrackedMap<CrtLine>();
  readonly connections = new TrackedMap<string>();
  readonly refusals = new Map<string, string>();
  /** By listener, for those with a certificate that the running worker cannot be given. */
  readonly needs = new Map<string, Need>();
  readonly #credentials: Credentials;
  /** Each listener's own certificates, as HAProxy has them. */
  readonly #presented = new Map<string, readonly KeyPair[]>();
  readonly #entries = new Map<string, TcpBasedListener>();
  readonly #tcp = new Map<string, Extract<TcpBasedListener, { protocol: 'tcp' }>>();
  readonly #linesOf = new Map<string, string[]>();
  /** Exact hostnames, by `losingKey`. */
  readonly #losing = new Groups();
  readonly #dependencies = new Uses();
  readonly #stale = new Set<string>();

  constructor(credentials: Credentials, portMap: ReadonlyMap<number, number>) {
    this.#credentials = credentials;
    this.ports = new Ports(portMap);
  }

  set(key: string, listener: TcpBasedListener | null): void {
    const before = this.#entries.get(key);
    if (before) {
      this.#revisit(before);
      this.connections.put(connectionKey(before), undefined);
      this.#noteLosing(before, []);
    }
    put(this.#entries, key, listener);
    put(this.#tcp, key, listener?.protocol === 'tcp' ? listener : undefined);
    this.#stale.add(key);
    if (!listener) return;
    this.#revisit(listener);
    if (listener.protocol !== 'http') {
      this.connections.put(
        connectionKey(listener),
        connectionValue(listener, entranceOf(listener)),
      );
    }
  }

  /** The ports of the `tcp` listeners that send streams to this backend. */
  tcpPortsOf(backend: string): number[] {
    return [...this.#tcp.values()]
      .filter(({ streams }) => streams.some((to) => to.backend === backend))
      .map(({ port }) => port);
  }

  dependencyChanged(name: string): void {
    for (const key of this.#dependencies.usersOf(name)) {
      const listener = this.#entries.get(key);
      if (listener) this.#revisit(listener);
    }
  }

  /** For when a worker is about to start, which can be given any certificate. */
  retryNeeds(): void {
    for (const key of this.needs.keys()) this.#stale.add(key);
  }

  /** Brings `crtLines` up to date. */
  settle(): void {
    // A line can pass from one listener to another, and a wildcard's depends on the names under it.
    for (const key of this.#stale) {
      for (const line of this.#linesOf.get(key) ?? []) this.crtLines.put(line, undefined);
      this.#linesOf.delete(key);
    }
    const keys = [...this.#stale];
    for (const key of keys.filter((one) => !one.includes('*'))) this.#derive(key);
    for (const key of keys.filter((one) => one.includes('*'))) this.#derive(key);
    this.#stale.clear();
  }

  /** What the `bind` of an entrance that terminates TLS names, under the paths that it names. */
  bindPems(entrance: Entrance): Pem[] {
    const key = listenerKey({ port: entrance.port, hostname: ANY_HOST });
    const catchAll = this.#entries.get(key);
    const here = catchAll && entranceOf(catchAll).name === entrance.name;
    const [certificate] = this.#orDefault(here ? this.#presented.get(key) : undefined);
    const pems = [asDefaultOf(entrance, certificate)];
    if (entrance.validation) {
      const authority =
        this.#credentials.boundAuthorities.get(entrance.name) ??
        this.#credentials.clientAuthority(entrance.validation.authority);
      const path = clientAuthorityPath(entrance);
      pems.push({ ...authority, path, refilled: true });
    }
    return pems;
  }

  /** Marks a listener stale, and with it the wider ones whose names it may take or give back. */
  #revisit({ port, hostname }: TcpBasedListener): void {
    for (const pattern of patternsMatching(hostname)) {
      const key = listenerKey({ port, hostname: pattern });
      if (this.#entries.has(key)) this.#stale.add(key);
    }
  }

  /** Records to which types of key, on a wildcard over it, a listener's own certificates would lose. */
  #noteLosing({ port, hostname }: TcpBasedListener, keyTypes: readonly string[]): void {
    for (const keyType of PREFERRED_KEY_TYPES) {
      const key = losingKey(keyType, port, wildcardOver(hostname));
      if (keyTypes.includes(keyType)) this.#losing.add(key, hostname);
      else this.#losing.delete(key, hostname);
    }
  }

  #usable(termination: Termination | undefined): KeyPair[] {
    const keys = termination?.certificates ?? [];
    return keys.flatMap((key) => this.#credentials.certificates.get(key) ?? []);
  }

  #orDefault(certificates: readonly KeyPair[] = []): [KeyPair, ...KeyPair[]] {
    const [first = this.#credentials.defaultCertificate, ...rest] = certificates;
    return [first, ...rest];
  }

  /** Why it would take a reload for the listener to present these, if it would. */
  #whyNotNow(listener: TcpBasedListener, certificates: readonly KeyPair[]): string | undefined {
    const [first] = certificates;
    const isDefault = first && listener.hostname === ANY_HOST;
    const pems = [
      ...(isDefault ? [asDefaultOf(entranceOf(listener), first)] : []),
      ...(isDefault && certificates.length === 1 ? [] : certificates),
    ];
    return pems.map((pem) => this.#credentials.whyNotAtRunTime(pem)).find(Boolean);
  }

  /** Its own certificates or, while one of them waits for a reload, those that it had. */
  #present(key: string, listener: TcpBasedListener): readonly KeyPair[] {
    const wanted = this.#usable(terminationOf(listener));
    const cause = this.#whyNotNow(listener, wanted);
    if (!cause) return wanted;
    const field = 'termination.certificates';
    const meanwhile = 'the listener presents the certificates that it had, or the default one';
    const waiting = { table: 'listeners', keys: [key], field, meanwhile } as const;
    this.needs.set(key, { source: listener.source, cause, waiting });
    const before = this.#presented.get(key) ?? [];
    return this.#whyNotNow(listener, before) ? [] : before;
  }

  #derive(key: string): void {
    const listener = this.#entries.get(key);
    const termination = listener && terminationOf(listener);
    put(this.refusals, key, listener && this.#refusal(listener));
    this.needs.delete(key);
    const presented = termination && this.#present(key, listener);
    put(this.#presented, key, presented);
    this.#dependencies.record(key, presented ? this.#dependenciesOf(termination, presented) : []);
    if (!presented) return;

    const { port, hostname } = listener;
    const certificates = this.#orDefault(presented);
    if (!hostname.startsWith('*'))
      this.#noteLosing(listener, preferredTo(certificatesFor(hostname, certificates)));
    const has = (pattern: string): boolean =>
      this.#entries.has(listenerKey({ port, hostname: pattern }));
    const lines = filterLines(hostname, certificates, {
      leaveUs: (filter) => patternsMatching(filter).find(has) === hostname,
      losingTo: (keyType, wildcard) => this.#losing.of(losingKey(keyType, port, wildcard)),
    });
    const list = crtListPath(entranceOf(listener).name);
    const lineKeys = lines.map(({ pem, filters }) => {
      const line = { list, pem, filters: filters.join(' ') };
      const lineKey = crtLineKey(list, pem.path, line.filters);
      this.crtLines.put(lineKey, line);
      return lineKey;
    });
    this.#linesOf.set(key, lineKeys);
  }

  #dependenciesOf(termination: Termination, presented: readonly KeyPair[]): string[] {
    const { certificates, clientValidation } = termination;
    return [
      ...certificates.map(dependency.certificate),
      ...(presented.length === 0 ? [dependency.defaultCertificate] : []),
      ...(clientValidation ? [dependency.authority(clientValidation.authority)] : []),
    ];
  }

  #refusal(listener: TcpBasedListener): string | undefined {
    if (listener.protocol === 'tcp' && listener.hostname !== ANY_HOST) {
      return `hostname: a TCP connection names no host; use ${ANY_HOST}`;
    }
    const validation = terminationOf(listener)?.clientValidation;
    if (validation && !this.#credentials.authorities.get(validation.authority)) {
      return 'termination.clientValidation.authority: is missing or unusable';
    }
    return undefined;
  }
}

function asDefaultOf(entrance: Entrance, certificate: KeyPair): Pem {
  return { ...certificate, path: defaultCertificatePath(entrance), refilled: true };
}

function losingKey(keyType: string, port: number, wildcard: string): string {
  return `${keyType} ${listenerKey({ port, hostname: wildcard })}`;
}
