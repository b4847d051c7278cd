// Snippets and requests for the comparison with nginx. They use few words, so that they often meet.
import fc from 'fast-check';

const pick = fc.constantFrom;
const lines = (item: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(item, { maxLength }).map((all) => all.join('\n'));
const joined = (...parts: (fc.Arbitrary<string> | string)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? pick(part) : part)))
    .map((all) => all.join(' '));

const answer = joined(
  'return',
  pick(
    ...[
      '403',
      '410',
      '204',
      '200 "ok $host"',
      '200 "a\\nb $arg_v"',
      '418 $uri',
      '200 "$flag|$args"',
    ],
    ...[
      '301 /moved',
      '302 https://other.test$request_uri',
      '308 $scheme://$host/x$is_args$args',
      'https://other.test/',
    ],
  ),
  ';',
);

const rewrite = joined(
  'rewrite',
  pick(
    ...[
      '^/old/(.*)$ /app/$1',
      '^/app/x/(.*) /docs/$1',
      '^/$ /app/',
      '(?i)^/METRICS /hidden',
      '^(/app)$ $1/',
    ],
    ...[
      '^/docs/(\\w+)/(.*) /app/$2?from=$1',
      '^/old/(.*) /find?q=$1?',
      '^/a(p*)/y https://other.test/$1',
    ],
  ),
  pick('', 'last', 'break', 'redirect', 'permanent'),
  ';',
);

const condition = pick(
  ...['$request_method = POST', '$request_method != "GET"', "$request_method ~ '^(PUT|POST)$'"],
  ...['$http_x_mode', '$http_x_mode = on', '$http_x_mode !~* "^ON"', '$arg_v = 1', '$cookie_beta'],
  ...[
    '$uri ~ ^/metrics',
    '$uri !~ ^/app',
    '$request_uri ~* "%2f"',
    '$host = other.test',
    '$flag = AB',
    '$args ~ v=(\\d)',
    '$FLAG = A',
    '$http_x_forwarded_for',
    '$http_x_forwarded_proto != https',
  ],
);

const set = pick('set $flag A;', 'set $flag "${flag}B";', 'set $flag $http_x_mode;');
const statement = fc.oneof(rewrite, rewrite, set, answer, pick('break;'));

const conditional = (header: fc.Arbitrary<string>) =>
  joined('if (', condition, ') {', header, lines(statement, 2), '}');
const innerHeader = pick(
  '',
  'add_header X-Inner "$request_method";',
  'add_header X-Inner all always;',
);

const addresses = pick(
  '',
  '',
  '',
  'deny all;',
  'allow 127.0.0.1; deny all;',
  'allow 10.0.0.0/8; deny all;',
  'deny 127.0.0.0/8;',
  'deny 10.0.0.1; allow all;',
);

const head = pick(
  '= /metrics',
  '/metrics',
  '^~ /app/x',
  '~ ^/app/x/(.*)',
  '~* \\.(PHP|git)',
  '= /old',
  '/docs/a',
  '/ap',
  '~ ^/docs$',
);

const location = fc.tuple(
  head,
  joined(addresses, innerHeader, lines(fc.oneof(answer, rewrite, conditional(innerHeader)), 2)),
);

/** nginx wants a variable to be defined somewhere, and a location's head to be unique. */
export const serverSnippet = joined(
  'set $flag "";',
  fc.oneof(pick(''), addresses),
  lines(fc.oneof(rewrite, set, conditional(pick(''))), 2),
  fc
    .uniqueArray(location, { maxLength: 3, selector: ([one]) => one })
    .map((all) => all.map(([one, body]) => `location ${one} { ${body} }`).join('\n')),
);

export const configurationSnippet = joined(
  'set $flag "";',
  fc.oneof(pick(''), addresses),
  lines(fc.oneof(rewrite, set, conditional(innerHeader), conditional(innerHeader)), 3),
  pick('', 'proxy_set_header X-Flag "[$flag]";', 'proxy_set_header X-Flag $request_uri;'),
  pick('', '', '', 'limit_except GET { deny all; }'),
);

/** Every reading of each of these reaches the same rule. */
const path = fc.oneof(
  pick(
    '/',
    '/app',
    '/app/',
    '/apple',
    '/docs',
    '/docs/a/b',
    '/old',
    '/old/a',
    '/metrics',
    '/Metrics/x',
    '/%6detrics',
    '/ap/y',
    '/x.php',
  ),
  fc
    .tuple(
      pick('/app/x/', '/old/', '/docs/a/'),
      fc.array(
        pick(
          'a',
          'b/',
          '%2F',
          '//',
          'c/../',
          './',
          '%20',
          '%C3%BC',
          '%41',
          '+',
          ';',
          ':',
          '%3A',
          '.git',
        ),
        { maxLength: 3 },
      ),
    )
    .map(([start, rest]) => start + rest.join('')),
);

export const request = fc.record({
  method: pick('GET', 'GET', 'POST'),
  path: fc.tuple(path, pick('', '', '?v=1', '?V=1', '?v=2&w=%2F')).map((all) => all.join('')),
  headers: pick(
    {},
    {},
    { 'x-mode': 'on' },
    { 'x-mode': '0' },
    { cookie: 'a=b; beta=1' },
    { cookie: 'Beta = 1' },
    { 'x-forwarded-proto': 'https', 'x-forwarded-for': '192.0.2.1' },
    { 'x-request-id': 'mine', x_mode: 'on' },
  ),
});
