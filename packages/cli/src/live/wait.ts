import { childController, sleep, systemClock, untilAborted } from '@holdfast/kube';
import type { ObjectRef } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { Cluster } from '../cluster.ts';
import type { WaitFlags } from '../commands/subcommand.ts';
import { Unsuccessful } from '../exit.ts';
import { print, printable } from '../output.ts';
import { Observer } from './observer.ts';
import { waiting, type Progress } from './progress.ts';
import { describeDuration } from './status-lines.ts';
import { findTargets } from './targets.ts';

type Standings = Map<ObjectRef, Progress>;

interface Outcome {
  readonly result: 'done' | 'failed' | 'timed-out' | 'interrupted';
  readonly elapsedMs: number;
  readonly objects: readonly (Progress & { readonly object: ObjectRef })[];
}

/** Until all are done or one has failed. Each change on the way is a line on standard error. */
async function poll(
  observer: Observer,
  standings: Standings,
  intervalMs: number,
  signal: AbortSignal,
): Promise<void> {
  const pending = new Set(standings.keys());
  for (;;) {
    for (const ref of pending) {
      const progress = await observer.look(ref, signal);
      const isNews = progress.message !== standings.get(ref)?.message;
      standings.set(ref, progress);
      if (progress.state === 'failed') return;
      if (progress.state === 'done') pending.delete(ref);
      else if (isNews) console.error(printable(`${describeRef(ref)}: ${progress.message}`));
    }
    if (pending.size === 0) return;
    await sleep(systemClock, intervalMs, signal);
  }
}

function resultOf(standings: Standings, stop: AbortSignal): Outcome['result'] {
  const states = new Set([...standings.values()].map(({ state }) => state));
  if (states.has('failed')) return 'failed';
  if (!states.has('waiting')) return 'done';
  return stop.aborted ? 'interrupted' : 'timed-out';
}

function toLines({ result, elapsedMs, objects }: Outcome): string[] {
  const ending = `${result.replace('-', ' ')} after ${describeDuration(elapsedMs)}: `;
  return objects
    .filter(({ state }) => state !== 'waiting' || result !== 'failed')
    .map(
      ({ object, state, message }) =>
        `${describeRef(object)}: ${state === 'waiting' ? ending : ''}${message}`,
    );
}

export async function wait(
  named: readonly string[],
  flags: WaitFlags,
  stop: AbortSignal,
): Promise<void> {
  using cluster = new Cluster(flags);
  const targets = await findTargets(
    named,
    flags,
    flags.namespace ?? cluster.access.namespace ?? 'default',
    stop,
  );
  const standings: Standings = new Map(targets.map((ref) => [ref, waiting('no answer yet')]));

  const startedAt = systemClock.now();
  const patience = childController(stop);
  const cancel = systemClock.after(flags.timeout, () => patience.abort());
  const observer = new Observer(cluster, flags);
  await untilAborted(patience.signal, () =>
    poll(observer, standings, flags.pollInterval, patience.signal),
  );
  cancel();

  const outcome: Outcome = {
    result: resultOf(standings, stop),
    elapsedMs: Math.round(systemClock.now() - startedAt),
    objects: [...standings].map(([object, progress]) => ({ object, ...progress })),
  };
  await print(flags.output, outcome, toLines);
  if (outcome.result !== 'done') throw new Unsuccessful();
}
