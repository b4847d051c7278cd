import * as env from '@holdfast/envtest';
import { routeTable } from '../src/index.ts';
import { ENDPOINT, surveyOf } from './surveys.ts';

const basics = [
  env.ingressClass(),
  ...['web', 'next'].flatMap((name) => env.serviceFor(name, ENDPOINT)),
];
const rule = (path: string, more = {}) => ({ host: 'shop.test', path, service: 'web', ...more });
const canary = (
  name: string,
  where: object,
  annotations: object = { 'canary-weight': '10' },
  options = {},
) =>
  env.ingress(name, rule('/', { service: 'next', ...where }), {
    annotations: env.nginxAnnotations({ canary: 'true', ...annotations }),
    ...options,
  });

/** For each row: its Ingress, its path and its canary. */
const pairs = (...ingresses: env.KubeObject[]) =>
  routeTable(surveyOf([basics, ingresses])).rows.map(({ object, matches, canary }) => [
    object.name,
    matches[0]?.path,
    canary?.name,
  ]);

test('a canary is named on every row of the rule that it shares, and on no other', () => {
  const main = env.ingress('shop', [rule('/'), rule('/cart')]);
  const shared = ['shop', '/cart', 'beta'];
  expect(pairs(main, canary('beta', { path: '/cart/' }, { 'canary-by-header': 'x-beta' }))).toEqual(
    [['shop', '/', undefined], shared, shared, shared],
  );
});

test('a canary is named while its weight is zero, and on a wildcard host', () => {
  const host = '*.shop.test';
  const main = env.ingress('shop', rule('/', { host }));
  expect(pairs(main, canary('beta', { host }, { 'canary-weight': '0' }))).toEqual([
    ['shop', '/', 'beta'],
  ]);
});

test('of rivals, only the older canary and the older main Ingress are paired', () => {
  const mains = ['shop-1', 'shop-2'].map((name) => env.ingress(name, rule('/')));
  const paired = pairs(...mains, canary('a', {}), canary('b', {})).filter(([, , name]) => name);
  expect(paired).toEqual([['shop-1', '/', 'a']]);
});

test('a canary of another host, type of path or class is not named', () => {
  const others = [
    canary('host', { host: 'other.test' }),
    canary('type', { pathType: 'Exact' }),
    canary('class', {}, undefined, { className: 'other' }),
  ];
  expect(pairs(env.ingress('shop', rule('/')), ...others)).toEqual([['shop', '/', undefined]]);
});
