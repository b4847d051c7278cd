// Tells a frozen process from a slow one. A busy process uses CPU time and a starved one waits for
// it, so neither counts as stalled, however late its answers are. A stall is measured in checks
// rather than by the clock, so time that the agent itself spent frozen counts for nothing.
import { contextSwitches, isRunnable, type Process } from './processes.ts';

export const CHECK_INTERVAL_MS = 1000;

/** After how many checks without progress a process is suspect, and after how many it is frozen. */
const LIMITS = {
  /** By SIGSTOP or a debugger. */
  stopped: { suspect: 1, frozen: 4 },
  /** Asleep while it owes a reply, as in a deadlock or on a file system that hangs. */
  blocked: { suspect: 3, frozen: 8 },
};

export type Verdict = 'healthy' | 'suspect' | 'frozen';

/** A worker that owes the agent a reply. */
export interface Awaited {
  readonly pid: number | undefined;
  readonly bytesReceived: number;
}

interface Stall {
  readonly kind: keyof typeof LIMITS;
  /** Differs from the last check's if the process has done anything since. */
  readonly progress: string;
}

function stallOf(process: Process, awaited: Awaited | undefined): Stall | undefined {
  const { pid, stopped, work } = process;
  if (stopped) return { kind: 'stopped', progress: `${work} ${contextSwitches(process)}` };
  if (awaited?.pid !== pid || isRunnable(process)) return undefined;
  return { kind: 'blocked', progress: `${work} ${awaited.bytesReceived}` };
}

export class Stalls {
  #byPid = new Map<number, Stall & { readonly checks: number }>();

  /** To be called every `CHECK_INTERVAL_MS`, with a fresh reading of each process. */
  check(processes: readonly Process[], awaited: Awaited | undefined): void {
    const earlier = this.#byPid;
    this.#byPid = new Map();
    for (const process of processes) {
      const stall = stallOf(process, awaited);
      if (!stall) continue;
      const last = earlier.get(process.pid);
      const checks = last?.progress === stall.progress ? last.checks + 1 : 0;
      this.#byPid.set(process.pid, { ...stall, checks });
    }
  }

  verdictOn({ pid }: Process): Verdict {
    const stall = this.#byPid.get(pid);
    if (!stall || stall.checks < LIMITS[stall.kind].suspect) return 'healthy';
    return stall.checks < LIMITS[stall.kind].frozen ? 'suspect' : 'frozen';
  }
}
