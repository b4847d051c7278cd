import { Agent } from 'node:https';
import type { TLSSocket } from 'node:tls';
import type { Access, ClientCertificate, ForwardAuth, Template } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { authority, https, route, settings } from '../engine/entries.ts';
import { from, login, startSite, type Site } from './site.ts';

env.useCleanUp();

const [ours, theirs] = [env.makeCa('Ours'), env.makeCa('Theirs')];

let site: Site;
beforeAll(async () => {
  site = await startSite(
    settings({ trustedProxies: ['127.0.0.1/32', '10.9.0.0/16'] }),
    authority('ours', ours),
    authority('theirs', theirs),
    https('shop.test', [], { clientValidation: { authority: 'ours', mode: 'optional' } }),
    https('**', [], { port: 8443, clientValidation: { authority: 'theirs', mode: 'optional' } }),
  );
});
afterEach(async () => expect(await site.count('reloads')).toBe(0));

describe('address ranges', () => {
  test.each([
    ['192.0.2.0', 200],
    ['192.0.2.255:4711', 200],
    ['::ffff:192.0.2.9', 200],
    ['[2001:DB8::1]:80', 200],
    ['198.51.100.1', 200],
    ['192.0.2.1, 10.9.1.1', 200],
    ['192.0.3.0', 403],
    ['192.0.2.7', 403],
    ['2001:db8:0:7::1', 403],
    ['2001:db9::', 403],
    ['::c000:201', 403],
    ['192.0.2.1, 203.0.113.1', 403],
    ['192.0.2.1, unknown', 403],
    ['192.0.2.256', 403],
  ])('a trusted proxy that names %s gets %i', async (client, status) => {
    const allow = ['192.0.2.77/24', '192.0.2.16/28', '2001:db8::/32', '::ffff:198.51.100.0/120'];
    await site.serve({ access: { allow, deny: ['192.0.2.7/32', '2001:db8:0:7::/64'] } });
    expect(await site.status('/', from(client))).toBe(status);
  });

  test("a trusted proxy's wss counts as HTTPS", async () => {
    await site.serve({ httpsRedirect: { status: 308 } });
    const over = (scheme) => site.status('/', { headers: { 'x-forwarded-proto': scheme } });
    expect([await over('wss'), await over('ws')]).toEqual([200, 308]);
  });

  test('a peer that is not trusted cannot name another', async () => {
    await site.serve({ access: { allow: ['192.0.2.0/24'] } });
    expect(await site.status('/', { address: '::1', ...from('192.0.2.1') })).toBe(403);
    await site.serve({ access: { allow: ['::1/128'] } });
    expect(await site.status('/', { address: '::1' })).toBe(200);
  });

  test('the longest list is searched, and an empty one admits nobody', async () => {
    const allow = Array.from({ length: 4096 }, (_, n) => `10.0.${n >> 7}.${(2 * n) & 255}/32`);
    await site.serve({ access: { allow } });
    expect(await site.status('/', from('10.0.31.254'))).toBe(200);
    expect(await site.status('/', from('10.0.31.253'))).toBe(403);
    await site.serve({ access: { allow: [] } });
    expect(await site.status()).toBe(403);
  });

  test('no spelling of a path gets round them', async () => {
    const hosts = [{ table: 'main', pattern: 'shop.test' }];
    const matches = [{ path: { type: 'prefix' as const, value: '/admin' } }];
    await site.serve({});
    await site.apply(
      route('admin', 'app', { hosts, matches, policies: { access: { allow: [] } } }),
    );
    for (const path of ['/admin', '//admin', '/x/../admin/', '/%61dmin', '/x/%2e%2e/admin'])
      expect([path, await site.status(path)]).toEqual([path, 403]);
    await site.apply(['routes', 'admin', null]);
  });
});

