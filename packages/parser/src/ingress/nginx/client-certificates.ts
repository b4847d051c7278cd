import { isDeepStrictEqual } from 'node:util';
import { ANY_HOST } from '@holdfast/config';
import { closedAt, type PolicySpec } from '../../policies/index.ts';
import { isCatchAll } from '../ingresses.ts';
import { annotationField } from './annotations.ts';
import { clientCheck, hostWideOf, type ClientCheck } from './host-wide.ts';
import type { PolicyScope, Scope } from './scope.ts';
import type { HeaderEdit } from './header-edits.ts';
import { bind, readText } from './variables.ts';

const KEY = 'auth-tls-secret';
const FIELD = annotationField(KEY);

const REQUIRED = {
  on: 'valid',
  optional: 'validIfSent',
  optional_no_ca: 'nothing',
  off: 'nothing',
} as const;

/** The Ingress's own check, or else that of its host. */
function checkOf({ read, fleetId, values, facts }: PolicyScope): ClientCheck | undefined {
  if (values[KEY]) return clientCheck(facts.namespace, values);
  return hostWideOf(read, fleetId, facts.certificatesOf).client;
}

/** Throws `Closed` unless the listener of the rule's host asks for the certificates that it wants. */
export function requireListener({ route, facts, effects, values }: Scope): void {
  const own = clientCheck(facts.namespace, values);
  if (!own) return;
  if (route.host === ANY_HOST && !isCatchAll(route)) {
    throw closedAt(FIELD, {
      reason: 'InvalidAnnotation',
      message: 'client certificates cannot be asked for without a host',
      fix: 'Give the rule a host.',
    });
  }
  if (effects.client && !isDeepStrictEqual(own.demand, effects.client.demand)) {
    throw closedAt(FIELD, {
      reason: 'AnnotationConflict',
      message: `an older Ingress asks for other client certificates on ${route.host}`,
      fix: 'Make them agree, or leave it to that Ingress.',
    });
  }
}

export function clientCertificate(scope: PolicyScope): PolicySpec['clientCertificate'] {
  const check = checkOf(scope);
  return (
    check && {
      field: FIELD,
      authority: check.demand.secret,
      require: REQUIRED[check.demand.mode],
      subject: check.demand.subject,
      errorPage: check.errorPage && bind(check.errorPage, scope.facts),
    }
  );
}

/** The headers that tell a backend, or an auth server, of the client's certificate. */
export function certificateHeaders(scope: PolicyScope): HeaderEdit[] {
  const check = checkOf(scope);
  if (!check) return [];
  return Object.entries({
    'ssl-client-verify': '$ssl_client_verify',
    'ssl-client-subject-dn': '$ssl_client_s_dn',
    'ssl-client-issuer-dn': '$ssl_client_i_dn',
    'ssl-client-cert': check.passCertificate ? '$ssl_client_escaped_cert' : '',
  }).map(([name, value]) => ({ action: 'request', name, value: readText(value) }));
}
