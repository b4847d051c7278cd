// In order: a leader that warns, then a standby that refuses, then neither.
import * as env from '../../src/index.ts';
import { inSync, pushes } from './fixture.ts';

const CONFIGURATION = 'ValidatingWebhookConfiguration/holdfast-webhook';
const CA_SECRET = `Secret/${env.NAMESPACE}/holdfast-webhook-ca`;

let stack: env.Stack;
let api: env.Api;
let standby: env.Manager;
let ports: { leader: number; standby: number };

const site = (name: string, service = 'web', options?: env.IngressOptions) =>
  env.ingress(name, { host: `${name}.test`, service }, options);
const BAD_RANGE = { annotations: env.nginxAnnotations({ 'whitelist-source-range': 'the office' }) };

const warningsOf = async (object: env.KubeObject) =>
  (await api.submit(object, { dryRun: true })).warnings;
const warns = (object: env.KubeObject, text: string) =>
  env.eventually(async () =>
    expect(await warningsOf(object)).toContainEqual(expect.stringContaining(text)),
  );
const refuses = () =>
  env.eventually(
    async () => (await api.submit(site('a', 'web', BAD_RANGE), { dryRun: true })).refusal,
  );
const clientConfig = async () => (await api.get(CONFIGURATION)).webhooks[0].clientConfig;

beforeAll(async () => {
  const controlPlane = await env.startControlPlane();
  ({ api } = controlPlane);
  ports = { leader: await env.freePort(), standby: await env.freePort() };
  await env.installHoldfastCrds(api);
  await api.apply(env.webhookConfiguration(ports.leader));
  const kinds = ['GatewayClass', 'Gateway', 'HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute'];
  stack = await env.startStack({
    controlPlane,
    gatewayApi: { kinds: [...kinds, 'UDPRoute', 'BackendTLSPolicy'] },
    manager: { args: [`--webhook-listen=127.0.0.1:${ports.leader}`] },
  });
  const args = [`--webhook-listen=127.0.0.1:${ports.standby}`, '--webhook-refuse'];
  standby = await stack.startManager({ args: [...args, '--admin-certificate-lifetime=10s'] });
  await api.apply(env.serviceFor('web', await env.startBackend('web')), site('shop'));
  await stack.proxy.serves('shop.test/', 'web');
  await warns(site('typo', 'wbe'), 'ServiceNotFound');
});
env.useCleanUp();

describe('by default', () => {
  test('a mistake is stored, with a warning that names the field and the fix', async () => {
    expect(await api.submit(site('closed', 'web', BAD_RANGE))).toEqual({
      warnings: [
        expect.stringMatching(/\(InvalidAnnotation\): .*source-range]: closes the routes/),
      ],
    });
    await api.get('Ingress/closed');
    expect(await warningsOf(site('typo', 'wbe'))).toEqual([
      'error: Ingress default/typo (ServiceNotFound): spec.rules[0].http.paths[0].backend.service.name: ' +
        'Service "default/wbe" does not exist. Create the Service, or correct the name.',
    ]);
  });

  test("a sound object, or another controller's, gets no warning", async () => {
    expect(await warningsOf(site('sound'))).toEqual([]);
    expect(await warningsOf(site('typo', 'wbe', { className: 'other' }))).toEqual([]);
  });

  test('a Secret that nothing uses yet is read, and not taken for missing', async () => {
    const secure = site('secure', 'web', { tls: { 'secure.test': 'fresh' } });
    await warns(secure, 'Secret "default/fresh" does not exist');
    await api.apply(env.tlsSecret('fresh', env.makeCertificate('secure.test')));
    expect(await warningsOf(secure)).toEqual([]);
  });

  test('a dry run changes nothing that proxies hold', async () => {
    await env.eventually(async () => (await stack.proxy.request('closed.test/')).status === 503);
    await inSync(stack.manager);
    const before = await pushes(stack.manager);
    expect(await warningsOf(site('shop', 'web', BAD_RANGE))).toHaveLength(1);
    expect(await warningsOf(site('dry'))).toEqual([]);
    // A real change comes after whatever those might have caused.
    await api.apply(site('real'));
    await stack.proxy.serves('real.test/', 'web');
    await env.eventually(async () => expect(await pushes(stack.manager)).toBe(before + 1));
    expect((await stack.proxy.request('shop.test/')).backend).toBe('web');
    expect((await stack.proxy.request('dry.test/')).status).toBe(404);
  });

  test('each kind of route and policy is reviewed', async () => {
    const listeners = [
      { name: 'http', protocol: 'HTTP', port: 80, allowedRoutes: { namespaces: { from: 'All' } } },
      { name: 'tls', protocol: 'TLS', port: 443, tls: { mode: 'Passthrough' } },
      { name: 'tcp', protocol: 'TCP', port: 5432 },
    ];
    await api.apply(
      env.gateway('edge', listeners),
      env.httpRoute('shop', { gateway: 'edge', service: 'web' }),
    );
    for (const kind of ['HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute']) {
      const spec = {
        parentRefs: [{ name: 'edge' }],
        hostnames: ['TCPRoute', 'UDPRoute'].includes(kind) ? undefined : ['typo.test'],
        rules: [{ backendRefs: [{ name: 'wbe', port: 80 }] }],
      };
      await warns(env.object(kind, 'typo', { spec }), `${kind} default/typo (BackendNotFound)`);
    }
    const onWeb = [{ group: '', kind: 'Service', name: 'web', sectionName: 'htpt' }];
    const validation = { hostname: 'web.test', wellKnownCACertificates: 'System' };
    for (const [kind, spec] of Object.entries({
      RoutePolicy: { targetRefs: [{ kind: 'HTTPRoute', name: 'shpo' }], maxBodyBytes: 1 },
      BackendPolicy: { targetRefs: onWeb },
      BackendTLSPolicy: { targetRefs: onWeb, validation },
    }))
      await warns(env.object(kind, 'typo', { spec }), `${kind} default/typo (TargetNotFound)`);
  });

  test("nothing is told of another namespace's Secret, not even that it closes the route", async () => {
    const targetRefs = [{ kind: 'Gateway', name: 'edge' }];
    const spec = { targetRefs, basicAuth: { secretRef: { name: 'users' } } };
    await api.apply(env.object('Namespace', 'guest'), env.object('RoutePolicy', 'login', { spec }));
    const guest = env.httpRoute('guest/shop', { gateway: 'default/edge', service: 'none' });
    await warns(env.httpRoute('own', { gateway: 'edge', service: 'web' }), 'ProtectionNotApplied');
    expect(await warningsOf(guest)).toEqual([expect.stringContaining('(BackendNotFound)')]);
  });

  test('only a caller that knows the path gets an answer', async () => {
    const kind = { group: 'networking.k8s.io', kind: 'Ingress' };
    const object = site('typo', 'wbe');
    const request = { uid: '1', kind, namespace: 'default', operation: 'CREATE', object };
    const post = (path: string, body = JSON.stringify({ request })) =>
      env.request({ port: ports.leader, tls: true, method: 'POST', path, body });
    const { pathname } = new URL((await clientConfig()).url);
    expect((await post(pathname)).body).toContain('ServiceNotFound');
    expect(await post('/')).toMatchObject({ status: 404, body: '' });
    expect((await post(pathname, 'nonsense')).status).toBe(400);
    expect((await post(pathname, ' '.repeat(3_000_000))).status).toBe(413);
  });
});

