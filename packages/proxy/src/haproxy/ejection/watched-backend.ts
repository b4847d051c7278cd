import type { Source } from '@holdfast/config';
import type { Logger } from '@holdfast/telemetry';
import type { Clock } from '../../system.ts';
import type { Slot } from '../live/slot.ts';
import type { Worker } from '../live/worker.ts';
import { TCP_PROFILE } from '../program/profile.ts';
import type { Enqueue } from '../queue.ts';
import type { Target } from '../wanted/backends.ts';
import { responds } from './probe.ts';
import { isUneven, readTallies, type Reading } from './readings.ts';
import { LAST_RESORT_REQUESTS, runTrial } from './trial.ts';
import { Watch } from './watch.ts';

const MAX_PROBED_AT_ONCE = 8;
/** Distant endpoints stay in use for this long after the near ones were last seen to fail. */
const DISTANT_MS = 10_000;

/** `failing` is by its counters. `silent` is by a probe that it did not answer. */
export type Reason = 'failing' | 'silent';

export interface Surroundings {
  /** Undefined while HAProxy is being started or reloaded, and once it drains. */
  worker(): Worker | undefined;
  readonly enqueue: Enqueue;
  readonly clock: Clock;
  readonly logger: Logger;
  onEjected(source: Source, reason: Reason): void;
  /** Whether the backend with this key is to use all its endpoints, and not only the near ones. */
  useDistant(key: string, uses: boolean): void;
}

/** Reads one backend's counters, probes and tries its endpoints, and carries out what its `Watch` decides. */
export class WatchedBackend {
  readonly id: string;
  readonly #around: Surroundings;
  readonly #watch = new Watch();
  #target: Target;
  #distantUntil: number | undefined;

  constructor(id: string, target: Target, around: Surroundings) {
    this.id = id;
    this.#target = target;
    this.#around = around;
    this.#watch.setServers(target.servers.byName);
  }

  get source(): Source {
    return this.#target.source;
  }

  get endpoints(): number {
    return this.#target.servers.byName.size;
  }

  get ejected(): number {
    return this.#watch.ejections.size;
  }

