// A namespace's budget, and what a closed object leaves to other namespaces.
import { lookup } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { clusterOf, dated, EDGE, edge, HTTP, relationOf, route, WEB } from '../gateway/objects.ts';
import { isClosed, routeFor } from '../nginx/objects.ts';
import { refOf } from '../support/cluster.ts';
import { createdIn, FLEET, ingressCluster, reasonsOf, routesOf } from '../support/ingress.ts';
import { times } from '../support/times.ts';

test("past a namespace's budget its youngest objects are closed, then left out, and no other's", () => {
  const page = (name, year) =>
    createdIn(
      year,
      env.ingress(
        name,
        ['/a', '/b'].map((path) => ({ host: `${year}.test`, path, service: 'web' })),
      ),
    );
  const pages = times(8, (n) => page(`page-${n}`, 2001 + n));
  const other = [
    page('other/page', 2020),
    ...env.serviceFor('other/web', { address: '10.0.0.2', port: 80 }),
  ];
  const options = { namespaceBudget: { matches: 4, bytes: 2 ** 20 } };
  const cluster = ingressCluster([pages.toReversed(), other], options);
  const served = () =>
    [
      ...new Set(
        routesOf(cluster).map(({ hosts, action }) => `${hosts[0].pattern} ${action.type}`),
      ),
    ].sort();
  const are = (type, ...years) => years.map((year) => `${year}.test ${type}`);
  expect(served()).toEqual([
    ...are('forward', 2001, 2002),
    ...are('respond', 2003, 2004, 2005, 2006),
    ...are('forward', 2020),
  ]);
  expect(pages.map((one) => reasonsOf(cluster, one).join())).toEqual([
    '',
    '',
    ...times(6, () => 'TooLarge'),
  ]);

  cluster.remove(pages[0]);
  expect(served().slice(0, 3)).toEqual([...are('forward', 2002, 2003), ...are('respond', 2004)]);
  const fromScratch = ingressCluster([pages.slice(1), other], options);
  expect(cluster.fleet(FLEET).config.hash).toBe(fromScratch.fleet(FLEET).config.hash);
});

describe("an object past its namespace's budget", () => {
  const sized = (name: string, paths: number, year: number) =>
    createdIn(
      year,
      env.ingress(
        name,
        times(paths, (n) => ({ host: `${name}.test`, path: `/${n}`, service: 'web' })),
      ),
    );
  const young = sized('young', 3, 2024);
  const site = (closed = 0) =>
    ingressCluster(
      [
        [sized('small', 1, 2019), sized('big', 7, 2020), sized('medium', 2, 2021), young],
        sized('other/huge', 9, 2018),
        times(closed, (n) => sized(`late-${n}`, 2, 2025)),
      ],
      { namespaceBudget: { matches: 10, bytes: 2 ** 20 } },
    );

  test('is told how full that is, and which objects take most', () => {
    expect(site().problems(young)).toMatchObject([
      {
        reason: 'TooLarge',
        message:
          "closes the routes: namespace default may have 10 matches and 1 MiB in the fleet ingress/holdfast, and its older objects leave no room for this one's 3 matches and 2 KiB. " +
          'The namespace asks for 130% of those matches and 1% of those bytes. The most matches go to Ingress default/big (70%), Ingress default/young (30%), Ingress default/medium (20%)',
      },
    ]);
  });

  test('is told of new figures without being translated again', () => {
    const [few, many] = [site(), site(50)];
    const shrink = (cluster) => cluster.set(sized('big', 6, 2020));
    expect(many.cost(shrink)).toEqual(few.cost(shrink));
    expect(many.outcome().problems['Ingress/default/young']).toMatchObject([
      { message: expect.stringContaining('default/big (60%)') },
    ]);
  });
});

