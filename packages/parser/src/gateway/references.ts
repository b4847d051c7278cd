import type { Kind, Reason } from '../contract.ts';
import {
  chooseCertificates,
  quote,
  refuse,
  resolveCertificate,
  type CertificateChoice,
  type Resolved,
  type SecretRef,
} from '../core/index.ts';
import { index, type Reader } from '../engine/index.ts';
import { objectKey } from '../translation/index.ts';
import { GATEWAY_GROUP, type ObjectReference } from './api.ts';
import { referenceGrants } from './resources.ts';

export interface Referrer {
  /** By default the Gateway API's. */
  readonly group?: string;
  readonly kind: Kind;
  readonly namespace: string;
}

export interface Referent {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

const grantKey = (
  namespace: string,
  from: { group?: string; kind: string; namespace: string },
  to: { kind: string; name?: string | undefined },
): string =>
  JSON.stringify([
    namespace,
    from.group ?? GATEWAY_GROUP,
    from.kind,
    from.namespace,
    to.kind,
    to.name,
  ]);

/** By both ends, so that an edit of one grant wakes only the references that it concerns. */
const grantsByReference = index(referenceGrants, ({ namespace, spec }) =>
  spec.to
    .filter(({ group }) => group === '')
    .flatMap((to) => spec.from.map((from) => grantKey(namespace, from, to))),
);

export function isGranted(read: Reader, from: Referrer, target: Referent): boolean {
  if (from.namespace === target.namespace) return true;
  return [{ kind: target.kind }, target].some((to) =>
    read.has(grantsByReference, grantKey(target.namespace, from, to)),
  );
}

/**
 * Checks that a reference names one of the core `kinds`, the first by default, and is permitted.
 * It does not look for the object: without a grant, not even its existence may be learnt.
 */
export function follow(
  read: Reader,
  from: Referrer,
  ref: ObjectReference,
  expected: { readonly kinds: readonly [string, ...string[]]; readonly otherwise: Reason },
): Resolved<Referent> {
  const { group = '', kind = expected.kinds[0], namespace = from.namespace, name } = ref;
  if (group !== '' || !expected.kinds.includes(kind)) {
    const message = `the kind ${quote(group ? `${kind}.${group}` : kind)} is not supported here`;
    return refuse(expected.otherwise, message, `Refer to a ${expected.kinds.join(' or ')}.`);
  }
  const target = { kind, namespace, name };
  if (isGranted(read, from, target)) return { value: target };
  return refuse(
    'RefNotPermitted',
    `no ReferenceGrant allows the use of ${kind} ${quote(objectKey(target))}`,
    `Create one in ${namespace}, from kind ${from.kind} in ${from.namespace} to kind ${kind}.`,
  );
}

/** A TLS Secret that may be used and can be. Any flaw but a missing grant has `reason`. */
export function followCertificate(
  read: Reader,
  from: Referrer,
  ref: ObjectReference,
  reason: Reason,
): Resolved<SecretRef> {
  const secret = follow(read, from, ref, { kinds: ['Secret'], otherwise: reason });
  if (secret.refusal) return secret;
  const { refusal } = resolveCertificate(read, secret.value);
  return refusal ? { refusal: { ...refusal, reason } } : secret;
}

/** Which Secrets to present for these references. A stand-in needs its ReferenceGrant too. */
export function chooseReferredCertificates(
  read: Reader,
  from: Referrer,
  refs: readonly ObjectReference[],
  previous: CertificateChoice | undefined,
): CertificateChoice {
  const permitted = (ref: ObjectReference): Referent | undefined =>
    follow(read, from, ref, { kinds: ['Secret'], otherwise: 'InvalidKind' }).value;
  const named = refs.flatMap((ref) => permitted(ref) ?? []);
  return chooseCertificates(read, named, previous, (ref) => permitted(ref) !== undefined);
}
