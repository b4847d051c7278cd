import { isDeepStrictEqual } from 'node:util';
import { ANY_HOST, type ClientCertificate } from '@holdfast/config';
import type { SecretRef } from '../../core/index.ts';
import { isCatchAll } from '../ingresses.ts';
import { authority, resolveAuthority } from './authorities.ts';
import { closed, fetched, orClosed, type Scope } from './scope.ts';
import type { HeaderEdit } from './snippet.ts';
import type { Values } from './table/index.ts';
import { bind, readText, type Text } from './variables.ts';

const KEY = 'auth-tls-secret';

export interface ClientCheck {
  readonly demand: {
    readonly secret: SecretRef;
    readonly mode: NonNullable<Values['auth-tls-verify-client']>;
    readonly subject: string | undefined;
  };
  readonly errorPage: Text | undefined;
  readonly passCertificate: boolean;
}

export function clientCheck(namespace: string, values: Values): ClientCheck | undefined {
  const ref = values[KEY];
  if (!ref) return undefined;
  return {
    demand: {
      secret: { namespace: ref.namespace ?? namespace, name: ref.name },
      mode: values['auth-tls-verify-client'] ?? 'on',
      subject: values['auth-tls-match-cn'],
    },
    errorPage: values['auth-tls-error-page'],
    passCertificate: values['auth-tls-pass-certificate-to-upstream'] ?? false,
  };
}

const REQUIRED = {
  on: 'valid',
  optional: 'validIfSent',
  optional_no_ca: 'nothing',
  off: 'nothing',
} as const;

function headers({ passCertificate }: ClientCheck): HeaderEdit[] {
  return Object.entries({
    'ssl-client-verify': '$ssl_client_verify',
    'ssl-client-subject-dn': '$ssl_client_s_dn',
    'ssl-client-issuer-dn': '$ssl_client_i_dn',
    'ssl-client-cert': passCertificate ? '$ssl_client_escaped_cert' : '',
  }).map(([name, value]) => ({ action: 'request', name, value: readText(value) }));
}

/** The host's check, and the headers that tell of it. The host's listener asks for the certificate. */
export function clientCertificate(scope: Scope): {
  policy?: ClientCertificate;
  told: HeaderEdit[];
} {
  const { read, fleet, route, facts, effects } = scope;
  const own = clientCheck(facts.namespace, scope.values);
  const check = own ?? effects.client;
  if (!check) return { told: [] };
  if (route.host === ANY_HOST && !isCatchAll(route)) {
    const detail = 'client certificates cannot be asked for without a host';
    throw closed(KEY, 'InvalidAnnotation', detail, 'Give the rule a host.');
  }
  if (effects.client && !isDeepStrictEqual(check.demand, effects.client.demand)) {
    const detail = `an older Ingress asks for other client certificates on ${route.host}`;
    throw closed(
      KEY,
      'AnnotationConflict',
      detail,
      'Make them agree, or leave it to that Ingress.',
    );
  }
  const { secret, mode, subject } = check.demand;
  orClosed(KEY, resolveAuthority(read, fetched(scope, 'Secret', secret)));
  const policy: ClientCertificate = {
    authority: fleet.include(authority, secret),
    require: REQUIRED[mode],
    subject,
    errorPage: check.errorPage && bind(check.errorPage, facts),
  };
  return { policy, told: headers(check) };
}
