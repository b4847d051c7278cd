// A listener that comes while a tenant's new routes are still on their way.
import { lookup } from '@holdfast/config';
import fc from 'fast-check';
import * as objects from '../../parser/test/gateway/objects.ts';
import { link, times } from './outbox-link.ts';

const routeOf = (name: string, paths: string[], spec: object = {}) =>
  objects.route('HTTPRoute', name, {
    hostnames: ['a.test'],
    rules: paths.map((value) => ({ matches: [{ path: { value } }], backendRefs: [objects.WEB] })),
    ...spec,
  });
const PATHS = ['/admin', ...times(15, (n) => `/large-${n}`)];
const BY_PORT = { ...objects.HTTP, name: 'new', port: 81 };
const BY_HOST = { ...objects.HTTP, name: 'new', hostname: 'a.test' };
const hostnames = (count: number) => ({
  hostnames: ['a.test', ...times(count - 1, (n) => `${n}.test`)],
});

function gateway(routes: ReturnType<typeof routeOf>[], listeners: object[] = [objects.HTTP]) {
  const cluster = objects.clusterOf([objects.edge(listeners), ...routes]);
  const way = link(cluster.fleet(objects.EDGE).config.snapshot(), 2);
  return {
    ...way,
    set: (namespace: string, object: ReturnType<typeof routeOf>) =>
      way.edit(namespace, cluster.set(object).flush()),
    winner: (port: number, target: string) =>
      lookup(way.proxy, { port, method: 'GET', host: 'a.test', sni: 'a.test', target }).winner
        ?.route.source.name,
  };
}

describe.each([1, 3, 5])('with routes of %i hostnames', (count) => {
  const spec = hostnames(count);

  test.each([
    ['port', BY_PORT],
    ['hostname', BY_HOST],
  ])('a route never gives way to a broader one on the listener of a new %s', (_, listener) => {
    const { set, push, drain, winner } = gateway([routeOf('broad', ['/', '/b'], spec)]);
    set('tenant', routeOf('large', PATHS, spec));
    while (!PATHS.some((path) => winner(80, path) === 'large')) push();
    const path = PATHS.find((one) => winner(80, one) === 'large');
    set('infra', objects.edge([objects.HTTP, listener]));
    drain(() => expect(winner(listener.port, path)).not.toBe('broad'));
    expect(winner(listener.port, path)).toBe('large');
  });

  test("a bystander's changes do not wait with the listener", () => {
    const { set, push, drain, winner, proxy } = gateway([routeOf('broad', ['/', '/b'], spec)]);
    for (let n = 0; n < 10; n++) set('tenant', routeOf(`large-${n}`, PATHS, spec));
    push();
    set('infra', objects.edge([objects.HTTP, BY_PORT]));
    set('bystander', routeOf('broad', ['/edited', '/b'], spec));
    set('other', routeOf('small', ['/small'], spec));
    for (let n = 0; n < 30; n++) push();
    expect(['/edited', '/small', '/'].map((path) => winner(80, path))).toEqual([
      'broad',
      'small',
      undefined,
    ]);
    expect(proxy.table('listeners').size).toBe(1);
    drain();
  });
});

test("a route does not give way to another tenant's broader one that is new too", () => {
  const { set, push, drain, winner } = gateway([]);
  set('tenant', routeOf('large', PATHS));
  set('other', routeOf('broad', ['/', ...times(4, (n) => `/b${n}`)]));
  push();
  set('infra', objects.edge([objects.HTTP, BY_PORT]));
  drain(() => expect(winner(81, '/admin')).not.toBe('broad'));
});

test('a listener does not wait for new routes on a host of their own', () => {
  const { set, push, drain, winner } = gateway([routeOf('broad', ['/'])]);
  set('tenant', routeOf('large', ['/', ...PATHS.slice(1)], { hostnames: ['own.test'] }));
  push();
  set('infra', objects.edge([objects.HTTP, BY_PORT]));
  times(3, push);
  expect(winner(81, '/')).toBe('broad');
  drain();
});

test('a route that moves to a waiting listener is served until that is there', () => {
  const on = (sectionName: string) => ({ parentRefs: [{ name: 'edge', sectionName }] });
  const { set, push, drain, winner, proxy } = gateway([
    routeOf('broad', ['/']),
    routeOf('shop', ['/shop'], on('http')),
  ]);
  set('tenant', routeOf('large', PATHS));
  push();
  set('infra', objects.edge([objects.HTTP, BY_HOST]));
  set('bystander', routeOf('shop', ['/shop'], on('new')));
  while (proxy.table('listeners').size === 1) {
    expect(winner(80, '/shop')).toBe('shop');
    push();
  }
  drain();
  expect(winner(80, '/shop')).toBe('shop');
});

test('a listener whose certificate comes late does not open before a protected route', () => {
  const listener = objects.https('new', 'a.test', { name: 'late' });
  const { set, push, drain, winner } = gateway([routeOf('broad', ['/'])], [listener]);
  const filters = [
    {
      type: 'ExtensionRef',
      extensionRef: { group: 'example.test', kind: 'Unknown', name: 'guard' },
    },
  ];
  const rules = PATHS.map((value) => ({ matches: [{ path: { value } }], filters }));
  set('tenant', routeOf('large', [], { rules }));
  push();
  set('infra', objects.siteSecret('late'));
  drain(() => expect(winner(443, '/admin')).not.toBe('broad'));
  expect(winner(443, '/admin')).toBe('large');
});

test('however listeners come and go meanwhile, a route that has arrived never falls through', () => {
  const change = fc.record({
    listeners: fc.subarray([
      BY_PORT,
      { ...BY_HOST, name: 'host' },
      { ...objects.HTTP, name: 'wild', hostname: '*.test' },
    ]),
    namespace: fc.constantFrom('infra', 'set', 'tenant'),
    pushes: fc.nat(20),
  });
  const changes = fc.array(change, { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.integer({ min: 1, max: 5 }), changes, (count, all) => {
    const spec = hostnames(count);
    const { set, push, drain, winner } = gateway([routeOf('broad', ['/', '/b'], spec)]);
    set('tenant', routeOf('large', PATHS.slice(0, 6), spec));
    const arrived = new Set<string>();
    const check = () => {
      for (const path of PATHS) if (winner(80, path) === 'large') arrived.add(path);
      for (const path of arrived)
        expect([winner(80, path), winner(81, path)]).not.toContain('broad');
    };
    for (const { listeners, namespace, pushes } of all) {
      for (let n = 0; n < pushes; n++) {
        push();
        check();
      }
      set(namespace, objects.edge([objects.HTTP, ...listeners]));
    }
    drain(check);
  });
  fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 30),
  });
});
