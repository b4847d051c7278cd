// The part of the FleetConfig's schema that says how a fleet's pods run.
import { z } from 'zod';
import { cel } from '../custom-resource.ts';
import { duration } from '../spec-fields.ts';
import type { Scheduling } from './deployment.ts';
import { annotations } from './service-spec.ts';

const quantity = z
  .union([z.string(), z.int()])
  .transform(String)
  .meta({ pattern: String.raw`^[0-9]+(\.[0-9]+)?([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$` });
const quantities = z.record(z.string(), quantity).meta({ maxProperties: 16 });

/** Passed on as it is: the API server judges it as part of the Deployment. */
const podSpecPart = z.looseObject({});

const toleration = z
  .strictObject({
    key: z.string(),
    operator: z.enum(['Equal', 'Exists']),
    value: z.string(),
    effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
    // Kubernetes allows 64 bits, which is more than `z.int()` does.
    tolerationSeconds: z.number().meta({ type: 'integer' }),
  })
  .partial();

const spreadConstraint = z.looseObject({
  maxSkew: z.number().min(1).meta({ type: 'integer' }),
  topologyKey: z.string().min(1),
  whenUnsatisfiable: z.enum(['DoNotSchedule', 'ScheduleAnyway']),
});

const scheduling = z
  .strictObject({
    nodeSelector: z.record(z.string(), z.string().max(63)),
    affinity: z
      .strictObject({
        nodeAffinity: podSpecPart,
        podAffinity: podSpecPart,
        podAntiAffinity: podSpecPart,
      })
      .partial(),
    tolerations: z.array(toleration).max(64),
    topologySpreadConstraints: z.array(spreadConstraint).max(16),
    priorityClassName: z.string().max(253),
  })
  .partial()
  .transform((parts): Scheduling => parts);

const replicas = z.int().max(1000);
const MAX_BELOW_MIN = 'must be at least minReplicas, which is 2 by default';

const autoscaling = z
  .strictObject({
    minReplicas: replicas.min(1).optional().describe('2 by default.'),
    maxReplicas: replicas.min(1),
    targetCPUUtilizationPercentage: z
      .int()
      .min(1)
      .max(10_000)
      .optional()
      .describe("Of the proxy's CPU request. 70 by default."),
  })
  .refine(({ minReplicas = 2, maxReplicas }) => maxReplicas >= minReplicas, {
    path: ['maxReplicas'],
    error: MAX_BELOW_MIN,
  })
  .meta(
    cel({
      rule: 'self.maxReplicas >= (has(self.minReplicas) ? self.minReplicas : 2)',
      fieldPath: '.maxReplicas',
      message: MAX_BELOW_MIN,
    }),
  );

const rollout = z
  .strictObject({
    shutdownDelay: duration('0s', '1h').describe(
      'How long an old pod serves on, while balancers take it out. 5s by default.',
    ),
    drainTimeout: duration('1s', '24h').describe(
      'How long its open connections then have to finish. 30s by default.',
    ),
    minReadySeconds: z
      .int()
      .min(0)
      .max(3600)
      .describe('How long a new pod is Ready before an old one goes. 0 by default.'),
    readinessGates: z
      .array(z.string().min(1).max(316))
      .max(8)
      .describe('Pod conditions that must be True for a pod to be Ready.'),
  })
  .partial();

export const WORKLOAD_FIELDS = {
  workload: z
    .enum(['Deployment', 'DaemonSet'])
    .describe('Privileged. A DaemonSet runs a proxy on each node, by default with hostPorts.'),
  replicas: replicas.min(0).describe('How many proxies run. 2 by default.'),
  autoscaling: autoscaling.describe('Has a HorizontalPodAutoscaler choose the replicas by CPU.'),
  autoscaled: z.boolean().describe("Leaves the Deployment's replicas to an autoscaler of yours."),
  threads: z
    .int()
    .min(1)
    .max(64)
    .describe("HAProxy's threads. By default the CPU limit, or the node's cores up to 4."),
  image: z
    .string()
    .max(512)
    .refine((image) => image !== '', 'must not be empty')
    .meta({ pattern: String.raw`^\S+$` })
    .describe("Privileged. The proxies' image, in place of the manager's choice."),
  resources: z
    .strictObject({ requests: quantities, limits: quantities })
    .partial()
    .describe("The proxy container's resources."),
  scheduling: scheduling.describe(
    "As in a pod's spec. All but topologySpreadConstraints are privileged.",
  ),
  podAnnotations: annotations.describe("Privileged. Added to the proxies' pods."),
  podLabels: z
    .record(z.string(), z.string().max(63))
    .meta({ maxProperties: 64 })
    .describe("Privileged. Added to the proxies' pods."),
  hostPorts: z.boolean().describe("Privileged. Opens each listener's port on the proxy's node."),
  rollout: rollout.describe('How pods are replaced, so that a slow balancer can keep up.'),
};

type WorkloadSpec = Partial<z.output<z.ZodObject<typeof WORKLOAD_FIELDS>>>;

interface Exclusion {
  readonly field: keyof WorkloadSpec;
  readonly message: string;
  readonly isBroken: (spec: WorkloadSpec) => boolean;
  /** The same test, for the API server. */
  readonly rule: string;
}

const IS_AUTOSCALED = '(has(self.autoscaled) && self.autoscaled)';

/** There are four ways to say how many pods run, and a FleetConfig may use one. */
export const EXCLUSIONS: readonly Exclusion[] = [
  {
    field: 'replicas',
    message: 'cannot be set together with autoscaled',
    isBroken: (spec) => spec.replicas !== undefined && spec.autoscaled === true,
    rule: '!(has(self.replicas) && has(self.autoscaled) && self.autoscaled)',
  },
  {
    field: 'autoscaling',
    message: 'cannot be set together with replicas or autoscaled',
    isBroken: (spec) => !!spec.autoscaling && (spec.replicas !== undefined || !!spec.autoscaled),
    rule: `!has(self.autoscaling) || !(has(self.replicas) || ${IS_AUTOSCALED})`,
  },
  {
    field: 'workload',
    message: 'a DaemonSet has one pod on each node: remove replicas, autoscaling and autoscaled',
    isBroken: scalesDaemonSet,
    rule: `!has(self.workload) || self.workload != 'DaemonSet' || !(has(self.replicas) || has(self.autoscaling) || ${IS_AUTOSCALED})`,
  },
];

export function scalesDaemonSet(spec: WorkloadSpec): boolean {
  const { workload, replicas, autoscaling, autoscaled } = spec;
  return workload === 'DaemonSet' && (replicas !== undefined || !!autoscaling || !!autoscaled);
}
