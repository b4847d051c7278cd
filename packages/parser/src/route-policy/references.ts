// Follows what a RoutePolicy refers to. Whatever cannot be used throws `Closed`.
import { MAX_CA_BUNDLE_BYTES } from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import {
  about,
  aboutMissing,
  configMaps,
  httpProtocol,
  parseCertificates,
  plainBackend,
  quote,
  resolveServicePort,
  secrets,
  secretText,
  toPem,
  type Resolved,
} from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { gatewayOfFleet } from '../gateway/listeners/parents.ts';
import { follow, type Referrer } from '../gateway/references.ts';
import { brokenPolicyOf, policedBackend } from '../gateway/tls/backend-policies.ts';
import { KINDS } from '../kinds.ts';
import { closedAt, orClosed, requireFetched, type Callee } from '../policies/index.ts';
import type { KeyRef } from '../spec-fields.ts';
import { objectKey } from '../translation/index.ts';
import type { ServiceRef } from './spec.ts';

/** A policy, as one fleet serves it. */
export interface Context {
  readonly read: Reader;
  readonly fleetId: FleetId;
  readonly namespace: string;
}

export function referrerOf({ namespace }: Context): Referrer {
  return { group: KINDS.RoutePolicy.group, kind: 'RoutePolicy', namespace };
}

/** The text under the key that is named, or else under the first of `keys`, or else under the only one. */
export function textAt(
  { read, namespace }: Pick<Context, 'read' | 'namespace'>,
  kind: 'Secret' | 'ConfigMap',
  field: string,
  { name, key }: KeyRef,
  keys: readonly [string, ...string[]],
): string {
  const id = objectKey({ namespace, name });
  requireFetched(read, kind, { namespace, name });
  const secret = kind === 'Secret' ? read.get(secrets, id) : undefined;
  const data = secret?.data ?? (kind === 'ConfigMap' ? read.get(configMaps, id)?.data : undefined);
  const fix = `Put the value under its key ${key ?? keys[0]}.`;
  if (!data)
    throw closedAt(field, {
      reason: `${kind}NotFound`,
      subject: aboutMissing(kind, { namespace, name }),
      message: `${kind} ${quote(id)} does not exist`,
      fix,
    });
  const present = Object.keys(data);
  const wanted = key ? [key] : [...keys, ...(present.length === 1 ? present : [])];
  const found = wanted.find((one) => present.includes(one)) ?? '';
  // An editor or `echo` leaves a line break at the end, and Windows a byte order mark at the start.
  const text = (secret ? secretText(secret, found) : data[found])?.trim();
  if (text) return text;
  throw closedAt(field, {
    reason: `Invalid${kind}`,
    subject: about(kind, { namespace, name }),
    message: `${kind} ${quote(id)} has nothing under the key ${key ?? keys[0]}`,
    fix,
  });
}

export function caBundleAt(context: Context, field: string, ref: KeyRef): string {
  const certificates = parseCertificates(textAt(context, 'ConfigMap', field, ref, ['ca.crt']));
  const bundle = certificates && toPem(certificates);
  if (bundle && bundle.length <= MAX_CA_BUNDLE_BYTES) return bundle;
  const message = `ConfigMap ${quote(ref.name)} has no certificates that can be read`;
  throw closedAt(field, {
    reason: 'InvalidCertificate',
    subject: about('ConfigMap', { namespace: context.namespace, name: ref.name }),
    message,
    fix: 'Put up to 1 MiB of PEM certificates in it.',
  });
}

/** Under a Gateway, the Service's BackendTLSPolicy holds for a policy's requests too. */
export function calleeAt(
  context: Context,
  { group, kind, namespace, name, port }: ServiceRef,
): Resolved<Callee> {
  const { read, fleetId } = context;
  const service = follow(
    read,
    referrerOf(context),
    { group, kind, namespace, name },
    { kinds: ['Service'], otherwise: 'InvalidKind' },
  );
  if (service.refusal) return service;
  const named = { namespace: service.value.namespace, name, port };
  const { value, refusal } = resolveServicePort(read, named);
  if (refusal) return { refusal };
  const ref = { ...named, protocol: httpProtocol(value) };
  const gateway = gatewayOfFleet(fleetId);
  return {
    value: (fleet) =>
      gateway ? fleet.include(policedBackend, { ref, gateway }) : fleet.include(plainBackend, ref),
  };
}

/** The Service's BackendTLSPolicy has no status under a Gateway whose routes do not name that Service. */
export function brokenTls(context: Context, field: string, ref: ServiceRef | undefined): Problem[] {
  if (!ref || !gatewayOfFleet(context.fleetId) || calleeAt(context, ref).refusal) return [];
  const named = { namespace: ref.namespace ?? context.namespace, name: ref.name, port: ref.port };
  const { value } = resolveServicePort(context.read, named);
  const policy = value && brokenPolicyOf(context.read, { ...named, protocol: httpProtocol(value) });
  if (policy === undefined) return [];
  return [
    {
      severity: 'error',
      reason: 'InvalidBackendTLSPolicy',
      field,
      message: `calls fail, because the Service's BackendTLSPolicy ${quote(policy)} cannot be applied`,
      fix: "Check that policy's validation, and that its caCertificateRefs exist.",
    },
  ];
}

export function requireCallee(context: Context, field: string, ref: ServiceRef): Callee {
  return orClosed(field, calleeAt(context, ref));
}
