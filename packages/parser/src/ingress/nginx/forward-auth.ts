import { isIP } from 'node:net';
import type { ForwardAuth } from '@holdfast/config';
import { quote, resolveServicePort } from '../../core/index.ts';
import { externalBackend, includeBackend } from './backends.ts';
import { requestEdits, templated } from './headers.ts';
import { closed, headerMap, orClosed, type Scope } from './scope.ts';
import type { HeaderEdit } from './snippet.ts';
import type { AuthUrl } from './urls.ts';
import { bind, plainParts, readText, type Text } from './variables.ts';

const KEY = 'auth-url';
const SERVICE_NAME = /^([^.]+)\.([^.]+)\.svc(?:\.[^.]+\.local)?$/;

function authBackend(scope: Scope, host: string, { secure, port }: AuthUrl): string {
  const { read, fleet, adoption } = scope;
  // ingress-nginx does not verify an auth server either.
  const tls = secure
    ? { serverName: isIP(host) ? undefined : host, verify: { by: 'nothing' } as const }
    : undefined;
  const [, name, namespace] = SERVICE_NAME.exec(host) ?? [];
  if (name && namespace) {
    orClosed(KEY, resolveServicePort(read, { namespace, name, port }));
    const ref = { namespace, name, port, protocol: 'http1' } as const;
    return includeBackend(fleet, { ref, tls, viaClusterIp: false });
  }
  if (adoption || read.options.allowExternalName)
    return fleet.include(externalBackend, { host, port, tls });
  throw closed(
    KEY,
    'ExternalNameNotAllowed',
    `${quote(host)} is not a Service, and other hosts are switched off`,
    'Use NAME.NAMESPACE.svc.cluster.local, or start the manager with --allow-external-name.',
  );
}

const ORIGINAL_URL = readText('$scheme://$http_host$escaped_request_uri');

function signInUrl(url: Text, parameter = 'rd'): Text {
  const plain = plainParts(url);
  if (plain.includes(`?${parameter}=`) || plain.includes(`&${parameter}=`)) return url;
  return [...url, `${plain.includes('?') ? '&' : '?'}${parameter}=`, ...ORIGINAL_URL];
}

/** `told` is what the auth server is to see of the route's other changes to the request. */
export function forwardAuth(scope: Scope, told: readonly HeaderEdit[]): ForwardAuth | undefined {
  const { values, route, facts } = scope;
  const url = values[KEY];
  if (!url) return undefined;
  const host = url.host ?? route.host;
  if (host.startsWith('*')) {
    const detail = '$host is known only for a rule with an exact host';
    throw closed(KEY, 'InvalidAnnotation', detail, 'Write the host of the auth server out.');
  }
  const method = values['auth-method'];
  const signIn = values['auth-signin'];
  const headers = [
    ...told,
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
    ...(values['auth-snippet'] ?? []),
  ];
  return {
    backend: authBackend(scope, host, url),
    method: method ?? 'GET',
    target: bind(url.target, facts),
    headers: templated(headers, facts),
    copyHeaders: values['auth-response-headers'] ?? [],
    signIn: signIn && bind(signInUrl(signIn, values['auth-signin-redirect-param']), facts),
  };
}
