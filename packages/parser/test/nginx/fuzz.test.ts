// Cluster fails on any exception, and on any entry that a proxy would refuse.
import * as env from '@holdfast/envtest';
import fc from 'fast-check';
import { migrationReport } from '../../src/index.ts';
import { routeSnippet, serverSnippet } from '../../src/ingress/nginx/snippets/snippet.ts';
import { Unusable, type Syntax } from '../../src/ingress/nginx/syntax.ts';
import { GLOBALS } from '../../src/ingress/nginx/table/globals.ts';
import { ANNOTATIONS } from '../../src/ingress/nginx/table/index.ts';
import type { Table } from '../../src/ingress/nginx/table/row.ts';
import { ingressCluster } from '../support/ingress.ts';
import { ADOPTED, adoptingCluster, annotated, isClosed, nginxConfig, routeFor } from './objects.ts';

const PIECES = [
  ...['true', 'on', 'off', '0', '7', '9999999999', '1m', 'basic', 'cookie', 'any', 'HTTPS', 'web'],
  ...['/', '/a', 'http://web.default.svc', 'https://', 'a.test', '10.0.0.0/8', '::1', '/33', '*'],
  ...['$1', '$host', '${', '}', '$', '$http_', '$is_args', '$args', '?', '(', ')', '\\', '%['],
  ...['"', "'", ';', '#', ',', ':', ' ', '\n', '\r', '\0', 'é', '\ud800', '{', '__proto__'],
  ...['more_set_headers ', 'add_header ', 'proxy_set_header ', 'X-A', 'Content-Length', 'deny all'],
  ...['false', '301', '404', '2000000', 'POST', 'GRPC', 'optional', 'http_503', 'auth-map', 'Lax'],
  ...['proxy_set_header X-A $host;', 'add_header X-B "b $1";', 'a'.repeat(250), 'a'.repeat(1100)],
  ...[
    'return 301 /a;',
    'rewrite ^/(a) /$1 last;',
    'if ($uri ~ a) {',
    'location /a {',
    'allow ::1;',
  ],
  ...[
    'set $a $1;',
    'client_max_body_size 0;',
    'gzip on;',
    'access_by_lua_block {',
    'TLSv1',
    'HIGH',
  ],
];
const piece = fc.oneof(
  { weight: 9, arbitrary: fc.constantFrom(...PIECES) },
  fc.string({ unit: 'binary', maxLength: 3 }),
);
const value = fc.array(piece, { maxLength: 4 }).map((parts) => parts.join(''));

function read<T>(syntax: Syntax<T> | undefined, text: string) {
  try {
    return syntax?.parse(text);
  } catch (error) {
    if (error instanceof Unusable) return undefined;
    throw error;
  }
}

/** Mostly values that their keys accept: junk alone is refused at once, and reaches nothing deeper. */
function keysOf(table: Table) {
  const candidates = [...PIECES, ...fc.sample(value, { ...env.fuzzing(1), numRuns: 600 })];
  const entries = Object.entries(table).map(([key, { syntax }]) => {
    const accepted = candidates.filter((text) => read(syntax, text) !== undefined);
    const likely = { weight: 9, arbitrary: fc.constantFrom('', ...accepted) };
    const arbitrary = fc.tuple(fc.constant(key), fc.oneof(likely, value));
    return { weight: syntax ? 10 : 1, arbitrary };
  });
  return fc.array(fc.oneof(...entries), { maxLength: 8 }).map(Object.fromEntries<string>);
}

const annotations = keysOf(ANNOTATIONS);
const enabling = fc.constantFrom<Record<string, string>[]>(
  {},
  { affinity: 'cookie', 'enable-cors': 'true', 'backend-protocol': 'HTTPS' },
  { 'auth-url': 'http://web.default.svc/', 'auth-signin': '/in', 'rewrite-target': '/$1' },
  { 'auth-type': 'basic', 'auth-secret': 'web', 'auth-tls-secret': 'web' },
);
const secret = env.secret('web', { auth: 'ann:{PLAIN}a\n', 'ca.crt': env.makeCa().cert });

test('any annotations give a valid config, and a route that the report calls closed is', () => {
  const property = fc.property(enabling, annotations, (base, given) => {
    const ingress = annotated('shop', { ...base, ...given, canary: 'false' });
    const cluster = ingressCluster([secret, ingress]);
    const errors = cluster.problems(ingress).filter(({ severity }) => severity === 'error');
    const isOnlyALocation = errors.every(({ message }) =>
      message.startsWith('closes its location'),
    );
    if (migrationReport(ingress).verdict === 'closed' && !(errors.length > 0 && isOnlyALocation))
      expect(isClosed(cluster)).toBe(true);
    if (isClosed(cluster)) expect(errors).not.toEqual([]);
    for (const { message } of cluster.problems(ingress)) expect(message).not.toMatch(/[\n\r]/);
  });
  fc.assert(property, env.fuzzing(500));
});

