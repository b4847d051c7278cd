import { FAULT_KINDS, FAULTS, type FaultKind, type Stage } from './faults.ts';
import { Random } from './random.ts';

const MOST_AT_ONCE = 7;
const LONGEST_GAP_MS = 900;

export interface Scheduled {
  /** From 1. */
  readonly number: number;
  readonly kind: FaultKind;
  readonly random: Random;
}

/** Every kind once, then kinds by their weights. A longer schedule begins as a shorter one does. */
export function schedule(seed: number, length: number): Scheduled[] {
  const random = new Random(seed, 'schedule');
  const opening = random.shuffled(FAULT_KINDS);
  const weighted = FAULT_KINDS.flatMap((kind) => Array<FaultKind>(FAULTS[kind].weight).fill(kind));
  return Array.from({ length }, (_, index) => ({
    number: index + 1,
    kind: opening[index] ?? random.pick(weighted),
    random: new Random(seed, `fault ${index}`),
  }));
}

/** Starts each fault without waiting for those before it, and resolves when all are over. */
export async function inject(faults: readonly Scheduled[], stage: Stage): Promise<void> {
  const { run } = stage.world;
  const underWay = new Set<Promise<void>>();
  const queues = new Map<string, Promise<unknown>>();

  for (const { number, kind, random } of faults) {
    await run.sleep(random.between(0, LONGEST_GAP_MS));
    while (underWay.size >= MOST_AT_ONCE) await Promise.race(underWay);
    const on = <T>(part: string | readonly string[], work: () => Promise<T>): Promise<T> => {
      const parts = [part].flat();
      const done = Promise.all(parts.flatMap((one) => queues.get(one) ?? [])).then(() => {
        run.note(`#${number} ${kind}: ${parts.join(', ')}`);
        return run.faults.during(parts, work);
      });
      for (const one of parts) queues.set(one, done);
      return done;
    };
    const lasting = (least: number, most: number): Promise<void> =>
      run.sleep(random.between(least, most));
    const fault = FAULTS[kind]
      .inject({ ...stage, random, on, lasting })
      .then(() => {
        run.note(`#${number} is over`);
        run.count(kind);
      })
      .catch((error: unknown) => run.fail(error))
      .finally(() => underWay.delete(fault));
    underWay.add(fault);
  }
  await Promise.all(underWay);
}
