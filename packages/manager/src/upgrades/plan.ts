import type { KubeObject } from '@holdfast/kube';
import { conditions } from '@holdfast/parser/custom-resource';
import type { V1LabelSelector } from '@kubernetes/client-node';
import { z } from 'zod';

/** One fleet's way through an upgrade. */
const step = z.object({
  /** Ties the step to the Deployment that it rolled and to its Job. */
  id: z.string(),
  fleet: z.string(),
  version: z.string(),
  phase: z.enum(['Rolling', 'Verifying', 'Soaking', 'RollingBack']),
  startedAt: z.iso.datetime(),
  /** When the phase began or, while rolling, when one more new proxy last came to serve. */
  since: z.iso.datetime(),
  /** The most new proxies that have served at once while rolling. */
  serving: z.int(),
  rolledOutAt: z.iso.datetime().optional(),
});
export type Step = Readonly<z.infer<typeof step>>;

export interface Condition {
  readonly type: 'Validated' | 'Resolved' | 'Complete' | 'Halted' | 'Overlapping';
  readonly status: 'True' | 'False';
  readonly reason: string;
  readonly message: string;
  readonly observedGeneration?: number;
  readonly lastTransitionTime: string;
}

export const planStatus = z
  .object({
    /** The installation that carries the plan out. */
    instance: z.string(),
    observedGeneration: z.int(),
    latestVersion: z.string(),
    latestHash: z
      .string()
      .describe('What the holdfast.dev/plan-hash label holds on a fleet that is done.'),
    completedVersion: z
      .string()
      .describe('The last version that every fleet reached. New fleets start on it.'),
    progress: z.string().describe('Fleets that are done, out of all.'),
    applying: z.array(z.string()).readonly().describe('The fleets that are in a step.'),
    steps: z.array(step).readonly(),
    nextWindow: z.iso.datetime().describe('When the window next opens.'),
    conditions,
  })
  .partial();

export interface PlanStatus extends Readonly<Omit<z.infer<typeof planStatus>, 'conditions'>> {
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
