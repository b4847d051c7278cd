import {
  canonicalJson,
  lineText,
  Redacted,
  type RateLimit,
  type RateLimits,
  type RateStore,
} from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import { quote } from '../core/index.ts';
import { memo, type Reader } from '../engine/index.ts';
import { gatewayOfFleet } from '../gateway/listeners/parents.ts';
import { attempt, Closed, closedAt, orClosed, servicesFor } from '../policies/index.ts';
import { objectRef } from '../translation/index.ts';
import { fleetSpec } from './fleet-spec.ts';
import { textAt, type Context } from './references.ts';
import type { RoutePolicySpec } from './spec.ts';

const FIELD = 'spec.rateLimits';

function storeOf(read: Reader, fleetId: FleetId): RateStore | undefined {
  const named = fleetSpec(read, fleetId)?.rateLimitStore;
  if (!named) return undefined;
  const { url, passwordSecretRef: ref } = named;
  const services = orClosed(FIELD, servicesFor(read, new URL(url)));
  const store = {
    url,
    prefix: `holdfast:${fleetId}`,
    reach: { services, outside: read.options.allowExternalName },
  };
  if (!ref?.namespace) return store;
  // A Gateway's proxies run in its namespace, where others can read what the proxies hold.
  const gateway = gatewayOfFleet(fleetId);
  if (gateway !== undefined && ref.namespace !== objectRef('Gateway', gateway).namespace) {
    const message = "its password would be handed to the Gateway's namespace";
    throw closedAt(FIELD, {
      reason: 'RefNotPermitted',
      message,
      fix: "Name the store in the Gateway's own FleetConfig.",
    });
  }
  const password = textAt({ read, namespace: ref.namespace }, 'Secret', FIELD, ref, ['password']);
  if (lineText.validate(password)) return { ...store, password: new Redacted(password) };
  throw closedAt(FIELD, {
    reason: 'InvalidSecret',
    message: `the password in ${quote(ref.name)} is not one line of text`,
    fix: 'Save it as UTF-8.',
  });
}

/** A store that cannot be used closes nothing, since the limits hold by shares without it. */
export const fleetStore = memo(
  String,
  (read, fleetId: FleetId): { store?: RateStore | undefined; warning?: Problem } => {
    const store = attempt(() => storeOf(read, fleetId));
    if (!(store instanceof Closed)) return { store };
    const cause = 'problem' in store.why && store.why.cause;
    if (!cause) return {};
    const message = `each proxy of ${fleetId} enforces its share, since the FleetConfig's rateLimitStore cannot be used: ${cause.message}`;
    return { warning: { ...cause, severity: 'warning', field: FIELD, message } };
  },
);

function keyOf({ header, claim }: { header?: string; claim?: string }): RateLimit['by'][number] {
  if (header) return { type: 'header', name: header.toLowerCase() };
  return claim ? { type: 'claim', name: claim } : { type: 'address' };
}

export function rateLimitsOf(
  { read, fleetId }: Context,
  scope: string,
  { rateLimits = [] }: RoutePolicySpec,
): RateLimits | undefined {
  if (rateLimits.length === 0) return undefined;
  const all = rateLimits.map(({ requests, per, burst = requests, by }) => ({
    requests,
    periodMs: per,
    burst,
    by: by.map(keyOf),
  }));
  // Two that are the same would share a bucket, and count each request twice.
  const limits = [...new Map(all.map((limit) => [canonicalJson(limit), limit])).values()];
  const { store } = fleetStore(read, fleetId);
  return { scope, limits, ...(store && { store }) };
}
