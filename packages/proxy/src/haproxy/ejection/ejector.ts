// Takes out endpoints that keep failing while their siblings succeed; docs/backends.md says when.
//
// HAProxy's own `observe` is not used: it costs every request, needs a health check on every
// server, takes no account of siblings, and notices a mute endpoint only at the timeout. The agent
// instead reads the counters that HAProxy keeps anyway, and only those of backends with traffic.
//
// Say that one of three pods goes mute. Within a tick a sampled response notes their backend
// (rules.ts), which is then watched. Two readings show a pod that is given requests and answers
// none (watch.ts). It ignores a probe that a sibling answers (probe.ts), so its weight becomes 0
// (live/slot.ts). Later it answers a probe, passes a trial (trial.ts), and gets its weight back.
import { Turns, type Source } from '@holdfast/config';
import type { Target } from '../wanted/backends.ts';
import { takeBusyBackends } from './readings.ts';
import { Rota } from './rota.ts';
import { WatchedBackend, type Surroundings } from './watched-backend.ts';

/** A backend is watched for this long after its last sampled response. */
const WATCH_MS = 60_000;
/** A backend that has shown a sign of trouble is examined first for this long. */
const URGENT_MS = 3_000;
/** The budgets for one tick count servers, and each command counts as this many more. */
const EXAMINATION_COST = 30;
const URGENT_BUDGET = 750;
const ROUTINE_BUDGET = 250;
const SCREENING_COST = 1;
const SCREENING_BUDGET = 1_000;
/** Backends that may have probes or a trial under way. */
const MAX_CHECKS = 32;
const MAX_CHECKS_PER_NAMESPACE = 4;

export interface EjectorOptions extends Surroundings {
  /** By a key of the slot map. */
  targetOf(id: string): Target | undefined;
  /** Whether this backend's endpoints may be ejected. */
  isEnabled(target: Target): boolean;
}

interface Entry {
  readonly backend: WatchedBackend;
  readonly namespace: string;
  busyAt: number;
  urgentUntil: number;
}

function costing(perCommand: number): (entry: Entry) => { namespace: string; cost: number } {
  return ({ backend, namespace }) => ({
    namespace,
    cost: backend.slots.length * (perCommand + backend.endpoints),
  });
}

/** Decides which backends are looked at when, so that the work of a tick is bounded. */
export class Ejector {
  readonly #options: EjectorOptions;
  readonly #entries = new Map<string, Entry>();
  readonly #screening = new Rota<Entry>(SCREENING_BUDGET);
  readonly #urgent = new Rota<Entry>(URGENT_BUDGET);
  readonly #routine = new Rota<Entry>(ROUTINE_BUDGET);
  readonly #awaitingCheck = new Turns<Entry>();
  readonly #checking = new Set<Entry>();
  #ticking = false;

  constructor(options: EjectorOptions) {
    this.#options = options;
  }

  /** How many endpoints are out, for each backend that has any. */
  *ejected(): Iterable<[Source, servers: string[]]> {
    for (const { backend } of this.#entries.values()) {
      if (backend.ejected > 0) yield [backend.source, backend.ejectedServers];
    }
  }

  /** Starts a tick's work, unless the last one's is still under way. */
  tick(): void {
    if (this.#ticking) return;
    this.#ticking = true;
    void this.#attempt(() => this.#tick()).finally(() => (this.#ticking = false));
  }

  async #tick(): Promise<void> {
    const worker = this.#options.worker();
    if (!worker?.holdings) return;
    for (const [id, failed] of await takeBusyBackends(worker.runtime)) this.#note(id, failed);
    if (this.#options.worker() !== worker) return;
    await Promise.all([...this.#entries.values()].map((entry) => this.#refresh(entry)));
    await Promise.all(
      this.#screening.take(costing(SCREENING_COST)).map(async (entry) => {
        if (await entry.backend.isUneven()) this.#hasten(entry);
      }),
    );
    const due = [this.#urgent, this.#routine].flatMap((rota) =>
      rota.take(costing(EXAMINATION_COST)),
    );
    // One at a time, so that a change never waits behind many readings.
    for (const entry of new Set(due)) {
      await entry.backend.examine();
      if (entry.backend.hasSuspects) this.#hasten(entry);
      this.#queueCheck(entry);
    }
    this.#startChecks();
  }

  /** Undefined for a backend that is not to be watched. With one endpoint, half is none. */
  #targetOf(backend: string): Target | undefined {
    const ids = this.#options.worker()?.holdings?.slots.idsOf(backend) ?? [];
    // A slot for sessions has the distant endpoints too.
    const [target] = ids
      .flatMap((id) => this.#options.targetOf(id) ?? [])
      .sort((a, b) => b.servers.byName.size - a.servers.byName.size);
    const hasSiblings = target && (target.servers.byName.size > 1 || target.near !== undefined);
    return hasSiblings && this.#options.isEnabled(target) ? target : undefined;
  }

  #note(id: string, failed: boolean): void {
    let entry = this.#entries.get(id);
    if (!entry) {
      const target = this.#targetOf(id);
      if (!target) return;
      const backend = new WatchedBackend(id, target, this.#options);
      entry = { backend, namespace: target.source.namespace, busyAt: 0, urgentUntil: -Infinity };
      this.#entries.set(id, entry);
    }
    entry.busyAt = this.#options.clock.now();
    if (failed) this.#hasten(entry);
  }

  #hasten(entry: Entry): void {
    entry.urgentUntil = this.#options.clock.now() + URGENT_MS;
    this.#urgent.push(entry.namespace, entry);
  }

  /** Puts a backend in line for this tick, or stops watching it. */
  #refresh(entry: Entry): Promise<void> {
    const { backend, namespace } = entry;
    const now = this.#options.clock.now();
    const target = this.#targetOf(backend.id);
    // While all its endpoints but one are out, no response notes it.
    if (backend.ejected > 0) entry.busyAt = now;
    if (!target || now - entry.busyAt > WATCH_MS) {
      this.#entries.delete(backend.id);
      for (const queue of [this.#screening, this.#urgent, this.#routine, this.#awaitingCheck])
        queue.remove(namespace, entry);
      return backend.release();
    }
    this.#screening.push(namespace, entry);
    (now < entry.urgentUntil ? this.#urgent : this.#routine).push(namespace, entry);
    const updated = backend.update(target);
    if (backend.ejected > 0) this.#queueCheck(entry);
    return updated;
  }

  #queueCheck(entry: Entry): void {
    if (!this.#checking.has(entry) && entry.backend.dueCheck())
      this.#awaitingCheck.push(entry.namespace, entry);
  }

  #startChecks(): void {
    const checking = this.#checking;
    const hasRoom = (namespace: string): boolean =>
      [...checking].filter((entry) => entry.namespace === namespace).length <
      MAX_CHECKS_PER_NAMESPACE;
    while (checking.size < MAX_CHECKS) {
      const entry = this.#awaitingCheck.take(hasRoom);
      if (!entry) return;
      const check = entry.backend.dueCheck();
      if (!check) continue;
      checking.add(entry);
      void this.#attempt(check).finally(() => checking.delete(entry));
    }
  }

  /** A later tick makes up for a failure. A reload that takes the worker away is none. */
  async #attempt(work: () => Promise<void>): Promise<void> {
    const worker = this.#options.worker();
    try {
      await work();
    } catch (error) {
      if (this.#options.worker() !== worker) return;
      this.#options.logger.warn('Cannot check the endpoints for ejection', { error });
    }
  }
}
