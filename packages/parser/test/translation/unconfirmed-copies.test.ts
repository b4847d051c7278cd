import * as env from '@holdfast/envtest';
import {
  ADOPTED,
  adoptingCluster,
  annotated,
  isClosed,
  nginxConfig,
  routeFor,
  type Given,
} from '../nginx/objects.ts';
import type { Cluster, TestObject } from '../support/cluster.ts';
import { FLEET, ingressCluster } from '../support/ingress.ts';

const BASIC = { 'auth-type': 'basic', 'auth-secret': 'users' };
const users = env.secret('users', { auth: 'ann:{PLAIN}a' });
const authority = env.secret('ca', { 'ca.crt': env.makeCa('Clients').cert });
const headers = env.object('ConfigMap', 'headers', { data: { 'x-team': 'shop' } });

/** As a new leader does when it cannot read its copies again in time. */
function doubt(cluster: Cluster) {
  cluster.flush();
  cluster.fetching = false;
  cluster.translator.suspend('Secret');
  cluster.translator.suspend('ConfigMap');
  return cluster;
}

test.each<[string, Given, TestObject]>([
  ['passwords', BASIC, users],
  ["clients' CA", { 'auth-tls-secret': 'default/ca' }, authority],
  ["backends' CA", { 'backend-protocol': 'HTTPS', 'proxy-ssl-secret': 'default/ca' }, authority],
  ['headers', { 'custom-headers': 'default/headers' }, headers],
])('a copy of %s stays in use while it is read again, with its fleet pending', (_, given, copy) => {
  const cluster = ingressCluster([copy, annotated('shop', given), env.ingressClass('second')]);
  expect(isClosed(cluster)).toBe(false);
  expect(doubt(cluster).flush()).toEqual([]);
  expect([FLEET, 'ingress/second'].map((id) => cluster.fleet(id).pending)).toEqual([true, false]);

  cluster.fetching = true;
  expect(cluster.set(copy).flush()).toEqual([]);
  expect(cluster.fleet().pending).toBe(false);
});

test('meanwhile a new protection is applied with the copy, or closes its route if there is none', () => {
  const open = ['blog', 'wiki'].map((name) => annotated(name, {}, { host: `${name}.test` }));
  const cluster = doubt(ingressCluster([users, annotated('shop', BASIC), open]));
  cluster.set(
    annotated('shop', { ...BASIC, 'allowlist-source-range': '10.0.0.1' }),
    annotated('blog', BASIC, { host: 'blog.test' }),
    annotated('wiki', { ...BASIC, 'auth-secret': 'editors' }, { host: 'wiki.test' }),
  );
  expect(routeFor(cluster)?.policies?.access?.allow).toEqual(['10.0.0.1/32']);
  expect(routeFor(cluster, 'blog.test/')?.policies?.access?.basicAuth).toBeDefined();
  expect(isClosed(cluster, 'wiki.test/')).toBe(true);
});

test("an adopted class's routes follow their Ingresses while its ConfigMap is read again", () => {
  const shop = (given: Given) => annotated('shop', given, { className: 'nginx' });
  const cluster = doubt(adoptingCluster([nginxConfig({}), shop({})]));
  expect(cluster.flush()).toEqual([]);
  expect(cluster.fleet(ADOPTED).pending).toBe(true);
  cluster.set(shop({ 'allowlist-source-range': '10.0.0.1' }));
  expect(routeFor(cluster, undefined, ADOPTED)?.policies?.access?.allow).toEqual(['10.0.0.1/32']);
});

test('a Secret that turns out to be gone closes its route', () => {
  const cluster = doubt(ingressCluster([users, annotated('shop', BASIC)]));
  cluster.fetching = true;
  expect(isClosed(cluster.remove(users))).toBe(true);
  expect(cluster.fleet().pending).toBe(false);
});