  get ejectedServers(): string[] {
    return [...this.#watch.ejections.keys()];
  }

  get hasSuspects(): boolean {
    return this.#watch.hasSuspects;
  }

  get slots(): Slot[] {
    return this.#around.worker()?.holdings?.slots.slotsOf(this.id) ?? [];
  }

  /** Follows a change of the endpoints. It also tells an HAProxy that was started anew who is out. */
  update(target: Target): Promise<void> {
    this.#target = target;
    for (const server of this.#watch.setServers(target.servers.byName))
      this.#restore(server, 'more than half of the endpoints would be out');
    this.#chooseDistance();
    return this.#enforce();
  }

  /** Returns every endpoint, for a backend that has gone or is no longer to be watched. */
  release(): Promise<void> {
    for (const server of this.#watch.ejections.keys())
      this.#restore(server, 'ejection no longer applies to the Service');
    this.#watch.setServers(new Map());
    this.#useDistantUntil(undefined);
    return this.#enforce();
  }

  async isUneven(): Promise<boolean> {
    const runtime = this.#around.worker()?.runtime;
    if (!runtime) return false;
    return (await Promise.all(this.slots.map((slot) => isUneven(runtime, slot)))).includes(true);
  }

  /** Reads the counters, and ejects those that keep failing. */
  async examine(): Promise<void> {
    const reading = await this.#read();
    if (!reading) return;
    for (const server of this.#watch.observe(reading)) this.#eject(server, 'failing');
    this.#chooseDistance();
    await this.#enforce();
  }

  /** The probes or the trial that are due, if any are. They take seconds. */
  dueCheck(): (() => Promise<void>) | undefined {
    const now = this.#around.clock.now();
    const silent = this.#watch.silentServers(now).slice(0, MAX_PROBED_AT_ONCE);
    if (silent.length > 0) return () => this.#probeSilent(silent);
    const server = this.#watch.dueForTrial(now);
    return server === undefined ? undefined : () => this.#tryAgain(server);
  }

  /** A sibling is probed with them, so that what silences all endpoints ejects none. */
  async #probeSilent(silent: readonly string[]): Promise<void> {
    const servers = [...silent, ...this.#watch.soundServers().slice(0, 1)];
    const responded = await Promise.all(servers.map((server) => this.#responds(server)));
    silent.forEach((server, index) => {
      this.#watch.recordProbe(server, responded[index] === true, this.#around.clock.now());
      if (!responded[index] && responded.includes(true)) this.#eject(server, 'silent');
    });
    await this.#enforce();
  }

  async #tryAgain(server: string): Promise<void> {
    const { clock } = this.#around;
    const ejection = this.#watch.ejections.get(server);
    if (!ejection) return;
    if (this.#watch.succeededLate(server)) {
      this.#restore(server, 'it answered the requests of its last trial', true);
      return this.#enforce();
    }
    // No client's request is spent on an endpoint that does not even answer the agent.
    if (!(await this.#responds(server))) {
      this.#watch.recordFailedTrial(server, 0, clock.now());
      return;
    }
    const isLastResort = this.#watch.allInFail;
    const mostFailures = isLastResort ? LAST_RESORT_REQUESTS : 1;
    const isCurrent = (): boolean => this.#watch.ejections.get(server) === ejection;
    const read = async (): Promise<Reading | undefined> => (isCurrent() ? this.#read() : undefined);
    const admit = (admitted: boolean): Promise<void> => {
      ejection.admitted = admitted;
      return this.#enforce();
    };
    try {
      const start = await read();
      const tally = start && (await runTrial({ server, mostFailures, start, read, admit }, clock));
      if (!tally || !isCurrent()) return;
      const { attempts, succeeded, failed } = tally;
      if (isLastResort && succeeded > 0)
        this.#restore(server, 'it sometimes succeeds, and all the others are failing');
      else if (failed > 0 || (succeeded === 0 && attempts > 0))
        this.#watch.recordFailedTrial(
          server,
          Math.max(1, attempts - succeeded),
          clock.now(),
          start,
        );
      else if (succeeded > 0) this.#restore(server, 'it passed its trial');
      else this.#restore(server, 'it responds, and there were no requests to try it on', true);
    } finally {
      await admit(false);
    }
  }

  async #responds(server: string): Promise<boolean> {
    const settings = this.#target.servers.byName.get(server);
    const isStream = this.#target.profile === TCP_PROFILE;
    return settings !== undefined && responds({ settings, isStream }, this.#around.clock);
  }

  async #read(): Promise<Reading | undefined> {
    const { slots } = this;
    const worker = this.#around.worker();
    if (!worker) return undefined;
    const tallies = await readTallies(worker.runtime, slots);
    const origin = [worker.traits.pid, ...slots.map(({ name }) => name)].join();
    return { at: this.#around.clock.now(), origin, tallies };
  }

  /** Only half of the endpoints in use can be out, so with more bad ones nearby the distant ones are needed. */
  #chooseDistance(): void {
    const now = this.#around.clock.now();
    const near = [...(this.#target.near?.byName.keys() ?? [])];
    const bad = near.filter((server) => this.#watch.isOutOrFailing(server));
    if (2 * bad.length > near.length) this.#useDistantUntil(now + DISTANT_MS);
    else if (now >= (this.#distantUntil ?? Infinity)) this.#useDistantUntil(undefined);
  }

  #useDistantUntil(until: number | undefined): void {
    const uses = until !== undefined;
    if (uses !== (this.#distantUntil !== undefined))
      this.#around.useDistant(this.#target.key, uses);
    this.#distantUntil = until;
  }

  #eject(server: string, reason: Reason): void {
    const { clock, logger } = this.#around;
    if (!this.#watch.eject(server, clock.now())) return;
    this.#around.onEjected(this.source, reason);
    logger.warn('Ejected an endpoint', { ...this.#describe(server), reason });
  }

  #restore(server: string, reason: string, onProbation = false): void {
    this.#watch.restore(server, onProbation);
    this.#around.logger.info('Returned an endpoint', { ...this.#describe(server), reason });
  }

  #describe(server: string): Record<string, string | undefined> {
    const { namespace, name, section } = this.source;
    return { service: `${namespace}/${name}`, port: section, endpoint: server.split('_')[0] };
  }

  /** Makes HAProxy shut out just those that the watch does. */
  async #enforce(): Promise<void> {
    const held = this.#around.worker()?.holdings?.slots.ejectedFrom(this.id) ?? [];
    if (held.join() === this.#watch.shutOut.join()) return;
    await this.#around.enqueue(async () => {
      const worker = this.#around.worker();
      const commands = worker?.holdings?.slots.eject(this.id, this.#watch.shutOut);
      if (!worker || !commands) return;
      await worker.runtime.run(commands).catch((error: unknown) => {
        worker.doubt('everything');
        throw error;
      });
    });
  }
}
