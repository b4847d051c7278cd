// A front end in a few lines, which knows nothing of annotations: a policy object that routes name.
import { MAX_ROUTE_POLICIES } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import type { RawObject } from '../../src/contract.ts';
import { coreApi } from '../../src/core/index.ts';
import { PolicyStore, sharedPolicy, type PolicySpec } from '../../src/policies/index.ts';
import { resource, translator } from '../../src/translation/index.ts';
import { Cluster } from '../support/cluster.ts';

const specs = resource('FleetConfig', ({ spec }: RawObject & { spec: PolicySpec }) => spec);
const pages = resource(
  'Ingress',
  ({ metadata, spec }: RawObject & { spec: { uses: string[] } }) => ({
    name: metadata.name,
    uses: spec.uses,
  }),
);

const named = sharedPolicy(
  'named',
  (name: string) => `Named/${name}`,
  (read, name) => read.get(specs, `default/${name}`),
  (message) => ({ severity: 'error', reason: 'TooLarge', field: 'spec', message, fix: 'Trim it.' }),
);

const pageRoutes = translator(pages, ({ name, uses: names }, out, read) => {
  const fleet = out.fleet('pages');
  const store = new PolicyStore(fleet, (problem) => out.problem(problem));
  const uses = store.use(names.flatMap((each) => named(read, each) ?? []));
  fleet.set('routes', name, {
    source: { kind: 'Ingress', namespace: 'default', name },
    hosts: [{ table: 'all', pattern: '**' }],
    matches: [{ path: { type: 'prefix', value: `/${name}` } }],
    rank: name,
    action: { type: 'respond', status: uses ? 200 : 503 },
    uses,
  });
});

const apis = [coreApi, { resources: [specs, pages], translators: [pageRoutes] }];
const policy = (spec: PolicySpec, name = 'staff') => env.object('FleetConfig', name, { spec });
const page = (name: string, uses = ['staff']) => env.object('Ingress', name, { spec: { uses } });
const routeOf = (cluster: Cluster) => cluster.inlined('pages').table('routes').get('a');

const LOGIN = {
  field: 'spec.login',
  realm: '',
  users: { namespace: 'default', name: 'users', fileKeys: ['auth', '.htpasswd'] },
};

test('an edit to a shared policy changes its entry and translates none of its users', () => {
  const [small, large] = [2, 200].map((size) => {
    const users = Array.from({ length: size }, (_, n) => page(`page-${n}`));
    const cluster = new Cluster([policy({ maxBodyBytes: 1 }), users], { apis });
    return cluster.cost(() => cluster.set(policy({ maxBodyBytes: 2 })));
  });
  expect(small?.changes).toEqual(['policies/Named/staff']);
  expect(large).toEqual(small);
});

test('its routes are closed while its Secret is fetched or missing, and open once it is there', () => {
  const cluster = new Cluster([policy({}), page('a')], { apis });
  expect(routeOf(cluster)?.action).toMatchObject({ status: 200 });
  cluster.fetching = false;
  cluster.set(policy({ access: { basicAuth: LOGIN } }));
  expect(routeOf(cluster)?.action).toMatchObject({ status: 503 });
  expect([cluster.fleet('pages').pending, cluster.problems(page('a'))]).toEqual([true, []]);

  cluster.fetching = true;
  expect(routeOf(cluster)?.action).toMatchObject({ status: 503 });
  expect(cluster.problems(page('a'))).toMatchObject([
    { reason: 'SecretNotFound', field: 'spec.login' },
  ]);

  cluster.set(env.secret('users', { '.htpasswd': 'ann:{PLAIN}a' }));
  expect(routeOf(cluster)?.policies?.access?.basicAuth?.users).toMatchObject([{ name: 'ann' }]);
  expect(cluster.remove(page('a')).fleet('pages').config.snapshot()).toEqual([]);
});

test.each<[string, PolicySpec]>([
  ['is more than a proxy takes', { hsts: 'x'.repeat(5000) }],
  ['changes how a message is framed', { requestHeaders: { remove: ['content-length'] } }],
])('a policy that %s closes its routes', (_, spec) => {
  const cluster = new Cluster([policy(spec), page('a')], { apis });
  expect(routeOf(cluster)?.action).toMatchObject({ status: 503 });
  expect(cluster.problems(page('a'))).toMatchObject([{ reason: 'TooLarge' }]);
});

test.each([
  [MAX_ROUTE_POLICIES, 200, []],
  [MAX_ROUTE_POLICIES + 1, 503, ['TooManyPolicies']],
])('a route with %i policies answers %i', (length, status, reasons) => {
  const names = Array.from({ length }, (_, n) => `p${n}`);
  const policies = names.map((name) => policy({ maxBodyBytes: 1 }, name));
  const cluster = new Cluster([policies, page('a', names)], { apis });
  expect(routeOf(cluster)?.action).toMatchObject({ status });
  expect(cluster.problems(page('a')).map(({ reason }) => reason)).toEqual(reasons);
});
