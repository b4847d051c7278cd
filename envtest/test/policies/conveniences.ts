import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { createServer } from 'node:http';
import * as env from '../../src/index.ts';
import {
  basic,
  plainRoute,
  policy,
  prefix,
  route,
  tally,
  to,
  withHeaders,
  world,
} from './fixture.ts';

export function describeConveniences() {
  test('compression is for clients that accept it', async () => {
    const headers = { host: 'gzip.test', 'accept-encoding': 'gzip', 'x-filler': 'x'.repeat(4000) };
    await world.protect('gzip', { compression: {} });
    const response = await new Promise((resolve) =>
      get({ host: '127.0.0.1', port: world.proxy.port(), headers, agent: false }, resolve),
    );
    expect(response.headers).toMatchObject({ 'content-encoding': 'gzip', vary: 'Accept-Encoding' });
    expect(JSON.parse(await text(response.pipe(createGunzip()))).backend).toBe('web');
    expect(
      (await world.proxy.request('gzip.test', withHeaders({ 'x-filler': headers['x-filler'] })))
        .echo.backend,
    ).toBe('web');
    await world.protect('gzip', { compression: { enabled: false } });
    expect((await world.proxy.request('gzip.test', { headers })).echo.backend).toBe('web');
  });

  test("an error page replaces the backend's and the proxy's own, and keeps the status", async () => {
    const sorry = await env.startBackend('sorry');
    await world.protect(
      'pages',
      { errorPages: { statuses: [503], backendRef: to('sorry') } },
      env.serviceFor('sorry', sorry),
      env.service('empty'),
    );
    const failing = (status) =>
      world.proxy.request('pages.test/cart', withHeaders({ 'x-echo-status': status }));
    expect(await failing(503)).toMatchObject({
      status: 503,
      echo: { backend: 'sorry', path: '/', headers: { 'x-code': '503' } },
    });
    expect(await failing(500)).toMatchObject({ status: 500, backend: 'web' });
    await world.apply(plainRoute('pages', 'empty'));
    expect(await world.proxy.request('pages.test')).toMatchObject({
      status: 503,
      backend: 'sorry',
    });

    await world.protect('pages', { errorPages: { statuses: [503], backendRef: to('missing') } });
    expect(await world.status('pages.test')).toBe(200);
    await world.reports('RoutePolicy/pages', 'Accepted', /^True .*errors have no page/);
  });

  test("a backend's 500 gets its page too, also from a Service that answers with that status", async () => {
    const sorry = await env.startBackend('sorry');
    const errorPages = { statuses: [500], backendRef: to('sorry') };
    await world.protect('oops', { errorPages }, env.serviceFor('sorry', sorry));
    const failing = () => world.proxy.request('oops.test', withHeaders({ 'x-echo-status': 500 }));
    for (const status of [200, 500]) {
      sorry.behaviour = { status };
      expect(await failing()).toMatchObject({ status: 500, echo: { backend: 'sorry' } });
    }
    sorry.behaviour = { status: 404 };
    expect(await failing()).toMatchObject({ status: 500, body: '' });
  });

  test("an error page keeps its zero bytes and the answer's cookies, and yields to a route's own text", async () => {
    const { address, port } = env.place({});
    await env.listen(
      createServer((_, response) => response.end('a\0b')),
      address,
      port,
    );
    const errorPages = { statuses: [503], backendRef: to('binary') };
    await world.protect('paged', { errorPages }, env.serviceFor('binary', { address, port }));
    world.web.behaviour = ({ host }) =>
      host === 'paged.test' ? { status: 503, headers: { 'set-cookie': 'a=' } } : {};
    const reply = await world.proxy.request('paged.test').finally(() => (world.web.behaviour = {}));
    expect(reply).toMatchObject({ body: 'a\0b', headers: { 'set-cookie': ['a='] } });
    await world.protect('paged', { errorPages, respond: { status: 503, body: 'Back soon' } });
    expect((await world.proxy.request('paged.test')).body).toBe('Back soon');
  });

  test("a named rule's sessions outlast a rule that is put before it", async () => {
    const backendRefs = [to('web')];
    const sticky = { name: 'cart', sessionPersistence: {}, backendRefs };
    const cookieWith = async (...rules) => {
      await world.apply(route('moved', rules));
      return (await world.proxy.request('moved.test')).headers['set-cookie'][0];
    };
    const first = await cookieWith(sticky);
    expect(await cookieWith({ matches: [prefix('/new')], backendRefs }, sticky)).toBe(first);
  });

  test('a session stays with its backendRef at a weight of 0, even if another names the same Service', async () => {
    const variant = (value, weight) =>
      to('web', {
        weight,
        filters: [
          {
            type: 'RequestHeaderModifier',
            requestHeaderModifier: { set: [{ name: 'x-variant', value }] },
          },
        ],
      });
    const weigh = (a, b) =>
      world.apply(
        route('variants', [
          { sessionPersistence: {}, backendRefs: [variant('a', a), variant('b', b)] },
        ]),
      );
    const variants = (headers) =>
      tally(
        10,
        async () =>
          (await world.proxy.request('variants.test', { headers })).echo.headers['x-variant'],
      );
    await weigh(0, 1);
    const [cookie] = (await world.proxy.request('variants.test')).headers['set-cookie'][0].split(
      ';',
    );
    await weigh(1, 0);
    expect(await variants({ cookie })).toEqual({ b: 10 });
    expect(await variants({})).toEqual({ a: 10 });
  });

  test('respond answers those whom the protections admit, with its text as it is', async () => {
    const respond = {
      status: 503,
      body: 'Zurück %[src] "soon"\n',
      contentType: 'text/html; charset=utf-8',
      retryAfter: '10m',
    };
    await world.protect('closed', { respond, basicAuth: { secretRef: { name: 'users' } } });
    expect(await world.status('closed.test')).toBe(401);
    expect(await world.proxy.request('closed.test', basic())).toMatchObject({
      status: 503,
      body: respond.body,
      headers: { 'content-type': respond.contentType, 'retry-after': '600' },
    });
    await world.protect('closed', { respond: { status: 204, body: 'none' } });
    expect(await world.status('closed.test', { http2: true })).toBe(204);
    await world.api.delete(policy('closed', {}));
    await world.proxy.serves('closed.test', 'web');
  });

  test.each([
    [
      'Cookie',
      ({ headers }) => headers['set-cookie'] && { cookie: headers['set-cookie'][0].split(';')[0] },
    ],
    ['Header', ({ headers }) => headers.visit && { visit: headers.visit }],
  ])(
    'sessionPersistence by %s holds on both proxies, until the endpoint or the session ends',
    async (type, sessionOf) => {
      const pods = await Promise.all(['a', 'b', 'c'].map((name) => env.startBackend(name)));
      const sticky = (more) =>
        route('sticky', [
          {
            sessionPersistence: { type, sessionName: 'visit', ...more },
            backendRefs: [to('sticky')],
          },
        ]);
      await world.apply(env.serviceFor('sticky', pods), sticky({}));
      const first = await world.proxy.request('sticky.test');
      const headers = sessionOf(first);
      expect(JSON.stringify(headers)).not.toContain('10.99');
      for (const proxy of world.proxies)
        expect(
          await tally(12, async () => (await proxy.request('sticky.test', { headers })).backend),
        ).toEqual({ [first.backend]: 12 });

      await world.apply(
        env.endpointSlice(
          'sticky',
          pods.filter(({ name }) => name !== first.backend),
        ),
      );
      await env.eventually(async () =>
        sessionOf(await world.proxy.request('sticky.test', { headers })),
      );

      await world.apply(sticky({ absoluteTimeout: '2s' }));
      const brief = withHeaders(sessionOf(await world.proxy.request('sticky.test')));
      expect(sessionOf(await world.proxy.request('sticky.test', brief))).toBeUndefined();
      await env.eventually(async () => sessionOf(await world.proxy.request('sticky.test', brief)));
    },
  );
}
