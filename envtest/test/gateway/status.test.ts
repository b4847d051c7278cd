import * as env from '../../src/index.ts';
import { gateway, HTTP, prefix, route, to, useEdge } from './edge.ts';

const EDGE = 'Gateway/edge';
const selected = { from: 'Selector', selector: { matchLabels: { edge: 'yes' } } };
const listeners = [
  { ...HTTP, allowedRoutes: { namespaces: selected } },
  { ...HTTP, name: 'counted', hostname: 'counted.example' },
];
const spec = { allowedListeners: { namespaces: { from: 'All' } } };
const edge = useEdge(gateway(listeners, spec));

const namespace = (name: string, labels = {}) =>
  env.object('Namespace', name, { metadata: { labels } });
const toA = [{ backendRefs: [to('a')] }];
const listener = async (name: string, parent: env.ObjectRef = EDGE) =>
  (await edge.status(parent)).listeners?.find((each) => each.name === name);
const versionsOf = (...refs: env.ObjectRef[]) =>
  Promise.all(refs.map(async (ref) => (await edge.api.get(ref)).metadata.resourceVersion));

beforeAll(() => edge.api.apply(namespace('default', { edge: 'yes' })));
beforeEach(async () => {
  await edge.api.apply(gateway(listeners, spec));
  await env.eventually(async () => {
    const { metadata, status } = await edge.api.get<
      env.KubeObject & { status: env.GatewayApiStatus }
    >(EDGE);
    expect(status.conditions).toContainEqual(
      expect.objectContaining({ reason: 'Programmed', observedGeneration: metadata.generation }),
    );
  });
});

test('the class is accepted with its features, and the Gateway has its address', async () => {
  await edge.reports('GatewayClass/holdfast', { Accepted: 'True Accepted' });
  expect((await edge.status('GatewayClass/holdfast')).supportedFeatures).toContainEqual({
    name: 'GRPCRoute',
  });
  expect((await edge.status(EDGE)).addresses).toEqual([
    { type: 'IPAddress', value: env.PUBLISH_ADDRESS },
  ]);
  expect((await listener('http'))?.supportedKinds).toMatchObject([
    { kind: 'HTTPRoute' },
    { kind: 'GRPCRoute' },
  ]);
});

test('a generation is Programmed only once a proxy has acknowledged it', async () => {
  edge.proxy.signal('SIGSTOP');
  try {
    await edge.api.apply(
      gateway([...listeners, { ...HTTP, name: 'new', hostname: 'new.example' }], spec),
    );
    await env.eventually(async () => (await listener('new')) !== undefined);
    expect(env.conditionsOf(await edge.status(EDGE)).Programmed).toBe('False Pending');
  } finally {
    edge.proxy.signal('SIGCONT');
  }
  await edge.reports(EDGE, { Programmed: 'True Programmed' });
});

test('attachedRoutes counts the accepted routes, written as v1 or v1beta1', async () => {
  const on = (hostname: string) => ({
    parentRefs: [{ name: 'edge', sectionName: 'counted' }],
    hostnames: [hostname],
  });
  const beta = {
    ...route('beta', toA, on('*.example')),
    apiVersion: 'gateway.networking.k8s.io/v1beta1',
  };
  const astray = route('astray', toA, on('astray.example'));
  await edge.api.apply(astray, beta, route('stable', toA, on('counted.example')));
  await edge.reports(astray, { Accepted: 'False NoMatchingListenerHostname' });
  await env.eventually(async () => (await listener('counted'))?.attachedRoutes === 2);
  await edge.api.delete('HTTPRoute/stable');
  await env.eventually(async () => (await listener('counted'))?.attachedRoutes === 1);
  await edge.proxy.serves('counted.example', 'a');
});

test('a Gateway is written at most four times a second, and ends with the right count', async () => {
  const attached = (await listener('http'))!.attachedRoutes;
  const versions = new Set();
  const startedAt = performance.now();
  for (let index = 0; index < 30; index++) {
    const next = route(`rollout-${index}`, toA);
    await edge.api.apply(next);
    await edge.reports(next, { Accepted: 'True Accepted' });
    versions.add((await versionsOf(EDGE))[0]);
  }
  expect(versions.size).toBeLessThanOrEqual((performance.now() - startedAt) / 250 + 2);
  await env.eventually(async () => (await listener('http'))?.attachedRoutes === attached + 30);
});

