// What the config does not say, and the agent must find out over the network. This folder only
// states the questions and keeps their answers; ../lookups asks them.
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

export interface HealthQuestion extends Target {
  readonly kind: 'health';
  readonly protocol: Backend['protocol'];
  readonly check: HealthCheck;
}

export type Question =
  | HealthQuestion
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
  /** The same holds for an endpoint that is well. */
  health: 'failing' | undefined;
}
export type Answer = Answers[Question['kind']];

/** Gives the latest answer, or undefined before the first. */
export type Ask = <Q extends Question>(question: Q) => Answers[Q['kind']] | undefined;

export interface Asker {
  readonly backend: string;
  readonly namespace: string;
}

/** Equal for equal questions. It is logged. */
function keyOf(question: Question, { backend }: Asker): string {
  if (question.kind === 'streamLoop')
    return `loops of ${backend} (${digest(JSON.stringify(question.endpoints))})`;
  if (question.kind === 'addresses') return `addresses of ${question.name}`;
  const { host, port } = question.endpoint;
  const endpoint = `${host} port ${port}${question.proxyProtocol ? ' with a PROXY header' : ''}`;
  if (question.kind === 'extendedConnect')
    return `HTTP/2 settings of ${endpoint}${question.identity ? ' over TLS' : ''}`;
  if (question.kind === 'health')
    return `health of ${endpoint} in ${backend} (${digest(JSON.stringify([question.check, question.identity?.serverName, question.identity?.clientCertificate?.path]))})`;
  const { serverName, names, authority, clientCertificate } = question.identity;
  const terms = JSON.stringify([serverName, names, authority?.path, clientCertificate?.path]);
  return `certificate of ${endpoint} (${digest(terms)})`;
}

/** A question that some backend depends on. */
export interface OpenQuestion {
  readonly key: string;
  readonly question: Question;
  /** The first to ask. Namespaces share no question, so none waits behind another's. */
  readonly asker: Asker;
  answer?: Answer;
}

/** Keeps each question and its latest answer for as long as some backend depends on it. */
export class Questions {
  readonly #open = new Map<string, OpenQuestion>();
  readonly #uses = new Uses();
  #new: OpenQuestion[] = [];

  all(): Iterable<OpenQuestion> {
    return this.#open.values();
  }

  /** Those that were raised since the last call. */
  takeNew(): OpenQuestion[] {
    return this.#new.splice(0);
  }

  usersOf({ key }: OpenQuestion): ReadonlySet<string> {
    return this.#uses.usersOf(key);
  }

  /** Runs `derive`, and has `user`, a backend or a list, depend on just the questions that it asked. */
  track<T>(user: string, asker: Asker, derive: (ask: Ask) => T): T {
    const keys: string[] = [];
    const result = derive(<Q extends Question>(question: Q) => {
      const { key, answer } = this.#raise(question, asker);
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
    for (const unused of this.#uses.record(user, keys)) this.#open.delete(unused);
  }

  #raise(question: Question, asker: Asker): OpenQuestion {
    const key = `${asker.namespace}: ${keyOf(question, asker)}`;
    let open = this.#open.get(key);
    if (!open) {
      open = { key, question, asker };
      this.#open.set(key, open);
      this.#new.push(open);
    }
    return open;
  }
}
