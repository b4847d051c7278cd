import * as env from '@holdfast/envtest';
import { clusterOf, EDGE, edge, grant, HTTP, relationOf, route, statusOf, WEB } from './objects.ts';

test.each([
  [undefined, [], ['**']],
  [undefined, ['a.test', '*.b.test'], ['a.test', '**.b.test']],
  ['*.test', [], ['**.test']],
  ['*.test', ['a.b.test', 'test', 'a.example', 'atest'], ['a.b.test']],
  ['a.b.test', ['*.test', '*.b.test'], ['a.b.test']],
  ['*.b.test', ['*.test', 'b.test'], ['**.b.test']],
])('the listener %s and the route hostnames %j share %j', (hostname, hostnames, shared) => {
  const cluster = clusterOf([
    edge([{ ...HTTP, hostname }]),
    route('HTTPRoute', 'shop', { hostnames }),
  ]);
  const [entry] = cluster.fleet(EDGE).config.table('routes').values();
  expect(entry?.hosts.map(({ pattern }) => pattern)).toEqual(shared);
});

test.each([
  [
    'NoMatchingParent',
    'HTTPRoute',
    'shop',
    { parentRefs: [{ name: 'edge', sectionName: 'other' }] },
  ],
  [
    'NoMatchingParent',
    'HTTPRoute',
    'shop',
    { parentRefs: [{ name: 'edge', sectionName: 'http', port: 81 }] },
  ],
  ['NotAllowedByListeners', 'HTTPRoute', 'elsewhere/shop', {}],
  ['NotAllowedByListeners', 'TCPRoute', 'shop', {}],
  ['NoMatchingListenerHostname', 'HTTPRoute', 'shop', { hostnames: ['a.example'] }],
  ['NoMatchingListenerHostname', 'HTTPRoute', 'shop', { hostnames: [`${'a'.repeat(64)}.test`] }],
])('%s leaves a %s out of the config and the count', (reason, kind, name, spec) => {
  const [gateway, object] = [edge([{ ...HTTP, hostname: '*.test' }]), route(kind, name, spec)];
  const cluster = clusterOf([gateway, object]);
  expect(relationOf(cluster, object).Accepted).toBe(`False ${reason}`);
  expect(cluster.fleet(EDGE).config.table('routes').size).toBe(0);
  expect(statusOf(cluster, gateway).listeners?.[0]?.attachedRoutes).toBe(0);
});

test.each([
  [{ matchLabels: { team: 'a' } }, true],
  [{ matchLabels: { 'kubernetes.io/metadata.name': 'shop' } }, true],
  [{}, true],
  [{ matchExpressions: [{ key: 'team', operator: 'In', values: ['a', 'b'] }] }, true],
  [{ matchExpressions: [{ key: 'team', operator: 'NotIn', values: ['a'] }] }, false],
  [{ matchExpressions: [{ key: 'constructor', operator: 'Exists' }] }, false],
  [{ matchExpressions: [{ key: 'tier', operator: 'DoesNotExist' }] }, true],
  [{ matchExpressions: [{ key: 'team', operator: 'Resembles' }] }, false],
  [undefined, false],
])('the selector %j admits a namespace of team a: %s', (selector, admitted) => {
  const cluster = clusterOf([
    edge([{ ...HTTP, allowedRoutes: { namespaces: { from: 'Selector', selector } } }]),
    env.object('Namespace', 'shop', { metadata: { labels: { team: 'a' } } }),
    route('HTTPRoute', 'shop/shop'),
  ]);
  expect(cluster.fleet(EDGE).config.table('routes').size).toBe(Number(admitted));
});

test('a route that names one listener twice counts once', () => {
  const parentRefs = [{ name: 'edge' }, { name: 'edge', namespace: 'default' }];
  const cluster = clusterOf([edge(), route('HTTPRoute', 'shop', { parentRefs })]);
  expect(statusOf(cluster, edge()).listeners?.[0]?.attachedRoutes).toBe(1);
  expect([...cluster.fleet(EDGE).config.table('routes').values()][0]?.hosts).toHaveLength(1);
});

