// Policies as entries of their own, which routes name in `uses`.
import { policies as schema, Redacted, type Change, type Policies } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { HelperMaterials } from '../../src/haproxy/helper/materials.ts';
import { Routing } from '../../src/haproxy/routing/index.ts';
import { removed, route, settings } from '../engine/entries.ts';
import { startBackends, startRouter } from '../routing/router.ts';
import { forward, prefix, route as rule } from '../routing/routes.ts';
import { login, startSite, type Site } from './site.ts';

env.useCleanUp();

let site: Site;
beforeAll(async () => void (site = await startSite()));
afterEach(async () => expect(await site.count('reloads')).toBe(0));

const policy = (key: string, entry: Policies): Change => ['policies', key, entry];
const allow = (...ranges: string[]): Policies => ({ access: { allow: ranges } });

function serve(...entries: Policies[]) {
  const uses = entries.map((_, index) => `p${index}`);
  return site.apply(
    ...entries.map((entry, index) => policy(uses[index], entry)),
    route('shop.test', 'app', { uses }),
  );
}

test('an edit reaches every route that uses the policy, and one that is missing closes them', async () => {
  const hosts = ['a.test', 'b.test'];
  const answers = () => Promise.all(hosts.map((host) => site.answer(`http://${host}/`)));
  await site.apply(...hosts.map((host) => route(host, 'app', { uses: ['list'] })));
  expect(await answers()).toEqual([503, 503]);
  expect(site.refused().map(({ key }) => key)).toEqual(hosts);

  await site.apply(policy('list', allow('127.0.0.0/8')));
  expect(await answers()).toEqual(['app', 'app']);
  expect(site.refused()).toEqual([]);
  await site.apply(policy('list', allow('192.0.2.0/24')));
  expect(await answers()).toEqual([403, 403]);
  await site.apply(removed('policies', 'list'));
  expect(await answers()).toEqual([503, 503]);
  await site.apply(...hosts.map((host) => removed('routes', host)));
});

test('an edit that asks for another pool moves the routes to it', async () => {
  await serve({ hsts: 'max-age=1' });
  await site.apply(policy('p0', { affinity: { type: 'cookie', name: 'pin', path: '/' } }));
  expect((await site.get()).headers['set-cookie']).toEqual([expect.stringMatching(/^pin=/)]);
});

test('protections of one kind add up', async () => {
  await serve(allow('127.0.0.0/8'), allow('192.0.2.0/24'));
  expect(await site.status()).toBe(403);
  await serve(
    allow('127.0.0.0/8'),
    allow('127.0.0.1/32'),
    { maxBodyBytes: 2 },
    { maxBodyBytes: 9 },
  );
  expect(await site.status()).toBe(200);
  expect(await site.status('/', { method: 'POST', body: 'abc' })).toBe(413);
});

test("each auth server's cookies and headers arrive once, beside other access policies", async () => {
  const asking = (name: string): Policies => ({
    access: {
      forwardAuth: {
        backend: 'helper',
        method: 'GET',
        target: [`/${name}`],
        headers: [],
        copyHeaders: [`x-${name}`],
      },
    },
  });
  site.helper.behaviour = ({ path }) => ({
    headers: { 'set-cookie': `${path.slice(1)}=1`, 'x-a': path, 'x-b': path },
  });
  await serve(allow('127.0.0.0/8'), asking('a'), asking('b'));
  const { headers, echo } = await site.get();
  expect(headers['set-cookie']).toEqual(['a=1', 'b=1']);
  expect(echo?.headers).toMatchObject({ 'x-a': '/a', 'x-b': '/b' });
});

test('a list too irregular for native rules still holds, and takes few edits', async () => {
  const odd = Array.from({ length: 4095 }, (_, index) => `2001:db8:${index}::/49`);
  expect(
    new Routing().apply([policy('p', allow(...odd)), rule('r', { uses: ['p'] })]).length,
  ).toBeLessThan(200);
  await serve(allow(...odd));
  expect(await site.status()).toBe(403);
  await serve(allow(...odd, '127.0.0.0/9'));
  expect(await site.status()).toBe(200);
});

describe('limits', () => {
  const limit = (scope: string, burst: number, status: number): Policies => ({
    clientLimits: { scope, rates: [{ requests: 1, per: 'minute', burst }], status },
  });
  const password = schema.parse({
    access: { basicAuth: { realm: 'r', users: [{ name: 'ann', hash: '{PLAIN}open' }] } },
  });
  async function statuses(count: number, options = {}) {
    const all = [];
    while (all.length < count) all.push(await site.status('/', options));
    return all;
  }

  test('one that follows a login counts only the requests that passed it', async () => {
    await serve(password, limit('after', 1, 429));
    expect(await statuses(3)).toEqual([401, 401, 401]);
    expect(await statuses(3, login('ann', 'open'))).toEqual([200, 200, 429]);
  });

  test('several all count, and HAProxy 2.6 refuses what it cannot count', async () => {
    await serve(limit('wide', 3, 503), limit('narrow', 1, 429));
    const admitted = env.haproxyAtLeast('2.8') ? [200, 200, 429, 429] : [500, 500, 500, 500];
    expect(await statuses(5)).toEqual([...admitted, 503]);
  });

  test('more than eight close the route', async () => {
    await serve(...'a b c d e f g h i'.split(' ').map((scope) => limit(scope, 9, 429)));
    expect(await site.status()).toBe(503);
    expect(site.refused()).toMatchObject([{ reason: expect.stringContaining('at most 8') }]);
  });
});

