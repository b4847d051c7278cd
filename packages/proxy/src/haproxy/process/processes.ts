// HAProxy's processes as the kernel shows them, which works even when they answer nothing.
import { readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { hasCode } from '../../system.ts';

export interface Process {
  readonly pid: number;
  readonly parent: number;
  readonly role: 'master' | 'worker';
  /** In clock ticks since boot. It tells the process from a later one with the same pid. */
  readonly startedAt: number;
  /** By a signal or a debugger. */
  readonly stopped: boolean;
  /** CPU time and page faults. Its only use is to be compared with an earlier reading. */
  readonly work: number;
}

/** Undefined if the process has ended meanwhile, or is another user's. */
function ifVisible<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const codes = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM', 'ENOTDIR'];
    if (codes.some((code) => hasCode(error, code))) return undefined;
    throw error;
  }
}

function readProc(path: string): string {
  return ifVisible(() => readFileSync(`/proc/${path}`, 'latin1')) ?? '';
}

/** Gives a field of a `stat` file, by its number in proc(5). */
function readStat(path: string): (field: number) => string | undefined {
  const text = readProc(`${path}/stat`);
  // Field 2 is the program's name in brackets, which may itself hold spaces.
  const fields = text ? text.slice(text.lastIndexOf(')') + 2).split(' ') : [];
  return (field) => fields[field - 3];
}

function readProcess(pid: number): Process | undefined {
  const stat = readStat(String(pid));
  const number = (field: number): number => Number(stat(field));
  const state = stat(3);
  // A zombie holds its sockets until its last thread has ended.
  if (state === undefined || ('ZX'.includes(state) && number(20) <= 1)) return undefined;
  return {
    pid,
    parent: number(4),
    // Each master is started in a session of its own.
    role: number(6) === pid ? 'master' : 'worker',
    startedAt: number(22),
    stopped: state === 'T' || state === 't',
    work: number(12) + number(14) + number(15),
  };
}

function reread({ pid, startedAt }: Process): Process | undefined {
  const now = readProcess(pid);
  return now?.startedAt === startedAt ? now : undefined;
}

/** Whether any thread is on a CPU or waiting for one. */
export function isRunnable({ pid }: Process): boolean {
  const threads = ifVisible(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads.some((thread) => readStat(`${pid}/task/${thread}`)(3) === 'R');
}

/** Changes whenever the main thread has run, however briefly. */
export function contextSwitches({ pid }: Process): string {
  return [...readProc(`${pid}/status`).matchAll(/ctxt_switches:\s+\d+/g)].join();
}

/** In bytes, without the program and the libraries that processes share. 0 once it has ended. */
export function privateMemory({ pid }: Process): number {
  return Number(/^RssAnon:\s+(\d+) kB/m.exec(readProc(`${pid}/status`))?.[1] ?? 0) * 1024;
}

/** Does nothing if the process has ended, even if another has its pid by now. */
export function signal(target: Process, name: NodeJS.Signals): void {
  if (reread(target)) ifVisible(() => process.kill(target.pid, name));
}

/** The processes that run in one directory and have one argument. */
export class Processes {
  readonly #directory: string;
  readonly #argument: string;
  #known: Process[] = [];

  constructor(directory: string, argument: string) {
    this.#directory = directory;
    this.#argument = argument;
  }

  /** A fresh reading of those that `discover` has found and that still run, the oldest first. */
  list(): Process[] {
    return (this.#known = this.#known.flatMap((known) => reread(known) ?? []));
  }

  /** As `list`, after a look at every process on the machine. */
  discover(): Process[] {
    const directory = ifVisible(() => realpathSync(this.#directory));
    if (directory === undefined) return this.list();
    const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
    return this.include(
      pids.filter((pid) => ifVisible(() => readlinkSync(`/proc/${pid}/cwd`)) === directory),
    );
  }

  /** For pids known some other way: a program with file capabilities hides its directory. */
  include(pids: readonly number[]): Process[] {
    const found = new Map(this.list().map((known) => [known.pid, known]));
    for (const pid of pids.filter((one) => !found.has(one))) {
      const matches = readProc(`${pid}/cmdline`).split('\0').includes(this.#argument);
      const match = matches && readProcess(pid);
      if (match) found.set(pid, match);
    }
    this.#known = [...found.values()].sort((a, b) => a.startedAt - b.startedAt || a.pid - b.pid);
    return this.#known;
  }
}
