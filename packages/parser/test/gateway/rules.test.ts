import { Downgrade, missingFeatures } from '@holdfast/config';
import * as env from '@holdfast/envtest';
import { clusterOf, EDGE, edge, grant, relationOf, route, statusOf, WEB } from './objects.ts';

function translate(rule: object, kind = 'HTTPRoute', ...others: object[]) {
  const object = route(kind, 'shop', { rules: [{ backendRefs: [WEB], ...rule }, ...others] });
  const cluster = clusterOf([edge(), object]);
  const entry = cluster.inlined(EDGE).table('routes').get(`${kind}/default/shop/0`)!;
  const fields = cluster.problems(object).map(({ field }) => field.replace('spec.rules[0].', ''));
  return { entry, fields, conditions: relationOf(cluster, object), cluster, object };
}

const setHeader = (name: string, value = 'x') => ({
  type: 'RequestHeaderModifier',
  requestHeaderModifier: { set: [{ name, value }] },
});
const rewrite = (path: object) => ({ type: 'URLRewrite', urlRewrite: { path } });
const REDIRECT = { type: 'RequestRedirect', requestRedirect: { scheme: 'https' } };
const EXTENSION = {
  type: 'ExtensionRef',
  extensionRef: { group: 'a.test', kind: 'Auth', name: 'a' },
};

test.each([
  [{}, { type: 'prefix', value: '/' }],
  [{ value: '/a/' }, { type: 'prefix', value: '/a' }],
  [
    { type: 'Exact', value: '/%61/' },
    { type: 'exact', value: '/a/' },
  ],
  [
    { type: 'RegularExpression', value: '/a|/b' },
    { type: 'regex', value: '^(?:/a|/b)$' },
  ],
])('the path %j is matched as %j', (path, expected) => {
  expect(translate({ matches: [{ path }] }).entry.matches).toEqual([{ path: expected }]);
});

test.each([
  [
    { service: 'a.B', method: 'Get' },
    { type: 'exact', value: '/a.B/Get' },
  ],
  [{ service: '.a.B' }, { type: 'prefix', value: '/a.B' }],
  [{ method: 'Get' }, { type: 'regex', value: '^(?:/[^/]+/Get)$' }],
  [
    { type: 'RegularExpression', service: '^a.*$', method: 'A|B' },
    { type: 'regex', value: '^(?:/(?:a.*)/(?:A|B))$' },
  ],
])('the gRPC method %j is matched as %j', (method, path) => {
  expect(translate({ matches: [{ method }] }, 'GRPCRoute').entry.matches).toEqual([{ path }]);
});

test.each([
  [{ method: '^Get$|^List$' }, ['/a.B/Get', '/a.B/List'], ['/a.B/GetAll']],
  [{ service: '^a\\.B$|(^a\\.[$^C]$)' }, ['/a.B/X', '/a.C/X', '/a.^/X'], ['/a.BC/X']],
  [{ service: '(?!^a\\.Admin$).*' }, ['/a.Admins/X'], ['/a.Admin/X']],
  [{ service: 'a^b' }, [], ['/ab/X']],
])('the anchors of %j hold for its own part of the path', (method, taken, left) => {
  const matches = [{ method: { type: 'RegularExpression', ...method } }];
  const regex = new RegExp(translate({ matches }, 'GRPCRoute').entry.matches[0].path.value);
  expect([...taken, ...left].filter((path) => regex.test(path))).toEqual(taken);
});

test('a backend of weight 0 is kept only for sessions, and only on proxies that have those', () => {
  const backendRefs = [{ ...WEB, weight: 0 }, WEB];
  const weightsOf = ({ action }) => action.shares.map(({ weight }) => weight);
  expect(weightsOf(translate({ backendRefs }).entry)).toEqual([1]);
  const { entry, cluster } = translate({ backendRefs, sessionPersistence: {} });
  expect(weightsOf(entry)).toEqual([0, 1]);
  const older = new Downgrade(missingFeatures()).apply(cluster.fleet(EDGE).config.snapshot());
  expect(weightsOf(older.find(([table]) => table === 'routes')[2])).toEqual([1]);
});

test('only the first of two matches on one header counts', () => {
  const headers = [
    { name: 'X-A', value: '1' },
    { name: 'x-a', value: '2' },
  ];
  const [match] = translate({ matches: [{ headers }] }).entry.matches;
  expect(match?.headers).toEqual([{ name: 'x-a', type: 'exact', value: '1' }]);
});

test.each([
  ['filters[0].type', { filters: [{ type: 'ExternalAuth' }] }],
  ['filters[0].extensionRef', { filters: [EXTENSION] }],
  ['filters[0].requestHeaderModifier.set[0]', { filters: [setHeader('Content-Length')] }],
  ['filters[0].requestHeaderModifier.set[0].value', { filters: [setHeader('a', 'b\r\nc: d')] }],
  [
    'filters[0].urlRewrite.path',
    { filters: [rewrite({ type: 'ReplaceFullPath', replaceFullPath: '/a b' })] },
  ],
  [
    'filters[0].urlRewrite.path',
    {
      matches: [{ path: { type: 'Exact', value: '/a' } }],
      filters: [rewrite({ type: 'ReplacePrefixMatch', replacePrefixMatch: '/b' })],
    },
  ],
  ['backendRefs[0].filters', { backendRefs: [{ ...WEB, filters: [REDIRECT] }] }],
  ['matches[0].path.type', { matches: [{ path: { type: 'Glob', value: '/a*' } }] }],
  ['matches[0].queryParams[0].value', { matches: [{ queryParams: [{ name: 'a', value: '\n' }] }] }],
  ['timeouts.request', { timeouts: { request: 'soon' } }],
])('a fault in %s closes its rule', (field, rule) => {
  const { entry, fields, conditions } = translate(rule);
  expect(entry.action).toEqual({ type: 'respond', status: 500 });
  expect(fields).toEqual([field]);
  expect(conditions.Accepted).toBe('False UnsupportedValue');
});

