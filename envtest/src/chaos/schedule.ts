import type { OptionalCrds } from './crds.ts';
import { FAULT_KINDS, FAULTS, type FaultKind } from './faults.ts';
import { Random } from './random.ts';
import type { World } from './world.ts';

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
export async function inject(
  faults: readonly Scheduled[],
  world: World,
  crds: OptionalCrds,
): Promise<void> {
  const { run } = world;
  const underWay = new Set<Promise<void>>();
  const queues = new Map<string, Promise<void>>();

  for (const { number, kind, random } of faults) {
    await run.sleep(random.between(0, LONGEST_GAP_MS));
    while (underWay.size >= MOST_AT_ONCE) await Promise.race(underWay);
    const on = (part: string, work: () => Promise<unknown>): Promise<void> => {
      const done = Promise.resolve(queues.get(part)).then(async () => {
        run.note(`#${number} ${kind}: ${part}`);
        await work();
        run.note(`#${number} is over`);
        run.count(kind);
      });
      queues.set(part, done);
      return done;
    };
    const lasting = (least: number, most: number): Promise<void> =>
      run.sleep(random.between(least, most));
    const fault = FAULTS[kind]
      .inject({ world, crds, random, on, lasting })
      .catch((error: unknown) => run.fail(error))
      .finally(() => underWay.delete(fault));
    underWay.add(fault);
  }
  await Promise.all(underWay);
}