describe('while an older route waits for a CA', () => {
  const young = route('HTTPRoute', 'young', {
    rules: [{ backendRefs: [{ ...WEB, name: 'api' }] }],
  });
  const waiting = (matches?: number, others = 0) => {
    const policy = dated('BackendTLSPolicy', 'tls', {
      targetRefs: [{ group: '', kind: 'Service', name: 'web' }],
      validation: {
        hostname: 'web.test',
        caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'ca' }],
      },
    });
    const old = route('HTTPRoute', 'old', { hostnames: ['old.test'] }, 2020);
    const more = times(others, (n) => route('HTTPRoute', `old-${n}`, {}, 2020));
    const namespaceBudget = matches ? { matches, bytes: 2 ** 20 } : undefined;
    const cluster = clusterOf([edge(), policy, old, young, more], { namespaceBudget });
    cluster.fetching = false;
    return cluster;
  };

  test('a route gets no status that the budget may take back', () => {
    const cluster = waiting(1);
    expect(cluster.status(young)).toBeUndefined();
    cluster.fetching = true;
    expect(relationOf(cluster, young).Accepted).toMatch(/False.*TooLarge/);
  });

  test('a status that waited is announced, even if it is the same', () => {
    const cluster = waiting(2);
    expect(cluster.status(young)).toBeUndefined();
    cluster.translator.set('ConfigMap', cluster.objects.get('ConfigMap/default/ca')!);
    expect(cluster.translator.flush().statuses).toContainEqual(refOf(young));
  });

  test.each([1, 2, 500])('no status waits for %i such routes, far from the budget', (count) => {
    const cluster = waiting(undefined, count - 1);
    expect(cluster.status(route('HTTPRoute', 'old'))).toBeUndefined();
    expect(cluster.status(young)).toBeDefined();
    expect(relationOf(cluster, young).Accepted).toMatch(/True/);
  });
});

