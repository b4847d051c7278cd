import type { KubeObject } from '@holdfast/kube';
import type { FleetId } from '@holdfast/parser';
import type { V1LabelSelector } from '@kubernetes/client-node';

/** One fleet's way through an upgrade. Its times are RFC 3339. */
export interface Step {
  /** Ties the step to the Deployment that it rolled and to its Job. */
  readonly id: string;
  readonly fleet: FleetId;
  readonly version: string;
  readonly phase: 'Rolling' | 'Verifying' | 'Soaking' | 'RollingBack';
  readonly startedAt: string;
  /** When the phase began or, while rolling, when one more new proxy last came to serve. */
  readonly since: string;
  /** The most new proxies that have served at once while rolling. */
  readonly serving: number;
  readonly rolledOutAt?: string;
}

export interface Condition {
  readonly type: 'Validated' | 'Resolved' | 'Complete' | 'Halted' | 'Overlapping';
  readonly status: 'True' | 'False';
  readonly reason: string;
  readonly message: string;
  readonly observedGeneration?: number;
  readonly lastTransitionTime: string;
}

export interface PlanStatus {
  /** The installation that carries the plan out. */
  readonly instance?: string;
  readonly observedGeneration?: number;
  readonly latestVersion?: string;
  readonly latestHash?: string;
  /** The last version that every fleet reached, on which new fleets start. */
  readonly completedVersion?: string;
  readonly progress?: string;
  readonly applying?: readonly FleetId[];
  readonly steps?: readonly Step[];
  readonly nextWindow?: string;
  readonly conditions?: readonly Condition[];
}

/** An UpgradePlan as it is stored. `readSpec` reads the rest of its spec. */
export interface Plan extends KubeObject {
  readonly spec?: { readonly instance?: string; readonly fleetSelector?: V1LabelSelector };
  readonly status?: PlanStatus;
}

export function timestamp(ms: number): string {
  return new Date(ms).toISOString().replace('.000Z', 'Z');
}
