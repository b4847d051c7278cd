// Other tests trust these tools to notice failures, so the tools are checked too.
import * as env from '../src/index.ts';

env.useCleanUp();

describe('traffic', () => {
  test.each([
    ['HTTP/1.1', {}, {}, '1.1'],
    ['IPv6', { family: 'IPv6' }, {}, '1.1'],
    ['h2c', { h2c: true }, { http2: true }, '2.0'],
  ])('a backend echoes a request over %s', async (_, server, client, httpVersion) => {
    const { address, port } = await env.startBackend('a', server);
    const sent = { method: 'POST', host: 'a.test', path: '/x/../y?z', body: 'hello' };
    const { echo } = await env.request({ address, port, ...sent, ...client });
    expect(echo).toMatchObject({ backend: 'a', httpVersion, ...sent });
  });

  test.each([false, true])('TLS is verified against a given CA (HTTP/2: %s)', async (http2) => {
    const issuer = env.makeCa();
    const tls = env.makeCertificate('a.test', { issuer });
    const { address, port } = await env.startBackend('a', { tls });
    const trusting = (ca) => env.request({ address, port, http2, host: 'a.test', tls: { ca } });
    expect(await trusting(issuer.cert)).toMatchObject({
      echo: { sni: 'a.test' },
      certificate: { fingerprint256: tls.fingerprint },
    });
    await expect(trusting(env.makeCa('Other').cert)).rejects.toThrow(/verify/);
  });

  test('WebSocket, TCP and gRPC backends echo', async () => {
    const socket = await env.openWebSocket(await env.startBackend('ws'));
    expect(await socket.echo('one')).toBe('one');
    expect(await env.sendRaw(await env.startTcpBackend('tcp'), 'two', /two/)).toBe('tcp\ntwo');
    const grpc = await env.startGrpcBackend('grpc');
    expect(await env.callGrpc({ ...grpc, message: 'three' })).toMatchObject({ message: 'three' });
  });

  test('background traffic counts error statuses and lost connections', async () => {
    const backend = await env.startBackend('a');
    const traffic = env.startTraffic(backend);
    await env.eventually(() => traffic.sent > 1);
    expect(traffic.failures).toEqual([]);
    backend.behaviour = { status: 503 };
    await env.eventually(() => traffic.failures.length > 0);
    await backend.stop();
    expect((await traffic.stop()).failures.join()).toMatch(/503.*ECONN/);
  });

  test('eventually gives up with the last failure', async () => {
    const never = () => expect('one').toBe('two');
    await expect(env.eventually(never, { timeout: 10 })).rejects.toThrow(/two/);
  });

  test.each([[false], [undefined], [null], [0], [''], [[]]])(
    'a check that gives %p and asserts nothing does not pass',
    async (nothing) => {
      const waited = await env.eventually(() => nothing, { timeout: 10 }).catch(String);
      const watched = await env.consistently(() => nothing, 10).catch(String);
      for (const outcome of [waited, watched]) expect(outcome).toMatch(/nothing gives/);
    },
  );
});

describe('the control plane', () => {
  let controlPlane, link;
  beforeAll(async () => {
    controlPlane = await env.startControlPlane();
    link = await env.startLink(controlPlane);
  });
  afterEach(() => link.heal());

  test('enforces RBAC on a limited user', async () => {
    const rules = [{ apiGroups: [''], resources: ['services'], verbs: ['list'] }];
    const api = new env.Api({ ...controlPlane.access, token: await controlPlane.user('u', rules) });
    await env.eventually(() => api.list('Service'));
    await expect(api.list('Secret')).rejects.toMatchObject({ status: 403 });
  });

  test("accepts every builder's object, and Gateway API ones only with their CRDs", async () => {
    const { api } = controlPlane;
    const kinds = ['GatewayClass', 'Gateway', 'HTTPRoute'];
    await env.installGatewayApi(api, { kinds });
    await api.apply(
      env.ingressClass(),
      env.ingress('a', { host: 'a.test', service: 'a' }, { tls: { 'a.test': 'a' } }),
      env.serviceFor('a', await env.startBackend('a')),
      env.tlsSecret('a', env.makeCertificate('a.test')),
      env.gatewayClass(),
      env.gateway('edge'),
      env.httpRoute('a', { gateway: 'edge', service: 'a' }),
    );
    expect(await api.list('HTTPRoute')).toHaveLength(1);
    await env.removeGatewayApi(api, { kinds });
    await env.eventually(() =>
      expect(api.list('HTTPRoute')).rejects.toMatchObject({ status: 404 }),
    );
  });

  describe.each([false, true])('behind a link (HTTP/2: %s)', (http2) => {
    const get = (path, timeout?) => {
      const { ca, token } = controlPlane.access;
      const headers = { authorization: `Bearer ${token}` };
      return env.request({ port: link.port, tls: { ca }, http2, headers, path, timeout });
    };

    test('only picked requests are answered in its place', async () => {
      link.answer(429, '/secrets', { retryAfter: 3 });
      link.reset('/pods');
      expect(await get('/api/v1/secrets')).toMatchObject({
        status: 429,
        headers: { 'retry-after': '3' },
      });
      await expect(get('/api/v1/pods')).rejects.toThrow();
      expect((await get('/api/v1/services')).status).toBe(200);
    });

    test('it is refused, then silent, then back', async () => {
      await link.refuse();
      await expect(get('/readyz')).rejects.toThrow(/ECONNREFUSED/);
      await link.heal();
      link.drop();
      await expect(get('/readyz', 200)).rejects.toThrow(/aborted/);
      await link.heal();
      expect((await get('/readyz')).status).toBe(200);
    });

    test('a held watch goes through when released, and can be closed', async () => {
      const release = link.hold((request) => request.watch);
      const watch = get('/api/v1/pods?watch=true&resourceVersion=0');
      await env.eventually(() => link.requests.at(-1).watch && !link.requests.at(-1).status);
      release();
      await env.eventually(() => link.watches.length === 1);
      link.closeWatches();
      expect((await watch).status).toBe(200);
      await env.eventually(() => link.watches.length === 0);
    });
  });
});
