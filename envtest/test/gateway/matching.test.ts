import * as env from '../../src/index.ts';
import { expectShare, gateway, HTTP, prefix, route, tally, to, useEdge } from './edge.ts';

const edge = useEdge(
  gateway([
    HTTP,
    { ...HTTP, name: 'wild', hostname: '*.zone.example' },
    { ...HTTP, name: 'exact', hostname: 'one.zone.example' },
    { ...HTTP, name: 'other', port: 8080 },
  ]),
  [80, 8080],
);

const rule = (backend: string, ...matches: object[]) => ({ matches, backendRefs: [to(backend)] });
const exact = (value: string) => ({ path: { type: 'Exact', value } });
const regex = (value: string) => ({ type: 'RegularExpression', value });
const on = (parent: object, hostnames?: string[]) => ({
  parentRefs: [{ name: 'edge', ...parent }],
  hostnames,
});

async function answer(url: string, extras?: Partial<env.RequestOptions>) {
  const { backend, status } = await edge.proxy.request(url, extras);
  return backend ?? status;
}

test('an exact path beats a regex, which beats the longest prefix of whole segments', async () => {
  await edge.api.apply(
    route('paths', [
      rule('a', prefix('/shop')),
      rule('b', prefix('/shop/cart/'), exact('/shop/7')),
      rule('c', { path: regex('/shop/\\d+') }),
    ]),
  );
  await edge.proxy.serves('paths.test/shop', 'a');
  const expected = {
    '/shopping': 404,
    '/shop/cart': 'b',
    '/shop/cart/1': 'b',
    '/shop/carts': 'a',
    '/shop/7': 'b',
    '/shop/7/': 'a',
    '/shop/8': 'c',
    '/x/shop/8': 404,
  };
  for (const [path, backend] of Object.entries(expected))
    await edge.proxy.serves(`paths.test${path}`, backend);
});

test('a method comes before headers, and headers before query parameters', async () => {
  const headers = [
    { name: 'X-Tier', value: 'gold' },
    { name: 'x-version', ...regex('v[12]') },
  ];
  const queryParams = [
    { name: 'q', value: 'a b' },
    { name: 'page', ...regex('\\d+') },
  ];
  await edge.api.apply(
    route('order', [
      rule('a', { queryParams }),
      rule('b', { headers }),
      rule('c', { method: 'POST' }),
    ]),
  );
  const url = 'order.test/?q=a%20b&page=2';
  const gold = { 'x-tier': 'gold', 'x-version': 'v2' };
  await edge.proxy.serves(url, 'a');
  await edge.proxy.serves(url, 'b', { headers: gold });
  await edge.proxy.serves(url, 'c', { headers: gold, method: 'POST' });
  expect(await answer(url, { headers: { ...gold, 'x-version': 'v22' } })).toBe('a');
  expect(await answer('order.test/?q=a%20b&page=two')).toBe(404);
  expect(await answer('order.test/?q=a%20b&page=2%0A')).toBe(404);
});

test('a tie goes to the older route, and to the other once that is gone', async () => {
  const older = route('tie-a', [rule('a', prefix('/'))], { hostnames: ['tie.test'] });
  await edge.api.apply(
    older,
    route('tie-b', [rule('b', prefix('/'), prefix('/b'))], { hostnames: ['tie.test'] }),
  );
  await edge.proxy.serves('tie.test/b', 'b');
  expect(await answer('tie.test/')).toBe('a');
  await edge.api.delete(older);
  await edge.proxy.serves('tie.test/', 'b');
});

test("a request is offered only to its most specific listener's routes", async () => {
  await edge.api.apply(
    route('any', [rule('a', prefix('/'))], on({ sectionName: 'http' }, ['*.example'])),
    route('wild', [rule('b', prefix('/wild'))], on({ sectionName: 'wild' })),
    route('exact', [rule('c', prefix('/exact'))], on({ sectionName: 'exact' }, ['*.example'])),
  );
  await edge.proxy.serves('zone.example/', 'a');
  await edge.proxy.serves('deep.down.zone.example/wild', 'b');
  await edge.proxy.serves('one.zone.example/exact', 'c');
  expect([await answer('one.zone.example/wild'), await answer('two.zone.example/exact')]).toEqual([
    404, 404,
  ]);
});

test("a parentRef's port picks the listeners", async () => {
  await edge.api.apply(route('port', [rule('a', prefix('/'))], on({ port: 8080 }, ['port.test'])));
  await edge.proxy.serves('port.test:8080/', 'a');
  expect(await answer('port.test/')).toBe(404);
});

test('weights share traffic out, and an invalid backend answers 500 for its share', async () => {
  const backendRefs = [
    to('a', { weight: 6 }),
    to('b', { weight: 2 }),
    to('c', { weight: 0 }),
    to('gone', { weight: 2 }),
  ];
  await edge.api.apply(route('split', [{ backendRefs }]));
  await edge.proxy.serves('split.test', 'a');
  const counts = await tally(400, () => answer('split.test'));
  expect(Object.keys(counts).sort()).toEqual(['500', 'a', 'b']);
  expectShare(counts.a, 400, 0.6);
  expectShare(counts[500], 400, 0.2);
});

