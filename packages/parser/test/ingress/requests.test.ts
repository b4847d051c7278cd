import { lookup } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { createdIn, ingressCluster } from '../support/ingress.ts';

/** Each rule is an Ingress of its own, and the later ones are the older. */
const RULES: Record<string, Partial<env.IngressRule>> = {
  exact: { host: 'shop.test', path: '/foo', pathType: 'Exact' },
  deep: { host: 'shop.test', path: '/foo/bar/' },
  foo: { host: 'shop.test', path: '/foo' },
  broken: { host: 'shop.test', path: '/foo/admin', service: 'gone' },
  text: { host: 'shop.test', path: '/img', pathType: 'ImplementationSpecific' },
  braces: { host: 'shop.test', path: '/foo/{id}' },
  wildcard: { host: '*.test', path: '/wild' },
  hostless: { path: '/health' },
};

const { config } = ingressCluster([
  Object.entries(RULES).map(([name, rule], position) =>
    createdIn(2020 - position, env.ingress(name, { service: 'web', ...rule })),
  ),
  env.ingress('default', [], { defaultBackend: 'web' }),
]).fleet();

test.each([
  ['shop.test', '/foo', 'exact'],
  ['shop.test', '/foo/', 'foo'],
  ['shop.test', '/foo/bar', 'deep'],
  ['shop.test', '/foo/barbaz', 'foo'],
  ['shop.test', '/foo/admin/users', 'broken'],
  ['shop.test', '/foo/{id}', 'braces'],
  ['shop.test', '/foo/%7bid%7D/edit', 'braces'],
  ['shop.test', '/foobar', 'default'],
  ['shop.test', '/FOO', 'default'],
  ['shop.test', '/img2/a.png', 'text'],
  ['shop.test', '/health', 'hostless'],
  ['blog.test', '/wild', 'wildcard'],
  ['a.blog.test', '/wild', 'default'],
  ['test', '/wild', 'default'],
])('%s%s goes to the Ingress %s', (host, target, name) => {
  for (const port of [80, 443]) {
    const result = lookup(config, { port, sni: host, host, target, method: 'GET' });
    expect(result).toMatchObject({ winner: { route: { source: { name } } } });
  }
});
