import type { Occurrence } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import { pauseBetweenPods, podCounts, type Workload } from '../provisioning/workload.ts';
import { healthOf, type Health, type Proxy } from './health.ts';
import { atVersion, pinOf, type Pin } from './pin.ts';
import { timestamp, type Step } from './plan.ts';
import type { PlanSpec } from './spec.ts';
import type { JobOrder, JobState } from './verify-job.ts';

/** For how long the API server may refuse the write that ends a step. */
const WRITE_DEADLINE_MS = 5 * 60_000;

/** What the cluster holds of one fleet. Proxies and Job are read only during its step. */
export interface FleetView {
  readonly id: FleetId;
  readonly workload: Workload;
  /** What it would run with no plan. Undefined while that cannot be told. */
  readonly wanted: Pin | undefined;
  /** When one of its kinds was last found to be unknown. A new pod would then get no config. */
  readonly heldAt: number | undefined;
  /** Whether it has a Service to send requests to. */
  readonly exposed: boolean;
  readonly proxies: readonly Proxy[];
  readonly job: JobState;
}

export type Action =
  | { readonly type: 'pin'; readonly workload: Workload; readonly pin: Pin }
  | ({ readonly type: 'verify' } & JobOrder);

export interface Moment {
  readonly now: number;
  /** Since when this leader has reached the cluster without fail, and this spec. No deadline runs before that. */
  readonly watchingSince: number;
}

export interface Advance {
  /** Undefined once the step is over. */
  readonly step: Step | undefined;
  readonly action?: Action;
  readonly event?: Occurrence;
}

/** Whether a fleet has yet to take a step for the plan with this hash. */
export function isDue({ workload, wanted }: FleetView, hash: string): boolean {
  const { done, inputs } = pinOf(workload);
  return done !== hash || (wanted !== undefined && wanted.inputs !== inputs);
}

export function isHeld({ heldAt = -Infinity }: FleetView, { now }: Moment): boolean {
  return heldAt >= now;
}

export function normal(reason: string, message: string): Occurrence {
  return { type: 'Normal', reason, message };
}

export function warning(reason: string, message: string): Occurrence {
  return { type: 'Warning', reason, message };
}

/**
 * Moves one step on. An action is only ever asked for by a phase that is already stored, and is
 * asked for until the cluster shows it, so a leader may die between any two writes.
 */
export class Stepper {
  private readonly pin: Pin;
  private readonly health: Health;

  constructor(
    private readonly step: Step,
    private readonly hash: string,
    private readonly fleet: FleetView,
    private readonly spec: PlanSpec,
    private readonly moment: Moment,
  ) {
    this.pin = pinOf(fleet.workload);
    this.health = healthOf(step, fleet.workload, fleet.proxies);
  }

  advance(): Advance {
    const { step, pin, health } = this;
    const previous = pin.step?.id === step.id ? pin.step.previous : undefined;
    if (step.phase === 'RollingBack') return this.rollBack(previous);
    if (!previous) return step.phase === 'Rolling' ? this.roll() : this.conclude();
    if (health.crash !== undefined) return this.fail('ProxyCrashed', health.crash);
    if (step.phase === 'Rolling') return this.awaitRollout();
    return step.phase === 'Verifying' ? this.awaitJob() : this.soak();
  }

  private roll(): Advance {
    if (isHeld(this.fleet, this.moment)) return { step: this.step };
    if (this.overdue(this.spec.progressDeadline))
      return this.fail('RolloutStalled', 'its pod template could not be changed');
    const { step: unfinished, ...current } = this.pin;
    // What another plan left halfway was never verified, so it is nothing to go back to.
    const step = { id: this.step.id, previous: unfinished?.previous ?? current };
    return this.repin({ ...atVersion(this.fleet.wanted ?? current, this.step.version), step });
  }