describe('forward auth', () => {
  const check: ForwardAuth = {
    backend: 'helper',
    method: 'GET',
    target: ['/check/', { from: 'header', name: 'x-a' }, '?path=', { from: 'path', escape: true }],
    headers: [{ name: 'Host', value: ['auth.test'] }],
    copyHeaders: ['X-User', 'X-Groups'],
  };
  const forged = Object.fromEntries(
    ['x-user', 'X_User', 'x~user', 'x-groups', 'X_GROUPS', 'x.groups'].map((name) => [
      name,
      'root',
    ]),
  );
  const identity = ({ echo }: env.Reply) =>
    Object.entries(echo!.headers).filter(([name]) => /user$|groups/.test(name));

  test("asks without the body, and only the answer's headers pass", async () => {
    await site.serve({ access: { forwardAuth: check } });
    site.helper.behaviour = { headers: { 'x-user': 'ann', 'set-cookie': ['a=1', 'b=2'] } };
    const headers = { ...forged, cookie: 'c=1', 'x-a': 'a b?', 'x-holdfast-relay': 'none' };
    const reply = await site.get('/a', { method: 'POST', body: 'order', headers });
    expect(site.helper.requests).toMatchObject([
      {
        method: 'GET',
        host: 'auth.test',
        path: '/check/a%20b%3F?path=%2Fa',
        body: '',
        headers: { cookie: 'c=1' },
      },
    ]);
    expect(reply).toMatchObject({
      echo: { body: 'order' },
      headers: { 'set-cookie': ['a=1', 'b=2'] },
    });
    expect(identity(reply)).toEqual([['x-user', 'ann']]);
  });

  test.each([
    [{ status: 401 }, 401],
    [{ status: 403 }, 403],
    [{ status: 302 }, 500],
    [{ status: 404 }, 500],
    [{ status: 503 }, 500],
    [{ reset: true }, 500],
  ])('an auth server that does %j gives %i', async (behaviour, status) => {
    await site.serve({ access: { forwardAuth: check } });
    site.helper.behaviour = { ...behaviour, headers: { 'www-authenticate': 'Bearer' } };
    const reply = await site.get();
    expect(reply.status).toBe(status);
    expect(reply.headers['www-authenticate']).toBe(status === 401 ? 'Bearer' : undefined);
    expect(site.app.requests).toEqual([]);
  });

  test("a client cannot forge the question's headers by spelling them with _", async () => {
    const headers = [{ name: 'X-Original-URL', value: ['/admin'] }, ...check.headers];
    await site.serve({ access: { forwardAuth: { ...check, headers } } });
    await site.get('/admin', { headers: { X_Original_URL: '/public' } });
    const asked = site.helper.requests.flatMap((request) => Object.entries(request.headers));
    expect(asked.filter(([name]) => name.includes('original'))).toEqual([
      ['x-original-url', '/admin'],
    ]);
  });

  test('a missing auth server, or an error in Lua, refuses', async () => {
    const tooLong = 'abcdefghi'.split('').map((name) => ({ name, value: ['x'.repeat(4000)] }));
    const endless: Template = [{ from: 'capture', regex: '^/(a|aa)+$', group: 1 }];
    for (const change of [{ backend: 'gone' }, { headers: tooLong }, { target: endless }]) {
      await site.serve({ access: { forwardAuth: { ...check, ...change } } });
      expect(await site.status(`/${'a'.repeat(60)}b`)).toBe(500);
      expect(site.app.requests).toEqual([]);
    }
  });

  test('signing in carries the cookies', async () => {
    const signIn: Template = ['https://login.test/?rd=', { from: 'search', escape: true }];
    await site.serve({ access: { forwardAuth: { ...check, signIn } } });
    site.helper.behaviour = { status: 401, headers: { 'set-cookie': 'state=1' } };
    expect(await site.get('/?a&b')).toMatchObject({
      status: 302,
      headers: { location: 'https://login.test/?rd=%3Fa%26b', 'set-cookie': ['state=1'] },
    });
  });

  test("an auth server's cookies are not rewritten as the backend's are", async () => {
    const responseRewrites = { cookiePath: { from: '/', to: ['/app/'] } };
    await site.serve({ access: { forwardAuth: check }, responseRewrites });
    site.helper.behaviour = { headers: { 'set-cookie': 'auth=1; Path=/' } };
    site.app.behaviour = { headers: { 'set-cookie': 'app=1; Path=/' } };
    expect((await site.get()).headers['set-cookie']).toEqual([
      'app=1; Path=/app/',
      'auth=1; Path=/',
    ]);
  });

  test('with satisfy any, one check is enough, but never against deny or to forge a name', async () => {
    const access: Access = {
      allow: ['192.0.2.0/24'],
      deny: ['192.0.2.7/32'],
      basicAuth: { realm: 'a"b', users: [] },
      forwardAuth: check,
    };
    await site.serve({ access: { ...access, satisfy: 'any' } });
    expect(
      identity(await site.get('/', { headers: { ...forged, ...from('192.0.2.1').headers } })),
    ).toEqual([]);
    expect(site.helper.requests).toEqual([]);
    expect(await site.status()).toBe(200);
    expect(await site.status('/', from('192.0.2.7'))).toBe(403);
    site.helper.behaviour = { status: 403 };
    expect((await site.get('/', login('a', 'b'))).headers['www-authenticate']).toBe(
      'Basic realm="a\\"b"',
    );
    site.helper.behaviour = { status: 401, headers: { 'www-authenticate': 'Bearer' } };
    expect((await site.get()).headers['www-authenticate']).toMatch(/^Bearer, Basic realm/);
    await site.serve({ access });
    expect([await site.status(), await site.status('/', from('192.0.2.1'))]).toEqual([403, 401]);
  });
});

