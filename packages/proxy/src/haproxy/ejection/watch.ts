import { between, type Reading, type Tally } from './readings.ts';
import { TRIAL_REQUESTS } from './trial.ts';
import { failures, isFailing, MIN_FAILURES, soundSiblings, standsOut } from './verdict.ts';

/** A shorter burst of failures is over before ejecting could help. */
const MIN_FAILING_MS = 1_500;
/** After this many failures that prove nothing, the comparison starts afresh. */
const INCONCLUSIVE_FAILURES = 30;
/** An endpoint that answers nothing is probed when this many requests have gone unanswered. */
const MIN_UNANSWERED = 3;
const PROBE_INTERVAL_MS = 10_000;
const FIRST_WAIT_MS = 5_000;
const MAX_WAIT_MS = 60_000;
/** For each request that a trial may cost, the backend first serves this many. */
const REQUESTS_PER_TRIAL_REQUEST = 100;
/** An endpoint that is ejected again within this time waits longer than it did before. */
const RELAPSE_MS = 300_000;

interface Health {
  /** The last reading before its present run of failures, or simply the last. */
  since: Reading;
  /** So many of its attempts that lack an answer are in the past, or known to be long polls. */
  excused: number;
  silent: boolean;
  /** The failures of its present run, or 0 unless it is failing. */
  failures: number;
  probedAt: number;
  /** It came back without passing a trial, and has had no success since. */
  onProbation: boolean;
  /** Its last ejection or failed trial, and the wait that followed. */
  setback?: { readonly at: number; readonly waitMs: number };
}

interface Ejection {
  readonly at: number;
  readonly waitMs: number;
  /** The count of the backend's attempts from which a trial is affordable. */
  readonly affordableAt: number;
  /** The reading from which its last trial began, if that was given requests. */
  readonly triedAfter: Reading | undefined;
  /** On trial, and taking requests. */
  admitted: boolean;
}

function unanswered({ attempts, answered }: Tally): number {
  return attempts - answered;
}

/** What is known of the endpoints of one backend that has traffic, and which are out. It does no I/O. */
export class Watch {
  /** By server name, the oldest first. */
  readonly ejections = new Map<string, Ejection>();
  readonly #health = new Map<string, Health>();
  #servers: ReadonlyMap<string, unknown> = new Map();
  #last: Reading | undefined;
  #attempts = 0;

  /** Those that HAProxy is to send nothing to. */
  get shutOut(): string[] {
    return [...this.ejections].flatMap(([server, { admitted }]) => (admitted ? [] : [server]));
  }

  /** Whether the next reading is needed soon, to confirm or clear an endpoint. */
  get hasSuspects(): boolean {
    return this.#hasRoom && [...this.#health.values()].some((one) => one.failures > 0);
  }

  /** Whether all that are in keep failing, so that one which is out may be the best there is. */
  get allInFail(): boolean {
    return this.#serversThat((health) => health.failures < MIN_FAILURES).length === 0;
  }

