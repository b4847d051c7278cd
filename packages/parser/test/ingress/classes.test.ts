import * as env from '@holdfast/envtest';
import { createdIn, FLEET, ingressCluster, routesOf } from '../support/ingress.ts';

const shop = (options: env.IngressOptions) => env.ingress('shop', { service: 'web' }, options);
const legacy = (name: string) => ({ 'kubernetes.io/ingress.class': name });
const foreignClass = {
  ...env.ingressClass('other', { isDefault: true }),
  spec: { controller: 'x' },
};

test.each<[string, env.IngressOptions, number]>([
  ['our class', {}, 1],
  ['our class in the legacy annotation', { className: null, annotations: legacy('holdfast') }, 1],
  ['our class, but another in the annotation', { annotations: legacy('other') }, 0],
  ["another controller's class", { className: 'other' }, 0],
  ['a class that does not exist', { className: 'none' }, 0],
  ["no class, when the default is another controller's", { className: null }, 0],
])('an Ingress with %s', (_name, options, routes) => {
  const cluster = ingressCluster([foreignClass, shop(options)]);
  expect(routesOf(cluster)).toHaveLength(routes);
  expect(cluster.translator.fleetIds()).toEqual([FLEET]);
});

test('an Ingress without a class follows the newest default class', () => {
  const cluster = ingressCluster([shop({ className: null })]);
  expect(routesOf(cluster)).toHaveLength(0);
  cluster.set(createdIn(2020, env.ingressClass('holdfast', { isDefault: true })));
  expect(routesOf(cluster)).toHaveLength(1);
  expect(routesOf(cluster.set(createdIn(2019, foreignClass)))).toHaveLength(1);
  expect(routesOf(cluster.set(createdIn(2021, foreignClass)))).toHaveLength(0);
});

test('each class is a fleet of its own, in which no other causes conflicts', () => {
  const second = env.ingress('second', { service: 'web' }, { className: 'second' });
  const cluster = ingressCluster([env.ingressClass('second'), shop({}), second]);
  expect(routesOf(cluster, 'ingress/second')).toMatchObject([{ source: { name: 'second' } }]);
  expect(routesOf(cluster)).toMatchObject([{ source: { name: 'shop' } }]);
  expect(cluster.outcome().problems).toEqual({});
});

test('a fleet whose class is gone has no owner and an empty config', () => {
  const cluster = ingressCluster([shop({})]);
  expect(cluster.fleet().owner).toMatchObject({ kind: 'IngressClass', name: 'holdfast' });
  const { owner, config } = cluster.remove(env.ingressClass()).fleet();
  expect([owner, config.snapshot(), cluster.translator.fleetIds()]).toEqual([undefined, [], []]);
});
