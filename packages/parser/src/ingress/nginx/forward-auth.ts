import { closedAt, serviceNamed, type ForwardAuthSpec } from '../../policies/index.ts';
import { annotationField } from './annotations.ts';
import { certificateHeaders } from './client-certificates.ts';
import { headerMap, requestEdits, snippetEdits, templated } from './headers.ts';
import type { PolicyScope } from './scope.ts';
import { bind, plainParts, readText, type Text } from './variables.ts';

const FIELD = annotationField('auth-url');

const ORIGINAL_URL = readText('$scheme://$http_host$escaped_request_uri');

function signInUrl(url: Text, parameter = 'rd'): Text {
  const plain = plainParts(url);
  if (plain.includes(`?${parameter}=`) || plain.includes(`&${parameter}=`)) return url;
  return [...url, `${plain.includes('?') ? '&' : '?'}${parameter}=`, ...ORIGINAL_URL];
}

export function forwardAuth(scope: PolicyScope): ForwardAuthSpec | undefined {
  const { values, facts, adoption } = scope;
  const url = values['auth-url'];
  if (!url || facts.skipsAuth) return undefined;
  const host = url.host ?? facts.host;
  if (host.startsWith('*')) {
    throw closedAt(FIELD, {
      reason: 'InvalidAnnotation',
      message: '$host is known only for a rule with an exact host',
      fix: 'Write the host of the auth server out.',
    });
  }
  const isOfClass = url === adoption?.globals['global-auth-url'] && url.host !== undefined;
  const caller = isOfClass || serviceNamed(host) ? '' : facts.namespace;
  const method = values['auth-method'];
  const signIn = values['auth-signin'];
  const headers = [
    ...snippetEdits(scope).filter(({ action }) => action === 'input'),
    ...certificateHeaders(scope),
    ...requestEdits({
      host: [host],
      'x-original-url': '$scheme://$http_host$request_uri',
      'x-original-method': '$request_method',
      // An auth server that reads this must not get the client's own.
      'x-original-uri': method ? '$request_uri' : '',
      'x-scheme': method ? '$scheme' : '',
      'x-auth-request-redirect': values['auth-request-redirect'] ?? '$request_uri',
      'x-sent-from': 'nginx-ingress-controller',
      'x-real-ip': '$remote_addr',
      'x-forwarded-for': '$remote_addr',
      'x-forwarded-proto': '',
    }),
    ...headerMap(scope, 'auth-proxy-set-headers', { action: 'request' }),
    ...(values['auth-snippet']?.edits ?? []),
  ];
  return {
    field: FIELD,
    server: {
      host,
      port: url.port,
      secure: url.secure,
      mayBeExternal: adoption !== undefined,
      caller,
    },
    method: method ?? 'GET',
    target: bind(url.target, facts),
    headers: templated(headers, facts),
    copyHeaders: values['auth-response-headers'] ?? [],
    signIn: signIn && bind(signInUrl(signIn, values['auth-signin-redirect-param']), facts),
  };
}
