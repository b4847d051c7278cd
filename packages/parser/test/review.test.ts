// The convergence tests also compare reviews of random objects with storing them.
import * as env from '@holdfast/envtest';
import { clusterOf, dated, edge, grant, HTTP, route, WEB } from './gateway/objects.ts';
import { adoptingCluster, annotated, nginxConfig } from './nginx/objects.ts';
import type { Cluster } from './support/cluster.ts';
import { createdIn, ingressCluster } from './support/ingress.ts';

const reasons = (problems) => problems.map(({ reason }) => reason);

function judge(cluster: Cluster, object) {
  const { problems, breaking } = cluster.review(object);
  return { problems: reasons(problems), breaking: reasons(breaking) };
}

const BAD_RANGE = { 'whitelist-source-range': 'the office' };
const basicAuth = (secret: string) => ({ 'auth-type': 'basic', 'auth-secret': secret });
const USERS = { auth: 'ann:{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=' };
const policy = (spec: object, name = 'guard') => dated('RoutePolicy', name, spec);
const onShop = { targetRefs: [{ kind: 'Ingress', name: 'shop' }] };
const filtered = (filter: object) =>
  route('HTTPRoute', 'shop', { rules: [{ filters: [filter], backendRefs: [WEB] }] });
const naming = (kind: string) =>
  filtered({ type: 'ExtensionRef', extensionRef: { group: 'holdfast.dev', kind, name: 'guard' } });
const tlsPolicy = (validation: object) =>
  dated('BackendTLSPolicy', 'tls', {
    targetRefs: [{ group: '', kind: 'Service', name: 'web' }],
    validation: { hostname: 'web.test', ...validation },
  });

describe('an error is grounds for refusal', () => {
  const site = () =>
    clusterOf([
      env.ingressClass(),
      edge(),
      annotated('shop', {}, { host: 'old.test', year: 2010 }),
      route('HTTPRoute', 'old'),
      env.object('ConfigMap', 'headers', { data: { 'no name': 'x' } }),
    ]);
  const loopback = {
    jwt: { providers: [{ issuer: 'a', jwks: { url: 'http://localhost/keys' } }] },
  };

  test.each([
    ['InvalidAnnotation', annotated('new', BAD_RANGE)],
    ['InvalidPath', annotated('new', {}, { path: '/a?b' })],
    ['UnsupportedDirective', annotated('new', { 'configuration-snippet': 'include acl.conf;' })],
    ['RefNotPermitted', annotated('new', basicAuth('other/users'))],
    ['InvalidKind', naming('Unheard')],
    ['InvalidURL', policy({ ...onShop, ...loopback })],
    ['Invalid', policy({ ...onShop, addresses: { allow: ['the office'] } })],
    ['Invalid', tlsPolicy({ wellKnownCACertificates: 'Others' })],
  ])('if it closes a route and is the fault of the object alone: %s', (reason, object) => {
    expect(judge(site(), object)).toEqual({ problems: [reason], breaking: [reason] });
  });

  const mirror = { type: 'RequestMirror', requestMirror: { backendRef: { ...WEB, kind: 'Pod' } } };
  const askingLater = {
    type: 'ExternalAuth',
    externalAuth: { protocol: 'HTTP', backendRef: { ...WEB, name: 'later' } },
  };
  const missingCa = { caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'later' }] };

  test.each([
    ['ServiceNotFound', annotated('new', {}, { service: 'later' })],
    ['PortNotFound', annotated('new', {}, { port: 81 })],
    ['SecretNotFound', annotated('new', basicAuth('later'))],
    ['SecretNotFound', annotated('new', {}, { tls: { 'shop.test': 'later' } })],
    ['PathConflict', annotated('new', {}, { host: 'old.test' })],
    ['InvalidAnnotation', annotated('new', { 'custom-headers': 'default/headers' })],
    ['PolicyNotFound', naming('RoutePolicy')],
    ['InvalidKind', filtered(mirror)],
    ['BackendNotFound', filtered(askingLater)],
    ['NoMatchingParent', route('HTTPRoute', 'new', { parentRefs: [{ name: 'edge', port: 81 }] })],
    [
      'RefNotPermitted',
      route('HTTPRoute', 'new', { rules: [{ backendRefs: [{ ...WEB, namespace: 'b' }] }] }),
    ],
    [
      'TargetNotFound',
      policy({ targetRefs: [{ kind: 'Ingress', name: 'later' }], maxBodyBytes: 1 }),
    ],
    ['Invalid', policy({ ...onShop, compression: { enabled: 'yes' } })],
    ['NoValidCACertificate', tlsPolicy(missingCa)],
  ])('never if it closes nothing, or another object can put it right: %s', (reason, object) => {
    const { problems, breaking } = judge(site(), object);
    expect(problems).toContain(reason);
    expect(breaking).toEqual([]);
  });

  test('not if a mistake that is mended now had hidden it', () => {
    const ranges = (text: string) => annotated('shop', { 'whitelist-source-range': text });
    const cluster = ingressCluster([ranges('office,home')]);
    expect(judge(cluster, ranges('10.0.0.0/8,home'))).toEqual({
      problems: ['InvalidAnnotation'],
      breaking: [],
    });
  });

  test('only if the stored version does not have it, wherever it has moved to', () => {
    const paths = (...all: string[]) =>
      env.ingress(
        'shop',
        all.map((path) => ({ host: 'shop.test', path, service: 'web' })),
      );
    const cluster = ingressCluster([paths('/a?b')]);
    expect(judge(cluster, paths('/ok', '/a?b'))).toEqual({
      problems: ['InvalidPath'],
      breaking: [],
    });
    expect(cluster.review(paths('/a?b', '/c?d')).breaking).toMatchObject([
      { field: 'spec.rules[1].http.paths[0].path' },
    ]);
  });
});

