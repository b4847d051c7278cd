import { totalmem } from 'node:os';
import type { Master } from './master.ts';
import { privateMemory, signal, type Process } from './processes.ts';

export interface Usage {
  readonly workers: number;
  readonly bytes: number;
}

/** A worker that was replaced less than this long ago still has ordinary requests to finish. */
const FINISHING_MS = 30_000;

/** A third of the container's memory limit, or of the machine's memory, and at most 2 GiB. */
export function defaultOldWorkerCap(): Usage {
  const memory = Math.min(process.constrainedMemory() || Infinity, totalmem());
  return { workers: 16, bytes: Math.min(memory / 3, 2 * 1024 ** 3) };
}

interface OldWorker {
  readonly process: Process;
  readonly replacedAtMs: number;
  /** How long it took new connections, in the kernel's clock ticks. */
  readonly servedFor: number;
  /** Who asked for the reload that replaced it. */
  readonly payers: readonly string[];
}

function exceeds(usage: Usage, cap: Usage): boolean {
  return usage.workers > cap.workers || usage.bytes > cap.bytes;
}

/** The workers that reloads have replaced and that still have connections, and whose doing each is. */
export class OldWorkers {
  readonly #master: Pick<Master, 'workerProcesses'>;
  readonly #cap: Usage;
  /** The oldest first. */
  #old: OldWorker[] = [];
  #current: Process | undefined;
  /** By pid, as of the last `refresh`. */
  #bytes = new Map<number, number>();
  /** Those that have been sent SIGKILL, and may be listed for a moment more. */
  #ended: number[] = [];

  constructor(master: Pick<Master, 'workerProcesses'>, cap: Usage) {
    this.#master = master;
    this.#cap = cap;
  }

  get usage(): Usage {
    return this.#usageOf(this.#old.map(({ process }) => process));
  }

  /** Looks at the processes again. Those that have become old since go on the account of `payers`. */
  refresh(currentPid: number, nowMs: number, payers: readonly string[] = []): void {
    const all = this.#master.workerProcesses();
    const known = new Map(this.#old.map((one) => [one.process.pid, one]));
    this.#ended = this.#ended.filter((pid) => all.some((one) => one.pid === pid));
    this.#bytes = new Map(all.map((one) => [one.pid, privateMemory(one)]));
    this.#current = all.find(({ pid }) => pid === currentPid);
    const older = all.slice(0, this.#current ? all.indexOf(this.#current) : 0);
    this.#old = older.flatMap((process, index) => {
      if (this.#ended.includes(process.pid)) return [];
      const servedFor = (all[index + 1]?.startedAt ?? Infinity) - process.startedAt;
      return known.get(process.pid) ?? { process, replacedAtMs: nowMs, servedFor, payers };
    });
  }

  /**
   * Whether one more old worker fits both the cap and this payer's third of it. A payer that has
   * none always has room, or others could keep it from reloading for as long as a WebSocket lasts.
   */
  hasRoomFor(payer: string): boolean {
    const own = this.#old.filter(({ payers }) => payers.includes(payer));
    if (own.length === 0) return true;
    const withCurrent = (some: readonly OldWorker[]): Usage =>
      this.#usageOf([
        ...some.map(({ process }) => process),
        ...(this.#current ? [this.#current] : []),
      ]);
    const share = { workers: Math.ceil(this.#cap.workers / 3), bytes: this.#cap.bytes / 3 };
    return !exceeds(withCurrent(own), share) && !exceeds(withCurrent(this.#old), this.#cap);
  }

  /**
   * Ends workers until the rest fit the cap, and returns their pids. Those that served the shortest
   * go first: they hold the fewest of anybody's connections, and unlike a count of connections, that
   * is nothing a client can sway. The latest is always spared, since it has requests in flight.
   */
  enforceCap(nowMs: number): number[] {
    const ended: number[] = [];
    while (exceeds(this.usage, this.#cap)) {
      const candidates = this.#old.slice(0, -1);
      const [victim = candidates[0]] = candidates
        .filter(({ replacedAtMs }) => nowMs - replacedAtMs >= FINISHING_MS)
        .sort((a, b) => a.servedFor - b.servedFor);
      if (!victim) break;
      signal(victim.process, 'SIGKILL');
      ended.push(victim.process.pid);
      this.#old = this.#old.filter((one) => one !== victim);
    }
    this.#ended.push(...ended);
    return ended;
  }

  #usageOf(processes: readonly Process[]): Usage {
    const bytes = processes.reduce((sum, { pid }) => sum + (this.#bytes.get(pid) ?? 0), 0);
    return { workers: processes.length, bytes };
  }
}
