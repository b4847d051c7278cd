import { EndpointFolder, Inliner, lookup, ProxyConfig, readEntry } from '@holdfast/config';
import fc from 'fast-check';
import * as objects from '../../parser/test/gateway/objects.ts';
import { batchOf } from '../src/publishing/batch.ts';
import { Outbox } from '../src/publishing/outbox.ts';
import { readRefusals } from '../src/publishing/refusals.ts';

const times = (length, make) => Array.from({ length }, (_, n) => make(n));
const source = { kind: 'Ingress', namespace: 'default', name: 'shop' };
const HTTP = [
  'listeners',
  '80/**',
  { source, port: 80, hostname: '**', protocol: 'http', table: 'main' },
];

const hosts = (...patterns) => patterns.map((pattern) => ({ table: 'main', pattern }));
const route = (key, paths, backend, more = {}) => [
  'routes',
  key,
  {
    source,
    hosts: hosts('a.test'),
    matches: paths.map((value) => ({ path: { type: 'prefix', value } })),
    rank: key,
    action: { type: 'forward', shares: [{ weight: 1, backend }] },
    ...more,
  },
];
const backend = (key, net, count = 1) => [
  'backends',
  key,
  {
    source,
    protocol: 'http1',
    endpoints: times(count, (n) => ({ host: `10.${net}.${n >> 8}.${n & 255}`, port: 80 })),
  },
];
const manyPaths = (name, count = 5000) =>
  times(count, (n) => route(`${name}-${n}`, [`/${name}-${n}`], 'web'));

/** A fleet's config, one proxy's copy of it, and the outbox between them. */
function link(initial, stepCost?) {
  const [config, proxy] = [new ProxyConfig(initial), new ProxyConfig(initial)];
  const outbox = new Outbox(config.hash, 0, stepCost);
  let now = 0;
  const edit = (namespace, changes) => {
    const replaced = new Map(
      changes.map((change) => [change, config.table(change[0]).get(change[1])]),
    );
    outbox.add(batchOf(config, config.apply(changes), replaced, namespace));
  };
  const push = () => {
    const { changes, hash } = outbox.take(config.hash, ++now);
    proxy.apply(changes);
    expect(proxy.hash).toBe(hash);
    return changes;
  };
  const drain = (afterEach: (changes: ReturnType<typeof push>) => unknown = () => undefined) => {
    do afterEach(push());
    while (outbox.behindSince !== undefined);
    expect(proxy.hash).toBe(config.hash);
  };
  return { config, proxy, outbox, edit, push, drain };
}

test("a small change goes with the next push, however much of another namespace's is still to come", () => {
  const { edit, push, drain, proxy, outbox } = link([HTTP]);
  edit('hostile', manyPaths('first'));
  push();
  edit('hostile', manyPaths('second', 1000));
  edit('bystander', [route('small', ['/small'], 'web')]);
  expect(push().map(([, key]) => key)).toEqual(['small']);
  expect(proxy.table('routes').size).toBeLessThan(300);
  expect(outbox.behindSince).toBe(0);
  drain();
});

test('a large change takes a step with every other push, however many small ones come', () => {
  const { edit, push, proxy } = link([HTTP], 10);
  edit('shop', manyPaths('large', 50));
  for (let n = 0; n < 20; n++) {
    edit('busy', [route('small', [`/small-${n}`], 'web')]);
    expect(push().map(([, key]) => key)).toContain('small');
  }
  expect(proxy.table('routes').size).toBe(51);
});

test("many small changes of one namespace count as a large one, and another's goes first", () => {
  const { edit, push, drain } = link([HTTP]);
  for (let n = 0; n < 50; n++) edit('hostile', manyPaths(`ingress-${n}`, 100));
  edit('bystander', [route('small', ['/small'], 'web')]);
  const keys = push().map(([, key]) => key);
  expect(keys).toContain('small');
  expect(keys.length).toBeLessThan(600);
  drain();
});

test.each([
  ['refers to an entry that is still to come', 'other', route('small', ['/'], 'new')],
  ['removes an entry that old routes still need', 'other', ['backends', 'web', null]],
  ['is of the same namespace', 'shop', route('small', ['/'], 'web')],
])('a small change waits for a large one if it %s', (_, namespace, change) => {
  const old = manyPaths('old', 20);
  const { edit, push, drain } = link([backend('web', 1), ...old], 2);
  edit('shop', [backend('new', 2), ...old.map(([table, key]) => [table, key, null])]);
  edit(namespace, [change]);
  edit('shop', [backend('side', 3)]);
  expect(push()).not.toContainEqual(change);
  drain();
});

test("a change that has to wait is not merged with another namespace's large one", () => {
  const { edit, push, drain, proxy } = link([HTTP], 10);
  edit('shop', manyPaths('own', 30));
  push();
  edit('hostile', manyPaths('large', 1000));
  edit('shop', [route('first', ['/first'], 'web')]);
  for (let n = 0; n < 6; n++) push();
  expect(proxy.table('routes').has('first')).toBe(true);
  edit('shop', [route('second', ['/second'], 'web')]);
  expect(push().map(([, key]) => key)).toContain('second');
  drain();
});

