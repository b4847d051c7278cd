import type { Occurrence } from '@holdfast/kube';
import { timestamp, type Condition, type Plan } from './plan.ts';

type Type = Condition['type'];

/** A plan's conditions as one decision rewrites them, and the Events that their changes call for. */
export class Conditions {
  readonly events: Occurrence[] = [];
  private readonly byType: Map<Type, Condition>;

  constructor(
    private readonly plan: Plan,
    private readonly now: number,
  ) {
    this.byType = new Map(plan.status?.conditions?.map((one) => [one.type, one]));
  }

  all(): Condition[] {
    return [...this.byType.values()];
  }

  /** Whether it is true, and was found so of the spec as it is now. */
  isTrue(type: Type): boolean {
    const { status, observedGeneration } = this.byType.get(type) ?? {};
    return status === 'True' && observedGeneration === this.plan.metadata.generation;
  }

  message(type: Type): string {
    return this.byType.get(type)?.message ?? '';
  }

  /** Says whether this is news. */
  set(type: Type, holds: boolean, { reason, message }: Omit<Occurrence, 'type'>): boolean {
    const before = this.byType.get(type);
    const status = holds ? 'True' : 'False';
    const observedGeneration = this.plan.metadata.generation;
    const lastTransitionTime =
      before?.status === status
        ? before.lastTransitionTime
        : timestamp(this.now - (this.now % 1000));
    this.byType.set(type, {
      type,
      status,
      reason,
      message,
      observedGeneration,
      lastTransitionTime,
    });
    return before?.message !== message || before.observedGeneration !== observedGeneration;
  }

  /** Sets it, and tells of it if it is news. */
  tell(type: Type, holds: boolean, what: Occurrence): void {
    if (this.set(type, holds, what)) this.events.push(what);
  }

  remove(type: Type): void {
    this.byType.delete(type);
  }
}