test('of an HTTPRoute and a GRPCRoute on one hostname, only the older is accepted', () => {
  const older = route('GRPCRoute', 'older', { hostnames: ['a.test'] }, 2024);
  const newer = route('HTTPRoute', 'newer', { hostnames: ['a.test'] });
  const cluster = clusterOf([edge(), newer, older]);
  expect(relationOf(cluster, older).Accepted).toBe('True Accepted');
  expect(relationOf(cluster, newer).Accepted).toBe('False HostnameConflict');
  expect(relationOf(cluster.remove(older), newer).Accepted).toBe('True Accepted');
});

test('a route that loses one of its listeners to the other kind is warned', () => {
  const parentRefs = [{ name: 'edge', sectionName: 'second' }];
  const older = route('GRPCRoute', 'older', { hostnames: ['a.test'], parentRefs }, 2024);
  const newer = route('HTTPRoute', 'newer', { hostnames: ['a.test'] });
  const cluster = clusterOf([edge([HTTP, { ...HTTP, name: 'second', port: 81 }]), newer, older]);
  expect(relationOf(cluster, newer).Accepted).toBe('True Accepted');
  expect(cluster.problems(newer)).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('on listener "second"') },
  ]);
});

test('a route that is refused for one hostname holds none of its others', () => {
  const chain = [
    route('HTTPRoute', 'first', { hostnames: ['*.a.test'] }, 2021),
    route('GRPCRoute', 'second', { hostnames: ['b.test', '*.a.test'] }, 2022),
    route('HTTPRoute', 'third', { hostnames: ['b.test', 'c.test'] }, 2023),
    route('GRPCRoute', 'fourth', { hostnames: ['c.test'] }, 2024),
  ];
  const cluster = clusterOf([edge(), chain]);
  const accepted = (routes) => routes.map((one) => relationOf(cluster, one).Accepted);
  const [yes, no] = ['True Accepted', 'False HostnameConflict'];
  expect(accepted(chain)).toEqual([yes, no, yes, no]);
  expect(cluster.problems(chain[1]!)).toMatchObject([
    {
      message: expect.stringContaining('HTTPRoute has the hostname "*.a.test" on listener "http"'),
    },
  ]);
  cluster.remove(chain.slice(0, 1));
  expect(accepted(chain.slice(1))).toEqual([yes, no, yes]);
});

// Refusing the newer would let one route without hostnames keep the other kind off a whole listener.
test.each([
  [[], ['a.test']],
  [['*.test'], ['a.test']],
  [['a.test'], []],
  [['a.test'], ['*.test']],
])(
  'an HTTPRoute and a GRPCRoute whose hostnames %j and %j only overlap are both accepted',
  (first, second) => {
    for (const [one, other] of [
      ['HTTPRoute', 'GRPCRoute'],
      ['GRPCRoute', 'HTTPRoute'],
    ] as const) {
      const routes = [
        route(one, 'older', { hostnames: first }, 2024),
        route(other, 'newer', { hostnames: second }),
      ];
      const cluster = clusterOf([edge(), routes]);
      for (const each of routes) expect(relationOf(cluster, each).Accepted).toBe('True Accepted');
    }
  },
);

test('while ReferenceGrants are unknown, only a fleet that needs one is held back', () => {
  const far = route('HTTPRoute', 'far', {
    rules: [{ backendRefs: [{ ...WEB, namespace: 'shop' }] }],
  });
  const near = route('HTTPRoute', 'near', { parentRefs: [{ name: 'inner' }] });
  const permission = grant('shop', 'HTTPRoute', { kind: 'Service' });
  const cluster = clusterOf(
    [edge(), env.gateway('inner'), far, near, permission, env.service('shop/web')],
    { unknown: ['ReferenceGrant'] },
  );
  expect(cluster.fleet(EDGE).unknownKinds).toEqual(['ReferenceGrant']);
  expect(cluster.fleet('gateway/default/inner').unknownKinds).toEqual([]);
  expect(cluster.status(far)).toBeUndefined();
  expect(relationOf(cluster.list('ReferenceGrant'), far).ResolvedRefs).toBe('True ResolvedRefs');
});