  isOutOrFailing(server: string): boolean {
    return this.ejections.has(server) || (this.#health.get(server)?.failures ?? 0) >= MIN_FAILURES;
  }

  /** Forgets the endpoints that have left. Returns those that must come back, lest over half be out. */
  setServers(servers: ReadonlyMap<string, unknown>): string[] {
    if (servers === this.#servers) return [];
    this.#servers = servers;
    for (const known of [this.#health, this.ejections]) {
      for (const server of known.keys()) if (!servers.has(server)) known.delete(server);
    }
    return [...this.ejections.keys()].slice(Math.floor(servers.size / 2));
  }

  /** Takes in a reading, and returns the endpoints that have kept failing while others succeed. */
  observe(reading: Reading): string[] {
    const last = this.#last?.origin === reading.origin ? this.#last : undefined;
    this.#last = reading;
    const siblingsSince = new Map<Reading, Tally>();
    const culprits: string[] = [];
    for (const server of this.#servers.keys()) {
      const tally = reading.tallies.get(server);
      if (!tally || this.ejections.has(server)) continue;
      const health = this.#healthOf(server, reading);
      const compared = last?.tallies.has(server) ? between(last, reading, server) : undefined;
      this.#attempts += compared?.attempts ?? 0;
      if (!compared) health.excused = 0;
      health.excused = Math.min(health.excused, unanswered(tally));
      if (compared?.answered !== 0)
        health.excused = Math.max(health.excused, unanswered(tally) - tally.active);
      health.silent =
        compared?.answered === 0 && unanswered(tally) - health.excused >= MIN_UNANSWERED;

      const { since } = health;
      const run = between(since, reading, server);
      health.failures = isFailing(run) ? failures(run) : 0;
      if (run.succeeded > 0) health.onProbation = false;
      if (health.failures === 0) {
        // Requests that are still open may yet fail or be abandoned.
        if (run.succeeded > 0 || run.attempts === 0) health.since = reading;
      } else if (health.onProbation || reading.at - since.at >= MIN_FAILING_MS) {
        const siblings = siblingsSince.get(since) ?? this.#siblingsBetween(since, reading);
        siblingsSince.set(since, siblings);
        const hasHealed = compared && compared.succeeded > 0 && failures(compared) === 0;
        const isCulprit = !hasHealed && standsOut(run, siblings, health.onProbation);
        if (isCulprit) culprits.push(server);
        // There may be no room to eject it now, and by the time there is, this is old news.
        if (isCulprit || health.failures >= INCONCLUSIVE_FAILURES) health.since = reading;
      }
    }
    return culprits;
  }

  /** Those that answer nothing, and have not been probed lately. */
  silentServers(now: number): string[] {
    if (!this.#hasRoom) return [];
    return this.#serversThat(
      ({ silent, probedAt }) => silent && now - probedAt >= PROBE_INTERVAL_MS,
    );
  }

  /** Those that show no sign of trouble. */
  soundServers(): string[] {
    return this.#serversThat((health) => !health.silent && health.failures === 0);
  }

  recordProbe(server: string, responded: boolean, now: number): void {
    const [health, tally] = [this.#health.get(server), this.#last?.tallies.get(server)];
    if (!health || !tally) return;
    health.probedAt = now;
    if (!responded) return;
    health.excused = unanswered(tally);
    health.silent = false;
  }

  /** Returns false if it has left, or half of the endpoints are out already. */
  eject(server: string, now: number): boolean {
    if (!this.#hasRoom || !this.#health.has(server) || this.ejections.has(server)) return false;
    this.#keepOut(server, now, TRIAL_REQUESTS);
    return true;
  }

  /** The endpoint that has waited longest, of those whose wait is over. */
  dueForTrial(now: number): string | undefined {
    const isNeeded = this.soundServers().length === 0;
    const due = [...this.ejections].filter(([, { at, waitMs, affordableAt }]) => {
      if (isNeeded) return now - at >= FIRST_WAIT_MS;
      return now - at >= (this.#attempts >= affordableAt ? waitMs : MAX_WAIT_MS);
    });
    return due.sort(([, a], [, b]) => a.at - b.at)[0]?.[0];
  }

  /** `cost` is the number of requests that the trial failed or kept waiting. */
  recordFailedTrial(server: string, cost: number, now: number, triedAfter?: Reading): void {
    if (this.ejections.has(server)) this.#keepOut(server, now, cost, triedAfter);
  }

  /** Whether the requests that outlasted its last trial, such as long polls, have succeeded since. */
  succeededLate(server: string): boolean {
    const triedAfter = this.ejections.get(server)?.triedAfter;
    if (!triedAfter || !this.#last) return false;
    const { succeeded, failed } = between(triedAfter, this.#last, server);
    return succeeded > 0 && failed === 0;
  }

  restore(server: string, onProbation: boolean): void {
    const health = this.#health.get(server);
    this.ejections.delete(server);
    if (!health || !this.#last) return;
    // Its counters hold the failures that are now forgiven, so it is judged from the next reading on.
    const tallies = new Map(this.#last.tallies);
    tallies.delete(server);
    this.#last = { ...this.#last, tallies };
    Object.assign(health, { since: this.#last, onProbation, probedAt: -Infinity });
  }

  get #hasRoom(): boolean {
    return 2 * (this.ejections.size + 1) <= this.#servers.size;
  }

  #keepOut(server: string, now: number, cost: number, triedAfter?: Reading): void {
    const health = this.#health.get(server);
    if (!health) return;
    const { setback } = health;
    const isRelapse = setback && now - setback.at < RELAPSE_MS;
    const waitMs = isRelapse ? Math.min(2 * setback.waitMs, MAX_WAIT_MS) : FIRST_WAIT_MS;
    // The endpoints that are out share one allowance.
    const out = this.ejections.size + Number(!this.ejections.has(server));
    const affordableAt = this.#attempts + cost * out * REQUESTS_PER_TRIAL_REQUEST;
    this.ejections.set(server, { at: now, waitMs, affordableAt, triedAfter, admitted: false });
    Object.assign(health, { setback: { at: now, waitMs }, failures: 0, silent: false });
  }

  #serversThat(test: (health: Health) => boolean): string[] {
    return [...this.#health].flatMap(([server, health]) =>
      test(health) && !this.ejections.has(server) ? [server] : [],
    );
  }

  #siblingsBetween(earlier: Reading, later: Reading): Tally {
    return soundSiblings([...this.#servers.keys()].map((name) => between(earlier, later, name)));
  }

  #healthOf(server: string, reading: Reading): Health {
    const health = this.#health.get(server) ?? {
      since: reading,
      excused: 0,
      silent: false,
      failures: 0,
      probedAt: -Infinity,
      onProbation: false,
    };
    this.#health.set(server, health);
    return health;
  }
}
