import * as env from '@holdfast/envtest';
import { startBackends, startRouter, type Router } from './router.ts';
import { begins, exact, forward, listener, prefix, regex, route } from './routes.ts';

env.useCleanUp();
let router: Router;
beforeAll(async () => {
  router = await startRouter({ backends: await startBackends('a', 'b', 'c', 'd') });
});

async function expectOutcomes(expected: Record<string, string | number>, options = {}) {
  const actual = {};
  for (const url of Object.keys(expected)) actual[url] = await router.outcome(url, options);
  expect(actual).toEqual(expected);
}

describe('paths', () => {
  test('a prefix takes whole segments only', async () => {
    await router.serve(route('a', { path: prefix('/foo') }));
    await expectOutcomes({
      'shop.test/foo': 'a',
      'shop.test/foo/': 'a',
      'shop.test/foo/bar?x': 'a',
      'shop.test/foobar': 404,
      'shop.test/Foo': 404,
    });
  });

  test('exact paths go before regexes, then the longest prefix, then the fallback', async () => {
    await router.serve(
      route('a', { path: exact('/x/1') }),
      route('b', { path: regex('^/x/\\d$') }),
      route('c', { path: begins('/x/') }),
      route('d', { path: { type: 'fallback' } }),
    );
    await expectOutcomes({
      'shop.test/x/1': 'a',
      'shop.test/x/2': 'b',
      'shop.test/x/22': 'c',
      'shop.test/x': 'd',
    });
  });

  test.each([510, 511, 512, 513, 4096])(
    'a path of %d bytes is told apart from longer ones',
    async (length) => {
      const long = '/'.padEnd(length, 'a');
      await router.serve(
        route('a', { path: exact(long) }),
        route('b', { path: prefix(long) }),
        route('c'),
      );
      const rests = ['', '/x', 'a', `/${'x'.repeat(6000)}`];
      const outcomes = await Promise.all(
        rests.map((rest) => router.outcome(`shop.test${long}${rest}`)),
      );
      expect(outcomes).toEqual(['a', 'b', 'c', 'b']);
    },
  );
});

describe('hosts', () => {
  test('a request falls through from its host to ever broader patterns', async () => {
    await router.serve(
      route('a', { host: 'www.shop.test', path: prefix('/a') }),
      route('b', { host: '*.shop.test', path: prefix('/b') }),
      route('c', { host: '**.shop.test', path: begins('/b') }),
      route('d', { host: '**' }),
    );
    await expectOutcomes({
      'www.shop.test/a': 'a',
      'WWW.Shop.test.:8443/a': 'a',
      'www.shop.test/b': 'b',
      'eu.www.shop.test/b': 'c',
      '1.2.3.4.5.6.7.8.9.shop.test/b': 'c',
      'shop.test/b': 'd',
      '[::1]:80/': 'd',
    });
  });

  test('a winner that cannot be served does not fall through', async () => {
    await router.serve(route('gone', { path: prefix('/admin') }), route('a'));
    await expectOutcomes({ 'shop.test/admin': 503, 'shop.test/': 'a' });
  });
});

describe('conditions', () => {
  test('a repeated header is compared as its values joined by a comma', async () => {
    await router.serve(route('a', { headers: [{ name: 'x-v', type: 'exact', value: '1,2, 3' }] }));
    await expectOutcomes({ 'shop.test/': 'a' }, { headers: { 'X-V': ['1', '2, 3'] } });
    await expectOutcomes({ 'shop.test/': 404 }, { headers: { 'X-V': '1' } });
  });

  test('a query parameter is compared by its first value, decoded', async () => {
    await router.serve(route('a', { query: [{ name: 'q', type: 'exact', value: 'é +' }] }));
    await expectOutcomes({
      'shop.test/?x&%71=%C3%A9%20+&q=2': 'a',
      'shop.test/?q=2&q=%C3%A9%20+': 404,
      'shop.test/?Q=%C3%A9%20+': 404,
    });
  });
});

describe('regexes', () => {
  const refusal = { table: 'routes', key: 'bad', reason: expect.stringContaining('PCRE2') };

  test('one that PCRE2 refuses closes its own route, is reported, and can be mended', async () => {
    const matches = [{ path: regex('^(?:/admin/[a-z)$') }, { path: prefix('/also') }];
    await router.serve(
      route('bad', { matches, action: forward('c') }),
      route('b', { path: regex('^/b+$') }),
      route('a'),
    );
    await expectOutcomes({
      'shop.test/admin/x': 503,
      'shop.test/also': 503,
      'shop.test/bb': 'b',
      'shop.test/': 'a',
    });
    expect([...router.state.refused()]).toEqual([refusal]);

    await router.apply([route('bad', { path: regex('^/admin/[a-z]$'), action: forward('c') })]);
    await expectOutcomes({ 'shop.test/admin/x': 'c' });
    expect([...router.state.refused()]).toEqual([]);
  });

  test.each(['(', 'a)(b', '*a', '(*UTF)a', '(*LIMIT_MATCH=999999999)a'])(
    '%s is refused, and takes only requests that have its header',
    async (value) => {
      await router.serve(
        route('bad', { headers: [{ name: 'x-v', type: 'regex', value }] }),
        route('a'),
      );
      await expectOutcomes({ 'shop.test/': 503 }, { headers: { 'x-v': 'a' } });
      await expectOutcomes({ 'shop.test/': 'a' });
      expect([...router.state.refused()]).toEqual([refusal]);
    },
  );

  test.each([
    ['steps', '^/(a+)+$|^/a+!', `/${'a'.repeat(60)}!`],
    ['steps over all starting points', 'a{1,12}a{1,12}a{1,12}[^a]', `/${'a'.repeat(8000)}`],
    ['stack', '^/admin/(a|b)*$', `/admin/${'ab'.repeat(4000)}`],
  ])('one that runs out of %s does not fall through', async (_, value, path) => {
    await router.serve(route('b', { path: regex(value) }), route('a'));
    expect(await router.outcome(`shop.test${path}`)).toBe(500);
  });
});

describe('listeners', () => {
  const over = (servername: string) => ({ port: 443, http2: true, tls: { servername } });

  test("only the most specific listener's table is searched", async () => {
    await router.serve(
      listener(80, '**.shop.test', 'shop'),
      route('a', { host: '**' }),
      route('b', { host: '**', table: 'shop', path: prefix('/b') }),
    );
    await expectOutcomes({ 'x.shop.test/b': 'b', 'x.shop.test/': 404, 'other.test/b': 'a' });
  });

  test('a Host that belongs to another listener than the SNI gets 421', async () => {
    await router.serve(
      listener(443, 'same.test'),
      listener(443, 'own.test', 'own'),
      listener(443, 'mutual.test', 'main', true),
      route('a', { host: '**' }),
      route('b', { host: '**', table: 'own' }),
    );
    await expectOutcomes(
      { 'any.test/': 'a', 'same.test/': 'a', 'own.test/': 421, 'mutual.test/': 421 },
      over('any.test'),
    );
    await expectOutcomes({ 'own.test/': 'b', 'any.test/': 421 }, over('OWN.test'));
    await expectOutcomes({ 'mutual.test/': 'a', 'same.test/': 421 }, over('mutual.test'));
    await expectOutcomes({ 'any.test/': 'a', 'mutual.test/': 421 }, over(''));
  });
});
