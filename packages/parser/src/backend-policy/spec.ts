// The BackendPolicy's schema. Run `make generate` after a change, to make its CRD again.
import { dnsName, token, type HealthCheck, type Template, type Tuning } from '@holdfast/config';
import { z } from 'zod';
import type { Problem } from '../contract.ts';
import { cel, customResource, schemaProblems } from '../custom-resource.ts';
import {
  attachedPolicy,
  POLICY_CRD,
  targetRefs,
  type AttachedPolicy,
} from '../policy-attachment.ts';
import { duration, oneOf } from '../spec-fields.ts';

const inARow = z.int().min(1).max(100).default(2);

const ONE_KIND_OF_CHECK = 'cannot be set together with path';
const NEEDS_PATH = 'must be set if host or expectedStatuses is';

const healthCheck = z
  .strictObject({
    path: z
      .string()
      .max(1024)
      .regex(/^\/[!-~]*$/)
      .optional()
      .describe('Asked with GET. With neither this nor grpc, connecting is enough.'),
    host: z
      .string()
      .max(253)
      .refine((host) => dnsName.validate(host), 'expected a DNS name in lower case')
      .meta({ pattern: '^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$' })
      .optional()
      .describe("The Host header. By default the endpoint's address."),
    expectedStatuses: z
      .array(z.int().min(200).max(599))
      .min(1)
      .max(32)
      .optional()
      .describe('By default any 2xx or 3xx.'),
    grpc: z
      .strictObject({ service: z.string().max(256).default('') })
      .optional()
      .describe('Asks grpc.health.v1.Health, about the whole server by default.'),
    interval: duration('1s', '1h').prefault('5s').describe('5s by default.'),
    timeout: duration('10ms', '30s').prefault('2s').describe('2s by default.'),
    healthyThreshold: inARow.describe('Passes in a row that return an endpoint. 2 by default.'),
    unhealthyThreshold: inARow.describe('Failures in a row that take it out. 2 by default.'),
  })
  .refine(({ path, grpc }) => !path || !grpc, { path: ['grpc'], error: ONE_KIND_OF_CHECK })
  .refine(({ path, host, expectedStatuses }) => path ?? !(host ?? expectedStatuses), {
    path: ['path'],
    error: NEEDS_PATH,
  })
  .meta(
    cel(
      {
        rule: '!has(self.path) || !has(self.grpc)',
        fieldPath: '.grpc',
        message: ONE_KIND_OF_CHECK,
      },
      {
        rule: 'has(self.path) || !(has(self.host) || has(self.expectedStatuses))',
        fieldPath: '.path',
        message: NEEDS_PATH,
      },
    ),
  );

const HASH_NEEDS_KEY = 'must be set if balancing is Hash, and only then';

const backendPolicySpec = z
  .strictObject({
    balancing: z
      .enum(['RoundRobin', 'LeastRequests', 'Hash'])
      .describe('For HTTP and gRPC. RoundRobin by default.'),
    hashBy: oneOf({
      address: z.strictObject({}),
      header: token,
      cookie: token,
      queryParameter: token,
    }).describe('A request without it goes round-robin.'),
    slowStart: duration('0s', '1h').describe(
      'How long a new endpoint takes to get its full share.',
    ),
    healthCheck: healthCheck.describe(
      'Each proxy asks each endpoint, and leaves out those that fail, unless all do.',
    ),
    ejection: z
      .strictObject({ enabled: z.boolean().default(true) })
      .describe("In place of the FleetConfig's."),
    maxRequests: z
      .int()
      .min(1)
      .max(1_000_000)
      .describe(
        'HTTP and gRPC requests in progress, for each port and proxy. A further one gets 503.',
      ),
  })
  .partial()
  .extend({ targetRefs: targetRefs(['Service'], 'The name of a port.').min(1) })
  .refine(({ balancing, hashBy }) => (balancing === 'Hash') === (hashBy !== undefined), {
    path: ['hashBy'],
    error: HASH_NEEDS_KEY,
  })
  .meta(
    cel({
      rule: "(has(self.balancing) && self.balancing == 'Hash') == has(self.hashBy)",
      fieldPath: '.hashBy',
      message: HASH_NEEDS_KEY,
    }),
  );
type Spec = z.output<typeof backendPolicySpec>;

function hashKey({ header, cookie, queryParameter }: NonNullable<Spec['hashBy']>): Template {
  if (header) return [{ from: 'header', name: header }];
  if (cookie) return [{ from: 'cookie', name: cookie }];
  return [queryParameter ? { from: 'parameter', name: queryParameter } : { from: 'clientAddress' }];
}

function toCheck(spec: NonNullable<Spec['healthCheck']>): HealthCheck {
  const { path, host, expectedStatuses: statuses, grpc } = spec;
  const http =
    path === undefined
      ? undefined
      : ({ type: 'http', path, ...(host && { host }), ...(statuses && { statuses }) } as const);
  return {
    request: http ?? (grpc ? { type: 'grpc', ...grpc } : { type: 'connect' }),
    intervalMs: spec.interval,
    timeoutMs: spec.timeout,
    healthyAfter: spec.healthyThreshold,
    unhealthyAfter: spec.unhealthyThreshold,
  };
}

/** By the name of each field that is set, what it gives a backend. */
function toTunings(spec: Spec): Record<string, Tuning> {
  const { balancing, hashBy, slowStart, healthCheck: check, ejection, maxRequests } = spec;
  const simple = { type: balancing === 'LeastRequests' ? 'leastRequests' : 'roundRobin' } as const;
  return {
    ...(balancing && {
      balancing: { balancing: hashBy ? { type: 'hash', key: hashKey(hashBy) } : simple },
    }),
    ...(slowStart !== undefined && { slowStart: { slowStartMs: slowStart } }),
    ...(check && { healthCheck: { healthCheck: toCheck(check) } }),
    ...(ejection && { ejection: { ejection: ejection.enabled } }),
    ...(maxRequests && { maxRequests: { maxRequests } }),
  };
}

export interface BackendPolicy extends AttachedPolicy<'Service'> {
  /** Empty if any of its spec cannot be read. It protects nothing, so it is then left out. */
  readonly tunings: Readonly<Record<string, Tuning>>;
  readonly problems: readonly Problem[];
}

export const backendPolicies = customResource(
  {
    ...POLICY_CRD,
    kind: 'BackendPolicy',
    description:
      "How a Service's traffic is shared among its endpoints, whichever route it comes by.",
    spec: backendPolicySpec,
    labels: { 'gateway.networking.k8s.io/policy': 'Direct' },
  },
  ({ data, error }, object): BackendPolicy => ({
    ...attachedPolicy('BackendPolicy', ['Service'], object),
    tunings: data ? toTunings(data) : {},
    problems: schemaProblems('BackendPolicy', 'Invalid', error),
  }),
);