test("nothing is said of another controller's objects", () => {
  const cluster = clusterOf([env.object('IngressClass', 'other', { spec: { controller: 'x' } })]);
  expect(cluster.review(annotated('a', BAD_RANGE, { className: 'other' })).problems).toEqual([]);
  expect(cluster.review(naming('Unheard')).problems).toEqual([]);
});

describe('Secrets', () => {
  test('of its own namespace are asked for, unless they are in use already', () => {
    const cluster = ingressCluster([env.secret('users', USERS)]);
    const guarded = annotated('shop', basicAuth('users'));
    const users = { kind: 'Secret', namespace: 'default', name: 'users' };
    expect(cluster.review(guarded)).toMatchObject({ problems: [], asked: [users] });
    expect(cluster.set(guarded).review(guarded)).toMatchObject({ problems: [], asked: [] });
  });

  test('that cannot be fetched give no problem, and hide none of an Ingress', () => {
    const cluster = ingressCluster();
    cluster.fetching = false;
    const secure = annotated('shop', {}, { service: 'wbe', tls: { 'shop.test': 'site' } });
    expect(judge(cluster, secure).problems).toEqual(['ServiceNotFound']);
    expect(judge(cluster, annotated('shop', basicAuth('users'))).problems).toEqual([]);
  });

  test("hide no problem of a rule's backend while it waits for them", () => {
    const cluster = ingressCluster();
    cluster.fetching = false;
    const given = { ...basicAuth('users'), 'default-backend': 'errors' };
    expect(cluster.review(annotated('shop', given, { service: 'wbe' })).problems).toMatchObject([
      { severity: 'error', subject: { object: { name: 'wbe' } } },
      { severity: 'warning', subject: { object: { name: 'errors' } } },
    ]);
  });

  test("of the host's owner hide no missing Service of another namespace's Ingress", () => {
    const cluster = ingressCluster([
      createdIn(2010, annotated('owner', { 'auth-tls-secret': 'ca' })),
      env.secret('ca', { 'ca.crt': env.makeCa().cert }),
    ]);
    const guest = createdIn(2020, annotated('team/guest', {}, { path: '/team' }));
    expect(judge(cluster, guest).problems).toEqual(['ServiceNotFound']);
    expect(reasons(cluster.set(guest).problems(guest))).toEqual(['ServiceNotFound']);
  });

  test.each([
    ['missing', []],
    ['damaged', [env.secret('other/users', { auth: 'nonsense' })]],
    ['sound', [env.secret('other/users', USERS)]],
  ])('of another namespace are never told of, even if in use and %s', (_state, secret) => {
    const adopted = { className: 'nginx' };
    const cluster = adoptingCluster([
      nginxConfig({ 'allow-cross-namespace-resources': 'true' }),
      annotated('other/own', basicAuth('users'), { ...adopted, host: 'other.test' }),
      secret,
    ]);
    const prying = annotated('prying', basicAuth('other/users'), adopted);
    expect(cluster.review(prying)).toEqual({
      type: 'judged',
      problems: [],
      breaking: [],
      asked: [],
    });
  });
});

describe("the first route to another namespace's Service with a BackendTLSPolicy", () => {
  const site = (kind: string) =>
    clusterOf([
      edge(),
      env.serviceFor('shop/web', { address: '10.0.0.2', port: 8443 }),
      grant('shop', 'HTTPRoute', { kind: 'Service' }),
      dated('BackendTLSPolicy', 'shop/tls', {
        ...tlsPolicy({ caCertificateRefs: [{ group: '', kind, name: 'missing' }] }).spec,
      }),
    ]);
  const backendRefs = [
    { ...WEB, namespace: 'shop' },
    { ...WEB, name: 'wbe' },
  ];
  const first = route('HTTPRoute', 'first', { rules: [{ backendRefs }] });

  test('is judged by its CA, if that is in a ConfigMap', () => {
    expect(judge(site('ConfigMap'), first).problems).toEqual([
      'BackendNotFound',
      'InvalidBackendTLSPolicy',
    ]);
  });

  test('is still told its own mistakes, if that is in a Secret', () => {
    expect(site('Secret').review(first)).toMatchObject({
      problems: [{ reason: 'BackendNotFound' }],
      asked: [],
    });
  });
});