  private awaitRollout(): Advance {
    const { step, health, spec, fleet } = this;
    const now = timestamp(this.moment.now);
    if (health.rolledOut) {
      const reachable = fleet.exposed && podCounts(fleet.workload).wanted > 0;
      if (!spec.verify || !reachable) return this.startSoaking({ ...step, rolledOutAt: now });
      return {
        step: { ...step, phase: 'Verifying', since: now, rolledOutAt: now },
        event: normal('SyncJob', `verifying ${step.fleet} on ${step.version} with a Job`),
      };
    }
    if (health.serving > step.serving)
      return { step: { ...step, serving: health.serving, since: now } };
    const pause = pauseBetweenPods(fleet.workload.spec, this.pin.step?.previous.template);
    // Kubernetes may have given up while no leader could send the new pods their config.
    const mayHaveBeenHeld = this.moment.now < this.unhinderedSince() + spec.progressDeadline;
    const stalled =
      (health.abandoned && !mayHaveBeenHeld) || this.overdue(spec.progressDeadline, 1000 * pause);
    return stalled ? this.fail('RolloutStalled', health.obstacle) : { step };
  }

  private awaitJob(): Advance {
    const { step } = this;
    const { job } = this.fleet;
    const { verify, postCompleteDelay } = this.spec;
    if (job.type === 'failed') return this.fail('JobFailed', `its Job failed: ${job.why}`);
    if (job.type === 'complete' || !verify) return this.startSoaking(step);
    if (this.overdue(verify.timeout))
      return this.fail('JobFailed', 'its Job did not finish within spec.verify.timeout');
    if (job.type === 'running') return { step };
    return { step, action: { type: 'verify', step, verify, delayMs: postCompleteDelay } };
  }

  private startSoaking(step: Step): Advance {
    const delay = `${this.spec.postCompleteDelay / 1000}s`;
    const message = `${step.fleet} serves on ${step.version}; watching it for ${delay}`;
    return {
      step: { ...step, phase: 'Soaking', since: timestamp(this.moment.now) },
      event: normal('JobCompleteWaiting', message),
    };
  }

  private soak(): Advance {
    const { step, health, pin } = this;
    const { postCompleteDelay, progressDeadline } = this.spec;
    if (this.moment.now < Date.parse(step.since) + postCompleteDelay) return { step };
    if (this.overdue(health.rolledOut ? WRITE_DEADLINE_MS : progressDeadline, postCompleteDelay)) {
      const cause = health.rolledOut ? 'it could not be marked as done' : health.obstacle;
      return this.fail('RolloutStalled', cause);
    }
    return health.rolledOut ? this.repin({ ...pin, step: undefined, done: this.hash }) : { step };
  }

  /** One that the API server keeps refusing is given up, or it would hold its place for good. */
  private rollBack(previous: Pin | undefined): Advance {
    const { fleet, version } = this.step;
    if (previous && !this.overdue(WRITE_DEADLINE_MS)) return this.repin(previous);
    const event = previous
      ? warning(
          'RollbackFailed',
          `${fleet} stays on ${version}: its pod template could not be changed`,
        )
      : warning('RolledBack', `rolled ${fleet} back from ${version}`);
    return { step: undefined, event };
  }

  /** The workload no longer names this step: it is marked done, or else was made anew. */
  private conclude(): Advance {
    const { rolledOutAt, ...step } = this.step;
    if (this.pin.done === this.hash) {
      const message = `${step.fleet} is done with ${step.version}`;
      return { step: undefined, event: normal('JobComplete', message) };
    }
    return { step: { ...step, phase: 'Rolling', since: timestamp(this.moment.now), serving: 0 } };
  }

  private fail(reason: string, cause: string): Advance {
    const { step } = this;
    return {
      step: { ...step, phase: 'RollingBack', since: timestamp(this.moment.now) },
      event: warning(reason, `${step.fleet} failed on ${step.version}: ${cause}`),
    };
  }

  private repin(pin: Pin): Advance {
    return { step: this.step, action: { type: 'pin', workload: this.fleet.workload, pin } };
  }

  private overdue(limitMs: number, afterMs = 0): boolean {
    const begun = Date.parse(this.step.since) + afterMs;
    return this.moment.now >= Math.max(begun, this.unhinderedSince()) + limitMs;
  }

  private unhinderedSince(): number {
    return Math.max(this.moment.watchingSince, this.fleet.heldAt ?? -Infinity);
  }
}
