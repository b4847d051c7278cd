// Few names and short paths, so that routes overlap and requests hit them.
import type { LookupRequest, Match } from '@holdfast/config';
import fc from 'fast-check';
import { forward, listener, route } from './routes.ts';

export const BACKENDS = ['b0', 'b1', 'b2', 'b3', 'b4', 'b5'];

const DEEP = '1.2.3.4.5.6.7.a.test';
const pattern = fc.constantFrom(
  'a.test',
  'x.a.test',
  '*.a.test',
  '**.a.test',
  '**.test',
  '**',
  `**.${DEEP}`,
);
const table = fc.constantFrom('main', 'main', 'main', 'other');
const sometimes = <T>(value: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, value);

const valueMatches = fc.array(
  fc.record({
    name: fc.constantFrom('p', 'q'),
    type: fc.constantFrom('exact', 'regex'),
    value: fc.constantFrom('1', '2', '1,2', ''),
  }),
  { minLength: 1, maxLength: 2 },
);

export const literalRegex = fc.record({
  type: fc.constant('regex'),
  value: fc.constantFrom('^/', '^/A', '^/a/b', '^/a(/|$)(.*)', '^/a/?(.*)', '^/a/(.*)', '^/ab.*'),
  ignoreCase: fc.constant(true),
});

const match: fc.Arbitrary<Match> = fc.record({
  path: fc.oneof(
    fc.record({
      type: fc.constantFrom('exact', 'begins'),
      value: fc.constantFrom('/', '/a', '/a/', '/ab', '/a/b'),
    }),
    fc.record({
      type: fc.constant('prefix'),
      value: fc.constantFrom('/', '/a', '/ab', '/a/b', '/a%2fb'),
    }),
    fc.record({ type: fc.constant('prefix'), value: fc.constantFrom('/', '/a') }),
    fc.record({
      type: fc.constant('regex'),
      value: fc.constantFrom('^/a', 'b$', '^/A/.', '%2F'),
      ignoreCase: fc.boolean(),
      rankedLength: sometimes(fc.constantFrom(1, 4, 20)),
    }),
    literalRegex,
    fc.constant({ type: 'fallback' as const }),
  ),
  method: sometimes(fc.constantFrom('GET', 'POST')),
  headers: sometimes(valueMatches),
  query: sometimes(valueMatches),
});

const routeChange = fc
  .record({
    key: fc.nat(11),
    hosts: fc.array(fc.record({ table, pattern }), { minLength: 1, maxLength: 3 }),
    matches: fc.array(match, { minLength: 1, maxLength: 3 }),
    policies: sometimes(fc.constantFrom({ idleTimeout: 60_000 }, { hsts: 'max-age=1' })),
    action: fc.oneof(
      fc.constantFrom(...BACKENDS).map(forward),
      fc.record({
        type: fc.constant('respond' as const),
        status: fc.integer({ min: 510, max: 599 }),
      }),
    ),
  })
  .map(({ key, ...rest }) => route(`r${key}`, rest));

const listenerChange = fc
  .tuple(fc.constantFrom(80, 443), pattern, table, fc.boolean())
  .map((parts) => listener(...parts));

function orRemoval(change) {
  return fc
    .tuple(change, fc.nat(3))
    .map(([[name, key, value], dice]) => [name, key, dice === 0 ? null : value]);
}

const batchOf = (change, maxLength: number) =>
  fc.uniqueArray(orRemoval(change), { minLength: 1, maxLength, selector: ([, key]) => key });

export const routeChanges = batchOf(routeChange, 6);
export const listenerChanges = batchOf(listenerChange, 3);

const host = fc.constantFrom(
  'a.test',
  'A.test.:81',
  'x.a.test',
  'y.x.a.test',
  'b.test',
  'other',
  `x.${DEEP}`,
);
const join = (piece: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(piece, { maxLength }).map((pieces) => `/${pieces.join('')}`);

export const oddPath = join(
  fc.constantFrom('a', 'b', '/', '/', '.', '..', '%2e', '%2f', '%2F', '%61', '%c3', '%', '2'),
  8,
);

export const request: fc.Arbitrary<LookupRequest> = fc
  .record({
    port: fc.constantFrom(80, 80, 80, 443),
    host,
    otherName: sometimes(host),
    method: fc.constantFrom('GET', 'POST'),
    path: fc.oneof(
      fc.constantFrom('/', '/a', '/a/', '/ab', '/a/b', '/a/b/c', '/a%2Fb', '/a%2fb', '/b', '/A/B'),
      join(fc.constantFrom('a', 'b', '/'), 4),
      oddPath,
    ),
    query: fc.constantFrom('', '', '?p=1', '?q=2&p=1&p=2', '?p', '?%71=1%2C2'),
    headers: fc.array(fc.tuple(fc.constantFrom('p', 'q'), fc.constantFrom('1', '2', '')), {
      maxLength: 3,
    }),
  })
  .map(({ path, query, otherName, ...rest }) => ({
    ...rest,
    sni: (otherName ?? rest.host).replace(/\.?:.*/, ''),
    target: path + query,
  }));
