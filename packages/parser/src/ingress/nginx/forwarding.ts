// The policies that shape the way to the backend, and back.
import { RETRIABLE_CODES, type Affinity, type Policies } from '@holdfast/config';
import { plainBackend } from '../../core/index.ts';
import { isCatchAll } from '../ingresses.ts';
import { errorService } from './backends.ts';
import { requestEdits, templated } from './headers.ts';
import { rewrites } from './matches.ts';
import type { Scope } from './scope.ts';
import type { HeaderEdit } from './snippet.ts';
import { retryCodes, type Replacement } from './table/backends.ts';
import type { Values } from './table/index.ts';
import { bind } from './variables.ts';

const DEFAULT_READ_SECONDS = 60;

function idleTimeout({
  'proxy-read-timeout': read,
  'proxy-send-timeout': send,
}: Values): number | undefined {
  if (read === undefined && send === undefined) return undefined;
  return Math.max(read ?? DEFAULT_READ_SECONDS, send ?? 0) * 1000;
}

function retry(values: Values): Policies['retry'] {
  const { 'proxy-next-upstream': conditions, 'proxy-next-upstream-tries': tries } = values;
  if (!conditions && tries === undefined) return undefined;
  if (conditions?.includes('off')) return { attempts: 0, codes: [] };
  return {
    attempts: (tries === 0 ? 10 : (tries ?? 3)) - 1,
    codes: RETRIABLE_CODES.filter((code) => retryCodes(conditions ?? []).includes(code)),
    idempotentOnly: conditions?.includes('non_idempotent') ? undefined : true,
  };
}

function affinity({ values, route, facts, effects }: Scope): Affinity | undefined {
  const key = values['upstream-hash-by'];
  if (!values.affinity) return key && { type: 'hash', key: bind(key, facts) };
  const ofRule = 'value' in route.path && !effects.regex ? route.path.value : '/';
  return {
    type: 'cookie',
    name: values['session-cookie-name'] ?? 'INGRESSCOOKIE',
    path: values['session-cookie-path'] ?? (/^[^;]{1,1024}$/.test(ofRule) ? ofRule : '/'),
    domain: values['session-cookie-domain'],
    maxAgeSeconds: values['session-cookie-max-age'] ?? values['session-cookie-expires'],
    sameSite: values['session-cookie-samesite'],
    secure: values['session-cookie-secure'] ? true : undefined,
  };
}

type Rewrites = NonNullable<Policies['responseRewrites']>;

function responseRewrites({ values, facts }: Scope): Rewrites | undefined {
  const cookie = (given: Replacement | 'off' = 'off'): Rewrites['cookiePath'] =>
    given === 'off' ? undefined : { from: given.from, to: [given.to] };
  const { 'proxy-redirect-from': from = 'off', 'proxy-redirect-to': to = ['off'] } = values;
  // `default` replaces the name of nginx's own upstream block, which no backend knows.
  const off = from === 'off' || from === 'default' || to[0] === 'off';
  const all = {
    location: off ? undefined : { from, to: bind(to, facts) },
    cookiePath: cookie(values['proxy-cookie-path']),
    cookieDomain: cookie(values['proxy-cookie-domain']),
  };
  return Object.values(all).some(Boolean) ? all : undefined;
}

/** What the Service of `default-backend` is told. */
export function errorHeaders(status: string): HeaderEdit[] {
  return requestEdits({
    'x-code': status,
    'x-format': '$http_accept',
    'x-original-uri': '$request_uri',
    'x-namespace': '$namespace',
    'x-ingress-name': '$ingress_name',
    'x-service-name': '$service_name',
    'x-service-port': '$service_port',
    'x-request-id': '$req_id',
  });
}

function errorPages(scope: Scope): Policies['errorPages'] {
  const statuses = scope.values['custom-http-errors'];
  const service = errorService(scope);
  if (!statuses || !service) return undefined;
  const headers = templated(
    [...requestEdits({ host: '$http_host' }), ...errorHeaders('$status')],
    scope.facts,
  );
  return { statuses, backend: scope.fleet.include(plainBackend, service), headers };
}

export function forwarding(scope: Scope): Policies {
  const { values, route, facts } = scope;
  const target =
    rewrites(values, route) && !isCatchAll(route) ? values['rewrite-target'] : undefined;
  const connect = values['proxy-connect-timeout'];
  return {
    templatedPath: target && !target.redirects ? bind(target.text, facts) : undefined,
    responseRewrites: responseRewrites(scope),
    errorPages: errorPages(scope),
    idleTimeout: idleTimeout(values),
    connectTimeout: connect && connect * 1000,
    retry: retry(values),
    affinity: affinity(scope),
  };
}
