import { lookup, patternsMatching, type ProxyConfig } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import fc from 'fast-check';
import { createdIn, ingressCluster } from '../support/ingress.ts';

const of = fc.constantFrom;

/** Each path, and the text that says how specific it is. */
const TEXTS = {
  '/': '',
  '/a': '/a',
  '/a/': '/a',
  '/A': '/a',
  '/ab': '/ab',
  '/a/b': '/a/b',
  '/a.b': '/a.b',
  '/?a': '',
  '/(.*)': '',
  '/.*.*.*.*': '',
  '/[a-z/]+x?y?z?': '',
  '/zzzzzzzz|/a': '',
  '/a(/|$)(.*)': '/a',
  '/a/.*.*': '/a',
  '/a[a-z/]*': '/a',
  '/a/b(/|$)(.*)': '/a/b',
  '/a(': '/a',
};
const TARGETS = ['/', '/a', '/a/', '/A/b', '/ab', '/a/b', '/a/b/c', '/a.b', '/z'];
const HOSTS = ['shop.test', 'www.shop.test', 'alias.test'];

const ANNOTATIONS: Record<string, string>[] = [
  { 'use-regex': 'true' },
  { 'use-regex': 'true' },
  { 'rewrite-target': '/$1' },
  { 'ssl-passthrough': 'true' },
  { 'auth-tls-secret': 'tls' },
  { 'auth-tls-secret': 'gone' },
  { 'server-snippet': 'add_header X-From $namespace;' },
  { 'server-snippet': 'deny all;' },
  { 'app-root': '/start' },
  { 'server-alias': 'alias.test' },
  { 'server-alias': '*.test,shop.test' },
  { 'from-to-www-redirect': 'true' },
  { 'ssl-redirect': 'true' },
  { 'backend-protocol': 'AUTO_HTTP' },
  { 'limit-rps': '1', affinity: 'cookie' },
];

const host = of('shop.test', 'shop.test', 'shop.test', 'shop.test', '*.test', ...HOSTS, undefined);
const rule = fc.record({
  host,
  path: of(...(Object.keys(TEXTS) as (keyof typeof TEXTS)[])),
  pathType: of('Prefix', 'ImplementationSpecific', 'Exact'),
  service: of('web'),
});
const tenant = fc.record({
  rules: fc.array(rule, { minLength: 1, maxLength: 3 }),
  annotations: fc.array(of(...ANNOTATIONS), { maxLength: 2 }),
  tls: of(undefined, undefined, { 'shop.test': 'tls' }, { '*.test': 'tls' }),
  defaultBackend: of(undefined, undefined, 'web'),
  canary: of(false, false, true),
});
type Tenant = typeof tenant extends fc.Arbitrary<infer T> ? T : never;

const certificate = env.makeCertificate('*.test');
const secret = {
  'tls.crt': certificate.cert,
  'tls.key': certificate.key,
  'ca.crt': certificate.cert,
};

function objectsOf(
  namespace: string,
  year: number,
  { rules, annotations, canary, ...rest }: Tenant,
) {
  const ingress = (name: string, given: Record<string, string>) =>
    createdIn(
      year,
      env.ingress(`${namespace}/${name}`, rules, {
        ...rest,
        annotations: env.nginxAnnotations(given),
      }),
    );
  return [
    ...env.serviceFor(`${namespace}/web`, { address: '10.0.0.1', port: 8080 }),
    env.secret(`${namespace}/tls`, secret),
    ingress('main', Object.assign({}, ...annotations)),
    ...(canary ? [ingress('next', { canary: 'true', 'canary-by-header': 'x' })] : []),
  ];
}

function answer(config: ProxyConfig, host: string, target: string) {
  const headers = [
    ['x', 'always'],
    ['x-forwarded-proto', 'https'],
  ] as const;
  const result = lookup(config, { port: 80, method: 'GET', host, target, headers });
  if (result.outcome !== 'routed') return undefined;
  const { key, pattern, route } = result.winner;
  const listener = patternsMatching(host)
    .map((each) => config.table('listeners').get(`443/${each}`))
    .find(Boolean);
  const tls = listener?.protocol === 'https' ? listener.termination : listener;
  return {
    key,
    pattern,
    source: route.source,
    action: route.action,
    policies: route.policies,
    tls,
  };
}

/** In a regex, a dot that stands for another character is not specific. */
const textOf = (path: keyof typeof TEXTS, target: string) =>
  path === '/a.b' && target !== path ? '/a' : TEXTS[path];

/** Whether the newer Ingress has a more specific host for the request, or path on the same host. */
function isMoreSpecific(
  newer: Tenant,
  older: Tenant['rules'][number] | undefined,
  pattern: string,
  host: string,
  target: string,
) {
  const given = Object.assign({}, ...newer.annotations);
  const names = [
    ...newer.rules.map((each) => each.host),
    ...Object.keys(newer.tls ?? {}),
    ...(given['server-alias']?.split(',') ?? []),
    ...(given['from-to-www-redirect'] ? ['shop.test', 'www.shop.test'] : []),
  ];
  const patterns = patternsMatching(host);
  if (patterns.slice(0, patterns.indexOf(pattern)).some((each) => names.includes(each)))
    return true;
  return newer.rules.some(({ host: own = '**', path, pathType }) => {
    // An alias has the paths of the host that it stands for.
    if (own !== pattern && own !== (older ? (older.host ?? '**') : own)) return false;
    if (!older) return true;
    if (
      pathType === 'Exact' &&
      path === target &&
      (older.pathType !== 'Exact' || older.path !== path)
    )
      return true;
    // As text, `/a` also takes `/ab`, so `/a/` is narrower.
    const takesAb =
      ['/a.b', '/a[a-z/]*'].includes(older.path) ||
      (/^\/a$/i.test(older.path) && older.pathType !== 'Prefix');
    const narrower = takesAb && path.startsWith('/a/');
    const [text, matched] = [textOf(path, target), textOf(older.path, target)];
    return target.toLowerCase().startsWith(text) && (narrower || text.length > matched.length);
  });
}

test("a newer Ingress of another namespace changes nothing for an older one's equal or more specific rules", () => {
  let compared = 0;
  const property = fc.property(tenant, tenant, tenant, (first, second, newer) => {
    const olders = { first, second };
    const cluster = ingressCluster([
      objectsOf('first', 2020, first),
      objectsOf('second', 2021, second),
    ]);
    const before = cluster.inlined();
    const after = cluster.set(objectsOf('newer', 2022, newer)).inlined();
    for (const host of HOSTS) {
      for (const target of TARGETS) {
        const was = answer(before, host, target);
        // A closed rule has no requests to lose.
        if (!was || was.action.type === 'respond') continue;
        const position = /^rules\[(\d+)/.exec(was.source.section ?? '')?.[1];
        const older = olders[was.source.namespace as keyof typeof olders].rules[Number(position)];
        const now = answer(after, host, target);
        // An older alias brings the newer paths of its host to a name that only broader rules had.
        const isAliased = [first, second].some(({ annotations }) =>
          annotations.some((each) => each['server-alias']?.split(',').includes(now?.pattern ?? '')),
        );
        if (isAliased && now?.pattern !== was.pattern) continue;
        if (isMoreSpecific(newer, older, was.pattern, host, target)) continue;
        expect({ host, target, ...now }).toEqual({ host, target, ...was });
        compared++;
      }
    }
  });
  fc.assert(property, env.fuzzing(250));
  expect(compared).toBeGreaterThan(500);
});