test('large changes of several namespaces take turns', () => {
  const { edit, push, drain, proxy } = link([HTTP], 10);
  edit('hostile', manyPaths('large', 1000));
  push();
  edit('shop', manyPaths('own', 30));
  for (let n = 0; n < 6; n++) push();
  expect([...proxy.table('routes').keys()].filter((key) => key.startsWith('own'))).toHaveLength(30);
  expect(proxy.table('routes').size).toBe(70);
  drain();
});

test('a large change keeps its turn among ever new ones that take one step each', () => {
  const { edit, push, proxy } = link([HTTP], 10);
  edit('shop', manyPaths('own', 30));
  push();
  for (let n = 0; n < 8; n++) {
    const paths = times(30, (at) => `/${n}/${at}`);
    edit('hostile', [
      route(`wide-${n}`, paths, 'web', { action: { type: 'respond', status: 403 } }),
    ]);
    push();
  }
  expect([...proxy.table('routes').keys()].filter((key) => key.startsWith('own'))).toHaveLength(30);
});

test('at most 32 changes are under way at once', () => {
  const { edit, push, drain, proxy } = link([HTTP], 1);
  for (let n = 0; n < 40; n++) {
    edit(`ns-${n}`, manyPaths(`ns${n}`, 100));
    for (let pushes = 0; pushes <= n; pushes++) push();
  }
  const routes = proxy.table('routes');
  const underWay = times(
    40,
    (n) => manyPaths(`ns${n}`, 100).filter(([, key]) => routes.has(key)).length,
  );
  expect(underWay.filter((count) => count > 0 && count < 100)).toHaveLength(32);
  drain();
});

test.each([
  [undefined, undefined],
  ['shop', undefined],
  [undefined, 'shop'],
])(
  'large changes of %s and %s keep their order, as they may be of one namespace',
  (first, second) => {
    const old = manyPaths('old', 30);
    const { edit, push, drain, proxy } = link([HTTP, ...old], 10);
    edit(first, manyPaths('new', 100));
    push();
    edit(
      second,
      old.map(([table, key]) => [table, key, null]),
    );
    drain(() => {
      const keys = [...proxy.table('routes').keys()];
      const count = (name) => keys.filter((key) => key.startsWith(name)).length;
      expect(count('old') === 30 || count('new') === 100).toBe(true);
    });
  },
);

test('a change is read no more often for the others that wait', () => {
  const readsBehind = (waiting) => {
    const { edit } = link([HTTP], 1);
    for (let n = 0; n < waiting; n++) edit(`ns-${n}`, manyPaths(`ns${n}`, 3));
    let reads = 0;
    const [table, key, entry] = route('watched', ['/'], 'web');
    const watched = Object.defineProperty({ ...entry }, 'rank', {
      enumerable: true,
      get: () => String(++reads * 0),
    });
    edit('shop', [HTTP.with(1, '81/**'), [table, key, watched]]);
    return reads;
  };
  expect(readsBehind(20)).toBe(readsBehind(1));
});

test("a proxy's refusals of interim entries are not passed on", async () => {
  const refused = [
    { table: 'routes', key: 'interim/7', reason: 'bad' },
    { table: 'secrets', key: 'interim/7', reason: 'bad' },
  ];
  const { entries } = await readRefusals(undefined, { refused }, undefined, undefined);
  expect([...entries.keys()]).toEqual(['secrets/interim/7']);
});

test('however the changes of namespaces overlap, no push leaves a route without its backend', () => {
  const NAMESPACES = times(40, (n) => `ns-${n}`);
  const change = fc.record({
    namespace: fc.constantFrom(...NAMESPACES),
    owner: fc.nat(2),
    paths: fc.subarray(['/a', '/b', '/c', '/d']),
    to: fc.constantFrom('x', 'y', 'z'),
    pushes: fc.oneof(fc.constant(0), fc.nat(6)),
  });
  const property = fc.property(fc.array(change, { maxLength: 80, size: 'max' }), (changes) => {
    const { config, proxy, edit, push, drain } = link([HTTP], 1);
    const backendsOf = (one) =>
      [...one.table('routes').values()].map(({ action }) => action.shares[0].backend);
    const check = () =>
      expect(backendsOf(proxy).filter((key) => !proxy.table('backends').has(key))).toEqual([]);
    for (const { namespace, owner, paths, to, pushes } of changes) {
      const next = new ProxyConfig(config.snapshot());
      next.apply([
        paths.length > 0 ? route(`r${owner}`, paths, to) : ['routes', `r${owner}`, null],
      ]);
      const entries = [
        ...next.snapshot().filter(([table]) => table !== 'backends'),
        ...backendsOf(next).map((key) => backend(key, 1)),
      ];
      edit(namespace, [...new ProxyConfig(entries).snapshot(), ...config.removalsFor(entries)]);
      for (let n = 0; n < pushes; n++) {
        push();
        check();
      }
    }
    drain(check);
  });
  fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 40),
  });
});

test("a namespace's endpoints do not wait for its routes", () => {
  const { edit, push } = link([backend('web', 1)], 10);
  edit('shop', manyPaths('new', 100));
  edit('shop', [backend('web', 2)]);
  expect(push()).toContainEqual(backend('web', 2));
});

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