describe('the first object of its kind finds what it depends on', () => {
  test('a RoutePolicy, the route that names it', () => {
    const guard = policy({ maxBodyBytes: 1 });
    expect(judge(clusterOf([edge()]), guard).problems).toEqual(['NoTargets']);
    expect(judge(clusterOf([edge(), naming('RoutePolicy')]), guard).problems).toEqual([]);
  });

  test('an Ingress, the policy that targets it', () => {
    const cluster = ingressCluster([
      policy({ ...onShop, basicAuth: { secretRef: { name: 'no' } } }),
    ]);
    expect(judge(cluster, annotated('shop', {})).problems).toEqual(['ProtectionNotApplied']);
  });

  test('a BackendTLSPolicy, the route that only mirrors to its Service', () => {
    const filters = [{ type: 'RequestMirror', requestMirror: { backendRef: WEB } }];
    const cluster = clusterOf([edge(), route('HTTPRoute', 'shop', { rules: [{ filters }] })]);
    const flawed = tlsPolicy({ wellKnownCACertificates: 'Others' });
    expect(judge(cluster, flawed).problems).toEqual(['Invalid']);
  });

  test('a GRPCRoute, the HTTPRoute that has its hostname', () => {
    const hostnames = ['shop.test'];
    const cluster = clusterOf([edge(), route('HTTPRoute', 'old', { hostnames }, 2010)]);
    const grpc = route('GRPCRoute', 'new', { hostnames });
    expect(judge(cluster, grpc).problems).toEqual(['HostnameConflict']);
  });

  test("a GRPCRoute without hostnames, the HTTPRoute that has its listener's", () => {
    const old = route('HTTPRoute', 'old', { hostnames: ['shop.test'] }, 2010);
    const cluster = clusterOf([edge([{ ...HTTP, hostname: 'shop.test' }]), old]);
    expect(judge(cluster, route('GRPCRoute', 'new')).problems).toEqual(['HostnameConflict']);
  });

  test('an Ingress with a certificate, the owner of its host, though that has no paths', () => {
    const owner = env.object('Ingress', 'by/owner', {
      spec: { ingressClassName: 'holdfast', rules: [{ host: 'shop.test' }] },
    });
    const cluster = clusterOf([env.ingressClass(), createdIn(2010, owner)]);
    const guest = annotated('guest', {}, { tls: { 'shop.test': 'site' } });
    expect(judge(cluster, guest).problems).toEqual(['CertificateConflict']);
  });
});

describe('among a thousand Ingresses of one host', () => {
  const at = (index: number, name = `old-${index}`, year = 2010) =>
    createdIn(year, env.ingress(name, { host: 'shop.test', path: `/${index}`, service: 'web' }));
  const cluster = ingressCluster(Array.from({ length: 1000 }, (_, index) => at(index)));

  test('a conflict with any of them is found', () => {
    expect(cluster.review(at(999, 'new', 2020)).problems).toMatchObject([
      { reason: 'PathConflict', message: expect.stringContaining('default/old-999') },
    ]);
  });

  test('few of them are translated', () => {
    cluster.flush();
    let pieces = 0;
    const object = at(1000, 'default/new');
    const shouldPause = () => ++pieces < 0;
    const { value } = cluster.translator.review({ kind: 'Ingress', object, shouldPause }).next();
    expect(value).toMatchObject({ type: 'judged', problems: [] });
    expect(pieces).toBeLessThan(300);
  });
});

test('an object that depends on an unknown kind is not judged', () => {
  const cluster = ingressCluster([], { unknown: ['Service'] });
  expect(cluster.review(annotated('shop', {})).type).toBe('unknown');
  const unaffected = ingressCluster([], { unknown: ['TCPRoute'] });
  expect(unaffected.review(annotated('shop', {})).type).toBe('judged');
});

test('a large object is not judged, but it is still told whose it is', () => {
  const rules = Array.from({ length: 2000 }, (_, index) => ({ path: `/${index}`, service: 'no' }));
  const cluster = ingressCluster();
  expect(cluster.review(env.ingress('large', rules)).type).toBe('too-large');
  expect(cluster.review(env.ingress('large', rules, { className: 'other' }))).toMatchObject({
    type: 'judged',
    problems: [],
  });
});
