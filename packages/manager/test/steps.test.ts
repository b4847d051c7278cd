// What a proxy holds between two steps of a large change.
import { EndpointFolder, Inliner, lookup, ProxyConfig, readEntry } from '@holdfast/config';
import fc from 'fast-check';
import * as objects from '../../parser/test/gateway/objects.ts';
import { backend, hosts, HTTP, link, route, source, times } from './outbox-link.ts';

test('a backend whose endpoints are all replaced takes some at a time, and never has fewer', () => {
  const { edit, drain, proxy } = link([backend('web', 1, 1000)], 500);
  edit('shop', [backend('web', 2, 1000)]);
  const counts = [];
  drain(() => {
    const { endpoints } = proxy.table('backends').get('web');
    expect(endpoints).toHaveLength(1000);
    counts.push(endpoints.filter(({ host }) => host.startsWith('10.2.')).length);
  });
  expect(counts).toEqual([200, 400, 600, 800, 1000]);
});

const list = (key, net, count) => [
  'endpointLists',
  key,
  { backend: 'web', endpoints: backend('web', net, count)[2].endpoints },
];

test('a backend that moves its endpoints to lists keeps them all at every step', () => {
  const { edit, drain, proxy } = link([backend('web', 1, 1000)], 500);
  edit('shop', [backend('web', 2), list('old', 1, 1000), list('new', 3, 1000)]);
  const counts = [];
  drain(() => {
    const [[, , { endpoints }]] = new EndpointFolder().apply(proxy.snapshot());
    counts.push(new Set(endpoints.map(({ host }) => host)).size);
  });
  expect(counts).toEqual([1000, 1000, 1000, 1000, 1000, 1200, 1400, 1600, 1800, 2000, 2001]);
});

test('after every step of a change, each request has its old backend and policy, or its new ones', () => {
  const PATHS = ['/', '/a', '/a/b', '/a/b/c', '/d'];
  const place = fc.constantFrom(
    { hosts: hosts('a.test') },
    { hosts: hosts('**') },
    { hosts: [], hostList: 'list' },
  );
  const rule = fc.tuple(
    fc.subarray(PATHS, { minLength: 1, maxLength: 2 }),
    fc.constantFrom('x', 'y', 'z'),
    place,
    fc.constantFrom({}, { uses: ['guard'] }),
  );
  const version = fc
    .tuple(
      fc.array(rule, { maxLength: 6 }),
      fc.nat(1),
      fc.subarray(['a.test', 'b.test'], { minLength: 1 }),
    )
    .map(([rules, net, listed]) => [
      HTTP,
      ['policies', 'guard', { access: { allow: [`10.${net}.0.0/16`] } }],
      ['hostLists', 'list', { hosts: hosts(...listed) }],
      ...rules.map(([paths, to, where, uses], n) =>
        route(String(n), paths, to, { ...where, ...uses }),
      ),
    ]);
  const answers = (config) => {
    const inlined = new ProxyConfig(new Inliner().apply(config.snapshot()));
    return ['a.test', 'b.test'].flatMap((host) =>
      PATHS.map((target) => {
        const { action, policies } =
          lookup(inlined, { port: 80, method: 'GET', host, target }).winner?.route ?? {};
        return JSON.stringify([host, target, action, policies]);
      }),
    );
  };
  // A policy's edit alone reaches the routes that stay as they are, so each version has routes of its own.
  const marked = (changes, mark) =>
    changes.map(([table, key, entry]) =>
      table === 'routes'
        ? [table, key, { ...entry, source: { ...source, section: mark } }]
        : [table, key, entry],
    );

  const property = fc.property(version, version, (first, second) => {
    const [before, after] = [marked(first, 'old'), marked(second, 'new')];
    const { config, proxy, edit, drain } = link(before, 0.5);
    const allowed = [...answers(config), ...answers(new ProxyConfig(after))];
    edit('shop', [...after, ...config.removalsFor(after)]);
    drain((changes) => {
      expect(changes.flatMap((change) => readEntry(change).refusal ?? [])).toEqual([]);
      expect(answers(proxy).filter((answer) => !allowed.includes(answer))).toEqual([]);
    });
  });
  fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 150),
  });
});

