// Mirrors the CRD, which an object from a file has not been through, and which may be newer than us.
import { MAX_DURATION_MS, parseDuration, portNumber, settings } from '@holdfast/config';
import { z } from 'zod';
import type { Problem, RawObject } from '../contract.ts';
import { resource } from '../translation/index.ts';
import type { Scheduling } from './deployment.ts';

const MAX_PROBLEMS = 10;

const strings = z.record(z.string(), z.string());
const quantities = z.record(z.string(), z.union([z.string(), z.int()]).transform(String));

const duration = z
  .string()
  .transform((text) => parseDuration(text) ?? 0)
  .refine((ms) => ms >= 1 && ms <= MAX_DURATION_MS, 'expected a duration from 1ms to 596h');

/** Passed on as it is: the API server judges it as part of the Deployment. */
const podSpecPart = z.record(z.string(), z.unknown());

const scheduling = z
  .strictObject({
    nodeSelector: strings,
    affinity: podSpecPart,
    tolerations: z.array(podSpecPart),
    topologySpreadConstraints: z.array(podSpecPart),
    priorityClassName: z.string(),
  })
  .partial()
  .transform((parts) => parts as Scheduling);

const service = z
  .strictObject({
    type: z.enum(['LoadBalancer', 'NodePort', 'ClusterIP']),
    annotations: strings,
    externalTrafficPolicy: z.enum(['Cluster', 'Local']),
    loadBalancerClass: z.string(),
    loadBalancerSourceRanges: settings.shape.trustedProxies.unwrap(),
    nodePorts: z.array(z.strictObject({ port: portNumber, nodePort: portNumber })),
  })
  .partial();

const timeouts = z
  .strictObject({
    connect: duration,
    requestHeaders: duration,
    idle: duration,
    keepAlive: duration,
    tunnel: duration,
    oldWorker: duration,
  })
  .partial();

/** It has no defaults, so that whatever a Gateway's leaves out can come from its class's. */
const fleetSpec = z
  .strictObject({
    replicas: z.int().min(0).max(1000),
    autoscaled: z.boolean(),
    image: z.string().min(1),
    resources: z.strictObject({ requests: quantities, limits: quantities }).partial(),
    scheduling,
    podAnnotations: strings,
    hostPorts: z.boolean(),
    service,

    defaultCertificate: z.strictObject({ name: z.string(), namespace: z.string().optional() }),
    trustedProxies: settings.shape.trustedProxies.unwrap(),
    proxyProtocol: z.boolean(),
    timeouts,
    headerBufferBytes: settings.shape.headerBufferBytes.unwrap(),
    mergeSlashes: z.boolean(),
    refuseAmbiguousSlashes: z.boolean(),
    accessLog: z.boolean(),
  })
  .partial()
  .refine(({ autoscaled, replicas }) => !autoscaled || replicas === undefined, {
    path: ['replicas'],
    error: 'cannot be set together with autoscaled',
  });
export type FleetSpec = z.output<typeof fleetSpec>;

export interface FleetConfig {
  /** Undefined when any of it cannot be read. */
  readonly spec: FleetSpec | undefined;
  readonly problems: readonly Problem[];
}

function toProblem({ path, message }: z.core.$ZodIssue): Problem {
  return {
    severity: 'error',
    reason: 'InvalidFleetConfig',
    field: z.core.toDotPath(['spec', ...path]),
    message,
    fix: 'Correct or remove the field; `kubectl explain fleetconfig.spec` describes each.',
  };
}

export const fleetConfigs = resource(
  'FleetConfig',
  ({ spec }: RawObject & { spec?: unknown }): FleetConfig => {
    const { data, error } = fleetSpec.safeParse(spec ?? {});
    const problems = error?.issues.slice(0, MAX_PROBLEMS).map(toProblem) ?? [];
    return { spec: data, problems };
  },
);
