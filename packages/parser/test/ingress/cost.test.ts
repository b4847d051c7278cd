import * as env from '@holdfast/envtest';
import type { Cluster } from '../support/cluster.ts';
import { createdIn, FLEET, ingressCluster } from '../support/ingress.ts';

const [certificate, renewed] = [env.makeCertificate('shop.test'), env.makeCertificate('shop.test')];
const endpoint = (last: number) => ({ address: `10.0.0.${last}`, port: 8080 });

/** All on one host, with one Secret and one Service: the worst case for sharing. */
const page = (id: number, path = `/${id}`) =>
  createdIn(
    2000 + id,
    env.ingress(
      `page-${id}`,
      { host: 'shop.test', path, service: 'web' },
      { tls: { 'shop.test': 'shop' } },
    ),
  );

const [small, large] = [10, 2000].map((size) =>
  ingressCluster([
    env.tlsSecret('shop', certificate),
    Array.from({ length: size }, (_, id) => page(id)),
  ]),
) as [Cluster, Cluster];

const route = (id: number) => `routes/Ingress/default/page-${id}/rules[0].http.paths[0]`;
const BACKEND = 'backends/default/web/80/http1';

test.each<[string, (cluster: Cluster) => unknown, string[]]>([
  ['a new Ingress', (cluster) => cluster.set(page(5000)), [route(5000)]],
  ['a changed path', (cluster) => cluster.set(page(5, '/moved')), [route(5)]],
  ['a change of the oldest Ingress', (cluster) => cluster.set(page(0, '/new')), [route(0)]],
  ['the removal of the oldest Ingress', (cluster) => cluster.remove(page(0)), [route(0)]],
  [
    'a new endpoint',
    (cluster) => cluster.set(env.endpointSlice('web', [endpoint(1), endpoint(2)])),
    [BACKEND],
  ],
  [
    'a renewed certificate',
    (cluster) => cluster.set(env.tlsSecret('shop', renewed)),
    ['certificates/default/shop'],
  ],
  [
    'an acknowledgement',
    ({ translator }) => translator.observe(FLEET, { acknowledgedGeneration: 2 }),
    [],
  ],
])('%s costs the same among 10 routes as among 2,000', (_name, change, changes) => {
  const cost = small.cost(change);
  expect(cost.changes).toEqual(changes);
  expect(cost.evaluations).toBeLessThan(10);
  expect(large.cost(change)).toEqual(cost);
});

test('an Ingress without annotations runs no function for their sake', () => {
  const plain = env.ingress('plain', { host: 'plain.test', service: 'web' });
  // Its routes, TLS and status, its claim on the path and its offer of certificates.
  expect(small.cost((cluster) => cluster.set(plain)).evaluations).toBe(5);
});

test.each<[string, (cluster: Cluster) => unknown]>([
  ['a relist with nothing new', (cluster) => cluster.list('Ingress').list('Service')],
  ['a status write', (cluster) => cluster.set(Object.assign(page(3), { status: {} }))],
  ['a Service that no route uses', (cluster) => cluster.set(env.serviceFor('db', endpoint(9)))],
  [
    'a field that is not read',
    (cluster) => cluster.set(env.service('web', { spec: { sessionAffinity: 'ClientIP' } })),
  ],
])('%s costs nothing', (_name, change) => {
  expect(large.cost(change)).toEqual({ evaluations: 0, changes: [] });
});
