// What a policy does, in words, and the words for BackendPolicies.
import type { Backend, Tuning } from '@holdfast/config';
import { describeRef } from '@holdfast/parser/describe-ref';

/** One part of the merged policy. */
export interface PolicyPart {
  /** As a policy's spec names it, or else as a proxy's config does. */
  readonly field: string;
  /** The annotations, the ConfigMap's key or the filter that its owner wrote, if not `field`. */
  readonly setting?: string;
  readonly does: string;
  /** The policy, route, Ingress or class that asks for it, as `KIND NAMESPACE/NAME`. */
  readonly from: string;
}

export type Words = Record<string, readonly (string | false | undefined)[] | undefined>;

export function period(ms: number): string {
  const units = [
    ['h', 3_600_000],
    ['m', 60_000],
    ['s', 1000],
  ] as const;
  const [unit, size] = units.find(([, one]) => ms % one === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}

export function partsOf(words: Words, from: string): PolicyPart[] {
  return Object.entries(words).flatMap(([field, lines = []]) =>
    lines.flatMap((does) => (does ? { field, does, from } : [])),
  );
}

function balancingWords(balancing: NonNullable<Tuning['balancing']>): string {
  if (balancing.type === 'roundRobin') return 'takes the endpoints in turn';
  if (balancing.type === 'leastRequests') return 'prefers the endpoint with the fewest requests';
  const [key] = balancing.key;
  const what =
    typeof key === 'object' && 'name' in key ? `${key.from} ${key.name}` : "client's address";
  return `picks the endpoint by the ${what}`;
}

function checkWords({ request, intervalMs }: NonNullable<Tuning['healthCheck']>): string {
  const how =
    request.type === 'http'
      ? `GET ${request.path}`
      : request.type === 'grpc'
        ? "gRPC's health service"
        : 'a connection';
  return `checks each endpoint every ${period(intervalMs)}, with ${how}`;
}

export function backendPolicyParts({ tuning }: Pick<Backend, 'tuning'>): PolicyPart[] {
  if (!tuning) return [];
  const { balancing, slowStartMs, healthCheck, ejection, maxRequests, origins } = tuning;
  const words: Record<keyof Tuning, Words> = {
    balancing: { balancing: [balancing && balancingWords(balancing)] },
    slowStartMs: {
      slowStart: [
        slowStartMs !== undefined &&
          `gives a new endpoint its full share after ${period(slowStartMs)}`,
      ],
    },
    healthCheck: { healthCheck: [healthCheck && checkWords(healthCheck)] },
    ejection: {
      ejection: [
        ejection !== undefined &&
          `${ejection ? 'ejects' : 'does not eject'} an endpoint that keeps failing`,
      ],
    },
    maxRequests: {
      maxRequests: [
        maxRequests !== undefined && `lets each proxy have ${maxRequests} requests in progress`,
      ],
    },
  };
  return Object.entries(words).flatMap(([name, one]) => {
    const [namespace, policy = ''] = origins[name]?.split('/') ?? [];
    return partsOf(one, describeRef({ kind: 'BackendPolicy', namespace, name: policy }));
  });
}
