// The policies that shape the way to the backend, and back.
import { RETRIABLE_CODES, type Affinity, type Policies } from '@holdfast/config';
import { plainBackend } from '../../core/index.ts';
import type { Callee, PolicySpec } from '../../policies/index.ts';
import { errorService } from './backends.ts';
import { errorHeaders, requestEdits, templated } from './headers.ts';
import type { PolicyRows, PolicyScope } from './scope.ts';
import { cookieFlags } from './scripts.ts';
import { retriesOf, retryCodes, type Replacement } from './table/backends.ts';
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
    attempts: retriesOf(tries),
    codes: RETRIABLE_CODES.filter((code) => retryCodes(conditions ?? []).includes(code)),
    idempotentOnly: conditions?.includes('non_idempotent') ? undefined : true,
  };
}

function affinity({ values, facts }: PolicyScope): Affinity | undefined {
  const key = values['upstream-hash-by'];
  if (!values.affinity) return key && { type: 'hash', key: bind(key, facts) };
  return {
    type: 'cookie',
    name: values['session-cookie-name'] ?? 'INGRESSCOOKIE',
    path: values['session-cookie-path'] ?? (facts.cookiePath || '/'),
    domain: values['session-cookie-domain'],
    maxAgeSeconds: values['session-cookie-max-age'] ?? values['session-cookie-expires'],
    sameSite: values['session-cookie-samesite'],
    secure: values['session-cookie-secure'] ? true : undefined,
  };
}

type Rewrites = NonNullable<Policies['responseRewrites']>;

function responseRewrites(scope: PolicyScope): Rewrites | undefined {
  const { values, facts } = scope;
  const cookie = (given: Replacement | 'off' = 'off'): Rewrites['cookiePath'] =>
    given === 'off' ? undefined : { from: given.from, to: [given.to] };
  const { 'proxy-redirect-from': from = 'off', 'proxy-redirect-to': to = ['off'] } = values;
  // `default` replaces the name of nginx's own upstream block, which no backend knows.
  const off = from === 'off' || from === 'default' || to[0] === 'off';
  const all = {
    location: off ? undefined : { from, to: bind(to, facts) },
    cookiePath: cookie(values['proxy-cookie-path']),
    cookieDomain: cookie(values['proxy-cookie-domain']),
    cookieFlags: cookieFlags(scope),
  };
  return Object.values(all).some(Boolean) ? all : undefined;
}

function errorPages(scope: PolicyScope): PolicySpec['errorPages'] {
  const statuses = scope.values['custom-http-errors'];
  const service = statuses && errorService(scope).service;
  if (!service) return undefined;
  const edits = [...requestEdits({ host: '$http_host' }), ...errorHeaders('$status')];
  const callee: Callee = (fleet) => fleet.include(plainBackend, service);
  return { statuses, callee, headers: templated(edits, scope.facts) };
}

function templatedPath({ values, facts }: PolicyScope): Policies['templatedPath'] {
  const target = values['rewrite-target'];
  if (!target || target.redirects || facts.keepsPath || facts.isCatchAll) return undefined;
  return bind(target.text, facts);
}

function connectTimeout({ 'proxy-connect-timeout': seconds }: Values): number | undefined {
  return seconds && seconds * 1000;
}

export const FORWARDING = {
  templatedPath: (scope) => ({ templatedPath: templatedPath(scope) }),
  responseRewrites: (scope) => ({ responseRewrites: responseRewrites(scope) }),
  errorPages: (scope) => ({ errorPages: errorPages(scope) }),
  idleTimeout: ({ values }) => ({ idleTimeout: idleTimeout(values) }),
  connectTimeout: ({ values }) => ({ connectTimeout: connectTimeout(values) }),
  retry: ({ values }) => ({ retry: retry(values) }),
  affinity: (scope) => ({ affinity: affinity(scope) }),
} satisfies PolicyRows;
