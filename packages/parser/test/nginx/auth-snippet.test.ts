import { ingressCluster, reasonsOf } from '../support/ingress.ts';
import { annotated, isClosed } from './objects.ts';

const HEADER = 'proxy_set_header X-Method $request_method;';

test.each<[string, boolean, string[]]>([
  ['proxy_ssl_verify on;', true, ['InvalidAnnotation']],
  ['proxy_ssl_verify ON;', true, ['InvalidAnnotation']],
  ['proxy_read_timeout 5m;', false, ['AnnotationDiffers']],
  ['proxy_cache auth;', false, ['AnnotationDiffers']],
  ['proxy_ssl_verify off; auth_request_set $a $upstream_http_a;', false, []],
])('an auth-snippet with %j is honoured or reported', (directives, closed, reasons) => {
  const shop = annotated('shop', {
    'auth-url': 'https://web.default.svc.cluster.local:80/',
    'auth-snippet': `${HEADER} ${directives}`,
  });
  const cluster = ingressCluster([shop]);
  expect(isClosed(cluster)).toBe(closed);
  expect(reasonsOf(cluster, shop)).toEqual(reasons);
});
