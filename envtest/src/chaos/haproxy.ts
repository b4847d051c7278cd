// Faults of HAProxy itself, whose agent must notice them.
import { readFileSync } from 'node:fs';
import type { Random } from './random.ts';
import type { Run } from './run.ts';
import type { ProxyNode } from './world.ts';

/** Undefined if the process has ended. */
function parentOf(pid: number): number | undefined {
  try {
    return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  } catch {
    return undefined;
  }
}

function signal(pids: readonly number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}

/** The master, its workers (old ones too), or all of them. */
async function pickProcesses(run: Run, { pod }: ProxyNode, random: Random): Promise<number[]> {
  const { master, workers } = await run.until(`${pod.name} has an HAProxy`, () => {
    const pids = pod.process.haproxyPids();
    const workers = pids.filter((pid) => pids.includes(parentOf(pid) ?? 0));
    return workers.length > 0 && { workers, master: pids.filter((pid) => !workers.includes(pid)) };
  });
  const [name, pids] = random.pick(
    Object.entries({ master, workers, all: [...master, ...workers] }),
  );
  run.note(`HAProxy of ${pod.name}, ${name}: ${pids.join(', ')}`);
  return pids;
}

/** Kills or freezes HAProxy for good. Traffic returns the moment that the proxy is Ready without it. */
export function breakHaproxy(
  run: Run,
  node: ProxyNode,
  random: Random,
  how: 'SIGKILL' | 'SIGSTOP',
): Promise<void> {
  const { pod, clients } = node;
  return clients.awayWhile(async () => {
    const pids = await pickProcesses(run, node, random);
    // A worker follows a killed master a moment later, and may answer a probe meanwhile.
    const diesWith = (pid: number): boolean =>
      how === 'SIGKILL' && pids.includes(parentOf(pid) ?? 0);
    const doomed = [...pids, ...pod.process.haproxyPids().filter(diesWith)];
    signal(pids, how);
    await run.until(
      `${pod.name} has replaced its HAProxy`,
      () => !pod.process.haproxyPids().some((pid) => doomed.includes(pid)),
    );
    // An agent that was frozen may answer one probe before it learns of the loss.
    await run.until(`${pod.name} serves again`, () => clients.probe());
    await pod.ready();
  });
}

/** A pause as short as a throttled container's, under traffic. It must fail no request. */
export async function pauseHaproxy(
  run: Run,
  node: ProxyNode,
  random: Random,
  meanwhile: () => Promise<unknown>,
): Promise<void> {
  const pids = await pickProcesses(run, node, random);
  signal(pids, 'SIGSTOP');
  await meanwhile();
  signal(pids, 'SIGCONT');
}