describe("when a Gateway's listeners change", () => {
  const listener = (port, table = `table-${port}`) => [
    'listeners',
    `${port}/**`,
    { source, port, hostname: '**', protocol: 'http', table },
  ];
  const on = (tables) => ({ hosts: tables.map((table) => ({ table, pattern: 'a.test' })) });
  const gateway = (count) => [
    ...times(count, (n: number) => listener(8000 + n)),
    ...times(40, (n) =>
      route(`r${n}`, [`/${n}`], 'web', on(times(count, (n: number) => `table-${8000 + n}`))),
    ),
  ];

  test.each([
    [46, 47],
    [47, 46],
  ])('from %i to %i, its routes take a few steps, and none is moved aside', (from, to) => {
    const { config, edit, drain } = link(gateway(from));
    edit('shop', [...gateway(to), ...config.removalsFor(gateway(to))]);
    const pushes = [];
    drain((changes) => pushes.push(changes.map(([, key]) => key)));
    expect(pushes.length).toBeLessThanOrEqual(4);
    expect(pushes.flat().filter((key) => key.startsWith('interim/'))).toEqual([]);
  });

  test.each([
    [46, 47],
    [47, 46],
  ])("from %i to %i, they do not wait for another namespace's new routes", (from, to) => {
    const { config, proxy, edit, push, drain } = link(gateway(from));
    const large = (count) =>
      times(500, (n) =>
        route(
          `large-${n}`,
          [`/large-${n}`],
          'web',
          on(times(count, (n: number) => `table-${8000 + n}`)),
        ),
      );
    edit('hostile', large(from));
    push();
    const next = [...gateway(to), ...large(to)];
    edit('shop', [...next, ...config.removalsFor(next)]);
    for (let n = 0; n < 8; n++) push();
    expect(proxy.table('listeners').size).toBe(to);
    drain();
  });

  test.each([
    ['one change', 1],
    ['two changes', 2],
  ])('a route that is replaced in %s does not fall through on a new listener', (_, count) => {
    const rule = (value) => ({ matches: [{ path: { value } }], backendRefs: [objects.WEB] });
    const routeOf = (name, paths) =>
      objects.route('HTTPRoute', name, { hostnames: ['a.test'], rules: paths.map(rule) });
    const [old, fresh] = ['old', 'new'].map((name) =>
      routeOf(name, ['/admin', ...times(10, (n) => `/${name}-${n}`)]),
    );
    const cluster = objects.clusterOf([objects.edge(), routeOf('broad', ['/']), old]);
    const { proxy, edit, push, drain } = link(cluster.fleet(objects.EDGE).config.snapshot(), 1);
    cluster.set(fresh);
    if (count === 2) edit('shop', cluster.flush());
    edit('shop', cluster.remove(old).flush());
    push();
    cluster.set(objects.edge([objects.HTTP, { ...objects.HTTP, name: 'a', hostname: 'a.test' }]));
    edit('infra', cluster.flush());
    drain(() => {
      const { winner } = lookup(proxy, {
        port: 80,
        method: 'GET',
        host: 'a.test',
        target: '/admin',
      });
      expect(winner.route.source.name).not.toBe('broad');
    });
  });

  test.each([
    [
      [81, 82],
      [80, 81, 82],
    ],
    [
      [80, 81, 82],
      [81, 82],
    ],
  ])(
    'from %j to %j, hosts that move between the entries of a rule keep their answers',
    (from, to) => {
      const hostnames = times(5, (n) => `h${n}.test`);
      const backendRefs = [{ name: 'web', port: 80 }];
      const rules = [
        { backendRefs },
        { matches: times(40, (n) => ({ path: { value: `/${n}` } })), backendRefs },
      ];
      const entries = (ports) => {
        const cluster = objects.clusterOf([
          objects.edge(ports.map((port) => ({ ...objects.HTTP, name: `http-${port}`, port }))),
          objects.route('HTTPRoute', 'shop', { hostnames, rules }),
        ]);
        const { config } = cluster.fleet(objects.EDGE);
        expect(config.table('routes').size).toBeGreaterThan(rules.length);
        return config.snapshot();
      };
      const answers = (config) =>
        [80, 81, 82].flatMap((port) =>
          hostnames.flatMap((host) =>
            ['/0', '/39', '/other'].map((target) => {
              const { outcome, winner } = lookup(config, { port, method: 'GET', host, target });
              return JSON.stringify([port, host, target, outcome, winner?.route.rank]);
            }),
          ),
        );
      const [before, after] = [entries(from), entries(to)];
      const allowed = [before, after].flatMap((one) => answers(new ProxyConfig(one)));
      const { config, proxy, edit, drain } = link(before, 20);
      edit('default', [...after, ...config.removalsFor(after)]);
      drain(() => expect(answers(proxy).filter((one) => !allowed.includes(one))).toEqual([]));
    },
  );

  test('each request has its old backend or its new one after every step, however changes are merged', () => {
    const [PORTS, TABLES, PATHS] = [
      [80, 81, 82],
      ['x', 'y', 'z'],
      ['/', '/a', '/a/b'],
    ];
    // For each port its listener's table, if it has one; for each path, the tables that its route shuns.
    const version = fc.array(fc.option(fc.constantFrom(...TABLES), { freq: 2 }), {
      minLength: 3,
      maxLength: 3,
    });
    const shunned = fc.array(fc.subarray(TABLES, { maxLength: 1 }), { minLength: 3, maxLength: 3 });
    const entries = (tables, shuns) => [
      ...PORTS.flatMap((port, n) => (tables[n] ? [listener(port, tables[n])] : [])),
      ...PATHS.map((path, n) =>
        route(
          path,
          [path],
          path,
          on(TABLES.filter((one) => tables.includes(one) && !shuns[n].includes(one))),
        ),
      ),
    ];
    const answers = (config) =>
      PORTS.flatMap((port) =>
        PATHS.map((target) => {
          const { winner } = lookup(config, { port, method: 'GET', host: 'a.test', target });
          return JSON.stringify([port, target, winner?.route.rank]);
        }),
      );
    const property = fc.property(
      version,
      version,
      version,
      shunned,
      (first, second, last, shuns) => {
        const { config, proxy, edit, drain } = link(entries(first, shuns), 0.01);
        const allowed = [first, last].flatMap((one) =>
          answers(new ProxyConfig(entries(one, shuns))),
        );
        for (const next of [second, last].map((one) => entries(one, shuns)))
          edit('shop', [...next, ...config.removalsFor(next)]);
        drain(() => expect(answers(proxy).filter((one) => !allowed.includes(one))).toEqual([]));
      },
    );
    fc.assert(property, {
      seed: Number(process.env.SEED ?? 1),
      numRuns: Number(process.env.RUNS ?? 300),
    });
  });
});
