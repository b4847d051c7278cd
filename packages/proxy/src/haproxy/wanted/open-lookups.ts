// What the config does not say, and the agent must find out over the network. This folder only
// states the lookups and keeps their answers; ../lookups makes them.
import type { Backend, Endpoint, HealthCheck } from '@holdfast/config';
import { digest } from '../names.ts';
import type { NameCheck } from '../program/servers.ts';
import { Uses } from './collections.ts';
import type { Pem } from './pem.ts';

export type SubjectAltNames = NonNullable<NonNullable<Backend['tls']>['subjectAltNames']>;

/** What a backend's `tls` asks for, with its references resolved. */
export interface Identity {
  readonly serverName: string | undefined;
  readonly names: SubjectAltNames;
  /** Undefined when nothing is verified. */
  readonly authority: Pem | undefined;
  readonly clientCertificate: Pem | undefined;
}

/** An endpoint, and how a connection to it begins. */
export interface Target {
  readonly endpoint: Endpoint;
  readonly proxyProtocol: boolean;
  readonly identity: Identity | undefined;
}

export interface HealthLookup extends Target {
  readonly kind: 'health';
  readonly protocol: Backend['protocol'];
  readonly check: HealthCheck;
}

export type Lookup =
  | HealthLookup
  | { readonly kind: 'addresses'; readonly name: string }
  | { readonly kind: 'streamLoop'; readonly endpoints: readonly Endpoint[] }
  | (Target & { readonly kind: 'certificate'; readonly identity: Identity })
  | (Target & { readonly kind: 'extendedConnect' });

export interface Answers {
  /** `local` if it has only addresses that no name may lead to. */
  addresses: string[] | 'local';
  /** The endpoint that leads back to the backend's own listener, if one does. */
  streamLoop: Endpoint | undefined;
  certificate: NameCheck | 'impostor';
  /** "No" is undefined, as before the first answer, so that the usual answer changes nothing. */
  extendedConnect: true | undefined;
  health: 'failing' | 'passing';
}
export type Answer = Answers[Lookup['kind']];

/** Gives the latest answer, or undefined before the first. */
export type Ask = <Q extends Lookup>(lookup: Q) => Answers[Q['kind']] | undefined;

export interface Asker {
  readonly backend: string;
  readonly namespace: string;
}

/** Equal for lookups that differ at most in their PEMs. It is logged. */
function topicOf(lookup: Lookup, { backend }: Asker): string {
  if (lookup.kind === 'streamLoop')
    return `loops of ${backend} (${digest(JSON.stringify(lookup.endpoints))})`;
  if (lookup.kind === 'addresses') return `addresses of ${lookup.name}`;
  const { host, port } = lookup.endpoint;
  const endpoint = `${host} port ${port}${lookup.proxyProtocol ? ' with a PROXY header' : ''}`;
  if (lookup.kind === 'extendedConnect')
    return `HTTP/2 settings of ${endpoint}${lookup.identity ? ' over TLS' : ''}`;
  if (lookup.kind === 'health')
    return `health of ${endpoint} in ${backend} (${digest(JSON.stringify([lookup.check, lookup.identity?.serverName, lookup.identity?.names]))})`;
  const { serverName, names } = lookup.identity;
  return `certificate of ${endpoint} (${digest(JSON.stringify([serverName, names]))})`;
}

/** What else tells lookups apart. */
function pemsOf(lookup: Lookup): string {
  if ((lookup.kind !== 'health' && lookup.kind !== 'certificate') || !lookup.identity) return '';
  const { authority, clientCertificate } = lookup.identity;
  return ` (${digest(JSON.stringify([authority?.path, clientCertificate?.path]))})`;
}

/** A lookup that some backend depends on. */
export interface OpenLookup {
  readonly key: string;
  readonly topic: string;
  readonly lookup: Lookup;
  /** The first to ask. Namespaces share no lookup, so none waits behind another's. */
  readonly asker: Asker;
  answer?: Answer;
}

/** Keeps each lookup and its latest answer for as long as some backend depends on it. */
export class OpenLookups {
  readonly #open = new Map<string, OpenLookup>();
  readonly #latestByTopic = new Map<string, OpenLookup>();
  readonly #uses = new Uses();
  #new: OpenLookup[] = [];

  all(): Iterable<OpenLookup> {
    return this.#open.values();
  }

  /** Those that were raised since the last call. */
  takeNew(): OpenLookup[] {
    return this.#new.splice(0);
  }

  usersOf({ key }: OpenLookup): ReadonlySet<string> {
    return this.#uses.usersOf(key);
  }

  /** Runs `derive`, and has `user`, a backend or a list, depend on just the lookups that it asked for. */
  track<T>(user: string, asker: Asker, derive: (ask: Ask) => T): T {
    const keys: string[] = [];
    const result = derive(<Q extends Lookup>(lookup: Q) => {
      const { key, answer } = this.#raise(lookup, asker);
      keys.push(key);
      return answer as Answers[Q['kind']] | undefined;
    });
    this.#record(user, keys);
    return result;
  }

  forget(user: string): void {
    this.#record(user, []);
  }

  #record(user: string, keys: readonly string[]): void {
    for (const unused of this.#uses.record(user, keys)) {
      const topic = this.#open.get(unused)?.topic ?? '';
      if (this.#latestByTopic.get(topic)?.key === unused) this.#latestByTopic.delete(topic);
      this.#open.delete(unused);
    }
  }

  #raise(lookup: Lookup, asker: Asker): OpenLookup {
    const topic = `${asker.namespace}: ${topicOf(lookup, asker)}`;
    const key = topic + pemsOf(lookup);
    let open = this.#open.get(key);
    if (!open) {
      // A renewed CA or client certificate must not empty a backend until its endpoints have been asked again.
      open = { key, topic, lookup, asker, answer: this.#latestByTopic.get(topic)?.answer };
      this.#latestByTopic.set(topic, open);
      this.#open.set(key, open);
      this.#new.push(open);
    }
    return open;
  }
}