test("a route from another namespace needs the namespace's label, and its backend a grant", async () => {
  const far = route('shop/far', [{ backendRefs: [to('a', { namespace: 'default' })] }]);
  await edge.api.apply(namespace('shop'), far);
  await edge.reports(far, { Accepted: 'False NotAllowedByListeners' });
  await edge.proxy.serves('far.test', 404);

  await edge.api.apply(namespace('shop', { edge: 'yes' }));
  await edge.reports(far, { Accepted: 'True Accepted', ResolvedRefs: 'False RefNotPermitted' });
  await edge.proxy.serves('far.test', 500);

  const from = [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', namespace: 'shop' }];
  const grant = env.object('ReferenceGrant', 'shop', {
    spec: { from, to: [{ group: '', kind: 'Service' }] },
  });
  await edge.api.apply(grant);
  await edge.proxy.serves('far.test', 'a');
  await edge.api.delete(grant);
  await edge.proxy.serves('far.test', 500);
});

test("only our entry in a route's status is written, and then removed", async () => {
  const shared = (...names: string[]) =>
    route('shared', toA, { parentRefs: names.map((name) => ({ name })) });
  const accepted = {
    type: 'Accepted',
    status: 'True',
    reason: 'Accepted',
    message: '',
    lastTransitionTime: '2020-01-01T00:00:00Z',
  };
  await edge.api.apply(shared('theirs'));
  await edge.api.patchStatus(shared(), {
    parents: [
      { parentRef: { name: 'theirs' }, controllerName: 'a.test/other', conditions: [accepted] },
    ],
  });
  const parents = async () => (await edge.status(shared())).parents;
  const [theirs] = (await parents()) ?? [];

  await edge.api.apply(shared('theirs', 'edge'));
  const ours = {
    controllerName: 'holdfast.dev/gateway-controller',
    conditions: [{ observedGeneration: 2 }, { observedGeneration: 2 }],
  };
  await env.eventually(async () => expect(await parents()).toMatchObject([theirs!, ours]));
  await edge.api.apply(shared('theirs'));
  await env.eventually(async () => expect(await parents()).toEqual([theirs]));
});

test('a ListenerSet adds listeners without a reload, and loses a conflict to its Gateway', async () => {
  const own = [
    { ...HTTP, name: 'mine', hostname: 'team.test' },
    { ...HTTP, name: 'taken', hostname: 'counted.example' },
  ];
  const set = env.object('ListenerSet', 'team', {
    spec: { parentRef: { name: 'edge' }, listeners: own },
  });
  const pids = edge.proxy.haproxyPids();
  await edge.api.apply(
    set,
    route('team', [{ backendRefs: [to('b')] }], {
      parentRefs: [{ kind: 'ListenerSet', name: 'team' }],
    }),
  );
  await edge.proxy.serves('team.test', 'b');
  await edge.reports(set, { Accepted: 'True ListenersNotValid', Programmed: 'True Programmed' });
  expect(env.conditionsOf(await listener('taken', set)).Conflicted).toBe('True HostnameConflict');
  await env.eventually(async () => (await edge.status(EDGE)).attachedListenerSets === 1);
  expect(pids).toEqual(expect.arrayContaining(edge.proxy.haproxyPids()));
});

test('an SCTP listener is refused, and the others serve on', async () => {
  await edge.api.apply(
    gateway([...listeners, { name: 'dns', protocol: 'SCTP', port: 53 }], spec),
    route('beside', toA),
  );
  await edge.reports(EDGE, { Accepted: 'True ListenersNotValid', Programmed: 'True Programmed' });
  expect(env.conditionsOf(await listener('dns')).Accepted).toBe('False UnsupportedProtocol');
  await edge.proxy.serves('beside.test', 'a');
});

test.each([
  [{ type: 'Hostname', value: 'edge.test' }, { Accepted: 'False UnsupportedAddress' }],
  [{ value: '192.0.2.1' }, { Accepted: 'True Accepted', Programmed: 'False AddressNotUsable' }],
])('asking for the address %j gives %j', async (address, conditions) => {
  await edge.api.apply(gateway(listeners, { ...spec, addresses: [address] }));
  await edge.reports(EDGE, conditions);
  await edge.api.apply(
    gateway(listeners, { ...spec, addresses: [{ value: env.PUBLISH_ADDRESS }] }),
  );
  await edge.reports(EDGE, { Programmed: 'True Programmed' });
});

test('nothing is written at rest or by a new leader, even for a route with two errors', async () => {
  const faulty = route('faulty', [
    { matches: [prefix('/')], backendRefs: [to('gone'), to('a', { kind: 'Bucket' })] },
  ]);
  const attached = (await listener('http'))!.attachedRoutes;
  await edge.api.apply(faulty);
  await edge.reports(faulty, { ResolvedRefs: 'False BackendNotFound' });
  await env.eventually(async () => (await listener('http'))?.attachedRoutes === attached + 1);
  const watched = [faulty, EDGE, 'GatewayClass/holdfast'];
  const before = await versionsOf(...watched);

  await edge.manager.stop();
  await edge.startManager();
  const marker = route('marker', toA, { parentRefs: [{ name: 'edge', sectionName: 'none' }] });
  await edge.api.apply(marker);
  await edge.reports(marker, { Accepted: 'False NoMatchingParent' });
  await env.consistently(async () => expect(await versionsOf(...watched)).toEqual(before), 2000);
});