test('a rule with an unknown filter or a broken regex fails alone, and does not fall through', async () => {
  const filters = [
    { type: 'ExtensionRef', extensionRef: { group: 'a.test', kind: 'Auth', name: 'a' } },
  ];
  const broken = route('broken', [
    rule('a', prefix('/')),
    { ...rule('a', prefix('/admin')), filters },
    rule('a', { path: regex('/v/[0-9') }),
  ]);
  await edge.api.apply(broken, route('after', [rule('b', prefix('/'))]));
  await edge.proxy.serves('after.test', 'b');
  expect([
    await answer('broken.test/'),
    await answer('broken.test/admin'),
    await answer('broken.test/v/1'),
  ]).toEqual(['a', 500, 500]);
  await edge.reports(broken, {
    Accepted: 'True Accepted',
    PartiallyInvalid: 'True UnsupportedValue',
  });
});

test('changing matches, weights and header values neither reloads nor fails a request', async () => {
  const version = (n: number) =>
    route('live', [
      ...(n % 2 ? [rule('c', prefix(`/only-${n}`))] : []),
      {
        matches: [
          n % 3
            ? prefix('/app')
            : { ...exact('/app/x'), headers: [{ name: 'x-user', value: 'me' }] },
        ],
        filters: [
          {
            type: 'RequestHeaderModifier',
            requestHeaderModifier: { set: [{ name: 'x-version', value: `${n}` }] },
          },
        ],
        backendRefs: [to('a', { weight: n % 4 }), to('b', { weight: 1 + n })],
      },
    ]);
  const target = edge.proxy.target('live.test/app/x', { headers: { 'x-user': 'me' } });
  const goLive = async (n: number) => {
    await edge.api.apply(version(n));
    await env.eventually(
      async () => (await env.request(target)).echo?.headers['x-version'] === `${n}`,
    );
  };
  await goLive(0);
  const pids = edge.proxy.haproxyPids();
  const traffic = env.startTraffic({ ...target, interval: 1 });
  for (let n = 1; n <= 12; n++) await goLive(n);
  expect((await traffic.stop()).failures).toEqual([]);
  expect(pids).toEqual(expect.arrayContaining(edge.proxy.haproxyPids()));
});

describe('gRPC', () => {
  const methods = ['/shop.Cart/Add', '/shop.Cart/List', '/shop.Stock/List', '/shop.Stock/Count'];
  const call = (host: string, method: string, metadata?: Record<string, string>) =>
    env.callGrpc({ port: edge.proxy.port(), host, method, metadata, message: 'hello' });
  const outcome = (...args: Parameters<typeof call>) =>
    call(...args).then(
      ({ backend }) => backend,
      (error: unknown) => (error as { code: number }).code,
    );
  const [UNIMPLEMENTED, UNAVAILABLE] = [12, 14];

  test('calls are routed by service, method and metadata, which a filter can change', async () => {
    for (const name of ['one', 'two'])
      await edge.api.apply(env.serviceFor(name, await env.startGrpcBackend(name, { methods })));
    const filters = [
      {
        type: 'RequestHeaderModifier',
        requestHeaderModifier: { add: [{ name: 'x-via', value: 'edge' }] },
      },
    ];
    const rules = [
      { name: 'cart', ...rule('one', { method: { service: 'shop.Cart' } }), filters },
      rule('two', { method: { service: 'shop.Cart', method: 'Add' } }),
      rule('two', {
        method: { service: 'shop.Cart' },
        headers: [{ name: 'x-canary', value: 'yes' }],
      }),
      rule('one', { method: { type: 'RegularExpression', service: '.*Stock', method: 'Li.t' } }),
    ];
    await edge.api.apply(route('rpc', rules, {}, 'GRPCRoute'));
    await env.eventually(async () => (await outcome('rpc.test', '/shop.Stock/List')) === 'one');
    expect(await call('rpc.test', '/shop.Cart/List')).toMatchObject({
      backend: 'one',
      message: 'hello',
      metadata: { 'x-via': 'edge' },
    });
    expect(await outcome('rpc.test', '/shop.Cart/Add')).toBe('two');
    expect(await outcome('rpc.test', '/shop.Cart/List', { 'x-canary': 'yes' })).toBe('two');
    expect(await outcome('rpc.test', '/shop.Stock/Count')).toBe(UNIMPLEMENTED);
  });

  test("an invalid backend's share of calls is UNAVAILABLE", async () => {
    const half = route('half', [{ backendRefs: [to('three'), to('gone')] }], {}, 'GRPCRoute');
    await edge.api.apply(
      env.serviceFor('three', await env.startGrpcBackend('three', { methods })),
      half,
    );
    await env.eventually(async () => (await outcome('half.test', '/shop.Cart/Add')) === 'three');
    const counts = await tally(40, () => outcome('half.test', '/shop.Cart/Add'));
    expect(Object.keys(counts)).toEqual([`${UNAVAILABLE}`, 'three']);
    await edge.reports(half, { ResolvedRefs: 'False BackendNotFound' });
  });
});