describe('a standby that is told to refuse', () => {
  beforeAll(async () => {
    // This also takes away what the leader had written, as `helm upgrade --force` would.
    await api.patch(CONFIGURATION, { webhooks: env.webhookConfiguration(ports.standby).webhooks });
    await refuses();
  });

  test('refuses an edit that would close a route', async () => {
    expect((await standby.probe('/leaderz')).status).toBe(503);
    expect((await api.submit(site('shop', 'web', BAD_RANGE))).refusal).toMatch(
      /would close a route\nerror: Ingress default\/shop \(InvalidAnnotation\)/,
    );
    expect((await api.get('Ingress/shop')).metadata.annotations).toBeUndefined();
    const count = 'holdfast_webhook_review_duration_seconds_count';
    expect(await standby.metric(count, { result: 'refused' })).toBe(2);
  });

  test('admits an object that comes before its Service and its Secret', async () => {
    const early = site('early', 'later', { tls: { 'early.test': 'later' } });
    expect((await api.submit(early)).refusal).toBeUndefined();
    await warns(early, 'ServiceNotFound');
    await warns(early, 'SecretNotFound');
  });

  test('lets a closed object be edited, deleted and finalised', async () => {
    await api.patch('Ingress/closed', { metadata: { finalizers: ['example.com/hold'] } });
    await api.patch('Ingress/closed', { spec: { tls: [{ hosts: ['closed.test'] }] } });
    await api.delete('Ingress/closed');
    await api.patch('Ingress/closed', { metadata: { finalizers: null } });
    await expect(api.get('Ingress/closed')).rejects.toMatchObject({ status: 404 });
  });

  test('admits an object that is too large to check, and says so', async () => {
    const rules = Array.from({ length: 1500 }, (_, n) => ({ path: `/${n}`, service: 'web' }));
    expect(await api.submit(env.ingress('large', rules, BAD_RANGE), { dryRun: true })).toEqual({
      warnings: [expect.stringContaining('did not check Ingress default/large')],
    });
  });

  test('has a certificate of its own, and renews it', async () => {
    const ca = Buffer.from((await clientConfig()).caBundle, 'base64').toString();
    const keyAt = async (port: number) =>
      (await env.request({ port, tls: { ca } })).certificate.pubkey.toString('hex');
    const first = await keyAt(ports.standby);
    expect(await keyAt(ports.leader)).not.toBe(first);
    await env.eventually(async () => (await keyAt(ports.standby)) !== first);
  });

  test('goes on under a new CA once the Secret is deleted', async () => {
    const before = await clientConfig();
    await api.delete(CA_SECRET);
    await env.eventually(async () => (await clientConfig()).caBundle !== before.caBundle);
    expect((await clientConfig()).url).not.toBe(before.url);
    await refuses();
    const { uid } = (await api.get(CONFIGURATION)).metadata;
    expect((await api.get(CA_SECRET)).metadata.ownerReferences).toMatchObject([{ uid }]);
  });
});

test('with every manager dead, everything is admitted', async () => {
  await Promise.all([stack.manager.kill(), standby.kill()]);
  expect(await api.submit(site('shop', 'web', BAD_RANGE))).toEqual({ warnings: [] });
});
