import type * as env from '@holdfast/envtest';
import { clusterOf, dated, edge, HTTP, route, statusOf, WEB } from '../gateway/objects.ts';
import type { Cluster, TestObject } from '../support/cluster.ts';

const ON_ROUTE = { targetRefs: [{ kind: 'HTTPRoute', name: 'shop' }] };
const ON_GATEWAY = { targetRefs: [{ kind: 'Gateway', name: 'edge' }] };
const KEEP = { keepPath: true };
const RESPOND = { respond: { status: 503 } };
const LIMIT = { maxBodyBytes: 1 };
const pagesOf = (name: string) => ({
  errorPages: { backendRef: { name, port: 80 }, statuses: [503] },
});

const older = (spec: object) => dated('RoutePolicy', 'older', spec, 2020);
const newer = (spec: object) => dated('RoutePolicy', 'newer', spec);
const shop = route('HTTPRoute', 'shop');

function listed(cluster: Cluster, object: TestObject) {
  const status: env.GatewayApiStatus = statusOf(cluster, object);
  const { conditions = [] } = status.parents?.[0] ?? status;
  const condition = conditions.find(({ type }) => type === 'holdfast.dev/RoutePolicyAffected');
  return condition?.message.match(/older|newer/g) ?? [];
}

test.each([
  ['is wholly conflicted', KEEP, KEEP, ['older']],
  ['has the same answer', RESPOND, RESPOND, ['older']],
  ['is partly conflicted', KEEP, { ...KEEP, ...RESPOND }, ['newer', 'older']],
  ['has the same protection', LIMIT, LIMIT, ['newer', 'older']],
  ['sets nothing', KEEP, {}, ['older']],
  ['is not valid and left out', LIMIT, { keepPath: 'yes' }, ['older']],
  ['is not valid and closes', KEEP, { maxBodyBytes: 'much' }, ['newer', 'older']],
])('of a newer policy that %s, only one that acts is listed', (_, first, second, names) => {
  const set = dated('ListenerSet', 'team', {
    parentRef: { name: 'edge' },
    listeners: [{ ...HTTP, port: 81 }],
  });
  const gateway = edge([HTTP], { allowedListeners: { namespaces: { from: 'All' } } });
  for (const target of [shop, gateway, set]) {
    const targetRefs = [{ kind: target.kind, name: target.metadata.name }];
    const policies = [older({ targetRefs, ...first }), newer({ targetRefs, ...second })];
    expect(listed(clusterOf([gateway, set, shop, policies]), target)).toEqual(names);
  }
});

test("a Gateway's policy is listed on a route only while some rule does not override it", () => {
  const rules = ['a', 'b'].map((name) => ({ name, backendRefs: [WEB] }));
  const cluster = clusterOf([
    edge(),
    route('HTTPRoute', 'shop', { rules }),
    older({ ...ON_GATEWAY, ...KEEP }),
    newer({ ...ON_ROUTE, ...KEEP }),
  ]);
  expect(listed(cluster, shop)).toEqual(['newer']);
  expect(listed(cluster, edge())).toEqual(['older']);
  cluster.set(newer({ targetRefs: [{ ...ON_ROUTE.targetRefs[0], sectionName: 'a' }], ...KEEP }));
  expect(listed(cluster, shop)).toEqual(['newer', 'older']);
});

test('error pages that cannot be used override nothing', () => {
  const cluster = clusterOf([
    edge(),
    shop,
    older({ ...ON_ROUTE, ...pagesOf('gone') }),
    newer({ ...ON_ROUTE, ...pagesOf('web') }),
  ]);
  expect(listed(cluster, shop)).toEqual(['newer']);
});

test('a Gateway does not list a policy for a listener that it lacks', () => {
  const targetRefs = [{ kind: 'Gateway', name: 'edge', sectionName: 'none' }];
  expect(listed(clusterOf([edge(), older({ targetRefs, ...LIMIT })]), edge())).toEqual([]);
});

test('a new feature in a policy that acts already translates no route', () => {
  const [small, large] = [3, 100].map((length) =>
    clusterOf([
      edge(),
      older({ ...ON_GATEWAY, ...LIMIT }),
      Array.from({ length }, (_, n) => route('HTTPRoute', `r${n}`)),
    ]).cost((cluster) => cluster.set(older({ ...ON_GATEWAY, ...LIMIT, ...KEEP }))),
  );
  expect(large).toEqual(small);
});
