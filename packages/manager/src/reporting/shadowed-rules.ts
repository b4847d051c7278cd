// Finds the rules that never get a request. That takes a search of every route, so it runs beside
// the path of a change: later, in short slices, and with rests that bound its share of the time.
import { Notifier } from '@holdfast/kube';
import type { FleetId, ObjectRef, Problem, Translation } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { findShadowed, type Shadowed } from '@holdfast/parser/shadowed';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../context.ts';
import { runTogether } from '../task-group.ts';

const SLICE_MS = 5;
/** Before each search, so that the changes of one rollout are judged together. */
const LEAST_REST_MS = 5_000;
/** Searching takes at most about 2% of the manager's time. */
const REST_PER_WORK = 50;

interface Found {
  readonly ref: ObjectRef;
  readonly uid: string | undefined;
  readonly problems: Problem[];
}

export class ShadowedRules {
  private found = new Map<string, Found>();
  /** The fleets whose configs were not final at the last search. */
  private undecided = new Set<FleetId>();
  private readonly changes: Notifier;

  constructor(private readonly context: Context) {
    this.changes = new Notifier(context.clock);
  }

  problems(ref: ObjectRef): readonly Problem[] {
    const found = this.found.get(describeRef(ref));
    return found && found.uid === this.uidOf(ref) ? found.problems : [];
  }

  /** Calls `onChange` for each object whose `problems` have changed. */
  run(signal: AbortSignal, onChange: (ref: ObjectRef) => void): Promise<void> {
    return runTogether(signal, {
      changes: (signal) => this.context.translation.follow(signal, (one) => this.note(one)),
      searches: (signal) => this.searchAfterChanges(signal, onChange),
    });
  }

  private note({ fleets }: Translation): void {
    for (const [id, changes] of fleets) {
      const isRouting = changes.some(([table]) => table === 'routes' || table === 'hostLists');
      if (isRouting || (this.undecided.has(id) && this.isFinal(id))) this.changes.notify();
    }
  }

  private async searchAfterChanges(
    signal: AbortSignal,
    onChange: (ref: ObjectRef) => void,
  ): Promise<void> {
    const { clock, translation } = this.context;
    const rest = new Notifier(clock);
    this.changes.notify();
    for (let workMs = 0; ;) {
      await this.changes.wait(signal);
      await rest.wait(signal, Math.max(LEAST_REST_MS, REST_PER_WORK * workMs));
      // Half way through a translation, problems are ahead of the configs.
      while (translation.busy) await rest.wait(signal, SLICE_MS);
      const fleets = [...translation.outputs.fleetIds()].sort();
      this.undecided = new Set(fleets.filter((id) => !this.isFinal(id)));
      const search = findShadowed(
        translation.outputs,
        fleets.filter((id) => !this.undecided.has(id)),
      );
      const result = await this.inSlices(search, signal);
      workMs = result.workMs;
      this.adopt(result.shadowed).forEach(onChange);
    }
  }

  private async inSlices(
    search: Generator<void, Shadowed[]>,
    signal: AbortSignal,
  ): Promise<{ shadowed: Shadowed[]; workMs: number }> {
    const { clock } = this.context;
    for (let workMs = 0; ;) {
      const began = clock.now();
      let step = search.next();
      while (!step.done && clock.now() - began < SLICE_MS) step = search.next();
      workMs += clock.now() - began;
      if (step.done) return { shadowed: step.value, workMs };
      await setImmediate();
      signal.throwIfAborted();
    }
  }

  /** Returns the objects for which this is a change. */
  private adopt(shadowed: readonly Shadowed[]): ObjectRef[] {
    const [before, now] = [this.found, new Map<string, Found>()];
    for (const { object: ref, problem } of shadowed) {
      const found = now.get(describeRef(ref)) ?? { ref, uid: this.uidOf(ref), problems: [] };
      found.problems.push(problem);
      now.set(describeRef(ref), found);
    }
    // The order of a config's entries depends on its history.
    for (const { problems } of now.values()) problems.sort((a, b) => (a.field < b.field ? -1 : 1));
    const changed: ObjectRef[] = [];
    for (const [key, { ref }] of new Map([...before, ...now])) {
      const old = before.get(key);
      if (this.isUndecided(ref)) {
        if (old) now.set(key, old);
        else now.delete(key);
      } else if (!isDeepStrictEqual(old, now.get(key))) changed.push(ref);
    }
    this.found = now;
    return changed;
  }

  private isFinal(id: FleetId): boolean {
    const { unknownKinds, pending } = this.context.translation.outputs.fleet(id);
    return unknownKinds.length === 0 && !pending;
  }

  /** A rule that is reached in any of its fleets is not shadowed, so it needs them all. */
  private isUndecided(ref: ObjectRef): boolean {
    if (this.undecided.size === 0) return false;
    const { fleets = [] } = this.context.translation.outputs.placement(ref) ?? {};
    return fleets.some((id) => this.undecided.has(id));
  }

  private uidOf(ref: ObjectRef): string | undefined {
    return this.context.translation.outputs.identify(ref)?.uid;
  }
}
