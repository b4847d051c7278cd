// Which change goes when.
import { ProxyConfig } from '@holdfast/config';
import fc from 'fast-check';
import { Batch, batchOf } from '../src/publishing/batch.ts';
import { readRefusals } from '../src/publishing/refusals.ts';
import { backend, HTTP, link, manyPaths, route, times } from './outbox-link.ts';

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

test('it tells when its next push would only begin a large change, so that small ones can come first', () => {
  const { edit, push, outbox } = link([HTTP]);
  edit('hostile', manyPaths('large', 1000));
  expect(outbox.isAboutToCut).toBe(true);
  edit('bystander', [route('small', ['/small'], 'web')]);
  expect(outbox.isAboutToCut).toBe(false);
  expect(push().map(([, key]) => key)).toEqual(['small']);
  expect(outbox.isAboutToCut).toBe(true);
  push();
  expect(outbox.isAboutToCut).toBe(false);
});

test('nothing is kept of entries that came and went while nothing could be pushed', () => {
  const config = new ProxyConfig([HTTP]);
  const waiting = new Batch();
  for (const created of manyPaths('brief', 100)) {
    const removed = ['routes', created[1], null];
    waiting.append(batchOf(config, [created], new Map()));
    waiting.append(batchOf(config, [removed], new Map([[removed, created[2]]])));
  }
  expect(waiting.edits.size).toBe(0);
});

test('a step has fewer regexes than plain paths, since each takes a proxy longer', () => {
  const firstStepOf = (type) => {
    const { edit, push } = link([HTTP]);
    const matches = (n) => [{ path: { type, value: `/${n}` } }];
    edit(
      'shop',
      times(1000, (n) => route(`path-${n}`, [], 'web', { matches: matches(n) })),
    );
    return push().length;
  };
  expect(2 * firstStepOf('regex')).toBeLessThan(firstStepOf('prefix'));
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