test('a redirect and a rewrite together are incompatible', () => {
  const { conditions } = translate({ filters: [REDIRECT, { type: 'URLRewrite', urlRewrite: {} }] });
  expect(conditions.Accepted).toBe('False IncompatibleFilters');
});

test('a route with one good rule left is accepted as partially invalid', () => {
  const { conditions, cluster, object } = translate({ filters: [EXTENSION] }, 'HTTPRoute', {
    backendRefs: [WEB],
  });
  expect(conditions).toEqual({
    Accepted: 'True Accepted',
    PartiallyInvalid: 'True UnsupportedValue',
    ResolvedRefs: 'False InvalidKind',
  });
  expect(statusOf(cluster, object).parents?.[0]?.conditions?.[1]?.message).toMatch(
    /^Dropped Rule.*spec\.rules\[0\]/,
  );
});

test.each([
  ['/admin/[a-', { type: 'begins', value: '/admin/' }],
  ['/[a-', { type: 'fallback' }],
])('the broken regex %s closes %j and not its whole host', (value, path) => {
  const { entry } = translate({ matches: [{ path: { type: 'RegularExpression', value } }] });
  expect(entry).toMatchObject({ matches: [{ path }], action: { status: 500 } });
});

test.each([
  ['BackendNotFound', { name: 'gone', port: 80 }],
  ['BackendNotFound', { name: 'web', port: 81 }],
  ['InvalidKind', { ...WEB, kind: 'Bucket' }],
  ['RefNotPermitted', { ...WEB, namespace: 'elsewhere' }],
])('a backend refused as %s keeps its share, without a backend', (reason, ref) => {
  const { entry, conditions } = translate({
    backendRefs: [{ ...ref, weight: 3 }, WEB, { ...WEB, weight: 0 }],
  });
  expect(entry.action).toEqual({
    type: 'forward',
    shares: [{ weight: 3 }, { weight: 1, backend: 'default/web/80/http1' }],
  });
  expect(conditions).toEqual({ Accepted: 'True Accepted', ResolvedRefs: `False ${reason}` });
});

test('a GRPCRoute cannot use a WebSocket port', () => {
  const { cluster, object } = translate({}, 'GRPCRoute');
  cluster.set(env.service('web', { appProtocol: 'kubernetes.io/ws' }));
  expect(relationOf(cluster, object).ResolvedRefs).toBe('False UnsupportedProtocol');
});

test('a mirror that does not resolve is dropped, and its rule is served', () => {
  const mirror = (backendRef: object) => ({
    type: 'RequestMirror',
    requestMirror: { backendRef, fraction: { numerator: 1, denominator: 4 } },
  });
  const { entry, conditions } = translate({
    filters: [mirror({ name: 'gone', port: 80 }), mirror(WEB)],
  });
  expect(entry.action.type).toBe('forward');
  expect(entry.policies?.mirrors).toEqual([{ backend: 'default/web/80/http1', fraction: 0.25 }]);
  expect(conditions.ResolvedRefs).toBe('False BackendNotFound');
});

test.each([
  [grant('shop', 'HTTPRoute', { kind: 'Service' }), 'True ResolvedRefs'],
  [grant('shop', 'HTTPRoute', { kind: 'Service', name: 'web' }), 'True ResolvedRefs'],
  [grant('shop', 'HTTPRoute', { kind: 'Service', name: 'other' }), 'False RefNotPermitted'],
  [grant('shop', 'HTTPRoute', { kind: 'Secret' }), 'False RefNotPermitted'],
  [grant('shop', 'GRPCRoute', { kind: 'Service' }), 'False RefNotPermitted'],
  [grant('default', 'HTTPRoute', { kind: 'Service' }), 'False RefNotPermitted'],
])('a grant must match in every part (%#)', (referenceGrant, expected) => {
  const { cluster, object } = translate({ backendRefs: [{ ...WEB, namespace: 'shop' }] });
  cluster.set(env.service('shop/web'), referenceGrant);
  expect(relationOf(cluster, object).ResolvedRefs).toBe(expected);
});

test.each([
  ['sessionPersistence.sessionName', { sessionPersistence: { sessionName: 'a b' } }, undefined],
  ['retry.backoff', { retry: { codes: [500], backoff: '100ms' } }, undefined],
  ['retry.codes', { retry: { codes: [429, 503] } }, { retry: { attempts: 2, codes: [503] } }],
  ['retry.codes', { retry: { codes: [408] } }, { retry: { attempts: 2, codes: [408] } }],
  ['retry.attempts', { retry: { attempts: 4 } }, { retry: { attempts: 4, codes: [] } }],
])('an unsupported %s is reported, and its rule is served', (field, rule, policies) => {
  const { entry, fields, conditions } = translate(rule);
  expect([entry.action.type, entry.policies, fields]).toEqual(['forward', policies, [field]]);
  expect(conditions).toEqual({ Accepted: 'True Accepted', ResolvedRefs: 'True ResolvedRefs' });
});
