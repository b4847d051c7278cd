import * as env from '../../src/index.ts';

env.useCleanUp();

let api, proxy;
beforeAll(async () => {
  ({ api, proxy } = await env.startStack());
  for (const name of ['a', 'b', 'c']) {
    await api.apply(env.serviceFor(name, await env.startBackend(name)));
  }
});

/** Applies objects for the length of one test. */
async function given(...objects) {
  await api.apply(...objects);
  env.onCleanUp(() => api.delete(...objects));
}

describe('paths', () => {
  beforeAll(async () => {
    const host = 'paths.test';
    await api.apply(
      env.ingress('paths', [
        { host, path: '/foo', service: 'a' },
        { host, path: '/foo/bar/', service: 'b' },
        { host, path: '/foo/bar', pathType: 'Exact', service: 'c' },
        { host, path: '/exact', pathType: 'Exact', service: 'c' },
        { host, path: '/specific', pathType: 'ImplementationSpecific', service: 'b' },
      ]),
    );
    for (const [path, backend] of Object.entries({ foo: 'a', specific: 'b', exact: 'c' })) {
      await proxy.serves(`${host}/${path}`, backend);
    }
  });

  test.each([
    ['/foo', 'a'],
    ['/foo/', 'a'],
    ['/foo?x=/bar', 'a'],
    ['/foobar', 404],
    ['/FOO', 404],
    ['/foo/barn', 'a'],
    ['/foo/bar', 'c'],
    ['/foo/bar/', 'b'],
    ['/foo/bar/baz', 'b'],
    ['/exact/', 404],
    ['/exact/more', 404],
    ['/specific/more', 'b'],
    ['/specifically', 'b'],
    ['/foo/..%2fexact', 400],
  ])('%s is answered by %s', async (path, expected) => {
    const { backend, status } = await proxy.request(`paths.test${path}`);
    expect(backend ?? status).toBe(expected);
  });

  test('a request is matched and forwarded on the same normalised path', async () => {
    const { echo } = await proxy.request('paths.test/exact/..//%66oo/./x');
    expect(echo).toMatchObject({ backend: 'a', path: '/foo/x' });
  });
});

describe('hosts', () => {
  test('an exact host beats a wildcard, which covers one label and beats no host', async () => {
    await given(
      env.ingress('hosts', [
        { host: 'www.hosts.test', service: 'a' },
        { host: '*.hosts.test', service: 'b' },
        { service: 'c' },
      ]),
    );
    await proxy.serves('www.hosts.test', 'a');
    await proxy.serves('WWW.Hosts.Test:80', 'a');
    await proxy.serves('other.hosts.test', 'b');
    await proxy.serves('two.labels.hosts.test', 'c');
    await proxy.serves('hosts.test', 'c');
  });

  test('a default backend takes what no rule matches', async () => {
    const rule = { host: 'default.test', path: '/known', service: 'a' };
    await given(env.ingress('default', rule, { defaultBackend: 'b' }));
    await proxy.serves('default.test/known', 'a');
    await proxy.serves('default.test/unknown', 'b');
  });

  test('Ingresses share a host; the oldest wins a conflict, and the loser is told', async () => {
    const host = 'shared.test';
    await given(
      env.ingress('first', { host, service: 'a' }),
      env.ingress('second', [
        { host, service: 'b' },
        { host, path: '/own', service: 'b' },
      ]),
    );
    // Until `first` is live, an earlier test's default backend may answer as `b`.
    await proxy.serves(host, 'a');
    await proxy.serves(`${host}/own`, 'b');
    expect((await proxy.request(host)).backend).toBe('a');
    await env.eventually(async () => expect((await api.events('second')).join()).toMatch(/first/));

    await api.delete('Ingress/first');
    await proxy.serves(host, 'b');
  });
});

describe('classes', () => {
  const ofClass = (name, options) =>
    env.ingress(name, { host: `${name}.test`, service: 'a' }, options);

  test("the legacy annotation counts, and another class's Ingress is left alone", async () => {
    const annotations = { 'kubernetes.io/ingress.class': env.CLASS_NAME };
    await given(
      ofClass('foreign', { className: 'other' }),
      ofClass('legacy', { className: null, annotations }),
    );
    await proxy.serves('legacy.test', 'a');
    await env.eventually(async () => {
      const { status } = await api.get('Ingress/legacy');
      expect(status.loadBalancer.ingress).toEqual([{ ip: env.PUBLISH_ADDRESS }]);
    });
    expect((await proxy.request('foreign.test')).status).toBe(404);
    expect((await api.get('Ingress/foreign')).status).toEqual({ loadBalancer: {} });
  });

  test('an Ingress with no class is served while ours is the default', async () => {
    await given(ofClass('classless', { className: null }));
    await api.apply(env.ingressClass(env.CLASS_NAME, { isDefault: true }));
    await proxy.serves('classless.test', 'a');
    await api.apply(env.ingressClass());
    await proxy.serves('classless.test', 404);
  });
});

describe('forwarding', () => {
  test('a backend learns who asked, whatever the client claims', async () => {
    await given(env.ingress('who', { host: 'who.test', service: 'a', port: 'http' }));
    const headers = { 'x-forwarded-for': '10.99.9.9', 'x-forwarded-proto': 'https' };
    const { echo } = await proxy.serves('who.test', 'a', { method: 'POST', body: 'hi', headers });
    expect(echo).toMatchObject({
      host: 'who.test',
      body: 'hi',
      headers: {
        'x-forwarded-for': '127.0.0.1',
        'x-forwarded-proto': 'http',
        'x-request-id': expect.stringMatching(/.{8}/),
      },
    });
  });

  test('appProtocol h2c carries gRPC', async () => {
    const appProtocol = 'kubernetes.io/h2c';
    await given(
      env.serviceFor('grpc', await env.startGrpcBackend('grpc'), { appProtocol }),
      env.ingress('grpc', { host: 'grpc.test', service: 'grpc' }),
    );
    const call = { port: proxy.port(), host: 'grpc.test', message: 'hi' };
    expect(await env.eventually(() => env.callGrpc(call))).toMatchObject({ message: 'hi' });
  });

  test('appProtocol ws carries a WebSocket', async () => {
    await given(
      env.serviceFor('ws', await env.startBackend('ws'), { appProtocol: 'kubernetes.io/ws' }),
      env.ingress('ws', { host: 'ws.test', service: 'ws' }),
    );
    await proxy.serves('ws.test', 'ws');
    expect(await (await env.openWebSocket(proxy.target('ws.test'))).echo('hi')).toBe('hi');
  });
});