test("any annotations, on an Ingress and its canary, leave another host's route as it was", () => {
  const blog = annotated('blog', {}, { host: 'blog.test', year: 2019 });
  const alone = routeFor(ingressCluster([blog]), 'blog.test/');
  const property = fc.property(enabling, annotations, annotations, (base, main, side) => {
    const shop = annotated('shop', { ...base, ...main });
    const canary = annotated('canary', { 'canary-weight': '7', ...side, canary: 'true' });
    expect(routeFor(ingressCluster([secret, blog, shop, canary]), 'blog.test/')).toEqual(alone);
  });
  fc.assert(property, env.fuzzing(200));
});

test('any ConfigMap, and any regex path, give a valid config with the route in it', () => {
  const property = fc.property(keysOf(GLOBALS), value, (data, path) => {
    const rule = {
      className: 'nginx',
      path: `/${path}`,
      pathType: 'ImplementationSpecific',
    } as const;
    const ingress = annotated('shop', { 'use-regex': 'true' }, rule);
    const { config } = adoptingCluster([nginxConfig(data), ingress]).fleet(ADOPTED);
    expect(config.table('routes').has('Ingress/default/shop/rules[0].http.paths[0]')).toBe(true);
  });
  fc.assert(property, env.fuzzing(500));
});

describe('a snippet', () => {
  const gap = fc.constantFrom(' ', '\t', '\n', ' # deny all;\n');
  const directive = fc
    .record({
      name: fc.stringMatching(/^x-[a-z]{1,5}$/),
      text: fc.stringMatching(/^[a-z;#{}"'\\][a-z;#{}"'\\ ]{0,8}[a-z]$/),
      mark: fc.constantFrom('"', "'"),
      action: fc.constantFrom('request', 'add', 'response'),
      gap,
    })
    .map(({ name, text, mark, action, gap }) => {
      const quoted = (inner: string) => mark + inner.replace(/["'\\]/g, '\\$&') + mark;
      const words = {
        request: ['proxy_set_header', name, quoted(text)],
        add: ['add_header', name, quoted(text)],
        response: ['more_set_headers', quoted(`${name}: ${text}`)],
      }[action];
      return { written: `${words.join(gap)};${gap}`, edit: { action, name, value: [text] } };
    });
  const directives = fc.array(directive, { minLength: 1, maxLength: 4 });
  const write = (all: { written: string }[]) => all.map(({ written }) => written).join('');

  test('is read as it was meant, however it is quoted and spaced', () => {
    const property = fc.property(directives, (all) => {
      expect(read(routeSnippet, write(all))?.edits).toMatchObject(all.map(({ edit }) => edit));
    });
    fc.assert(property, env.fuzzing(500));
  });

  const statement = fc.constantFrom(
    ...[
      'return 403;',
      'return 200 "a\\n$host";',
      'return 301 /a$request_uri;',
      'set $a "b$1";',
      'break;',
    ],
    ...['rewrite ^/(a.*)$ /b/$1?c=$a last;', 'rewrite "^/a{2}" https://a.test permanent;'],
    ...[
      'allow 10.0.0.0/8;',
      'deny all;',
      'limit_except GET { deny all; }',
      'proxy_read_timeout 1m30s;',
    ],
    'auth_request_set $b $upstream_http_b;',
  );
  const { block } = fc.letrec<{ block: string }>((tie) => ({
    block: fc
      .array(
        fc.oneof(
          { maxDepth: 2, depthIdentifier: 'block' },
          fc.oneof(
            statement,
            directive.map(({ written }) => written),
          ),
          fc
            .tuple(
              fc.constantFrom(
                'if ($a = "b")',
                'if ($uri ~* ^/(a))',
                'location = /a',
                'location ~ \\.b$',
              ),
              tie('block'),
            )
            .map(([head, inside]) => `${head} { ${inside} }`),
        ),
        { maxLength: 4 },
      )
      .map((all) => all.join('\n')),
  }));

  test('that is mangled gives a valid config, and closes its route unless all of it is read', () => {
    const kinds = fc.constantFrom(
      ['configuration-snippet', routeSnippet] as const,
      ['server-snippet', serverSnippet] as const,
    );
    const property = fc.property(
      kinds,
      block,
      fc.nat(),
      fc.nat(3),
      fc.option(value, { nil: '' }),
      ([key, syntax], whole, n, dropped, junk) => {
        const at = n % (whole.length + 1);
        const text = whole.slice(0, at) + junk + whole.slice(at + dropped);
        const cluster = ingressCluster([annotated('shop', { [key]: text })]);
        const notes = read(syntax, text.trim())?.notes;
        if (!notes || notes.some(({ closes }) => closes === 'routes'))
          expect(isClosed(cluster)).toBe(true);
      },
    );
    fc.assert(property, env.fuzzing(600));
  });

  test('never has a denial skipped in silence, whatever stands around it', () => {
    const around = fc.array(fc.oneof(value, fc.constant('add_header X-A a;')), { maxLength: 3 });
    const property = fc.property(around, around, (before, after) => {
      const found = read(routeSnippet, `${before.join('')}\ndeny all;\n${after.join('')}`);
      // After an unfinished directive, the words are its arguments, for nginx too.
      const isAccounted =
        !found ||
        found.addresses.last ||
        found.notes.length > 0 ||
        JSON.stringify(found).includes('deny');
      expect(isAccounted).toBeTruthy();
    });
    fc.assert(property, env.fuzzing(5000));
  });
});