describe('client certificates', () => {
  const ann = env.makeCertificate('ann', { issuer: ours });
  const clients = {
    ann,
    bob: env.makeCertificate('bob', { issuer: ours }),
    expired: env.makeCertificate('ann', { issuer: ours, days: -1 }),
    stranger: env.makeCertificate('ann', { issuer: theirs }),
    nobody: {},
  };
  const told: Template = [
    { from: 'certificateVerdict' },
    ' ',
    { from: 'certificateSubject' },
    ' ',
    { from: 'certificateIssuer' },
  ];
  const request = [
    { name: 'x-told', value: told },
    { name: 'x-pem', value: [{ from: 'certificatePem' }] as Template },
  ];
  const serve = (check: Omit<ClientCertificate, 'authority'>) =>
    site.serve({
      clientCertificate: { authority: 'ours', ...check },
      templatedHeaders: { request },
    });
  const visit = (tls: object, port = 443) => site.request(`https://shop.test:${port}/`, { tls });

  test.each([
    [{ require: 'valid' }, [200, 200, 400, 400, 400]],
    [{ require: 'validIfSent' }, [200, 200, 400, 400, 200]],
    [{ require: 'nothing' }, [200, 200, 200, 200, 200]],
    [{ require: 'nothing', subject: '^CN=ann$' }, [200, 403, 403, 403, 403]],
    [{ require: 'valid', errorPage: ['/help'] as Template }, [200, 200, 302, 302, 302]],
    [{ require: 'valid', subject: '[' }, [503, 503, 503, 503, 503]],
  ] as const)('%j', async (check, statuses) => {
    await serve(check);
    const replies = await Promise.all(Object.values(clients).map((tls) => visit(tls)));
    expect(replies.map(({ status }) => status)).toEqual(statuses);
  });

  test("neither plain HTTP nor another listener's authority will do", async () => {
    await serve({ require: 'valid' });
    expect((await visit(clients.stranger, 8443)).status).toBe(400);
    expect(await site.status('/', { headers: { 'x-forwarded-proto': 'https' } })).toBe(400);
  });

  test('a resumed session keeps its verdict', async () => {
    await serve({ require: 'validIfSent' });
    for (const [tls, status] of [
      [ann, 200],
      [clients.stranger, 400],
    ] as const) {
      const agent = new Agent();
      let resumed = false;
      const connect = agent.createConnection.bind(agent);
      agent.createConnection = (options) => {
        const socket = connect(options) as TLSSocket;
        return socket.on('secureConnect', () => (resumed = socket.isSessionReused()));
      };
      await env.eventually(
        async () => {
          const reply = await site.request('https://shop.test/', { tls, agent });
          if (reply.status !== status) throw new env.Hopeless(`answered ${reply.status}`);
          return resumed;
        },
        { timeout: 15_000 },
      );
    }
  });

  test('the backend is told of the certificate', async () => {
    await serve({ require: 'nothing' });
    const { headers } = (await visit(ann)).echo!;
    expect(headers['x-told']).toBe('SUCCESS CN=ann CN=Ours');
    expect(decodeURIComponent(String(headers['x-pem']))).toBe(ann.cert);
    expect((await visit(clients.stranger)).echo!.headers['x-told']).toBe('FAILED CN=ann CN=Theirs');
    expect((await site.get('/', { headers: { 'x-pem': 'a' } })).echo!.headers).not.toHaveProperty(
      'x-pem',
    );
  });
});
