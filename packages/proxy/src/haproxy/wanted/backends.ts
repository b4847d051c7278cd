import type { Backend, Source } from '@holdfast/config';
import { STREAM_SUFFIX } from '../names.ts';
import { HTTP_PROFILE, httpProfile, TCP_PROFILE, type Profile } from '../program/profile.ts';
import { backendId, pooledBackendId, type PoolUse } from '../routing/index.ts';
import { Groups, put, TrackedMap, Uses } from './collections.ts';
import { dependency, type Credentials } from './credentials.ts';
import type { Pem } from './pem.ts';
import { Questions, type Answer, type OpenQuestion } from './questions.ts';
import { serversOf, type Servers } from './servers.ts';

/** A backend under one profile: what fills a slot. */
export interface Target {
  readonly source: Source;
  readonly profile: Profile;
  readonly servers: Servers;
}

function dependenciesOf({ tls }: Backend): string[] {
  return [
    ...(tls?.verify.by === 'authority' ? [dependency.authority(tls.verify.authority)] : []),
    ...(tls?.clientCertificate ? [dependency.certificate(tls.clientCertificate)] : []),
  ];
}

/** Turns the config's backends, and the profiles that its routes use them with, into targets. */
export class Backends {
  /** By the id that a request or a stream is sent to. */
  readonly targets = new TrackedMap<Target>();
  /** The names of the servers of each target in a sticky pool. */
  readonly stickyServers = new TrackedMap<string[]>();
  /** What each backend's servers need, for the few that need any. */
  readonly pems = new Map<string, readonly Pem[]>();
  readonly refusals = new Map<string, string>();
  readonly questions = new Questions();
  readonly #credentials: Credentials;
  readonly #entries = new Map<string, Backend>();
  readonly #dependencies = new Uses();
  readonly #stale = new Set<string>();
  /** A variant is a backend under a profile that some route asks for. */
  readonly #variants = new Map<string, { key: string; profile: Profile; sticky: boolean }>();
  readonly #variantsOfBackend = new Groups();
  readonly #variantsOfRoutes = new Uses();

  constructor(credentials: Credentials) {
    this.#credentials = credentials;
  }

  set(key: string, backend: Backend | null): void {
    put(this.#entries, key, backend);
    this.#dependencies.record(key, backend ? dependenciesOf(backend) : []);
    this.#stale.add(key);
  }

  setRoute(routeKey: string, use: PoolUse | undefined): void {
    const ids: string[] = [];
    if (use) {
      const { terms, backends } = use;
      for (const key of backends) {
        const id = pooledBackendId(key, terms);
        ids.push(id);
        if (this.#variants.has(id)) continue;
        this.#variants.set(id, { key, profile: httpProfile(terms), sticky: terms.sticky });
        this.#variantsOfBackend.add(key, id);
        this.#stale.add(key);
      }
    }
    for (const id of this.#variantsOfRoutes.record(routeKey, ids)) {
      const variant = this.#variants.get(id);
      if (variant) this.#variantsOfBackend.delete(variant.key, id);
      if (variant?.sticky) this.stickyServers.put(id, undefined);
      this.#variants.delete(id);
      this.targets.put(id, undefined);
    }
  }

  dependencyChanged(name: string): void {
    for (const key of this.#dependencies.usersOf(name)) this.#stale.add(key);
  }

  setAnswer(question: OpenQuestion, answer: Answer): void {
    question.answer = answer;
    for (const key of this.questions.backendsThatAsk(question)) this.#stale.add(key);
  }

  /** Brings `targets` up to date. */
  settle(): void {
    for (const key of this.#stale) this.#derive(key);
    this.#stale.clear();
  }

  #derive(key: string): void {
    const backend = this.#entries.get(key);
    const servers = this.questions.track(
      key,
      (ask) => backend && serversOf(backend, this.#credentials, ask),
    );
    put(this.pems, key, servers?.pems.length ? servers.pems : undefined);
    put(this.refusals, key, servers?.refusal);

    const offer = (id: string, profile: Profile | undefined): void => {
      const fits = profile && (profile === TCP_PROFILE) === (backend?.protocol === 'tcp');
      if (backend && servers && fits) {
        this.targets.put(id, { source: backend.source, profile, servers });
      } else if (this.targets.current.has(id)) {
        this.targets.put(id, undefined);
      }
    };
    const plainId = backendId(key);
    offer(plainId, HTTP_PROFILE);
    offer(plainId + STREAM_SUFFIX, TCP_PROFILE);
    for (const id of this.#variantsOfBackend.of(key)) {
      const variant = this.#variants.get(id);
      offer(id, variant?.profile);
      if (variant?.sticky) this.stickyServers.put(id, servers && [...servers.byName.keys()]);
    }
  }
}
