// cert-manager gets certificates from Pebble by HTTP-01. The issuers, the first Ingress and the
// Gateway are those of the guide.
import { readFileSync } from 'node:fs';
import * as env from '@holdfast/envtest';
import { parseAllDocuments } from 'yaml';
import * as e2e from '../../src/index.ts';
import { apply, kubectl, soon } from '../../src/index.ts';

const SECURE = 'secure.example.com';
const STORE = 'store.example.com';
const STAFF = 'staff.example.com';
const MUTUAL = 'mutual.example.com';

const GUIDE = readFileSync(env.inRepository('docs/guides/https-with-cert-manager.md'), 'utf8');

let namespace: string;
let addresses: Record<string, string>;
let acme: e2e.Acme;

const fromGuide = (wanted: string) =>
  [...GUIDE.matchAll(/```yaml\n(.*?)```/gs)]
    .flatMap(([, yaml]) => parseAllDocuments(yaml!).map((document) => document.toJS()))
    .filter(({ kind }) => kind === wanted);

const applyFromGuide = (kind: string) =>
  apply(fromGuide(kind).map((each) => ({ ...each, metadata: { ...each.metadata, namespace } })));

const overHttp = (host: string, path = '/') =>
  env.request({ address: addresses[host], port: 80, host, path, timeout: 2000 });

/** Rejects unless the served chain is valid for the host and leads to Pebble's root. */
const overHttps = (host: string, options: Partial<env.RequestOptions> = {}, client = {}) =>
  env.request({
    address: addresses[host],
    port: 443,
    host,
    timeout: 2000,
    ...options,
    tls: { ca: acme.root, ...client },
  });

/** Waits until the host has a certificate from Pebble, and cert-manager has removed its solver. */
async function issued(host: string, certificate: string) {
  const challenges = () =>
    kubectl(
      `get challenges -n ${namespace} -o jsonpath={.items[?(@.spec.dnsName=="${host}")].status}`,
    );
  const reply = await soon(() => overHttps(host)).catch(async (cause: unknown) => {
    throw new Error(`The challenge for ${host}: ${await challenges()}\n${String(cause)}`);
  });
  expect(reply.certificate?.subjectaltname).toBe(`DNS:${host}`);
  await kubectl(`wait -n ${namespace} certificate/${certificate} --for condition=Ready`);
  await soon(async () => (await challenges()) === '');
}

beforeAll(async () => {
  await e2e.installGatewayApi();
  const fleet = { replicas: 1 };
  const values = { manager: { replicas: 1 }, ingressClass: { fleet }, gatewayClass: { fleet } };
  const release = await e2e.Release.install('holdfast', values);
  namespace = await e2e.createNamespace('shop');
  // The Gateway comes before cert-manager, whose pod must be told its address.
  await applyFromGuide('Gateway');
  const ports = [{ name: 'http', port: 80, targetPort: 8080 }];
  await apply(
    env.object('Service', `${namespace}/shop`, { spec: { selector: { app: 'web' }, ports } }),
  );

  const [ingress, gateway] = await Promise.all([
    soon(() =>
      kubectl(
        `get services -n ${release.namespace} -l holdfast.dev/fleet -o jsonpath={..loadBalancer.ingress[0].ip}`,
      ),
    ),
    soon(() =>
      kubectl(`get gateway/edge -n ${namespace} -o jsonpath={.status.addresses[0].value}`),
    ),
    e2e.deployBackend(namespace),
  ]);
  addresses = { [SECURE]: ingress, [STORE]: gateway, [STAFF]: ingress, [MUTUAL]: ingress };
  acme = await e2e.startAcme(addresses);

  const issuers = fromGuide('ClusterIssuer');
  for (const { spec } of issuers) Object.assign(spec.acme, acme.directory);
  await apply(issuers);
  await kubectl('wait clusterissuers --all --for condition=Ready --timeout 120s');
}, 400_000);
afterAll(env.cleanUp);

test.concurrent('an Ingress that redirects to HTTPS gets a certificate', async () => {
  await applyFromGuide('Ingress');
  const redirect = { status: 308, headers: { location: `https://${SECURE}/cart` } };
  await soon(async () => expect(await overHttp(SECURE, '/cart')).toMatchObject(redirect));

  await issued(SECURE, 'secure-tls');
  expect(await overHttp(SECURE, '/cart')).toMatchObject(redirect);
  expect(await overHttps(SECURE)).toMatchObject({ status: 200, backend: namespace });
});

test.concurrent('a Gateway gets a certificate for its HTTPS listener', async () => {
  await applyFromGuide('HTTPRoute');
  const redirect = { status: 301, headers: { location: `https://${STORE}/cart` } };
  await soon(async () => expect(await overHttp(STORE, '/cart')).toMatchObject(redirect));

  await issued(STORE, 'store-tls');
  expect(await overHttp(STORE, '/cart')).toMatchObject(redirect);
  expect(await overHttps(STORE)).toMatchObject({ status: 200, backend: namespace });
});

test.concurrent('an Ingress with a password and a rewrite is solved in place', async () => {
  const annotations = {
    'cert-manager.io/cluster-issuer': 'letsencrypt',
    'acme.cert-manager.io/http01-edit-in-place': 'true',
    ...env.nginxAnnotations({
      'auth-type': 'basic',
      'auth-secret': 'users',
      'rewrite-target': '/$2',
    }),
  };
  await apply(
    env.secret(`${namespace}/users`, { auth: 'ann:{PLAIN}sesame\n' }),
    env.ingress(
      `${namespace}/staff`,
      { host: STAFF, path: '/app(/|$)(.*)', pathType: 'ImplementationSpecific', service: 'shop' },
      { annotations, tls: { [STAFF]: 'staff-tls' } },
    ),
  );
  const path = '/app/orders';
  await soon(async () => expect((await overHttp(STAFF, path)).status).toBe(401));

  await issued(STAFF, 'staff-tls');
  expect((await overHttps(STAFF, { path })).status).toBe(401);
  const headers = { authorization: `Basic ${btoa('ann:sesame')}` };
  expect(await overHttps(STAFF, { path, headers })).toMatchObject({
    status: 200,
    echo: { backend: namespace, path: '/orders' },
  });
});

test.concurrent('a host that asks for client certificates gets its own', async () => {
  const ca = env.makeCa();
  const annotations = {
    'cert-manager.io/cluster-issuer': 'letsencrypt',
    ...env.nginxAnnotations({ 'auth-tls-secret': `${namespace}/clients` }),
  };
  await apply(
    env.secret(`${namespace}/clients`, { 'ca.crt': ca.cert }),
    env.ingress(
      `${namespace}/mutual`,
      { host: MUTUAL, service: 'shop' },
      { annotations, tls: { [MUTUAL]: 'mutual-tls' } },
    ),
  );
  await soon(async () => expect((await overHttp(MUTUAL)).status).toBe(400));

  await issued(MUTUAL, 'mutual-tls');
  expect((await overHttps(MUTUAL)).status).toBe(400);
  const { cert, key } = env.makeCertificate('ann', { issuer: ca });
  expect(await overHttps(MUTUAL, {}, { cert, key })).toMatchObject({
    status: 200,
    echo: { backend: namespace, headers: { 'ssl-client-verify': 'SUCCESS' } },
  });
});
