import { isDeepStrictEqual } from 'node:util';
import { Turns } from '@holdfast/config';
import { describeError, type Logger } from '@holdfast/telemetry';
import type { Clock } from '../../system.ts';
import type { Backends } from '../wanted/backends.ts';
import type { OpenLookup, Lookup } from '../wanted/open-lookups.ts';
import type { Answerer } from './ask.ts';
import { RESOLVER_THREADS } from './dns.ts';
import { FairLimit } from './fair-limit.ts';

/** How long a change waits for a new backend's lookups before it goes live without them. */
const FIRST_ANSWER_WAIT_MS = 250;
/** A proxy that starts has thousands of endpoints to ask, and must not open a socket to each at once. */
const MAX_HANDSHAKES = 128;
const MAX_HEALTH_CHECKS = 256;
/** Each costs the agent about half a millisecond. Past this, checks come later than their interval. */
const HEALTH_CHECKS_PER_TICK = 250;
/** Ticks are not exactly a second apart, and a check must not miss its tick by a hair. */
const TICK_SLACK_MS = 200;

export interface LookupsOptions {
  readonly backends: Backends;
  readonly ask: Answerer;
  readonly clock: Clock;
  readonly logger: Logger;
  /** Called when an answer has changed, which the next round takes in. */
  readonly onNewAnswer: () => void;
}

interface Progress {
  asking?: Promise<void> | undefined;
  askedAt?: number;
  failure?: string | undefined;
  /** The answer cannot change, so the lookup is not repeated. */
  final?: boolean;
}

type Schedule = (namespace: string, hasFailed: boolean, task: () => Promise<void>) => Promise<void>;

/** A namespace gets a quarter of the places. Those that failed last time get half, all together. */
function schedule(places: number): Schedule {
  const share = Math.ceil(places / 4);
  const all = new FairLimit(places, share);
  const failing = new FairLimit(Math.ceil(places / 2), Math.ceil(share / 2));
  return (namespace, hasFailed, task) =>
    hasFailed ? failing.run(namespace, () => all.run(namespace, task)) : all.run(namespace, task);
}

/** Makes the backends' lookups over the network, and keeps the answers fresh. */
export class Lookups {
  readonly #options: LookupsOptions;
  readonly #progress = new WeakMap<OpenLookup, Progress>();
  readonly #schedules: Record<Lookup['kind'], Schedule>;
  /** Lookups that a change has waited for in vain, and that are still under way. */
  readonly #overdue = new Set<OpenLookup>();

  constructor(options: LookupsOptions) {
    const handshakes = schedule(MAX_HANDSHAKES);
    this.#options = options;
    this.#schedules = {
      addresses: schedule(RESOLVER_THREADS),
      certificate: handshakes,
      extendedConnect: handshakes,
      health: schedule(MAX_HEALTH_CHECKS),
      streamLoop: (_namespace, _hasFailed, task) => task(),
    };
  }

  /**
   * One answer can raise the next lookup: a name's addresses, then their certificates. Every
   * namespace's changes are held by this wait, so one whose lookups are overdue is not waited for.
   */
  async askNew(): Promise<void> {
    const { backends, clock } = this.#options;
    let patience: Promise<void> | undefined;
    for (let raised; (raised = backends.lookups.takeNew()).length > 0;) {
      const slow = new Set([...this.#overdue].map(({ asker }) => asker.namespace));
      for (const open of raised) void this.#ask(open);
      const awaited = raised.filter(({ asker }) => !slow.has(asker.namespace));
      patience ??= clock.sleep(FIRST_ANSWER_WAIT_MS);
      await Promise.race([Promise.all(awaited.map((open) => this.#ask(open))), patience]);
      for (const open of raised) if (this.#progress.get(open)?.asking) this.#overdue.add(open);
      backends.settle();
    }
  }

  refresh(): void {
    for (const open of this.#options.backends.lookups.all())
      if (open.lookup.kind !== 'health') void this.#ask(open);
  }

  /** For each tick. Namespaces take turns, and within each the check that has waited longest is next. */
  checkHealth(): void {
    const { backends, clock } = this.#options;
    const due = [...backends.lookups.all()].flatMap((open) => {
      if (open.lookup.kind !== 'health') return [];
      const { asking, askedAt = 0 } = this.#progress.get(open) ?? {};
      const dueAt = askedAt + open.lookup.check.intervalMs - TICK_SLACK_MS;
      return asking || dueAt > clock.now() ? [] : { open, dueAt };
    });
    const turns = new Turns<OpenLookup>();
    for (const { open } of due.sort((a, b) => a.dueAt - b.dueAt))
      turns.push(open.asker.namespace, open);
    for (let count = 0, open; count < HEALTH_CHECKS_PER_TICK && (open = turns.take()); count++)
      void this.#ask(open);
  }

  async #ask(open: OpenLookup): Promise<void> {
    const progress = this.#progress.get(open) ?? {};
    this.#progress.set(open, progress);
    if (progress.final) return;
    progress.askedAt = this.#options.clock.now();
    const inTurn = this.#schedules[open.lookup.kind];
    const hasFailed = progress.failure !== undefined || open.answer === 'failing';
    progress.asking ??= inTurn(open.asker.namespace, hasFailed, () =>
      this.#update(open, progress),
    ).finally(() => {
      progress.asking = undefined;
      this.#overdue.delete(open);
    });
    await progress.asking;
  }

  async #update(open: OpenLookup, progress: Progress): Promise<void> {
    const { backends, ask, logger, onNewAnswer } = this.#options;
    // Its backend may have gone while it waited for its turn.
    if (backends.lookups.usersOf(open).size === 0) return;
    try {
      const answer = await ask(open);
      progress.failure = undefined;
      progress.final = open.lookup.kind === 'extendedConnect';
      if (isDeepStrictEqual(answer, open.answer)) return;
      if (answer === 'failing' || open.answer === 'failing')
        logger.info(`An endpoint ${answer === 'failing' ? 'fails' : 'passes'} its health check`, {
          check: open.key,
        });
      backends.setAnswer(open, answer);
      onNewAnswer();
    } catch (error) {
      const failure = describeError(error);
      if (failure !== progress.failure) logger.warn('A lookup failed', { lookup: open.key, error });
      progress.failure = failure;
    }
  }
}