test("a policy's size and its routes' number add up in the maps, and an edit touches no route", () => {
  const routing = new Routing();
  const list = (last: number) =>
    allow(
      ...Array.from({ length: 4096 }, (_, index) => `10.${index >> 8}.${index & 255}.${last}/32`),
    );
  const paths = Array.from({ length: 5000 }, (_, index) =>
    rule(`r${index}`, { path: prefix(`/${index}`), uses: ['list'] }),
  );
  expect(routing.apply([policy('list', list(1)), ...paths]).length).toBeLessThan(15_000);
  const edited = new Set(routing.apply([policy('list', list(2))]).map(({ map }) => map));
  expect([...edited].sort()).toEqual(['documents', 'policies', 'values']);

  routing.apply(paths.map(([, key]) => removed('routes', key)));
  for (const map of ['documents', 'policies', 'values'] as const)
    expect(routing.entries(map).size).toBe(0);
});

test('a long list is not copied for each route that adds a list of its own', () => {
  const deny = Array.from({ length: 2000 }, (_, index) => `10.${index >> 8}.${index & 255}.1/32`);
  const routes = Array.from({ length: 100 }, (_, index) => [
    policy(`own${index}`, allow(`192.0.2.${index}/32`)),
    rule(`r${index}`, { path: prefix(`/${index}`), uses: ['blocked', `own${index}`] }),
  ]);
  const edits = new Routing().apply([policy('blocked', { access: { deny } }), ...routes.flat()]);
  expect(edits.length).toBeLessThan(3000);
});

test('a password file is held and hashed once, however many policies have it', () => {
  let reads = 0;
  const users = Array.from({ length: 1000 }, (_, index) => ({
    get name() {
      reads++;
      return `user-${index}`;
    },
    hash: new Redacted('{PLAIN}open'),
  }));
  const changes = Array.from({ length: 100 }, (_, index) => [
    policy(`p${index}`, { access: { basicAuth: { realm: `Site ${index}`, users } } }),
    rule(`r${index}`, { path: prefix(`/${index}`), uses: [`p${index}`] }),
  ]).flat();
  expect(new Routing().apply(changes).length).toBeLessThan(1000);
  expect(new HelperMaterials().add(changes)).toHaveLength(users.length);
  expect(reads).toBeLessThan(5 * users.length);
});

test('a route never has its new backend with its old policy, or the reverse', async () => {
  const router = await startRouter({ backends: await startBackends('open', 'secret') });
  const version = (backend: string, range: string) => [
    policy('list', allow(range)),
    rule('only', { action: forward(backend), uses: ['list'] }),
  ];
  const [open, guarded] = [version('open', '127.0.0.0/8'), version('secret', '192.0.2.0/24')];
  const seen = new Set();
  await router.apply(open);
  for (const changes of [guarded, open])
    await router.apply(changes, async () => void seen.add(await router.outcome('shop.test/')));
  expect(seen).toEqual(new Set(['open', 403]));
});

test("a deleted route's requests never meet the old policy of the route that takes them", async () => {
  const router = await startRouter({ backends: await startBackends('web') });
  const using = (name: string, path: string) =>
    rule(name, { path: prefix(path), action: forward('web'), uses: [name] });
  const staff = allow('192.0.2.0/24');
  await router.apply([
    policy('admin', staff),
    using('admin', '/admin'),
    policy('site', allow('127.0.0.0/8')),
    using('site', '/'),
  ]);
  const seen = new Set();
  await router.apply(
    [['routes', 'admin', null], policy('site', staff)],
    async () => void seen.add(await router.outcome('shop.test/admin')),
  );
  expect(seen).toEqual(new Set([403]));
});

test('an IPv6 address never passes for the IPv4 address inside it', async () => {
  const behind = await startSite(
    settings({ proxyProtocol: true, trustedProxies: ['127.0.0.1/32'] }),
  );
  await behind.serve(allow('192.0.2.0/24'));
  async function status(peer: string, forwardedFor: string) {
    const addresses = peer.includes(':') ? `TCP6 ${peer} ::1` : `TCP4 ${peer} 127.0.0.1`;
    const head = `GET / HTTP/1.1\r\nhost: shop.test\r\nx-forwarded-for: ${forwardedFor}`;
    const bytes = `PROXY ${addresses} 1 80\r\n${head}\r\n\r\n`;
    return (await env.sendRaw({ port: behind.port(80) }, bytes, /\r\n/)).split(' ')[1];
  }
  expect(await status('127.0.0.1', '192.0.2.7')).toBe('200');
  expect(await status('::ffff:192.0.2.7', 'ignored')).toBe('200');
  for (const address of ['2002:c000:207::', '::192.0.2.7']) {
    expect(await status('127.0.0.1', address)).toBe('403');
    expect(await status(address, '192.0.2.7')).toBe('403');
  }
  expect(await status('2002:7f00:1::', '192.0.2.7')).toBe('403');
});