describe("a closed object leaves another namespace's requests alone", () => {
  const paths = (name, host, list, year, given = {}) =>
    createdIn(
      year,
      env.ingress(
        name,
        list.map((path) => ({ host, path, service: 'web' })),
        { annotations: env.nginxAnnotations(given) },
      ),
    );
  const pages = (count) => times(count, (n) => `/${n % 2 ? 'c' : 'p'}${n.toString(36)}-page`);
  const lastOf = (count, host = 'shop.test') => `${host}${pages(count).at(-1)}`;
  const takers = (cluster, ...urls) => urls.map((url) => routeFor(cluster, url)?.source.namespace);
  const budget = { namespaceBudget: { matches: 4, bytes: 2 ** 20 } };

  test.each([
    ['the same host', 'shop.test', 6001],
    ['a wildcard', '*.test', 6001],
    ['no host', undefined, 6001],
    ['the same host, with twice too many', 'shop.test', 13_000],
  ])('an Ingress with too many paths, beside a rule for %s', (_, host, count) => {
    const cluster = ingressCluster([paths('guest', 'shop.test', pages(count), 2021)]);
    const alone = cluster.fleet().config.hash;
    const owner = paths('by/shop', host, ['/'], 2020);
    cluster.set(owner);
    const urls = ['/cart', '/products', '/p1x', '/p0-page'].map((path) => `shop.test${path}`);
    expect(takers(cluster, ...urls)).toEqual(['by', 'by', 'by', 'default']);
    expect(takers(cluster, lastOf(count))).toEqual(['default']);
    expect(routesOf(cluster).length).toBeLessThanOrEqual(count + 1);
    expect(cluster.remove(owner).fleet().config.hash).toBe(alone);
  });

  test("an Ingress whose alias falls under another's wildcard", () => {
    const aliases = { 'server-alias': times(255, (n) => `${n}.example`).join() };
    const cluster = ingressCluster([
      paths('large', 'shop.test', pages(1000), 2021, aliases),
      paths('by/all', '*.example', ['/'], 2020),
    ]);
    expect(takers(cluster, '1.example/cart', '1.example/p0-page')).toEqual(['by', 'default']);
  });

  test("an Ingress past its namespace's budget", () => {
    const cluster = ingressCluster(
      [
        paths('first', 'own.test', pages(4), 2019),
        paths('second', 'shop.test', ['/blog', '/docs'], 2020),
        paths('by/shop', 'shop.test', ['/'], 2021),
      ],
      budget,
    );
    const urls = ['/', '/cart', '/blog', '/docs/a'].map((path) => `shop.test${path}`);
    expect(urls.map((url) => routeFor(cluster, url)?.source.name)).toEqual([
      'shop',
      'shop',
      'second',
      'second',
    ]);
    expect(isClosed(cluster, 'shop.test/docs/a')).toBe(true);
  });

  const isToldOfGaps = (cluster, object) =>
    cluster.problems(object).some(({ message }) => message.includes('no room to close'));

  test('an Ingress with too many hosts is closed on the last of them', () => {
    const rules = times(6001, (n) => ({ host: `${n}.test`, path: '/a', service: 'web' }));
    const cluster = ingressCluster([
      env.ingress('large', rules),
      paths('by/all', '*.test', ['/'], 2020),
    ]);
    expect(takers(cluster, '6000.test/a', '6000.test/b')).toEqual(['default', 'by']);
  });

  test('an Ingress with no room on all its aliases is closed on its own host, and is told', () => {
    const aliases = { 'server-alias': times(255, (n) => `${n}.example`).join() };
    const large = paths('large', 'shop.test', pages(1000), 2019, aliases);
    const cluster = ingressCluster([large, paths('by/shop', 'shop.test', ['/'], 2020)]);
    expect(takers(cluster, lastOf(1000), lastOf(128, '1.example'), 'shop.test/cart')).toEqual([
      'default',
      'default',
      'by',
    ]);
    expect(isToldOfGaps(cluster, large)).toBe(true);
  });

  test('an Ingress past the budget is closed in full, unless a younger one needs the room', () => {
    const [second, third] = [
      paths('second', 'shop.test', pages(250), 2020),
      paths(
        'third',
        'shop.test',
        pages(100).map((path) => `/x${path}`),
        2021,
      ),
    ];
    const cluster = ingressCluster(
      [
        paths('first', 'own.test', pages(300), 2019),
        second,
        paths('by/shop', 'shop.test', ['/'], 2018),
      ],
      { namespaceBudget: { matches: 300, bytes: 2 ** 20 } },
    );
    const whole = cluster.fleet().config.hash;
    expect(takers(cluster, lastOf(250), 'shop.test/cart')).toEqual(['default', 'by']);
    expect(isToldOfGaps(cluster, second)).toBe(false);

    cluster.set(third);
    expect(takers(cluster, lastOf(128), lastOf(100, 'shop.test/x'))).toEqual([
      'default',
      'default',
    ]);
    expect([second, third].map((one) => isToldOfGaps(cluster, one))).toEqual([true, false]);
    expect(cluster.remove(third).fleet().config.hash).toBe(whole);
  });

  test('an HTTPRoute that shares one of its many hosts is closed in full on all of them', () => {
    const allowedRoutes = { namespaces: { from: 'All' } };
    const large = route('HTTPRoute', 'large', {
      hostnames: times(16, (n) => `${n}.test`),
      rules: [pages(128).slice(0, 64), pages(128).slice(64)].map((list) => ({
        matches: list.map(prefix),
        backendRefs: [WEB],
      })),
    });
    const config = clusterOf([
      edge(times(33, (n) => ({ ...HTTP, name: `http-${n}`, port: 80 + n, allowedRoutes }))),
      large,
      route('HTTPRoute', 'by/shop', { hostnames: ['0.test'] }),
    ]).inlined(EDGE);
    const taker = (host, target) =>
      lookup(config, { port: 80, host, method: 'GET', target }).winner?.route.source.name;
    const last = pages(128).at(-1);
    expect([taker('0.test', last), taker('1.test', last), taker('0.test', '/cart')]).toEqual([
      'large',
      'large',
      'shop',
    ]);
  });

  const prefix = (value) => ({ path: { type: 'PathPrefix', value } });
  test.each([
    ['paths', ['shop.test'], [prefix('/blog'), prefix('/docs')]],
    ['paths, beside a wildcard', ['*.test'], [prefix('/blog'), prefix('/docs')]],
    ['a method', ['shop.test'], [{ ...prefix('/'), method: 'POST' }]],
  ])("an HTTPRoute with %s, past its namespace's budget", (_, hostnames, matches) => {
    const own = (name, host, list, year) =>
      route(
        'HTTPRoute',
        name,
        { hostnames: [host], rules: [{ matches: list, backendRefs: [WEB] }] },
        year,
      );
    const closed = own('second', 'shop.test', matches, 2020);
    const cluster = clusterOf(
      [
        edge([{ ...HTTP, allowedRoutes: { namespaces: { from: 'All' } } }]),
        own('first', 'own.example', pages(4).map(prefix), 2019),
        closed,
        route('HTTPRoute', 'by/shop', { hostnames }, 2021),
      ],
      budget,
    );
    const taker = (method, target) => {
      const found = lookup(cluster.inlined(EDGE), { port: 80, host: 'shop.test', method, target });
      return found.outcome === 'routed' && found.winner.route.source.name;
    };
    expect(reasonsOf(cluster, closed)).toEqual(['TooLarge']);
    expect([taker('GET', '/cart'), taker('POST', '/docs')]).toEqual(['shop', 'second']);
  });
});
